"""Takes a table apart for the odds, into groups of bodies that can never affect one another."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import TypeVar

from fracas.core.caching import cached
from fracas.systems.regiment.geometry.terrain import MAPPED, Ground
from fracas.systems.regiment.rules.battle import Battlefield
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.state import Board, Status
from fracas.systems.regiment.troops import Armies

T = TypeVar("T")
Group = tuple[int, ...]

_OUT_OF_COMBAT = ("start of battle", "start of round", "end of round")  # moments that need no enemy


def groups_on(field: Battlefield, board: Board) -> list[Group]:
    """Those that have fighting to do, and then all the other bodies as one."""
    everyone = field.bodies
    if len(everyone) == 2 or _is_inseparable(field.armies) or _has_loose_monster(field, board):
        return [everyone]
    standing = [body for body in everyone if board.statuses[body].fate == "standing"]
    areas = {body: board.poses[body].area.number for body in standing}
    links = *board.links, *(each.link for each in board.arrivals)
    for bodies in (*(link.pair for link in links), *field.near, *(field.combats[n] for n in board.undecided)):
        joined = {areas[body] for body in bodies if body in areas}
        areas = {body: min(joined) if area in joined else area for body, area in areas.items()}
    in_play = board.in_play()
    if not in_play <= areas.keys():  # a charge has yet to be called off
        return [everyone]
    fighting = dict.fromkeys(areas[body] for body in sorted(in_play))
    groups = [tuple(body for body in standing if areas[body] == area) for area in fighting]
    others = tuple(body for body in everyone if areas.get(body) not in fighting)
    return [*groups, others] if others else groups


@cached
def _is_inseparable(armies: Armies) -> bool:
    """Whether anything reaches across the whole table, or goes on among those who have finished fighting."""
    asks_of_army = not armies.asked.isdisjoint(("army has", "army lost", "enemy army has"))
    return asks_of_army or armies.forces_panic or any(map(_prevents_separation, armies.effects))


def _prevents_separation(effect: Effect) -> bool:
    if effect.range is None and (effect.to in ("friends", "enemies") or effect.borrows_Ld):
        return True
    changes_wounds = any(each.hits or each.wounds or each.slay or each.heal for each in effect.with_nested())
    return changes_wounds and effect.on in _OUT_OF_COMBAT


def _has_loose_monster(field: Battlefield, board: Board) -> bool:
    """When it reacts depends on whether anyone else is charging or fighting. A3.10."""
    monsters = field.armies.ridden_monsters if field.options.monster_reactions else []
    left = field.armies.survivors(board.wounds)
    return any(left[each.body].living == (each.index,) for each in monsters)


def field_of(field: Battlefield, board: Board, group: Group) -> Battlefield:
    return _field_of(field, group, any(board.poses[body].area == MAPPED for body in group))


@cached
def _field_of(field: Battlefield, group: Group, is_mapped: bool) -> Battlefield:
    return replace(field, only=group, ground=field.ground if is_mapped else Ground())


def left_alone(field: Battlefield, start: Board, board: Board) -> Board:
    """With only the field's own bodies. The rest are as good as wiped out, so that more boards are alike."""
    armies, group = field.armies, field.bodies
    parts = armies.parts_in(*group)
    combatants = {armies.parts[part].combatant for part in parts}
    standing = {body for body in group if board.statuses[body].fate == "standing"}
    return board._replace(
        wounds=_only(board.wounds, parts, [0] * len(armies.parts)),
        statuses=_only(board.statuses, group, [Status(1, "wiped_out")] * len(armies.bodies)),
        links=tuple([link for link in board.links if link.unit in group]),
        poses=_only(board.poses, () if field.is_bare else group, start.poses),
        weapons=_only(board.weapons, combatants, start.weapons),
        arrivals=tuple([each for each in board.arrivals if each.link.unit in group]),
        duels=tuple([duel for duel in board.duels if duel.challenger in parts]),
        burnt=board.burnt & combatants,
        undecided=tuple([n for n in board.undecided if standing.intersection(field.combats[n])]),
    )


def _only(values: Sequence[T], places: Container[int], otherwise: Sequence[T]) -> tuple[T, ...]:
    return tuple([each if place in places else otherwise[place] for place, each in enumerate(values)])
