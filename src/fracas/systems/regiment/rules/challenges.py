"""Challenges: issuing, accepting and refusing one, whom it leaves each model to fight, and overkill."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.geometry.alignment import linked
from fracas.systems.regiment.geometry.contact import Group, Target
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.rules.fighting_line import FightingLine
from fracas.systems.regiment.rules.lineup import Lineup
from fracas.systems.regiment.state import FRONT, Duel, Wounds
from fracas.systems.regiment.troops import Part

MOST_OVERKILL = 5


class Challenged(NamedTuple):
    duel: Duel | None = None
    retired: int | None = None  # whoever is sent to the back for a refusal


def challenge(table: Table, combat: Combat, wounds: Wounds, turn: int) -> Challenged:
    """One challenge may be issued in a combat, and the side whose turn it is has the first chance. R11.1."""
    armies = combat.armies
    able = [tuple([part for part in side if wounds[part.index]]) for side in _contenders(combat.line)]
    if not all(able):
        return Challenged()
    for side in (turn, 1 - turn):
        bound, keen = _eager(combat.lineup, able[side])
        options = bound or able[side], "" if bound else "no challenge"
        if challenger := table.choose(keen, _choice, "challenge", side, armies.sides[side], *options):
            table.tell("challenge", who=challenger.label)
            return _answer(table, combat, challenger, able[1 - side])
    return Challenged()


@cached
def _eager(lineup: Lineup, able: tuple[Part, ...]) -> tuple[list[Part], Part | None]:
    """Those who must issue a challenge, and the one whom the tactics put forward."""
    bound = [part for part in able if lineup.part_behaviour(part.index).must_challenge]
    willing = bound or [part for part in able if lineup.armies.tactic(part, "challenge") == "issue"]
    return bound, next(iter(willing), None)


@cached
def _contenders(line: FightingLine) -> list[list[Part]]:
    """Only characters and champions who touch an enemy may issue or accept. R11.2."""
    parts = [line.armies.parts[part] for part in sorted(line.lineup.living)]
    heroes = [
        part for part in parts if part.kind != "troopers" and not part.is_mount and line.is_engaged(part)
    ]
    heroes = [part for part in heroes if not line.lineup.part_behaviour(part.index).shuns_challenges]
    heroes.sort(key=lambda part: part.kind == "champion")
    return [[part for part in heroes if part.side == side] for side in (0, 1)]


def _answer(table: Table, combat: Combat, challenger: Part, enemies: Sequence[Part]) -> Challenged:
    """If it is refused, the challenger's player sends one of those who could accept to the back. R11.3."""
    armies, side = combat.armies, 1 - challenger.side
    bound = [part for part in enemies if combat.lineup.part_behaviour(part.index).must_accept]
    is_binding = bool(bound) or combat.lineup.part_behaviour(challenger.index).binds_challenged
    may_refuse = not is_binding and all(_can_hide(combat, part) for part in enemies)
    willing = bound or [part for part in enemies if armies.tactic(part, "challenge") != "refuse"]
    tactic = willing[0] if willing else None if may_refuse else enemies[0]
    refusal = "refuse" if may_refuse else ""
    if accepter := table.choose(tactic, _choice, "accept", side, challenger.label, bound or enemies, refusal):
        table.tell("accepted", who=accepter.label, challenger=challenger.label, must=not may_refuse)
        duel = Duel(challenger.index, accepter.index)
        table.tally("challenge", duel)
        return Challenged(duel)
    free = [part for part in enemies if combat.lineup.part_behaviour(part.index).hides_freely]  # A1.13
    first: Part | None = free[-1] if free else enemies[0]
    picker = side if free else challenger.side
    retired = (
        table.choose(first, _choice, "retire", picker, challenger.label, free or enemies, "") or enemies[0]
    )
    table.tell("refused", who=retired.label, side=armies.sides[side])
    return Challenged(retired=retired.index)


def _can_hide(combat: Combat, hero: Part) -> bool:
    """He cannot refuse without an unengaged place to go to. R11.4."""
    in_ranks = [model for model in combat.line.touching if model.body == hero.body and not model.is_lapping]
    engaged = sum(combat.armies.parts[model.part].kind == "troopers" for model in in_ranks)
    return combat.survivors[hero.body].troopers - combat.statuses[hero.body].lapping > engaged


def _choice(purpose: str, side: int, who: str, parts: Sequence[Part], otherwise: str) -> Choice[Part | None]:
    options: list[Option[Part | None]] = [Option(part.label, part) for part in parts]
    return Choice(purpose, side, who, [*options, Option(otherwise, None)] if otherwise else options)


def set_duel_apart(lineup: Lineup, groups: list[Group], duel: Duel, living: frozenset[int]) -> list[Group]:
    """The duellists attack only each other, and nobody else attacks them. R11.5, R11.10."""
    parts, duellists = lineup.armies.parts, lineup.duellists(duel)
    kept = []
    for own, other in ((duel.challenger, duel.accepter), (duel.accepter, duel.challenger)):
        body, his = parts[other].body, [group for group in groups if group.part == own]
        seen = (target for group in his for target in group.targets if target.body == body)
        facing = next(seen, Target(FRONT, body, FRONT, other))
        foes = [part for part in lineup.party(other) if part in living]
        targets = tuple(facing._replace(part=part) for part in foes)
        touching = tuple(sorted({*foes, *(part for group in his for part in group.touching)}))
        kept += [Group(part, 1, targets, touching) for part in lineup.party(own) if part in living]
    for group in groups:
        if group.part not in duellists:
            targets = tuple(target for target in group.targets if target.part not in duellists)
            if not targets and any(parts[part].rides == group.part for part in duel):
                # His chariot may attack a single model, there being no unit for it to fight.
                targets = tuple(t for t in group.targets if set(lineup.living_in[t.body]) <= set(duellists))
            kept.append(group._replace(targets=targets))
    return sorted(kept)


def overkill(combat: Combat, side: int, wounds: Wounds, excess: Iterable[tuple[int, int]]) -> int:
    """Wounds beyond a duellist's last score, up to five, if he stays dead. R11.7, R11.9."""
    slain = [(part, more) for part, more in excess if part in combat.living and not wounds[part]]
    return min(MOST_OVERKILL, sum([more for part, more in slain if combat.armies.parts[part].side != side]))


def lasting_duels(battle: Battle) -> tuple[Duel, ...]:
    """A duel lasts while both live and share a combat. If two combats have merged, the older does. R11.6."""
    duels = [duel for duel in battle.board.duels if all(battle.wounds[part] for part in duel)]
    lasting = []
    for combat in linked(battle.links) if duels else ():
        here = [
            duel for duel in duels if all(battle.armies.parts[part].body in combat.bodies for part in duel)
        ]
        lasting += here[:1]
    return tuple(lasting)


def tally_those_over(table: Table, battle: Battle) -> None:
    """A challenge is won by whoever outlives the other, and by neither if they are parted."""
    for duel in set(battle.board.duels).difference(lasting_duels(battle)):
        living = [part for part in duel if battle.wounds[part]]
        table.tally("challenge over", duel, living[0] if len(living) == 1 else None)
