"""Step 5. Restraint is declared and tested, then the broken and the panicked run (R17, R18.1 to R18.3)."""

from functools import partial
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.table import Choice, Option, Table, merged
from fracas.systems.regiment.geometry import routes
from fracas.systems.regiment.geometry.footprint import bearing, rounded
from fracas.systems.regiment.hooks import credit
from fracas.systems.regiment.measures import CM_TO_THE_INCH, Dice
from fracas.systems.regiment.rules import casualties
from fracas.systems.regiment.rules.attack_dice import roll_amount, roll_attacks
from fracas.systems.regiment.rules.attacks import automatic_hit
from fracas.systems.regiment.rules.battle import Battle, Battlefield
from fracas.systems.regiment.rules.effects import Fighter, Outlook
from fracas.systems.regiment.rules.lasting_effects import suffer_shame
from fracas.systems.regiment.rules.leadership import plain_test
from fracas.systems.regiment.rules.triggers import Triggers
from fracas.systems.regiment.special_rules import HAS_FLED
from fracas.systems.regiment.state import FRONT
from fracas.systems.regiment.steps.step4_panic import losses_counted

_DICE = {"inches": (2, 3), "cm": (5, 8)}  # for the slow, and for the swift


class MoveRoll(NamedTuple):
    """What a body rolls to flee, pursue or overrun."""

    purpose: str
    who: str
    dice: int
    bonus: int  # inches
    in_cm: bool
    shown_in: str
    dropped: int = (
        0  # more dice that are rolled: so many of the lowest do not count, or of the highest if below 0
    )
    reroll: bool = False  # if it is below average
    effects: tuple[str, ...] = ()  # that change it, for the narration


def move_roll(battle: Battle, body: int, purpose: str) -> MoveRoll:
    living = battle.survivors(body).living
    return _move_roll(battle.field, battle.name(body), living, battle.outlook(body), purpose)


@cached
def _move_roll(
    field: Battlefield, who: str, living: tuple[int, ...], outlook: Outlook, purpose: str
) -> MoveRoll:
    """2D6, or 3D6 if even its slowest model has Movement over 6 or is airborne. R17.1, R21.1."""
    behaviour, options = outlook.behaviour, field.options
    parts = [field.armies.parts[part] for part in living]
    is_swift = all(part.M > 6 or part.nature.airborne for part in parts if part.rides not in living)
    bonus = behaviour.flee if purpose == "flight" else behaviour.pursue
    slow, swift = _DICE[options.flight_dice]
    in_cm = options.flight_dice == "cm"
    given = behaviour.flight_dice if purpose == "flight" else behaviour.pursuit_dice
    dice = slow if "2D6" in given else swift if is_swift or "3D6" in given else slow
    if given:
        dice = max(1, dice + (swift - slow) * (given.count("+D6") - given.count("-D6")))
    dropped = ("drop lowest" in given) - ("drop highest" in given)
    reroll = ("flight" if purpose == "flight" else "pursuit") in behaviour.rerolls
    return MoveRoll(purpose, who, dice, bonus, in_cm, options.show_lengths, dropped, reroll)


def credited_roll(table: Table, battle: Battle, body: int, purpose: str) -> MoveRoll:
    roll = partial(move_roll, battle, body, purpose)
    return roll()._replace(effects=battle.effects_on(roll, body)) if table.narrating else roll()


@merged
def _total(table: Table, roll: MoveRoll, purpose: str) -> int:
    if not roll.dropped:
        return table.roll(roll.dice, purpose, roll.who)
    faces = table.faces(roll.dice + 1, purpose, roll.who)
    return sum(faces[1:] if roll.dropped > 0 else faces[:-1])


def roll_distance(table: Table, roll: MoveRoll) -> float:
    """In inches."""
    total = _total(table, roll, roll.purpose)
    if roll.reroll and total < 3.5 * roll.dice:
        table.tell("poor_roll", who=roll.who, total=total, **credit(roll.effects))
        total = _total(table, roll, f"{roll.purpose} again")
    inches = max(
        0, round(total / CM_TO_THE_INCH + roll.bonus, 1) if roll.in_cm else float(total + roll.bonus)
    )
    if table.narrating:
        told = {"purpose": roll.purpose, "who": roll.who, "total": total, "bonus": roll.bonus}
        told |= credit(roll.effects) | ({"dropped": roll.dropped} if roll.dropped else {})
        table.tell(
            "runs", **told, distance=inches, unit="cm" if roll.in_cm else roll.shown_in, in_cm=roll.in_cm
        )
    return inches


