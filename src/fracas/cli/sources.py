"""What a command's FILE or ID stands for."""

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fracas.core.errors import InputError, within
from fracas.core.language import _
from fracas.core.position import Position, start_of
from fracas.core.scenario.changes import read_change
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.spelling import printable
from fracas.reading import scenarios
from fracas.reading.duel import duel as read_duel
from fracas.reading.files import decode, parse, read_bytes

if TYPE_CHECKING:
    from fracas.referee.store import Saved


def _is_id(name: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,30}", name)) and not os.path.isfile(name)  # noqa: PTH113 (never raises)


def saved_fight(name: str) -> "Saved":
    """A fight in the store, or else one in a file, which has no id until it is saved."""
    from fracas.referee.record import checked
    from fracas.referee.store import Saved, Store

    if _is_id(name):
        return Store().open(int(name))
    with within(printable(name)):
        return Saved(record=checked(parse(decode(read_bytes(scenarios.locate(name))))))


def scenario(name: str, changes: Sequence[str], survivors: str | None = None) -> Scenario:
    if _is_id(name):
        raise InputError(_("{id} is a saved fight; `fracas resume {id}` goes on with it", id=name))
    loaded = scenarios.load(name)
    if survivors:
        from fracas.referee.survivors import with_survivors

        with within("--survivors"):
            loaded = with_survivors(loaded, saved_fight(survivors).record)
    with within("--set"):
        return scenarios.with_changes(loaded, changes)


def duel(scores: Sequence[str], changes: Sequence[str], survivors_of: str | None) -> Scenario:
    party = None
    if survivors_of:
        from fracas.referee.survivors import survivors

        with within("--survivors"):
            party = survivors(saved_fight(survivors_of).record)
    typed = read_duel(scores, party)
    with within("--set"):
        return scenarios.with_changes(typed, changes)


def position(name: str, changes: Sequence[str], survivors: str | None) -> Position:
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
