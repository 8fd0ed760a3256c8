"""Step 2. The result of each combat. R13."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.table import Table
from fracas.systems.regiment.hooks import Behaviour, RoundEnd, Situation, SpecialRule, credit
from fracas.systems.regiment.rules import challenges, rank_bonus
from fracas.systems.regiment.rules.battle import AfterResults, WipedOut
from fracas.systems.regiment.rules.combat import LEAST_STRENGTH, Combat
from fracas.systems.regiment.rules.effects import body_behaviour, result_bonuses
from fracas.systems.regiment.rules.lineup import Lineup
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.state import LEFT, REAR, RIGHT, CombatResult, Status, Wounds
from fracas.systems.regiment.steps.step1_state import DuringBlows
from fracas.systems.regiment.steps.step4_panic import causes_panic, is_wiped_out
from fracas.systems.regiment.troops import Armies, Body, Part, Survivors

_ANY_BONUS = range(-20, 21)


class Bonuses(NamedTuple):
    ranks: int
    outnumber: int
    standard: int
    high_ground: int
    flank: int
    rear: int
    other: int


class Assets(NamedTuple):
    """What one side can still score with when the blows are over, besides its numbers."""

    standard: bool
    musician: bool
    high_ground: bool
    looks_down: bool  # from that high ground, on an enemy that is not airborne (R3.10)
    flanks: int  # its units that hold one
    rears: int
    other: int
    outnumber: int = 1  # what that is worth to it
    wins_by: int = 0  # whatever the score
    denies: frozenset[str] = frozenset()  # bonuses, to the enemy


class SideLeft(NamedTuple):
    strength: int
    assets: Assets


class _Remains(NamedTuple):
    """As much of a body's survivors as its side's assets depend on."""

    living: tuple[int, ...]
    is_manned: bool  # by those who may carry its standard
    has_troopers: bool
    is_strong: bool  # enough to hold a flank


def score_combats(table: Table, armies: Armies, blows: DuringBlows) -> AfterResults:
    if blows.combats:
        table.tell("step", number=2)
    return apply_results(table, armies, blows, (_score(table, combat, blows) for combat in blows.combats))


def _score(table: Table, combat: Combat, blows: DuringBlows) -> CombatResult:
    """Each side scores the wounds it caused, and its bonuses. A wipe-out needs no score. R13.1, R13.2."""
    names, sides = combat.armies.sides, sides_left(combat, blows.wounds, blows.notes.retired)
    if not (sides[0].strength and sides[1].strength):
        winner = 0 if sides[0].strength else 1 if sides[1].strength else None
        table.tell("wipe_out", winner=None if winner is None else names[winner])
        table.tally("result", combat.bodies, winner, None)
        return CombatResult(combat.bodies, winner, 0, combat.charging, combat.first_round)
    items = [_points(table, combat, blows, side, sides) for side in (0, 1)]
    totals = [sum(each.values()) for each in items]
    winner, margin = decide(totals[0] - totals[1], sides[0].assets, sides[1].assets)
    if table.narrating:
        for side in (0, 1):
            units = [combat.armies.bodies[body].name for body in combat.sides[side]]
            strengths = {"strength": sides[side].strength, "enemy_strength": sides[1 - side].strength}
            told = strengths | credit(_effects_on_score(combat, blows, side))
            table.tell("score", side=names[side], units=units, items=items[side], total=totals[side], **told)
        forced = {"forced": True} if sides[0].assets.wins_by != sides[1].assets.wins_by else {}
        table.tell(
            "result", winner=None if winner is None else names[winner], margin=margin, totals=totals, **forced
        )
    table.tally("result", combat.bodies, winner, margin)
    return result_of(combat, winner, margin)


def result_of(combat: Combat, winner: int | None, margin: int) -> CombatResult:
    ranks = rank_bonus.added_to_leadership(combat)
    return CombatResult(combat.bodies, winner, margin, combat.charging, combat.first_round, ranks)


def _effects_on_score(combat: Combat, blows: DuringBlows, side: int) -> list[str]:
    """The names of those without which a side's bonuses would differ."""

    def earned(combat: Combat) -> tuple[Bonuses, int]:
        sides = sides_left(combat, blows.wounds, blows.notes.retired)
        return bonuses_of(combat, side, sides), sides[side].assets.wins_by

    wedges = [
        rule
        for body in combat.sides[side]
        if rank_bonus.of_body(combat, body)
        for rule in combat.wedge_rule(body)
    ]
    return wedges[:1] + [
        name for name in combat.lineup.names_in_play if earned(combat.without(name)) != earned(combat)
    ]


