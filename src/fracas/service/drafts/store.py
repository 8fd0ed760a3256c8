"""Where drafts are kept. Each edit is written at once, so a half-filled form outlives the server."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.referee.store import transaction
from fracas.service.drafts.draft import Draft
from fracas.service.errors import NotFound

_SCHEMA = """
CREATE TABLE IF NOT EXISTS drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    purpose TEXT UNIQUE,
    listed INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    updated REAL NOT NULL,
    data TEXT NOT NULL,
    notes TEXT NOT NULL
)
"""
_KEPT = "(listed OR coalesce(purpose, '') GLOB 'quick *')"
_UNLISTED_DAYS = 30


@dataclass
class SavedDraft:
    id: int
    draft: Draft
    notes: Json  # what the page keeps beside the scenario, such as a pinned result
    purpose: str | None = None  # for one that is not among the user's scenarios
    listed: bool = False  # an example that is only looked at, or a deleted scenario, is not
    revision: int = 1
    updated: float = 0


class DraftStore:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "scenarios.sqlite"

    @contextmanager
    def _transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with transaction(self._path, _SCHEMA, writing) as database:
                yield database
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                _("The scenarios in {path} cannot be used ({cause}).", path=self._path, cause=error)
            ) from None

    def add(self, draft: Draft, *, listed: bool = False, purpose: str | None = None) -> int:
        """If a draft has that purpose already, it stays, and its id is given."""
        with self._transaction(writing=True) as database:
            database.execute(
                f"DELETE FROM drafts WHERE NOT {_KEPT} AND updated < ?",
                (time.time() - _UNLISTED_DAYS * 24 * 3600,),
            )
            if row := database.execute("SELECT id FROM drafts WHERE purpose = ?", (purpose,)).fetchone():
                return int(row[0])
            values = purpose, listed, time.time(), json.dumps(draft.data)
            added = database.execute("INSERT INTO drafts VALUES (NULL, ?, ?, 1, ?, ?, '{}')", values)
            return added.lastrowid or 0

    def renew(self, number: int, draft: Draft) -> None:
        """Replaces a draft that nobody has edited. It still counts as unedited."""
        with self._transaction(writing=True) as database:
            query = "UPDATE drafts SET data = ? WHERE id = ? AND revision = 1"
            database.execute(query, (json.dumps(draft.data), number))

    def open(self, number: int) -> SavedDraft:
        with self._transaction() as database:
            return _read(database, number)

    def revision(self, number: int) -> int | None:
        with self._transaction() as database:
            row = database.execute("SELECT revision FROM drafts WHERE id = ?", (number,)).fetchone()
        return None if row is None else int(row[0])

    @contextmanager
    def editing(self, number: int) -> Iterator[SavedDraft]:
        """The latest draft, written back unless an error is raised."""
        with self._transaction(writing=True) as database:
            saved = _read(database, number)
            saved.listed = saved.purpose is None
            yield saved
            saved.revision += 1
            data, notes = json.dumps(saved.draft.data), json.dumps(saved.notes)
            database.execute(
                "UPDATE drafts SET listed = ?, revision = ?, updated = ?, data = ?, notes = ? WHERE id = ?",
                (saved.listed, saved.revision, time.time(), data, notes, number),
            )

    def listed(self) -> list[SavedDraft]:
        """The user's scenarios, the latest first."""
        return [each for each in self.kept() if each.listed]

    def kept(self) -> list[SavedDraft]:
        """Those and the quick fights. One that cannot be read hides no other."""
        found = []
        with self._transaction() as database:
            for (number,) in database.execute(f"SELECT id FROM drafts WHERE {_KEPT} ORDER BY updated DESC"):
                try:
                    found.append(_read(database, number))
                except InputError:
                    continue
        return found


def _read(database: sqlite3.Connection, number: int) -> SavedDraft:
    row = database.execute(
        "SELECT data, notes, purpose, listed, revision, updated FROM drafts WHERE id = ?",
        (max(0, min(number, 2**63 - 1)),),
    ).fetchone()
    if row is None:
        raise NotFound(_("There is no scenario {id}.", id=number))
    try:
        return SavedDraft(number, Draft(json.loads(row[0])), json.loads(row[1]), *row[2:])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(_("Scenario {id} cannot be read ({cause}).", id=number, cause=error)) from None
