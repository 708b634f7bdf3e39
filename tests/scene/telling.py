"""Docs with given relations and links, so that no test here depends on a model."""

import re

import spacy
from spacy.tokens import Doc

from spacy_sprl import Scene
from spacy_sprl.annotation.conversion import record_to_doc
from spacy_sprl.formats import plain

BLANK = spacy.blank("en")


def told(annotated, *links):
    """One Doc of these sentences. A link such as "a tin = it#2" lists the mentions of one thing."""
    lines = [line.strip() for line in annotated.strip().splitlines()]
    records = plain.loads("\n".join(line if line.startswith("- ") else f"\n{line}" for line in lines))
    doc = Doc.from_docs([record_to_doc(record, BLANK)[0] for record in records], exclude=["user_data"])
    doc._.spatial_entities = [[mention(doc, words) for words in link.split(" = ")] for link in links]
    return doc


def mention(doc, words):
    words, _, number = words.partition("#")
    found = list(re.finditer(rf"\b{re.escape(words)}\b", doc.text))
    return doc.char_span(*found[int(number or 1) - 1].span())


def scene_of(annotated, *links):
    return Scene(told(annotated, *links))


def lies(thing, indicator, landmark, more="", verb="is"):
    """The annotated sentence "the key is in the tin"."""
    fields = f"trajector: {thing} | indicator: {indicator} | landmark: {landmark}{more and f' | {more}'}"
    return f"{thing} {verb} {indicator} {landmark}.\n- {fields}\n"


def goes(thing, preposition, goal, more="", verb="went"):
    fields = f"trajector: {thing} | motion: {verb.split()[-1]} | path: {preposition} {goal} | goal: {goal}"
    return f"{thing} {verb} {preposition} {goal}.\n- {fields}{more and f' | {more}'}\n"


def moves(agent, verb, thing, preposition="", goal=""):
    path = goal and f" {preposition} {goal}"
    fields = f"trajector: {thing} | motion: {verb}{goal and f' | path:{path} | goal: {goal}'}"
    return f"{agent} {verb} {thing}{path}.\n- {fields}\n"


def strings(found):
    return list(map(str, found))