def take_flight(table: Table, battle: Battle, bodies: list[int]) -> None:
    """What fleeing costs a unit, before it runs. That may destroy it where it stands. A1.3."""
    bodies = [body for body in bodies if body not in battle.falling_back]
    for body in bodies:
        suffer_shame(table, battle, body)
        if HAS_FLED.key in battle.armies.asked:
            battle.set_flag(body, HAS_FLED.key)
    if "flight" in battle.armies.moments:
        with losses_counted(battle):
            Triggers(table, battle).at("flight", bodies)
        battle.fleeing = {body: cause for body, cause in battle.fleeing.items() if battle.strength(body)}


def may_follow(battle: Battle, body: int) -> bool:
    """The crew of a war machine never leaves it. R18.3."""
    return battle.stands(body) and battle.bodies[body].entry.type != "war machine"


def declare_pursuits(table: Table, battle: Battle) -> dict[int, int]:
    """A winner pursues if every enemy that it touches is fleeing. Gives each one's quarry. R18.1."""
    pursuits = {}
    for body in sorted(battle.result):
        enemies = battle.enemies(body) if battle.won(body) and may_follow(battle, body) else []
        if enemies and all(enemy in battle.fleeing for enemy in enemies):
            enemies = [enemy for enemy in enemies if _may_pursue(table, battle, body, enemy)]
            enemies.sort(key=lambda enemy: not _in_front(battle, body, enemy))
            if enemies and (quarry := _declare(table, battle, body, enemies)) is not None:
                pursuits[body] = quarry
    return pursuits


def _may_pursue(table: Table, battle: Battle, body: int, enemy: int) -> bool:
    """A ban beats any compulsion, and needs no test. A1.6."""

    def is_allowed() -> bool:
        return battle.behaviour(body, enemy).may_pursue and battle.behaviour(enemy, body).may_be_pursued

    if enemy not in battle.falling_back and is_allowed():
        return True
    if table.narrating:
        told = credit(battle.effects_on(is_allowed, body, enemy))
        table.tell("cannot_pursue", who=battle.name(body), quarry=battle.name(enemy), **told)
    return False


def _in_front(battle: Battle, body: int, enemy: int) -> bool:
    link = battle.link(body, enemy)
    return link is not None and link.face_of(body) == FRONT


def _declare(table: Table, battle: Battle, body: int, enemies: list[int]) -> int | None:
    """A unit may try to hold back, unless a rule compels it to pursue. R18.2, R18.3."""
    who, compelling = (
        battle.name(body),
        [enemy for enemy in enemies if battle.behaviour(body, enemy).must_pursue],
    )
    if compelling:
        named = (
            battle.effects_on(lambda: battle.behaviour(body, compelling[0]).must_pursue, body)
            if table.narrating
            else ()
        )
        table.tell("must_pursue", who=who, **credit(named))
    quarries = compelling or enemies
    tactic = quarries[0] if compelling or battle.bodies[body].entry.tactics.pursue == "always" else None
    quarry = table.choose(tactic, _pursuit, battle, body, quarries, not compelling)
    if quarry is None and not _is_held_back(table, battle, body):
        quarry = quarries[0]
    table.tell("pursuit_declared", who=who, quarry=None if quarry is None else battle.name(quarry))
    return quarry


def _is_held_back(table: Table, battle: Battle, body: int) -> bool:
    """Restraint takes a test, but not behind an obstacle, which flyers ignore (R18.2, R3.10)."""
    on_foot = [
        enemy
        for enemy in battle.enemies(body)
        if not battle.armies.is_airborne(battle.survivors(enemy).living)
    ]
    return bool(battle.statuses[body].obstacle and on_foot) or plain_test(
        table, battle, body, "restraint test"
    )


def _pursuit(battle: Battle, body: int, quarries: list[int], free: bool) -> Choice[int | None]:
    options: list[Option[int | None]] = [
        Option(
            "pursue" if len(quarries) == 1 else f"pursue {battle.name(each)}",
            each,
            {"quarry": battle.name(each)},
        )
        for each in quarries
    ]
    return Choice(
        "pursue",
        battle.side(body),
        battle.name(body),
        [*options, Option("restrain", None)] if free else options,
    )


