"""What a command's FILE, ID or ARMY stands for. The referee is imported only for a saved fight."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fracas.core.errors import InputError, within
from fracas.core.language import _
from fracas.core.plugins.army import Army
from fracas.core.position import Position, start_of
from fracas.core.scenario.changes import read_change
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import printable
from fracas.reading import scenarios
from fracas.reading.files import MOST_BYTES, is_file

if TYPE_CHECKING:
    from fracas.referee.store import Saved


def _is_id(name: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,30}", name)) and not os.path.isfile(name)  # noqa: PTH113 (never raises)


def saved_fight(name: str) -> "Saved":
    """A fight in the store, or else one in a file, which has no id until it is saved."""
    from fracas.referee.store import Saved, Store
    from fracas.service.scenarios import read_record

    return Store().open(int(name)) if _is_id(name) else Saved(record=read_record(name))


def changed(scenario: Scenario, changes: Sequence[str] | None) -> Scenario:
    with within("--set"):
        return scenarios.with_changes(scenario, changes or ())


def scenario(name: str, changes: Sequence[str] | None, survivors: str | None = None) -> Scenario:
    if _is_id(name):
        raise InputError(_("{id} is a saved fight; `fracas resume {id}` goes on with it", id=name))
    loaded = scenarios.load(name)
    if survivors:
        from fracas.referee.survivors import fight_and_side, with_survivors

        with within("--survivors"):
            fight, whose = fight_and_side(survivors)
            loaded = with_survivors(loaded, saved_fight(fight).record, whose)
    return changed(loaded, changes)


def position(name: str, changes: Sequence[str] | None, survivors: str | None) -> Position:
    """The start of a scenario, or where a saved fight stands. Changes to a saved fight are not kept."""
    if not _is_id(name):
        return start_of(scenario(name, changes, survivors))
    if survivors:
        raise InputError(_("--survivors needs a scenario, not a saved fight"))
    from fracas.referee.history import position_of
    from fracas.referee.referee import Referee

    referee = Referee.from_record(saved_fight(name).record)
    if changes:
        with within("--set"):
            referee.change([read_change(text) for text in changes])
    return position_of(referee)


def army(file: str) -> Army:
    """A file, a bundled example, `-` for standard input, or a stat block itself."""
    from fracas.reading.armies import open_army, read_army

    if file == "-":
        if sys.stdin.isatty():
            print(_("Paste the text, then press Ctrl-D (on Windows, Ctrl-Z and Enter)."), file=sys.stderr)
        return read_army(getattr(sys.stdin, "buffer", sys.stdin).read(MOST_BYTES + 1), lists=lists())
    if len(file.split()) > 3 and not file.rpartition(".")[2].isalpha() and not is_file(file):
        return read_army(file)
    with within(printable(file)):
        path = scenarios.locate(file)
    return open_army(path)


def lists() -> Callable[[str], Army | None]:
    """Finds an army by its name: a file of the working folder, or else a bundled example."""
    from fracas.reading.references import lists_in

    files = lists_in(Path())
    return lambda name: files(name) or (army(str(path)) if (path := scenarios.examples().get(name)) else None)


def side(name: str, sides: Sequence[str]) -> int:
    with within("--side"):
        return sides.index(named(name, sides))
