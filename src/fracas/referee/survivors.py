"""Carries those who lived through one fight into the next."""

from itertools import takewhile

from fracas.core.adventure.fights import joined
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import numbered
from fracas.core.scenario.checked import Scenario, game_of, rules_of
from fracas.core.scenario.model import MOST_COMBATANTS, named
from fracas.core.scenario.spelling import find, fold, shown
from fracas.reading.files import is_file
from fracas.reading.scenarios import from_mapping
from fracas.systems import system_named

_BOTH = ("both", "les deux", "ambos")


def fight_and_side(reference: str) -> tuple[str, str | None]:
    """Parts `ID:SIDE` or `FILE:SIDE`, though a file's name may hold a colon. The side may be absent."""
    for cut in (n for n, letter in enumerate(reference[:500]) if letter == ":" and not is_file(reference)):
        if reference[:cut].isdecimal() or is_file(reference[:cut]):
            return reference[:cut], reference[cut + 1 :].strip() or None
    return reference, None


def survivors(record: Json, side_name: str | None = None) -> Json:
    """One side of a saved fight as a scenario lists it, wounds and all: the side so named, else the first."""
    rules, sides = system_named(record["system"]), _sides(record)
    side = sides[named(side_name, sides) if side_name else next(iter(sides))]
    fates = {name: each["fate"] for name, each in record["state"]["combatants"].items()}
    living = [
        {key: value for key, value in member.items() if key not in rules.passing_keys}
        for member in side[rules.members]
        if fates.get(member["name"]) in rules.surviving_fates
    ]
    if not living:
        raise InputError(_("nobody of {side} survived", side=shown(side["name"])))
    return {"name": side["name"], rules.members: living}


def _sides(record: Json) -> dict[str, Json]:
    if not record["state"]["finished"]:
        raise InputError(_("the fight is not over, so its survivors are not known yet"))
    return {side["name"]: side for side in from_mapping(record["latest"]).to_dict()["side"]}


def with_survivors(scenario: Scenario, record: Json, which: str | None = None) -> Scenario:
    """The scenario with survivors in it, beside any newcomers that it lists on their side.

    By default they make its first side. A side that `which` names takes the place of its namesake, or else
    the place that it had; or `which` is "both".
    """
    rules, data = rules_of(scenario), scenario.to_dict()
    if record["system"] != rules.name:
        raise InputError(
            _("that fight is {other}, and this one is {system}", other=record["system"], system=rules.name)
        )
    earlier, later = list(_sides(record)), [side["name"] for side in data["side"]]
    places = {0: find(later[0], earlier) or earlier[0]}
    if which:
        names = earlier if fold(which) in _BOTH and not find(which, earlier) else [named(which, earlier)]
        places = {
            later.index(own) if (own := find(name, later)) else min(earlier.index(name), len(later) - 1): name
            for name in names
        }
        if len(places) < len(names):
            raise InputError(
                _("both sides would take the place of {side}", side=shown(later[next(iter(places))]))
            )
    for place, name in places.items():
        carried = survivors(record, name)[rules.members]
        listed = _one_by_one(scenario, place, [each["name"] for each in carried])
        data["side"][place][rules.members] = joined(
            carried, listed, record["state"]["combatants"], rules.passing_keys
        )
    return Scenario(rules, data)


def _one_by_one(scenario: Scenario, side: int, carried: list[str]) -> list[Json]:
    """A table for each whom a side lists. That of Pirate also finds a place for a surviving Pirate 2."""
    rules, data = rules_of(scenario), scenario.to_dict()
    tables: list[Json] = data["side"][side][rules.members]
    if not rules.copies_key:
        return tables
    listed = [each.name for each in game_of(scenario).combatants]
    for table in tables:
        count = table.get(rules.copies_key, 1)
        further = numbered([table["name"]] * MOST_COMBATANTS)[count:]
        for number, name in enumerate(takewhile(lambda name: not find(name, listed), further), count + 1):
            if find(name, carried):
                table[rules.copies_key] = number
    game = game_of(Scenario(rules, data))
    everyone = game.snapshot(game.start)["side"][side][rules.members]
    return [each for each in everyone if find(each["name"], listed + carried)]
