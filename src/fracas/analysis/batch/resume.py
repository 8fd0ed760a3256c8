"""Keeps each finished task of a long job on disk, so that the job can go on after an interruption."""

import hashlib
import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from time import time

from fracas.analysis.batch.tasks import release
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.packs import users_packs
from fracas.core.scenario.spelling import printable

_KEPT_FOR = 30 * 24 * 3600  # seconds


def key_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]


class ResumeFile:
    """A line of JSON for each task. A line that was cut short is passed over, and its task done again."""

    def __init__(self, folder: Path, job: object) -> None:
        packs = [pack.data for pack in users_packs()]
        self._path = folder / f"{key_of([release(), packs, job])}.jsonl"
        self._writable = True
        self.done: dict[str, Json] = {}
        with suppress(OSError):
            for line in self._path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):
                    key, figures, check = json.loads(line)
                    if check == key_of(figures):
                        self.done[key] = figures
        with suppress(OSError):
            for path in folder.glob("*.jsonl"):
                if path != self._path and time() - path.stat().st_mtime > _KEPT_FOR:
                    path.unlink()

    def add(self, tasks: Iterable[tuple[str, Json]]) -> None:
        if not self._writable:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="ascii") as file:
                file.write("".join("\n" + json.dumps([key, each, key_of(each)]) for key, each in tasks))
        except OSError as error:
            self._writable = False
            values = {"path": printable(str(self._path.parent)), "cause": error.strerror}
            text = _("{path} cannot be written ({cause}), so an interrupted run would start afresh", **values)
            logging.getLogger("fracas").warning("fracas: %s", text)

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()
