"""Whom a triggered effect reaches, and how many times it happens."""

from collections import Counter
from math import inf
from typing import NamedTuple

from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.measures import Dice, divide_up
from fracas.systems.regiment.rules.attack_dice import roll_amount
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.rules.conditions import Model, matches
from fracas.systems.regiment.state import FRONT
from fracas.systems.regiment.troops import BoundEffect, Part

_WORTH = ("character", "champion", "troopers")


class Recipient(NamedTuple):
    part: Part  # of a unit, that on which hits fall
    whom: str  # "bearer", "mount" or "model" for the part, or else "unit" or "mounts"
    single: bool = False  # it is one of an enemy's models

    def label(self, battle: Battle) -> str:
        return battle.name(self.part.body) if self.whom in ("unit", "mounts") else self.part.label


class Parties(NamedTuple):
    """Those between whom something has happened."""

    bearer: Part
    enemy: Part | None
    combat: Combat | None  # the bearer's
    enemy_is_slain: bool = False


def touching(battle: Battle, parties: Parties) -> Counter[Part]:
    """The living enemy models in base contact with the bearer, the worthiest first."""
    bearer, combat, parts = parties.bearer, parties.combat, battle.armies.parts
    found: Counter[Part] = Counter()
    for model, targets in combat.line.touching.items() if combat else ():
        if any(target.part in (bearer.index, bearer.rides) for target in targets):
            found.update(
                part for part in battle.bodies[model.body].parts if model.part in (part.index, part.rides)
            )
    order = sorted(found, key=lambda part: (_WORTH.index(part.kind), parts.index(part)))
    return +Counter({part: min(found[part], part.models_left(battle.wounds)) for part in order})


def _unit(battle: Battle, body: int, whom: str = "unit") -> list[Recipient]:
    return [Recipient(battle.armies.parts[part], whom) for part in battle.survivors(body).living[:1]]


def _enemy(battle: Battle, parties: Parties) -> Part | None:
    """With no other party, it is the unit to the bearer's front."""
    body = parties.bearer.body
    links = sorted(battle.links_of(body), key=lambda link: link.face_of(body) != FRONT)
    ahead = [each.part for link in links for each in _unit(battle, link.other(body))]
    return parties.enemy or next(iter(ahead), None)


def recipients(
    table: Table, battle: Battle, bound: BoundEffect, parties: Parties, number: int
) -> list[Recipient]:
    """`number` counts the times that the effect has happened just now."""
    found = [each for each in _named(battle, bound, parties) if is_admitted(battle, bound, each)]
    if bound.whom != "one enemy in contact" or not found:
        return found
    tactic, bearer = found[number % len(found)], parties.bearer
    return [table.choose(tactic, _choice, bound.name, bearer, found) if len(set(found)) > 1 else tactic]


def is_admitted(battle: Battle, bound: BoundEffect, recipient: Recipient) -> bool:
    only, part = bound.effect.only, recipient.part
    if only is None:
        return True
    situation = battle.own_situation(part.body)
    parts = map(battle.armies.parts.__getitem__, situation.living) if recipient.whom == "unit" else [part]
    return any(matches(battle.armies, only, Model(each, situation)) for each in parts)


def _named(battle: Battle, bound: BoundEffect, parties: Parties) -> list[Recipient]:
    bearer, whom = parties.bearer, bound.whom
    match whom:
        case "unit" | "mounts":
            return _unit(battle, bearer.body, whom)
        case "friends" | "enemies":
            inches = inf if bound.effect.range is None else bound.effect.range
            side = bearer.side if whom == "friends" else 1 - bearer.side
            bodies = [
                body.index for body in battle.bodies if body.side == side and battle.strength(body.index)
            ]
            near = [
                body for body in bodies if battle.stands(body) and battle.reaches(inches, bearer.body, body)
            ]
            return [each for body in near for each in _unit(battle, body)]
        case "enemies in contact" | "one enemy in contact":
            return [Recipient(part, "model", True) for part in touching(battle, parties).elements()]
        case "enemy" | "enemy unit":
            enemy = _enemy(battle, parties)
            if enemy and (whom == "enemy unit" or not parties.enemy):
                return _unit(battle, enemy.body)
            return [Recipient(enemy, "model", True)] if enemy and not parties.enemy_is_slain else []
    mount = None if bearer.rides is None else battle.armies.parts[bearer.rides]
    if mount and whom != "bearer":
        return [*[Recipient(bearer, "bearer")] * (whom == "model"), Recipient(mount, "bearer")]
    return [Recipient(bearer, "mount" if bound.of_steed and whom == "bearer" else whom)]


def _choice(effect: str, bearer: Part, found: list[Recipient]) -> Choice[Recipient]:
    options = [Option(each.part.label, each) for each in dict.fromkeys(found)]
    return Choice("victim", bearer.side, bearer.label, options, {"effect": effect})


def times(table: Table, battle: Battle, bound: BoundEffect, parties: Parties) -> int:
    bearer, combat, given = parties.bearer, parties.combat, bound.effect.times
    match given:
        case None:
            return 1
        case "enemy rank":
            enemy = _enemy(battle, parties)
            count = battle.size(enemy.body).ranks if enemy and battle.strength(enemy.body) else 0
        case "own model in contact":
            own = {part.index for part in battle.armies.parts_of(bearer.combatant) if bound in part.effects}
            count = sum(model.part in own | {bearer.index} for model in combat.line.touching) if combat else 0
        case "enemy model in contact" | "enemy US in contact" | "half enemy US in contact":
            models = Counter([parties.enemy]) if parties.enemy else touching(battle, parties)
            count = sum(
                n * (part.strength if "US" in given else part.rides is None) for part, n in models.items()
            )
            count = divide_up(count, 2) if given.startswith("half") else count
        case _:
            count = roll_amount(table, Dice.of(given), 1, "effect", bound.name or bearer.label)
    return min(count, bound.effect.most or count)
