"""The armies that a player keeps: each list's own files, and the deployment that lies on top of them."""

import json
import sqlite3
import time
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.referee.store import DELETED_DAYS, transaction
from fracas.service.errors import NotFound

_SCHEMA = """
CREATE TABLE IF NOT EXISTS armies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    files TEXT NOT NULL,
    deployment TEXT NOT NULL,
    deleted REAL
)
"""


class KeptArmy(NamedTuple):
    id: int  # 0 until it is stored
    name: str
    files: str  # JSON: each file's name and its content, in base 64
    deployment: str = "[]"  # JSON: the tables of a deployment file

    @classmethod
    def of(cls, name: str, files: dict[str, bytes]) -> "KeptArmy":
        return cls(
            0, name, json.dumps({each: b64encode(content).decode() for each, content in files.items()})
        )

    def contents(self) -> dict[str, bytes]:
        return {name: b64decode(content) for name, content in json.loads(self.files).items()}

    def tables(self) -> list[Json]:
        return list(json.loads(self.deployment))


class ArmyStore:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "armies.sqlite"

    @contextmanager
    def _transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with transaction(self._path, _SCHEMA, writing) as database:
                yield database
        except (sqlite3.Error, OSError) as error:
            text = _("The armies in {path} cannot be used ({cause}).", path=self._path, cause=error)
            raise InputError(text) from None

    def save(self, army: KeptArmy) -> int:
        with self._transaction(writing=True) as database:
            values = army.id or None, *army[1:]
            return database.execute("REPLACE INTO armies VALUES (?, ?, ?, ?, NULL)", values).lastrowid or 0

    def open(self, number: int) -> KeptArmy:
        with self._transaction() as database:
            query = "SELECT id, name, files, deployment FROM armies WHERE id = ? AND deleted IS NULL"
            if row := database.execute(query, (number,)).fetchone():
                return KeptArmy(*row)
        raise NotFound(_("There is no army {id}.", id=number))

    def names(self) -> dict[int, str]:
        """By id, in the order in which they came."""
        if not self._path.exists():
            return {}
        with self._transaction() as database:
            return dict(database.execute("SELECT id, name FROM armies WHERE deleted IS NULL ORDER BY id"))

    def set_deleted(self, number: int, is_deleted: bool) -> None:
        """A deleted army can be brought back for as long as a fight can."""
        with self._transaction(writing=True) as database:
            now = time.time()
            database.execute("DELETE FROM armies WHERE deleted < ?", (now - DELETED_DAYS * 24 * 3600,))
            database.execute(
                "UPDATE armies SET deleted = ? WHERE id = ?", (now if is_deleted else None, number)
            )