def _points(
    table: Table, combat: Combat, blows: DuringBlows, side: int, sides: Sequence[SideLeft]
) -> dict[str, int]:
    enemies = combat.lineup.parts_of_side[1 - side]
    notes, points = blows.notes, {"wounds": 0, "overkill": 0}
    for part in enemies:
        points["wounds"] += blows.opening.wounds[part] - blows.wounds[part]
    if notes.healed:
        points["wounds"] += sum([wounds for part, wounds in notes.healed if part in enemies])
    if notes.excess:
        points["overkill"] = challenges.overkill(combat, side, blows.wounds, notes.excess)
    who = combat.armies.bodies[combat.sides[side][0]].name
    earned = bonuses_of(combat, side, sides)
    for name, bonus in zip(Bonuses._fields, earned, strict=True):
        points[name] = table.figure(name, who, bonus, _ANY_BONUS)
    return points


def bonuses_of(combat: Combat, side: int, sides: Sequence[SideLeft]) -> Bonuses:
    own, theirs = sides[side], sides[1 - side]
    return bonuses(
        rank_bonus.of_side(combat, side), own.strength > theirs.strength, own.assets, theirs.assets
    )


@lru_cache(maxsize=1024)
def bonuses(ranks: int, outnumbers: bool, own: Assets, theirs: Assets) -> Bonuses:
    """Each bonus is given once, and a contested one goes to the side with more. R13.5 to R13.8."""
    earned = Bonuses(
        ranks=ranks,
        outnumber=own.outnumber if outnumbers else 0,
        standard=1 if own.standard else 0,
        high_ground=1 if own.looks_down and not theirs.high_ground else 0,
        flank=1 if own.flanks > theirs.flanks else 0,
        rear=2 if own.rears > theirs.rears else 0,
        other=own.other,
    )
    if not theirs.denies:
        return earned
    return earned._replace(**{name: 0 for name in Bonuses._fields if name.replace("_", " ") in theirs.denies})


def decide(lead: int, first: Assets, second: Assets) -> tuple[int | None, int]:
    """The higher score wins, or else a musician does by 1. Gives the winner and the margin. R13.10."""
    if first.wins_by != second.wins_by:  # an effect has settled it
        lead = first.wins_by if first.wins_by > second.wins_by else -second.wins_by
    if lead:
        return (0, lead) if lead > 0 else (1, -lead)
    if first.musician == second.musician:
        return None, 0
    return 0 if first.musician else 1, 1


def sides_left(combat: Combat, wounds: Wounds, retired: tuple[int, ...] = ()) -> tuple[SideLeft, SideLeft]:
    lineup, armies = combat.lineup, combat.armies
    away = next((part for part in retired if part in combat.living), None) if retired else None
    left = armies.survivors(wounds)
    remains = tuple([_remains(left[body]) for body in combat.bodies])
    assets, strengths = _assets_of_both(lineup, remains, _shown_standards(combat), away), [0, 0]
    for body in combat.bodies:
        strength = left[body].strength
        if left[body].living and "US" in armies.keys:
            strength = _closing_behaviour(lineup, body, away, remains).strength(strength)
        strengths[armies.bodies[body].side] += strength
    return SideLeft(strengths[0], assets[0]), SideLeft(strengths[1], assets[1])


@lru_cache(maxsize=1024)
def _remains(left: Survivors) -> _Remains:
    return _Remains(
        left.living, left.own_models > left.mixed, left.troopers > 0, left.strength >= LEAST_STRENGTH
    )


@cached
def _assets_of_both(
    lineup: Lineup, remains: tuple[_Remains, ...], shown: tuple[Part, ...], retired: int | None
) -> list[Assets]:
    return [_assets(lineup, side, remains, shown, retired) for side in (0, 1)]


def _assets(
    lineup: Lineup, side: int, remains: tuple[_Remains, ...], shown: tuple[Part, ...], retired: int | None
) -> Assets:
    armies, left = lineup.armies, dict(zip(lineup.bodies, remains, strict=True))
    bodies = [body for body in lineup.sides[side] if left[body].living]
    manned = [body for body in bodies if left[body].is_manned]
    bearers = [part for part in shown if part.body in bodies and part.index in left[part.body].living]
    uphill = [body for body in bodies if lineup.statuses[body].high_ground]
    below = [link.other(body) for body in uphill for link in lineup.links if link.holds(body)]
    held = [_faces_held(lineup, body, left) for body in bodies]
    results: dict[object, int] = {}
    for body in bodies if "result" in armies.keys else ():
        results |= result_bonuses(armies, _closing(lineup, body, retired, remains), lineup.enemy_parts(body))
    assets = Assets(
        standard=any(lineup.statuses[body].standard for body in manned)
        or any(part.index != retired for part in bearers),
        musician=any("musician" in armies.bodies[body].entry.command for body in manned),
        high_ground=bool(uphill),
        looks_down=any(not armies.is_airborne(lineup.living_in[enemy]) for enemy in below),
        flanks=sum([LEFT in faces or RIGHT in faces for faces in held]),
        rears=sum([REAR in faces for faces in held]),
        other=sum(results.values()),
    )
    if not armies.sways_results:
        return assets
    behaviours = [_closing_behaviour(lineup, body, retired, remains) for body in bodies]
    return assets._replace(
        outnumber=1 + max((each.outnumber for each in behaviours), default=0),
        wins_by=max((each.wins_by for each in behaviours), default=0),
        denies=frozenset[str]().union(*(each.denies for each in behaviours)),
    )


