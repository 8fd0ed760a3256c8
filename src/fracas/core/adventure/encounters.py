"""One encounter as it is written, and what it does to the party short of a fight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fracas.core.adventure.model import DEAD, FULL, MOST_GAIN
from fracas.core.adventure.rules import AdventureRules
from fracas.core.adventure.sheet import Party, Sheet, replaced
from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.dice import read_dice
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import find, shown, suggestion
from fracas.core.table import Table

Change = Mapping[str, int | str]  # what each gauge gains: a number, dice or FULL

_OWN_KEYS = (
    "name",
    "party",
    "test",
    "who",
    "pass",
    "fail",
    "change",
    "rest",
    "survivors",
    "on_escape",
    "without",
)


@dataclass(frozen=True)
class Encounter:
    name: str
    enemies: Party
    setting: Json  # its own options, its map and the like
    overrides: Mapping[str, Json]  # for members of the party, by name
    test: str | None
    who: str | None
    passed: Change
    failed: Change
    change: Change
    has_rest: bool
    may_escape: bool  # and go on
    without: frozenset[str]
    survivors_of: int | None  # the place of an earlier encounter

    @property
    def is_fight(self) -> bool:
        return bool(self.enemies) or self.survivors_of is not None


def read_encounter(rules: AdventureRules, written: Json, party: Party, earlier: Sequence[Json]) -> Encounter:
    """From a table that its model has passed."""
    system, names = rules.system, [each.name for each in party]
    with within("who"):
        who = named(written["who"], names) if "who" in written else None
    with within("without"):
        without = frozenset(named(each, names) for each in written.get("without", ()))
        if without.issuperset(names):
            raise InputError(_("nobody would be left to fight"))
    with within("party"):
        overrides = {
            named(each["name"], names): Sheet(each).without(["name"]) for each in written.get("party", ())
        }
        for key in (key for each in overrides.values() for key in each):
            if key in (*system.gauges, *system.gauges.values(), *rules.supplies):
                raise InputError(
                    _("{key} carries on from one encounter to the next; alter it with change", key=key)
                )
    test, tested = written.get("test"), party[names.index(who)] if who else rules.leader(party)
    if test and test not in tested:
        raise InputError(_("test: {name} has no {score}", name=shown(tested.name), score=test))

    def change(key: str) -> Change:
        value = written.get(key, {})
        return {next(iter(system.gauges)): -MOST_GAIN} if value == DEAD else value

    return Encounter(
        name=written["name"],
        enemies=tuple(map(Sheet, written.get(system.members, ()))),
        setting=Sheet(written).without((*_OWN_KEYS, system.members)),
        overrides=overrides,
        test=test,
        who=who,
        passed=change("pass"),
        failed=change("fail"),
        change=change("change"),
        has_rest=written.get("rest", True),
        may_escape=written.get("on_escape") != "lose",
        without=without,
        survivors_of=_place_of(written["survivors"], earlier) if "survivors" in written else None,
    )


def _place_of(name: str, earlier: Sequence[Json]) -> int:
    names = [each["name"] for each in earlier]
    if (found := find(name, names)) is None:
        unknown = _("survivors: no earlier encounter is called {name}.", name=shown(name))
        raise InputError(f"{unknown} {suggestion(name, names)}")
    return names.index(found)


def meet(table: Table, rules: AdventureRules, encounter: Encounter, party: Party) -> Party:
    """A test falls on whoever is named, or else on the leader. A change falls on him, or else on all. V3."""
    if encounter.test:
        living = rules.living(party)
        tested = next((each for each in living if each.name == encounter.who), None) or rules.leader(living)
        passes, tested = rules.test(table, tested, encounter.test)
        outcome = encounter.passed if passes else encounter.failed
        party = _changed(table, rules, replaced(party, tested), tested, outcome)
    if encounter.change and not rules.defeat(party):
        for sheet in rules.living(party):
            if encounter.who in (None, sheet.name):
                party = _changed(table, rules, party, sheet, encounter.change)
    return party


def gain_of(amount: Any, table: Table, key: str, who: str) -> int:
    if isinstance(amount, int):
        return amount
    return MOST_GAIN if amount == FULL else read_dice(amount).roll(table, f"change {key}", who)


def _changed(table: Table, rules: AdventureRules, party: Party, sheet: Sheet, change: Change) -> Party:
    for key, amount in change.items():
        was, more = rules.left(sheet, key), MOST_GAIN if amount == FULL else 1
        if was is None and rules.gain(sheet, key, more) == rules.gain(sheet, key, -1):
            continue  # he has no such score, and nor has anything that he carries
        gain = gain_of(amount, table, key, sheet.name)
        before, sheet = sheet, rules.gain(sheet, key, gain)
        if sheet != before or not (isinstance(amount, int) or amount == FULL):  # dice are always told
            values = {"amount": amount, "gain": gain, "was": was, "now": rules.left(sheet, key)}
            table.tell("change", who=sheet.name, key=key, **values)
    party = replaced(party, sheet)
    if change and table.narrating and sheet not in rules.living(party):
        table.tell("lost_on_the_way", who=sheet.name, fate=rules.standing(party)[party.index(sheet)][0])
    return party
