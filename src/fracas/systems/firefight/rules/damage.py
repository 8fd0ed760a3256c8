"""F5. Each shot goes through shields, protection and spent protection, to life or armour."""

from fracas.core.caching import cached
from fracas.core.table import Choice, Option
from fracas.systems.firefight.geometry.terrain import Obstacle
from fracas.systems.firefight.rules import effects, wounds
from fracas.systems.firefight.setup import NO_EFFECTS, Fighter, HouseRules, Weapon
from fracas.systems.firefight.state import Body, Scene


def volleys(rules: HouseRules, shots: int, damage: int) -> list[int]:
    """The amounts that each meet the layers on their own."""
    return [shots * damage] if rules.summed else [damage] * shots


def layers(weapon: Weapon, damage: int, shields: int, protection: int) -> tuple[int, int]:
    """What the shields absorb, and what is left after protection."""
    absorbed = 0 if weapon.effects.bypass_shields else min(shields, damage)
    left = damage - absorbed - max(0, protection - weapon.effects.piercing)
    return absorbed, max(0, left)


@cached
def forecast(
    rules: HouseRules, weapon: Weapon, shots: int, damage: int, shields: int, protection: int
) -> tuple[int, int]:
    """What these shots would take from shields and from life, if no protection were spent."""
    spent = harm = 0
    for amount in volleys(rules, shots, damage):
        absorbed, left = layers(weapon, amount, shields - spent, protection)
        spent, harm = spent + absorbed, harm + left
    return spent, harm


def strike(scene: Scene, weapon: Weapon, target: Fighter | Obstacle, shots: int, damage: int) -> None:
    if isinstance(target, Obstacle):
        return _strike_obstacle(scene, weapon, target, shots, damage)
    wounded = past_shields = False
    for amount in volleys(scene.rules, shots, damage):
        if (body := scene.bodies[target.place]).down:
            return None
        absorbed, left = layers(weapon, amount, body.shields, body.protection)
        past_shields = past_shields or absorbed < amount or not body.shields or weapon.effects.bypass_shields
        if absorbed:
            scene.change(target, shields=body.shields - absorbed)
        if scene.table.narrating:
            _tell_layers(scene, target.name, amount, absorbed, left)
        if left and not scene.bodies[target.place].down:
            left -= _spend_protection(scene, target, left)
            wounded = wounded or left > 0
            if left:
                wounds.suffer(scene, target, left)
    if scene.bodies[target.place].down:
        return None
    if wounded:
        wounds.reel(scene, target)
    if past_shields and weapon.effects != NO_EFFECTS:
        # Piercing and shield bypass belong to the shot, and have done their work.
        effects.apply(scene, weapon.name, weapon.effects._replace(piercing=0, bypass_shields=False), target)
    return None


def _tell_layers(scene: Scene, who: str, damage: int, absorbed: int, left: int) -> None:
    scene.table.tell(
        "damage", who=who, damage=damage, absorbed=absorbed, stopped=damage - absorbed - left, left=left
    )


def _spend_protection(scene: Scene, target: Fighter, damage: int) -> int:
    """One point a turn, or any number in the fighter's exploit phase."""
    body = scene.bodies[target.place]
    if not body.protection:
        return 0
    if body.exploit_phase == scene.phase:
        most = min(damage, body.protection)
    elif target.place in scene.spent_protection:
        return 0
    else:
        most = 1
    tactic, needed = target.tactics.spend_protection, damage + 1 - wounds.endurance(scene.rules, body)
    wished = most if tactic == "always" else needed if tactic == "to survive" and 0 < needed <= most else 0
    spent = scene.table.choose(wished, _choice_to_spend, target, body, damage, most)
    protection = scene.bodies[target.place].protection  # a ruling may have come with the question
    if spent := min(spent, protection):
        scene.change(target, protection=protection - spent)
        scene.spent_protection |= {target.place}
        scene.table.tell("spends_protection", who=target.name, spent=spent, protection=protection - spent)
    return spent


def _choice_to_spend(target: Fighter, body: Body, damage: int, most: int) -> Choice[int]:
    options = [
        Option(f"spend {points}" if points else "keep", points, {"spent": points})
        for points in range(most + 1)
    ]
    data = {
        "damage": damage,
        "measure": target.measure,
        "remaining": body.life,
        "protection": body.protection,
    }
    return Choice("spend_protection", target.side, target.name, options, data)


def _strike_obstacle(scene: Scene, weapon: Weapon, obstacle: Obstacle, shots: int, damage: int) -> None:
    was = armour = scene.obstacles[obstacle.place] or 0
    for amount in volleys(scene.rules, shots, damage):
        left = layers(weapon, amount, 0, obstacle.protection)[1]
        _tell_layers(scene, obstacle.name, amount, 0, left)
        if not (armour := max(0, armour - left)):
            break
    if armour != was:
        scene.table.tell("wound", who=obstacle.name, measure="armour", was=was, remaining=armour)
        scene.obstacles = (*scene.obstacles[: obstacle.place], armour, *scene.obstacles[obstacle.place + 1 :])
        scene.terrain = scene.setup.terrain(scene.obstacles)
    if not armour:
        scene.table.tell("destroyed", who=obstacle.name)
        scene.table.tally("obstacles_destroyed", obstacle.name)