def _closing(lineup: Lineup, body: int, retired: int | None, remains: tuple[_Remains, ...]) -> Situation:
    """Without its dead, or the auras of those who have died in this combat."""
    situation = lineup.situation(body, retired, remains[lineup.bodies.index(body)].living)
    if not situation.auras:
        return situation
    dead = lineup.living.difference(*(each.living for each in remains))
    return situation._replace(
        auras=tuple(each for each in situation.auras if each.bearer.part.index not in dead)
    )


@cached
def _closing_behaviour(
    lineup: Lineup, body: int, retired: int | None, remains: tuple[_Remains, ...]
) -> Behaviour:
    return body_behaviour(lineup.armies, _closing(lineup, body, retired, remains), lineup.enemy_parts(body))


def _faces_held(lineup: Lineup, body: int, left: dict[int, _Remains]) -> list[int]:
    """A flank or a rear counts if the unit has strength 5 after casualties, even by lapping. R13.8, R19.5."""
    if not left[body].is_strong:
        return []
    faces = [link.face for link in lineup.links if link.unit == body and left[link.against].living]
    if (lap := lineup.statuses[body].lap) and left[lap.enemy].living and left[body].has_troopers:
        faces += [face for face, models in enumerate(lap.models) if models]
    return faces


@cached
def _shown_standards(combat: Combat) -> tuple[Part, ...]:
    bearers = combat.armies.battle_standards
    return tuple([part for part in bearers if part.body in combat.bodies and _is_shown(combat, part)])


def _is_shown(combat: Combat, bearer: Part) -> bool:
    """A battle standard counts as a standard only in the front rank. R10.8."""
    in_front = bearer.rides is not None or bearer.index in combat.formations[bearer.body].rows[0]
    return in_front or combat.lineup.part_behaviour(bearer.index).leads_from_any_rank


def apply_results(
    table: Table, armies: Armies, blows: DuringBlows, scored: Iterable[CombatResult]
) -> AfterResults:
    """The table once each combat has its result."""
    opening, notes, wounds = blows.opening, blows.notes, blows.wounds
    statuses, results, wiped_out, left = list(opening.statuses), [], [], armies.survivors(wounds)
    for combat, result in zip(blows.combats, scored, strict=True):
        results.append(result)
        for index in combat.bodies:
            body = armies.bodies[index]
            before, after = combat.survivors[index], left[index]
            statuses[index] = _status_after(table, combat.lineup, body, result, bool(after.living))
            if is_wiped_out(body, before, after):
                wiped_out.append(WipedOut(index, combat.formations[index].size, causes_panic(body, before)))
    links = tuple(
        [link._replace(charged=False, distance=None) if link.charged else link for link in opening.links]
    )
    board = opening._replace(
        wounds=wounds, statuses=tuple(statuses), links=links, duels=notes.duels, burnt=notes.burnt
    )
    bearers = tuple(
        [
            part.index
            for part in armies.battle_standards
            if opening.wounds[part.index] and opening.statuses[part.body].fate == "standing"
        ]
    )
    return AfterResults(board, tuple(results), notes.retired, tuple(wiped_out), bearers)


@cached
def _rules_that_remember(lineup: Lineup, body: Body) -> tuple[list[SpecialRule], bool]:
    """Those that anyone in a body has or may be given, and whether any of them keeps its fury."""
    rules = lineup.rules_in_force(body.index).union(body.special_rules)
    keeps_fury = any(lineup.part_behaviour(part).keeps_fury for part in lineup.living_in[body.index])
    return [rule for rule in SPECIAL_RULES.values() if rule in rules], keeps_fury


def _status_after(table: Table, lineup: Lineup, body: Body, result: CombatResult, alive: bool) -> Status:
    """Before any test, a beaten unit loses its obstacle, and its lapping models go back. R5.4, R19.8."""
    status, (rules, keeps_fury) = lineup.statuses[body.index], _rules_that_remember(lineup, body)
    won, lost, flags = result.winner == body.side, result.winner == 1 - body.side, status.flags
    for rule in rules:
        flags = rule.after_result(table, RoundEnd(body.name, won, lost, alive, flags, keeps_fury))
    if lost and alive and status.obstacle:
        table.tell("obstacle_crossed", who=body.name)
    if lost and alive and status.lap:
        table.tell("laps_return", who=body.name)
    return _carried_over(body, status, won, lost, alive, flags)


@cached
def _carried_over(
    _body: Body, status: Status, won: bool, lost: bool, alive: bool, flags: frozenset[str]
) -> Status:
    return status._replace(
        fate="standing" if alive else "wiped_out",
        first_round=False,
        fought=True,
        won=won,
        flags=flags,
        afraid=False,
        obstacle=status.obstacle and not lost,
        lap=None if lost else status.lap,
    )
