"""Places in SQLite, by the keys of their names. Each gazetteer is indexed once, in the user's cache folder."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from ..core.errors import DataError
from ..jobs.console import say
from .place import Place
from .spelling import is_latin, name_key

FORMAT = 1
FOLDER_VARIABLE = "SPACY_SPRL_CACHE"
_BATCH = 10_000
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    PRAGMA temp_store = FILE;
    CREATE TABLE places (id INTEGER PRIMARY KEY, {", ".join(Place._fields)}, fame);
    CREATE TABLE names (key TEXT, place INTEGER, is_main INTEGER);
"""


class Entry(NamedTuple):
    place: Place
    other_names: Iterable[str] = ()
    fame: int = 0  # how many names it has, in all languages


def cached(title: str, identity: str, version: str, fill: Callable[[sqlite3.Connection], None]) -> sqlite3.Connection:
    """The index of one source, read-only. `fill` makes it if this version of the source has none."""
    folder = Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("spacy-sprl", appauthor=False)) / "gazetteers"
    stem = _digest(identity)
    path = folder / f"{stem}-{_digest(f'{FORMAT} {version}')}.sqlite"
    if not path.exists():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / f"{stem}.lock"):  # a run beside this one waits here, and then finds the file
                if not path.exists():
                    say(f"Indexing {title}, once, in {folder}.")
                    _build(path, folder / f"{stem}.partial", fill)
                    for older in set(folder.glob(f"{stem}-*.sqlite")) - {path}:
                        with suppress(OSError):  # Windows keeps a file that is open
                            older.unlink()
        except (OSError, sqlite3.OperationalError) as error:
            advice = f"Set {FOLDER_VARIABLE} to a folder that you can write in, and that has room."
            raise DataError(f"{folder}: cannot index {title} here: {error}. {advice}") from None
    database = sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False)
    try:
        find(database, "")
    except sqlite3.DatabaseError as error:
        raise DataError(f"{path}: {error}. Delete this index of {title}, and it will be made again.") from None
    return database


def add_places(database: sqlite3.Connection, entries: Iterable[Entry]) -> None:
    numbered = enumerate(entries)
    slots = ", ".join("?" * len(Place._fields))
    while batch := list(islice(numbered, _BATCH)):
        places = ((number, *entry.place, entry.fame) for number, entry in batch)
        database.executemany(f"INSERT INTO places VALUES (?, {slots}, ?)", places)
        names = ((key, number, is_main) for number, entry in batch for key, is_main in _keys(entry).items() if key)
        database.executemany("INSERT INTO names VALUES (?, ?, ?)", names)
    database.execute("CREATE INDEX by_key ON names (key)")


def find(database: sqlite3.Connection, key: str) -> list[tuple[Place, bool, int]]:
    """Each place with a name of this key, whether that is its main name, and its fame."""
    rows = database.execute("SELECT is_main, places.* FROM names JOIN places ON id = place WHERE key = ?", (key,))
    return [(Place(*place), bool(is_main), fame) for is_main, _, *place, fame in rows]


def _build(path: Path, partial: Path, fill: Callable[[sqlite3.Connection], None]) -> None:
    """The file gets its name only when it is whole."""
    partial.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(partial)) as database:
            database.executescript(_SCHEMA)
            fill(database)
            database.commit()
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _keys(entry: Entry) -> dict[str, bool]:
    return {name_key(name): False for name in entry.other_names if is_latin(name)} | {name_key(entry.place.name): True}


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
