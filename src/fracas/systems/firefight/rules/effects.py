"""F5. Special effects: as they strike a fighter, and at the end of each turn."""

from fracas.systems.firefight.rules import wounds
from fracas.systems.firefight.setup import Condition, Effects, Fighter
from fracas.systems.firefight.state import Scene


def apply(scene: Scene, name: str, effects: Effects, target: Fighter) -> None:
    wounds.lose_actions(scene, target, effects.stun, "stun")
    repair(scene, target, effects.repair)
    recharge(scene, target, effects.shield_recharge)
    if lasting := effects.lasting():
        # An effect of the same name starts afresh, and does not add up.
        others = [each for each in scene.bodies[target.place].conditions if each.name != name]
        scene.change(target, conditions=tuple(sorted([*others, Condition(name, lasting)])))
        scene.table.tell("condition", who=target.name, name=name, turns=lasting.turns)


def repair(scene: Scene, fighter: Fighter, points: int) -> None:
    """Gives back life or armour, and the first piece knocked out whose slot is left."""
    body = scene.bodies[fighter.place]
    if points and body.life < fighter.full:
        life = min(fighter.full, body.life + points)
        scene.change(fighter, life=life)
        scene.table.tell("repair", who=fighter.name, measure=fighter.measure, was=body.life, remaining=life)
    if points and body.broken != body.lost:
        slot = min(body.broken - body.lost)
        scene.change(fighter, broken=body.broken - {slot})
        scene.table.tell("working_again", who=fighter.name, item=fighter.items[slot].name)
        scene.eventful = True


def recharge(scene: Scene, fighter: Fighter, points: int) -> None:
    was = scene.bodies[fighter.place].shields
    if points and was < fighter.sheet.shields:
        shields = min(fighter.sheet.shields, was + points)
        scene.change(fighter, shields=shields)
        scene.table.tell("recharge", who=fighter.name, was=was, shields=shields)


def end_turn(scene: Scene, fighter: Fighter) -> None:
    """Lasting damage first, past shields and protection; then repairs and shields."""
    for name, effects in scene.bodies[fighter.place].conditions:
        if effects.damage_each_turn:
            scene.table.tell("lasting_damage", who=fighter.name, name=name, damage=effects.damage_each_turn)
            wounds.suffer(scene, fighter, effects.damage_each_turn)
            wounds.reel(scene, fighter)
            scene.eventful = True
            if scene.bodies[fighter.place].down:
                return
    stats, body = scene.stats(fighter), scene.bodies[fighter.place]
    if stats.repair or stats.shield_recharge:
        repair(scene, fighter, stats.repair)
        recharge(scene, fighter, stats.shield_recharge)
    if body.conditions or body.exploit_phase:
        left = []
        for name, effects in body.conditions:
            if effects.turns > 1:
                left.append(Condition(name, effects._replace(turns=effects.turns - 1)))
            else:
                scene.table.tell("condition_ends", who=fighter.name, name=name)
            # A shortened range may be all that keeps the fight from going on.
            scene.eventful |= effects.range_bonus < 0
        scene.change(fighter, conditions=tuple(left), exploit_phase=0)