def choose_what_to_flee(table: Table, battle: Battle) -> None:
    """A body in combat runs from the strongest enemy that it touches. R17.3."""
    for body in sorted(battle.fleeing):
        if enemies := battle.enemies(body):
            strongest = [e for e in enemies if battle.strength(e) == max(map(battle.strength, enemies))]
            battle.fleeing[body] = table.choose(strongest[0], _pursuer, battle, body, strongest)
        elif battle.fleeing[body] is None:
            # Its own opponent is dead, so it runs from the strongest of those who beat its side.
            victors = [each for each in battle.result[body].bodies if battle.side(each) != battle.side(body)]
            battle.fleeing[body] = max(victors, key=battle.strength)


def _pursuer(battle: Battle, body: int, enemies: list[int]) -> Choice[int]:
    options = [Option(battle.name(enemy), enemy) for enemy in enemies]
    return Choice("flee from", battle.side(body), battle.name(body), options)


def _heading(battle: Battle, body: int, cause: int) -> float:
    own, link = battle.footprint(body), battle.link(body, cause)
    if link is None:
        return round(bearing(battle.footprint(cause).centre, own.centre), 6)
    return own.outward(link.face_of(body)) + 180


def _route(battle: Battle, body: int, heading: float, inches: float) -> routes.Route | None:
    """Those further off are looked at only if the flight has to go on past its roll."""

    def among(others: list[int]) -> routes.Route | None:
        friends = [each for each in others if battle.side(each) == battle.side(body)]
        engaged = [each for each in others if battle.link(body, each)]
        groups = friends, engaged, [each for each in others if each not in friends and each not in engaged]
        crowd = routes.Crowd(*(tuple(map(battle.footprint, group)) for group in groups))
        return routes.flight(battle.footprint(body), heading, inches, crowd, battle.ground(body))

    reach = inches + routes.WIDE_BERTH
    route = among(battle.neighbours(body, reach))
    return among(battle.neighbours(body)) if route and route.inches > reach else route


def flee(table: Table, battle: Battle, body: int) -> float:
    """A unit runs its roll, away from the cause. Gives the roll, in inches. R17.2."""
    who, cause = battle.name(body), battle.fleeing[body]
    assert cause is not None
    inches = roll_distance(table, credited_roll(table, battle, body, "flight"))
    route = _route(battle, body, _heading(battle, body, cause), inches)
    if route is None:  # R17.6
        own = battle.survivors(body).living
        battle.wounds = tuple(0 if part in own else left for part, left in enumerate(battle.wounds))
        lose(table, battle, body, "wiped_out", "trapped")
        return inches
    path = rounded([battle.footprint(body).centre, route.end.centre]) if table.narrating else []
    battle.move(body, route.end)
    table.tell(
        "flees", who=who, cause=battle.name(cause), swerve=route.swerve, through=route.through, path=path
    )
    if route.off_table:  # R17.7
        lose(table, battle, body, "off_table", "off_table")
    elif route.rough:
        cross_rough_ground(table, battle, body)
    return inches


def lose(table: Table, battle: Battle, body: int, fate: str, kind: str, **told: object) -> None:
    battle.change(body, fate=fate)
    table.tell(kind, who=battle.name(body), remaining=0, **told)


def cross_rough_ground(table: Table, battle: Battle, body: int) -> None:
    """A chariot that is forced through difficult ground takes D6 Strength 6 hits. R9.10."""
    chariot = battle.bodies[body].parts[0]
    if not chariot.is_chariot or not (models := chariot.models_left(battle.wounds)):
        return
    table.tell("rough_ground", who=chariot.label)
    target = Fighter(chariot, battle.situation(body), battle.weapons[chariot.combatant])
    hits = roll_amount(table, Dice(1), models, "rough ground", chariot.label)
    harm = roll_attacks(table, automatic_hit(battle.armies, chariot.label, 6, None, target), hits)
    battle.wounds = casualties.suffer(table, battle.armies, battle.wounds, chariot, harm).wounds
    if not battle.wounds[chariot.index]:
        battle.wounds = casualties.wreck(table, battle.armies, battle.wounds, chariot, battle.weapons)
    if not battle.strength(body):
        battle.change(body, fate="wiped_out")
