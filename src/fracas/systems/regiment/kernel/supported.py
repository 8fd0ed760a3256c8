"""What the kernel takes, and what it assumes of it. Whatever is not listed falls to the general path.

A key listed here, or a record that sets `in_kernel`, must keep to all of these:

1. Attacks are independent of one another, and each comes to a plain number of wounds on one part.
2. A blow depends only on who stands in the ranks that fight, and on the facts that conditions ask about.
   In a charge it may depend on every rank. No record reads whom a striker touches.
3. Each side scores its wounds, and a figure that follows from its rank bonus. Other bonuses depend only on
   who is alive, who is in the front rank, those facts, which body is the stronger, and whether a flanker has
   unit strength 5.
4. Break tests and steps 4 to 7 depend only on those same things and the margin. They depend on the depth of
   ranks only through a rank bonus that is added to Leadership.
5. What replaces a break test may depend on anything, but it replaces it in every round.
6. Formations keep their width, and no challenge is issued.
7. An effect is triggered only before the first blow of a round, and then it wounds and heals nobody.
8. A record that reads whether it is a body's first round says so, with `minds_first_round`.

`supports` checks 6 and 7, among those who are still alive. The solver looks for breaches of 1, 4, 5 and 7
as it goes, and then gives up.
The property tests draw every key, rule and weapon that is listed, and hold the result equal to the rules'.
"""

from collections.abc import Sequence
from typing import Any

from fracas.core.kernel import ANY, Supported, keeps_to
from fracas.systems.regiment.hooks import Behaviour, Situation
from fracas.systems.regiment.rules.battle import Battlefield
from fracas.systems.regiment.scenario.effect_words import CHARGE_MOMENTS
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.special_rules import every_flag
from fracas.systems.regiment.state import Board
from fracas.systems.regiment.troops import Armies


def _any(keys: str) -> dict[str, Any]:
    return dict.fromkeys(keys.split(), ANY)


SCENARIO: Supported = _any("system title rounds_fought options side contact turn challenge edges terrain")
SIDE: Supported = _any("name unit")
OPTIONS: Supported = _any("show_lengths flight_dice insane_courage monster_reactions")
CONTACT: Supported = _any("unit against face charged declared distance round offset makes_way")
UNIT: Supported = _any(
    "name profile rules effects models width base type unit_strength weapon magic_weapon gear command save "
    "scaly_skin ward multiple_wounds impact_hits impact_strength champion mount crew character joins file "
    "general battle_standard points tactics notes afraid high_ground defends_obstacle casualties "
    "wounds_taken champion_wounds mount_wounds first_round won_last_round fought using trophies placed "
    "keywords missile mixed mixed_wounds rank parent army items left_out applied spent under near"
) | dict.fromkeys(every_flag(), ANY)
MEMBER: Supported = _any(  # a champion, a mount, a crew or a second kind of trooper
    "name profile rules effects file count save ward keywords items missile weapon magic_weapon gear models "
    "type scaly_skin"
)
EFFECT: Supported = _any(
    "name when against whole_unit WS S T I A Ld to_hit to_wound to_be_hit save enemy_save ward regeneration "
    "multiple_wounds result flee pursue reroll rules item assumes to only range W to_shoot ranks "
    "outnumber margin crumble more_impact_hits basic multiply set at_least at_most reroll_ones "
    "reroll_successes passes test_dice removes keywords attacks armed impact_hits strength made_with denies "
    "wins_by lends_Ld borrows_Ld ignores_panic_from panics_only flight_dice pursuit_dice negates chance test "
    "test_modifier otherwise gives ends table faces choose repeats then uses per optional lasts times most"
) | {"on": {None, "start of battle", "start of round"}}
TACTICS: Supported = {
    "pursue": {"always", "never"},
    "overrun": {"always", "never"},
    "redress": {"none"},
    "challenge": {"accept", "refuse"},
    "attack": {"troopers", "characters"},
    "reaction": {"hold", "flee", "stand and shoot", "counter-charge"},
    "prefer": ANY,
}


def _effects(armies: Armies) -> list[Effect]:
    """Less those of a charge's declaration, which comes before any round."""
    idle = {
        id(each) for effect in armies.effects if effect.on in CHARGE_MOMENTS for each in effect.with_nested()
    }
    return [effect for effect in armies.effects if id(effect) not in idle]


def _must_challenge(armies: Armies) -> bool:
    behaviour = Behaviour()
    for record in armies.records:
        record.behave(behaviour, Situation(()))
    return behaviour.must_challenge


def may_open(board: Board) -> bool:
    """Whether the table may be settled once the charges that are due have been made."""
    links = *board.links, *(each.link for each in board.arrivals)
    is_plain = all(link.offset is None for link in links) and all(each.is_due for each in board.arrivals)
    return is_plain and not (board.duels or board.burnt or any(each.lap for each in board.statuses))


def is_settled(board: Board) -> bool:
    """Two bodies stand squarely in contact, with no challenge, no lap round and no charge to come."""
    return len(board.links) == 1 and not board.arrivals and may_open(board)


def parts_in_play(field: Battlefield, board: Board) -> tuple[int, ...]:
    """The living, and a champion for whom another may step up."""
    armies = field.armies
    stepping_up = [body.champion for body in armies.all_champions]
    return tuple(
        [n for n in armies.parts_in(*field.bodies) if board.wounds[n] or armies.parts[n] in stepping_up]
    )


def supports(scenario: RegimentScenario, field: Battlefield, armies: Armies) -> bool:
    """`armies` are as much of the field's as can still matter."""
    if not field.is_bare or not all(each.in_kernel and not each.sees_contact for each in armies.records):
        return False
    if armies.has_spare_rerolls or "US" in armies.keys or (armies.can_challenge and _must_challenge(armies)):
        return False
    if any(part.rides is not None and field.armies.parts[part.rides].is_chariot for part in armies.parts):
        return False
    units = armies.entries
    members = [each for unit in units for each in unit.members[1:]]
    listed: list[tuple[Sequence[Any], Supported]] = [
        ([scenario], SCENARIO),
        (scenario.side, SIDE),
        ([scenario.options], OPTIONS),
        (scenario.contact, CONTACT),
        (units, UNIT),
        (members, MEMBER),
        (_effects(armies), EFFECT),
        (
            [unit.tactics for unit in units],
            TACTICS if armies.can_challenge else {**TACTICS, "challenge": ANY},
        ),
    ]
    return all(keeps_to(each, supported) for models, supported in listed for each in models)
