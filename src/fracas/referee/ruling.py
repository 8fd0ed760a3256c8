"""A game master's changes, read against the fight as it stands at the prompt."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.events import Event, Json
from fracas.core.language import _
from fracas.core.scenario.changes import Change, new_value, read_value, target_of
from fracas.core.scenario.spelling import fold, unknown_value
from fracas.referee.checkpoint import Checkpoint

_CAUSES = dict.fromkeys(
    ("outside", "from outside", "exterieur", "hors combat", "fuera", "desde fuera"), "outside"
)
_CAUSES |= dict.fromkeys(("blows", "as blows", "coups", "par les coups", "golpes", "por golpes"), "blows")
_WITH_CAUSE = r"(-?[0-9]+)\s+(.+)"


class Fact(NamedTuple):
    """One value that a ruling changes."""

    typed: Change
    owner: str | None
    keys: tuple[str, ...]
    was: Any
    now: Any
    is_gauge: bool  # a value that the dice wear down, or the count of what is lost of it
    is_loss: bool  # of what may score
    joins: bool  # it adds combatants to a side

    @property
    def path(self) -> tuple[str, ...]:
        return (self.owner, *self.keys) if self.owner else self.keys

    @property
    def added(self) -> list[Any] | None:
        return self.now[len(self.was or ()) :] if self.typed.adds and isinstance(self.now, list) else None

    def as_value(self) -> Change:
        return Change(self.path, self.now) if self.added is None else Change(self.path, self.added, adds=True)

    def as_difference(self) -> Change:
        """For a moment before or after the ruling's own, so that the dice in between still count."""
        if self.is_gauge and type(self.was) is type(self.now) is int:
            return Change(self.path, self.now - self.was, adds=True)
        return self.as_value()

    def to_dict(self) -> Json:
        values = {"was": self.was, "now": self.now} if self.added is None else {"added": self.added}
        values |= {"joins": True} if self.joins else {}
        return self.typed.to_dict() | {"who": self.owner, "keys": list(self.keys)} | values


class Ruling(NamedTuple):
    facts: tuple[Fact, ...]
    losses: str | None  # "blows" or "outside", in a game where blows score

    def only(self, facts: Iterable[Fact]) -> "Ruling":
        return Ruling(tuple(facts), self.losses)

    def at_once(self, checkpoint: Checkpoint) -> Checkpoint:
        """Where the ruling was made."""
        return checkpoint.changed([fact.as_value() for fact in self.facts], self.losses == "outside")

    def carried_to(self, checkpoint: Checkpoint) -> Checkpoint:
        """At the start or the end of the step in which it was made."""
        return checkpoint.changed([fact.as_difference() for fact in self.facts], self.losses == "outside")

    def between(self, before: Checkpoint, after: Checkpoint) -> "Ruling":
        """With the values that it found and left, where it was carried to."""
        paths = [fact.path for fact in self.facts]
        values = zip(self.facts, before.values_at(paths), after.values_at(paths), strict=True)
        return self.only(fact._replace(was=was, now=now) for fact, was, now in values)

    def agrees(self, one: Checkpoint, other: Checkpoint) -> bool:
        """Whether two checkpoints have the same values wherever this ruling reaches."""
        paths = [fact.path for fact in self.facts]
        try:
            return one.values_at(paths) == other.values_at(paths)
        except InputError:
            return False

    def event(self, deferred: bool = False) -> Event:
        data: Json = {"changes": [fact.to_dict() for fact in self.facts], "deferred": deferred}
        if self.losses and any(fact.is_loss for fact in self.facts):
            data["losses"] = self.losses
        return Event("ruling", data)

    def dropped(self) -> Event:
        return Event("ruling_dropped", {"changes": [fact.to_dict() for fact in self.facts]})


def read_ruling(now: Checkpoint, changes: Sequence[Change], has_rolled: bool) -> Ruling:
    """`has_rolled` says whether the round has had its first die."""
    rules, data = now.rules, deepcopy(now.snapshot)
    facts, causes = [], set()
    for typed in [each for change in changes for each in _restated(now, change)]:
        target, change = target_of(rules, data, typed.path, what_is_left=True), deepcopy(typed)
        if is_loss := now.game.blows_score and target.keys[0] in now.game.amendable_keys:
            change, cause = _without_cause(change)
            causes.add(cause)
        was = deepcopy(now.value_of(target))
        value = new_value(target, change, was)
        target.put(deepcopy(value))
        is_gauge = target.key in (*rules.gauges, *rules.gauges.values())
        joins = typed.adds and target.key == rules.members
        facts.append(Fact(typed, target.owner, target.keys, was, value, is_gauge, is_loss, joins))
    return Ruling(
        tuple(facts), _cause_of_losses(now, causes - {None}, has_rolled) if now.game.blows_score else None
    )


def _restated(now: Checkpoint, typed: Change) -> list[Change]:
    """The change in the keys that the game counts losses under, each with any cause that was given."""
    target = target_of(now.rules, deepcopy(now.snapshot), typed.path)
    words = re.fullmatch(_WITH_CAUSE, str(typed.value))
    change = typed._replace(value=read_value(words[1])) if words else typed
    values = now.game.restate(now.state, target.owner, target.keys, partial(new_value, target, change))
    if values is None:
        return [typed]
    return [
        Change((str(target.owner), *keys), f"{value} {words[2]}" if words and len(keys) == 1 else value)
        for keys, value in values.items()
    ]


def _without_cause(change: Change) -> tuple[Change, str | None]:
    """Takes the last words off `models -= 3 from outside`."""
    if not (found := re.fullmatch(_WITH_CAUSE, str(change.value))):
        return change, None
    if (cause := _CAUSES.get(fold(found[2].strip("()")))) is None:
        raise InputError(unknown_value(found[2], [_("from outside"), _("as blows")]))
    return change._replace(value=read_value(found[1])), cause


def _cause_of_losses(now: Checkpoint, said: set[str | None], has_rolled: bool) -> str:
    if len(said) > 1:
        raise InputError(_("give losses from blows and losses from outside in separate rulings"))
    may_score = has_rolled and now.game.is_striking(now.state)
    if "blows" in said and not may_score:
        raise InputError(
            _("losses can be blows only between a round's first die and its result; undo to go back there")
        )
    return "blows" if may_score and "outside" not in said else "outside"
