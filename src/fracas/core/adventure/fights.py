"""An encounter's fight: how the party goes into it, and what it brings out."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from fracas.core.adventure.encounters import Encounter
from fracas.core.adventure.rules import AdventureRules
from fracas.core.adventure.sheet import Party, Sheet, without_wear
from fracas.core.events import Json
from fracas.core.game import Game
from fracas.core.scenario.spelling import find
from fracas.core.table import Table


class Fight(NamedTuple):
    """All that stays the same while it lasts."""

    game: Game[Any]
    data: Sheet  # its scenario, without the losses that the state holds
    names: tuple[str, ...]  # of the whole party
    absent: Party  # those who were lost before it, or who sit it out
    set_aside: Party  # of each who fights: his name, and his own values for keys that last only as long


def fighters_of(rules: AdventureRules, encounter: Encounter, party: Party) -> Party:
    return tuple(each for each in rules.living(party) if each.name not in encounter.without)


def opened(
    rules: AdventureRules,
    whole: Json,
    sides: Sequence[Json],
    encounter: Encounter,
    party: Party,
    enemies: Party,
    are_all_there: bool = False,
) -> tuple[Json, Party, Party]:
    """Its scenario, those who are absent, and what is set aside. `whole` is the adventure's setting.

    Unless the enemies `are_all_there`, a name that nobody has is taken for that of one who did not survive.
    """
    system, living = rules.system, fighters_of(rules, encounter, party)
    data: Json = {"system": system.name} | Sheet(whole).overridden(encounter.setting)
    fighters, set_aside = [], []
    for sheet in living:
        own = encounter.overrides.get(sheet.name, {})
        fighter = sheet.overridden(own)
        fitted = rules.fitted(fighter, living, data.get("options", {}))
        fighters.append(fighter.overridden(fitted))
        keys = {"name", *system.passing_keys, *own, *fitted}
        set_aside.append(Sheet({key: value for key, value in sheet.items() if key in keys}))
    set_aside += [each.without(each.keys() - {"name", *system.passing_keys}) for each in enemies]
    data["side"] = [
        side | {system.members: list(each)} for side, each in zip(sides, (fighters, enemies), strict=True)
    ]
    absent = tuple(each for each in party if each not in living)

    def may_be_gone(name: str) -> bool:
        return not are_all_there or bool(find(name, [each.name for each in absent]))

    return rules.set_out(data, may_be_gone), absent, tuple(set_aside)


def unworn(rules: AdventureRules, data: Json) -> Sheet:
    return without_wear(data, rules.wear_keys)


def closed(rules: AdventureRules, fight: Fight, state: Any, encounter: Encounter) -> tuple[Party, Party]:
    """The party as the fight leaves it, and the enemy's survivors. V4, V7."""
    system, own = rules.system, {each.name: each for each in fight.set_aside}
    ending = fight.game.ending(state)
    standing = zip(fight.game.combatants, fight.game.standing(state), strict=True)
    lost = {
        each.name: fate for each, (fate, _left) in standing if not rules.carries_on(fate, each.side, ending)
    }
    ours, theirs = (side[system.members] for side in rules.snapshot(fight.game, state, fight.data)["side"])

    def carried(sheet: Sheet) -> Sheet:
        if sheet.name in lost:
            return rules.lost(sheet, lost[sheet.name])
        dropped = {*system.passing_keys, *rules.recovered_keys, *encounter.overrides.get(sheet.name, ())}
        return Sheet(sheet.without(dropped) | own.get(sheet.name, {}))

    everyone = {each.name: each for each in (*fight.absent, *(carried(Sheet(each)) for each in ours))}
    survivors = tuple(carried(Sheet(each)) for each in theirs if each["name"] not in lost)
    return tuple(everyone[name] for name in fight.names), survivors


def joined(
    survivors: Sequence[Json], listed: Sequence[Json], earlier: Collection[str], passing: Collection[str]
) -> list[Json]:
    """Survivors, where the new fight says that they stand; then its newcomers, who were not `earlier`."""
    places = {each["name"]: {key: each[key] for key in each if key in passing} for each in listed}
    newcomers = [each for each in listed if not find(each["name"], earlier)]
    return [each | places.get(find(each["name"], places) or "", {}) for each in survivors] + newcomers


class ExposingTable:
    """Stands for a table in a fight, and shows it the fight's states as the adventure's."""

    def __init__(self, table: Table, wrapped: Callable[[Any], Any]) -> None:
        self._table, self._wrapped = table, wrapped

    def __getattr__(self, name: str) -> Any:
        return getattr(self._table, name)

    def expose(self, state_so_far: Callable[[], Any], amend: Callable[[Any], None] | None = None) -> None:
        def amend_fight(ruled: Any) -> None:
            if amend and ruled.fight:
                amend(ruled.in_fight)

        self._table.expose(lambda: self._wrapped(state_so_far()), amend and amend_fight)
