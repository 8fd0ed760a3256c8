"""F5. Each shot goes through shields, protection and spent protection, to life or armour."""

from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.table import Choice, Option
from fracas.systems.firefight.geometry.terrain import Obstacle
from fracas.systems.firefight.rules import effects, wounds
from fracas.systems.firefight.setup import Fighter, HouseRules, Weapon
from fracas.systems.firefight.state import MutableState, Status


class Loss(NamedTuple):
    shields: int
    life: int  # or armour


def amounts(rules: HouseRules, shots: int, damage: int) -> list[int]:
    """Each shot of a burst meets the layers on its own, unless the burst is summed. F5."""
    return [shots * damage] if rules.summed else [damage] * shots


@cached
def layers(weapon: Weapon, damage: int, shields: int, protection: int) -> Loss:
    """Shields absorb what they can, and protection, less any piercing, comes off the rest. F5."""
    absorbed = 0 if weapon.effects.bypass_shields else min(shields, damage)
    return Loss(absorbed, max(0, damage - absorbed - max(0, protection - weapon.effects.piercing)))


@cached
def forecast(rules: HouseRules, weapon: Weapon, shots: int, each: int, shields: int, protection: int) -> Loss:
    """What these shots would take, if no protection were spent."""
    total = Loss(0, 0)
    for amount in amounts(rules, shots, each):
        loss = layers(weapon, amount, shields - total.shields, protection)
        total = Loss(total.shields + loss.shields, total.life + loss.life)
    return total


def strike(fight: MutableState, weapon: Weapon, target: Fighter | Obstacle, shots: int, damage: int) -> None:
    """Each shot goes through the layers, and the weapon's effects follow if any got past the shields. F5."""
    if isinstance(target, Obstacle):
        _strike_obstacle(fight, weapon, target, shots, damage)
        return
    wounded = past_shields = False
    for amount in amounts(fight.rules, shots, damage):
        if (status := fight.status[target.place]).down:
            return
        absorbed, left = layers(weapon, amount, status.shields, status.protection)
        past_shields |= absorbed < amount or not status.shields or weapon.effects.bypass_shields
        if absorbed:
            fight.change(target, shields=status.shields - absorbed)
        if fight.table.narrating:
            _tell_layers(fight, target.name, amount, absorbed, left)
        if left and (left := left - _spend_protection(fight, target, left)):
            wounded = True
            wounds.suffer(fight, target, left)
    if wounded:
        wounds.after_wound(fight, target)
    if past_shields and not fight.status[target.place].down and (special := effects.on_a_hit(weapon)):
        effects.apply(fight, weapon.name, special, target)


def _tell_layers(fight: MutableState, who: str, damage: int, absorbed: int, left: int) -> None:
    stopped = damage - absorbed - left
    fight.table.tell("damage", who=who, damage=damage, absorbed=absorbed, stopped=stopped, left=left)


def _spend_protection(fight: MutableState, target: Fighter, damage: int) -> int:
    """A point given up stops 1 more damage: one a turn, or any number in an exploit phase. F5."""
    status = fight.status[target.place]
    in_exploit = status.exploit_phase == fight.phase
    if not status.protection or (target.place in fight.spent_protection and not in_exploit):
        return 0
    most = min(damage, status.protection) if in_exploit else 1
    needed = damage + 1 - wounds.damage_to_kill(fight.rules, status)
    to_survive = needed if 0 < needed <= most else 0
    wished = {"never": 0, "to survive": to_survive, "always": most}[target.tactics.spend_protection]
    spent = fight.table.choose(wished, _choice_to_spend, target, status, damage, most)
    protection = fight.status[target.place].protection  # a ruling may have come with the question
    if spent := min(spent, protection):
        fight.change(target, protection=protection - spent)
        fight.spent_protection |= {target.place}
        fight.table.tell("spends_protection", who=target.name, spent=spent, protection=protection - spent)
    return spent


def _choice_to_spend(target: Fighter, status: Status, damage: int, most: int) -> Choice[int]:
    options = [Option(f"spend {n}" if n else "keep", n, {"spent": n}) for n in range(most + 1)]
    data = {"damage": damage, "measure": target.measure, "remaining": status.life}
    data["protection"] = status.protection
    return Choice("spend_protection", target.side, target.name, options, data)


def _strike_obstacle(
    fight: MutableState, weapon: Weapon, obstacle: Obstacle, shots: int, damage: int
) -> None:
    """An obstacle has only protection and armour, and is gone at 0. F2."""
    was = armour = fight.obstacles[obstacle.place] or 0
    for amount in amounts(fight.rules, shots, damage):
        left = layers(weapon, amount, 0, obstacle.protection).life
        _tell_layers(fight, obstacle.name, amount, 0, left)
        if not (armour := max(0, armour - left)):
            break
    if armour != was:
        fight.table.tell("wound", who=obstacle.name, measure="armour", was=was, remaining=armour)
        fight.obstacles = (*fight.obstacles[: obstacle.place], armour, *fight.obstacles[obstacle.place + 1 :])
        fight.terrain = fight.setup.terrain(fight.obstacles)
    if not armour:
        fight.table.tell("destroyed", who=obstacle.name)
        fight.table.tally("obstacles_destroyed", obstacle.name)
