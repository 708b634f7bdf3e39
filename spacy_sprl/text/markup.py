"""Finds what a reader does not read: HTML tags, Markdown, citation marks and invisible characters."""

import html
import re

INVISIBLE = r"\x00-\x08\x0e-\x1b\x7f\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_ATTRIBUTE = r"""\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?"""
_TARGET = r"""\((?:[^()\s]|\([^()\s]*+\))*+(?:[ ]"[^"\n]{0,200}")?\)"""
_CITATION = (
    r"\d{1,3}(?:[,;–-][ ]?\d{1,3})*+|\^[\w-]++|(?:note|nb|n|ref)[ ]?\d++|[a-z ]{1,25}[ ]needed|[a-z ]{1,15}\?|edit"
)
# Each branch gives up at the next mark of its own kind, so that a text full of unclosed marks takes linear time.
MARKUP = re.compile(
    rf"""(?=[<\[\]{{!*_`~&\#†‡¹²³⁰⁴-⁹{INVISIBLE}])(?:
      (?P<tag>
          <!--(?:(?!<!--|-->)[\s\S])*+-->
        | <(?P<unread>(?i:script|style|ref))\b[^<>]*+(?<!/)>(?:(?!</?(?P=unread)\b)[\s\S])*+</(?P=unread)>
        | <sup\b[^<>]*+>\[?\d{{1,3}}\]?</sup>
        | <[!?][A-Za-z][^<>]*+>
        | </[A-Za-z][\w:-]*+\s*+>
        | <[A-Za-z][\w:-]*+(?:(?=[^<>=]*+=)(?:{_ATTRIBUTE})++\s*+/?|\s*+/)>
        | <(?i:[abipqsu]|[bht]r|h[1-6]|[oud]l|li|t[dh]|d[dt]|em|strong|span|div|code|mark|small|su[bp]|pre|t?body
            |t?head|html|title|table|section|article|blockquote)>
        | (?<![a-z][ ])<[A-Za-z][\w:-]*+>  # but "in the <kitchen>" is a placeholder
      )
    | (?P<entity>&(?:[A-Za-z][A-Za-z0-9]{{1,9}}|\#\d{{1,6}}|\#[xX][0-9A-Fa-f]{{1,5}});)
    | (?P<invisible>[{INVISIBLE}]++)
    | \[(?:{_CITATION})\](?![ ]?(?:k?m|mi|miles?|ft|feet)\b)(?:{_TARGET})?
    | \{{\{{(?i:cit(?:e|ation)|cn|fact|sfn|efn)\b[^{{}}]{{0,500}}+\}}\}}
    | (?<=\S)\[[a-z]\](?!\w)
    | (?:(?<=[a-z]{{3}})|(?<=[^\d\s][.,;)]))[¹²³⁰⁴-⁹]++(?![/⁄]) | (?<=\S)[†‡]++
    | !?\[(?=[^\[\]]{{0,300}}+\](?:{_TARGET}|\[[A-Za-z][\w -]*+\])) | \]{_TARGET} | \]\[[A-Za-z][\w -]*+\]
    | \[\[(?=[^\[\]]{{1,300}}+\]\]) | \]\]
    | (?<![*\d])\*++(?=\S) | (?<=[^\s*])\*++(?!\d) | (?<!\w)_++(?=\S) | (?<=[^\s_])_++(?!\w) | `++ | ~~++
    | (?<![^\n])\#{{1,6}}(?=[ ])
    )""",
    re.VERBOSE,
)
# Pads the character that an HTML entity stands for. It has no width, and unlike a space it parts no words.
PADDING = "\u2060"


def without_markup(text: str) -> str:
    """The text at the same offsets, with spaces in the place of markup, and with HTML entities decoded."""
    return MARKUP.sub(blanked, text)


def blanked(mark: re.Match[str]) -> str:
    if mark["entity"]:
        return html.unescape(mark[0]).ljust(len(mark[0]), PADDING)
    return (PADDING if is_inside_word(mark) else " ") * len(mark[0])


def is_inside_word(mark: re.Match[str]) -> bool:
    """Whether the mark is part of a word, as a soft hyphen or "&eacute;" is."""
    if mark["entity"]:
        return html.unescape(mark[0]).isalpha()
    before, after = mark.string[mark.start() - 1 : mark.start()], mark.string[mark.end() : mark.end() + 1]
    return bool(mark["invisible"]) and before.isalpha() and after.isalpha() and "\0" not in mark[0]
