"""The kernel for one regiment against one, with their champions and characters, on open ground."""

from collections.abc import Callable, Mapping
from typing import Any

from fracas.core.game import Game
from fracas.core.kernel import ANY, Job, Kernel, Supported, Totals, keeps_to
from fracas.systems.regiment.rules.battle import Battlefield
from fracas.systems.regiment.scenario.model import RegimentScenario


def _any(keys: str) -> dict[str, Any]:
    return dict.fromkeys(keys.split(), ANY)


SCENARIO: Supported = _any("system title rounds_fought options side contact turn")
SIDE: Supported = _any("name unit")
OPTIONS: Supported = _any("show_lengths flight_dice insane_courage")
CONTACT: Supported = _any("unit against face charged")
UNIT: Supported = _any(
    "name profile rules effects models width base type unit_strength weapon magic_weapon gear command save "
    "scaly_skin ward multiple_wounds impact_hits impact_strength champion mount crew character joins file "
    "general battle_standard points tactics notes afraid high_ground defends_obstacle casualties "
    "wounds_taken champion_wounds mount_wounds first_round won_last_round fought frenzy_lost terror_tested "
    "using trophies placed"
)
MEMBER: Supported = _any("name profile rules effects file count save ward")  # a champion, mount or crew
EFFECT: Supported = _any(
    "name when against whole_unit WS S T I A Ld to_hit to_wound to_be_hit save enemy_save ward regeneration "
    "multiple_wounds result flee pursue reroll rules"
)
TACTICS: Supported = {
    "pursue": {"always", "never"},
    "overrun": {"always", "never"},
    "redress": {"none"},
    "challenge": {"accept", "refuse"},  # so none is ever issued
    "attack": {"troopers", "characters"},
}
WASTING = {"undead", "daemonic"}  # these lose wounds in place of a break test
RULES = WASTING | {
    *(
        "always strikes first",
        "strikes last",
        "shambling",
        "armour piercing",
        "ignores armour",
        "thick-skinned",
    ),
    *("poisoned attacks", "immune to poison", "killing blow", "immune to killing blow", "hatred", "frenzy"),
    *("flaming attacks", "flammable", "regeneration", "skirmishers", "fast cavalry", "flying"),
    *("fear", "terror", "immune to fear", "immune to panic", "immune to psychology"),
    *("stubborn", "unbreakable", "cold-blooded"),
}


def supports(scenario: RegimentScenario, field: Battlefield) -> bool:
    """A few meetings of these rules are turned down later, as `blows` and `aftermath` come to them."""
    if not field.is_bare:
        return False
    units = [unit for side in scenario.side for unit in side.unit]
    members = [each for unit in units for each in (unit.champion, unit.mount, unit.crew) if each]
    effects = [effect for each in (*units, *members) for effect in each.effects]
    listed: list[tuple[list[Any], Supported]] = [
        ([scenario], SCENARIO),
        (scenario.side, SIDE),
        ([scenario.options], OPTIONS),
        (scenario.contact, CONTACT),
        (units, UNIT),
        (members, MEMBER),
        (effects, EFFECT),
        ([unit.tactics for unit in units], TACTICS),
    ]
    parts = field.armies.parts
    return (
        all(keeps_to(each, supported) for models, supported in listed for each in models)
        and all(RULES.issuperset(each.rules) for each in (*units, *members, *effects))
        and not any(part.rides is not None and parts[part.rides].is_chariot for part in parts)
    )


class RegimentKernel(Kernel[Any]):
    def __init__(self, game: Game[Any], field: Battlefield) -> None:
        self._game, self._field = game, field

    def repays_solving(self, state: Any, rounds: int | None) -> bool:
        return True  # for a small job it runs uncompiled

    def solve(
        self, waiting: Mapping[Any, float], job: Job, effort: int, progress: Callable[[float], None]
    ) -> Totals:
        from fracas.systems.regiment.kernel.exact import Solver

        return Solver(self._game, self._field, waiting, job, effort).solve(progress)
