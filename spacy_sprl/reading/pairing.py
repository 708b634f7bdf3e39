"""Which of a system's records answers which gold record."""

from collections import defaultdict
from pathlib import Path

from ..core.errors import DataError
from ..core.records import Record
from ..jobs.console import counted, say


def in_gold_order(system: list[Record], gold: list[Record], source: Path) -> list[Record]:
    """For each gold record, the system's with the same text and name, else the same text, else the same XML name."""
    found: dict[int, Record] = {}
    free = dict(enumerate(system))
    for key in (lambda record: (_text(record), _file_name(record)), _text, _file_name):
        waiting = defaultdict(list)
        for position, record in reversed(free.items()):
            waiting[key(record)].append(position)
        for position, record in enumerate(gold):
            if position not in found and key(record) is not None and waiting[key(record)]:
                found[position] = free.pop(waiting[key(record)].pop())
    if missing := [record.name for position, record in enumerate(gold) if position not in found]:
        raise DataError(
            f"{source}: nothing has the text or the file name of {', '.join(missing[:3])} "
            f"({len(missing):,} of {counted(len(gold), 'gold text')} unanswered)."
        )
    if free:
        say(f"Left out {counted(len(free), 'system text')} with no gold, such as {next(iter(free.values())).name}.")
    return [found[position] for position in range(len(gold))]


def _text(record: Record) -> str:
    return record.text.rstrip()


def _file_name(record: Record) -> str | None:
    return Path(record.name).name if record.name.lower().endswith(".xml") else None
