"""What the kernel takes, and what it assumes of it. Whatever is not listed falls to the general path.

A key listed here, or a record that sets `in_kernel`, must keep to all of these:

1. Attacks are independent of one another, and each comes to a plain number of wounds on one part.
2. A blow does not depend on whom its striker touches, nor on the models left behind the fighting ranks.
3. Each side scores its wounds and its rank bonus. Other bonuses depend only on who is alive, who is in the
   front rank, which body is the stronger, and whether a flanker has unit strength 5.
4. Break tests and steps 4 to 7 depend only on those same things and the margin: never on the depth of ranks.
5. What replaces a break test may depend on anything, but it replaces it in every round.
6. Formations keep their width, and no challenge is issued.

`supports` checks 6, and contact. The solver looks for breaches of 1, 4 and 5 as it goes, and then gives up.
The property tests draw every key, rule and weapon that is listed, and hold the result equal to the rules'.
"""

from collections.abc import Sequence
from typing import Any

from fracas.core.kernel import ANY, Supported, keeps_to
from fracas.systems.regiment.rules.battle import Battlefield
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.special_rules import every_flag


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
    "wounds_taken champion_wounds mount_wounds first_round won_last_round fought using trophies placed"
) | dict.fromkeys(every_flag(), ANY)
MEMBER: Supported = _any("name profile rules effects file count save ward")  # a champion, mount or crew
EFFECT: Supported = _any(
    "name when against whole_unit WS S T I A Ld to_hit to_wound to_be_hit save enemy_save ward regeneration "
    "multiple_wounds result flee pursue reroll rules"
)
TACTICS: Supported = {
    "pursue": {"always", "never"},
    "overrun": {"always", "never"},
    "redress": {"none"},
    "challenge": {"accept", "refuse"},
    "attack": {"troopers", "characters"},
}


def supports(scenario: RegimentScenario, field: Battlefield) -> bool:
    armies, units = field.armies, field.armies.entries
    if not field.is_bare or armies.sees_contact or not all(record.in_kernel for record in armies.records):
        return False
    if any(part.rides is not None and armies.parts[part.rides].is_chariot for part in armies.parts):
        return False
    members = [each for unit in units for each in (unit.champion, unit.mount, unit.crew) if each]
    listed: list[tuple[Sequence[Any], Supported]] = [
        ([scenario], SCENARIO),
        (scenario.side, SIDE),
        ([scenario.options], OPTIONS),
        (scenario.contact, CONTACT),
        (units, UNIT),
        (members, MEMBER),
        ([effect for each in (*units, *members) for effect in each.effects], EFFECT),
        ([unit.tactics for unit in units], TACTICS),
    ]
    return all(keeps_to(each, supported) for models, supported in listed for each in models)
