"""Saved fights, in SQLite. Each save is one transaction, so a killed process leaves a whole fight."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.referee.record import checked, damaged

_SCHEMA = """
CREATE TABLE IF NOT EXISTS fights (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    revision INTEGER NOT NULL,
    updated TEXT NOT NULL,
    settings TEXT NOT NULL,
    head TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS items (
    fight INTEGER NOT NULL REFERENCES fights,
    list TEXT NOT NULL,
    number INTEGER NOT NULL,
    item TEXT NOT NULL,
    PRIMARY KEY (fight, list, number)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS deleted (fight INTEGER PRIMARY KEY REFERENCES fights, until REAL NOT NULL);
"""
_KEPT = "id NOT IN (SELECT fight FROM deleted)"

DELETED_DAYS = 30  # for which a deleted fight can be brought back

_LISTS = ("journal", "undone", "events", "rounds")  # kept a row an item, so a save writes only what is new


class Conflict(InputError):
    """The fight was saved from elsewhere since it was opened here."""


class Unusable(InputError):
    """The store cannot be read or written."""


def home() -> Path:
    from platformdirs import user_data_path  # a host that names its own folder need not have it

    return Path(os.environ.get("FRACAS_HOME") or user_data_path("fracas", appauthor=False)).expanduser()


@contextmanager
def transaction(path: Path, schema: str, writing: bool) -> Iterator[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=20, isolation_level=None)) as database:
        database.executescript(schema)
        database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        yield database
        database.execute("COMMIT")


@dataclass
class Saved:
    """A fight's place in the store, and what was last read from it or written to it."""

    id: int = 0
    revision: int = 0
    record: Json = field(default_factory=dict)
    settings: Json = field(default_factory=dict)  # how it is being played, for `resume` to go on alike


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or home()) / "fights.sqlite"

    @contextmanager
    def _transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with transaction(self.path, _SCHEMA, writing) as database:
                yield database
        except (sqlite3.Error, OSError) as error:
            raise Unusable(
                _(
                    "the saved fights in {path} cannot be used ({cause}). "
                    "FRACAS_HOME can name another folder.",
                    path=self.path,
                    cause=error,
                )
            ) from None

    def save(self, saved: Saved, record: Json) -> None:
        """Writes `record` in the place of `saved`, and brings that up to date. A new fight gets an id."""
        head = json.dumps({key: value for key, value in record.items() if key not in _LISTS})
        row = datetime.now(UTC).isoformat(timespec="seconds"), json.dumps(saved.settings), head
        with self._transaction(writing=True) as database:
            number = saved.id
            if not number:
                number = database.execute("INSERT INTO fights VALUES (NULL, 1, ?, ?, ?)", row).lastrowid or 0
            elif not database.execute(
                "UPDATE fights SET revision = revision + 1, updated = ?, settings = ?, head = ?"
                f" WHERE id = ? AND revision = ? AND {_KEPT}",
                (*row, number, saved.revision),
            ).rowcount:
                raise Conflict(_("fight {id} has moved on elsewhere, so that was not taken", id=number))
            for name in _LISTS:
                old, new = saved.record.get(name, []), record[name]
                kept = next(
                    (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b),
                    min(len(old), len(new)),
                )
                database.execute(
                    "DELETE FROM items WHERE fight = ? AND list = ? AND number >= ?", (number, name, kept)
                )
                database.executemany(
                    "INSERT INTO items VALUES (?, ?, ?, ?)",
                    ((number, name, n, json.dumps(item)) for n, item in enumerate(new[kept:], kept)),
                )
        saved.id, saved.revision, saved.record = number, saved.revision + 1, record

    def open(self, number: int) -> Saved:
        with self._transaction() as database:
            row = database.execute(
                f"SELECT revision, settings, head FROM fights WHERE id = ? AND {_KEPT}", (_bounded(number),)
            ).fetchone()
            if row is None:
                raise InputError(_("there is no saved fight {id}; `fracas fights` lists them", id=number))
            items = database.execute(
                "SELECT list, number, item FROM items WHERE fight = ? ORDER BY list, number", (number,)
            ).fetchall()
        with within(_("fight {id}", id=number)):
            record: Json = _table(row[2], "head") | {name: [] for name in _LISTS}
            for name, place, item in items:
                if name not in _LISTS or place != len(record[name]):
                    raise damaged(f"{name}.{place}")
                record[name].append(_table(item, f"{name}.{place}"))
            return Saved(number, row[0], checked(record), _table(row[1], "settings"))

    def revision(self, number: int) -> int | None:
        """Rises with each save, from any process. None if there is no such fight."""
        with self._transaction() as database:
            row = database.execute(
                f"SELECT revision FROM fights WHERE id = ? AND {_KEPT}", (_bounded(number),)
            ).fetchone()
        return None if row is None else int(row[0])

    def delete(self, number: int) -> bool:
        """Gives whether there was such a fight. Those whose time is up now go for good."""
        with self._transaction(writing=True) as database:
            now = time.time()
            for table, key in (("items", "fight"), ("fights", "id"), ("deleted", "fight")):
                database.execute(
                    f"DELETE FROM {table} WHERE {key} IN (SELECT fight FROM deleted WHERE until < ?)", (now,)
                )
            values = now + DELETED_DAYS * 24 * 3600, _bounded(number)
            marked = database.execute(
                f"INSERT INTO deleted SELECT id, ? FROM fights WHERE id = ? AND {_KEPT}", values
            )
            return marked.rowcount > 0

    def restore(self, number: int) -> bool:
        """Gives whether there was such a deleted fight."""
        with self._transaction(writing=True) as database:
            return database.execute("DELETE FROM deleted WHERE fight = ?", (_bounded(number),)).rowcount > 0

    def summaries(self) -> list[Json]:
        """One for each fight, the latest first. A damaged fight is listed as such, and hides no other."""
        with self._transaction() as database:
            rows = database.execute(
                f"SELECT id, updated, head FROM fights WHERE {_KEPT} ORDER BY updated DESC, id DESC"
            ).fetchall()
        summaries = []
        for number, updated, text in rows:
            try:
                head = _table(text, "head")
                summary: Json = {key: str(head[key]) for key in ("system", "title")}
                summary |= {key: head["state"][key] for key in ("finished", "winner", "round")}
                summary["sides"] = _sides(head["state"]["combatants"])
            except (InputError, KeyError, TypeError, AttributeError):
                summary = {}
            summaries.append({"id": number, "updated": updated, "damaged": not summary} | summary)
        return summaries


def _bounded(number: int) -> int:
    return max(0, min(number, 2**63 - 1))


def _sides(combatants: Json) -> dict[str, dict[str, list[int]]]:
    """What each combatant has left, and had in full."""
    sides: dict[str, dict[str, list[int]]] = {}
    for name, each in combatants.items():
        sides.setdefault(each["side"], {})[name] = [each["remaining"], each["full"]]
    return sides


def _table(text: str, where: str) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, TypeError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise damaged(where)
    return value
