"""F7. Who can still hurt whom."""

from fracas.systems.firefight.rules import aiming, damage
from fracas.systems.firefight.setup import Fighter, Item, Weapon
from fracas.systems.firefight.state import Scene


def ready_weapons(scene: Scene, fighter: Fighter) -> tuple[Weapon, ...]:
    body, weapons = scene.bodies[fighter.place], scene.stats(fighter).weapons
    if fighter.always_armed and not body.broken:
        return weapons
    return tuple([weapon for weapon in weapons if aiming.can_wield(body, weapon)])


def _may_yet_use(scene: Scene, fighter: Fighter, item: Item) -> bool:
    """Now, or after a repair."""
    body = scene.bodies[fighter.place]
    if body.used[item.slot] == item.uses or item.slot in body.lost or (item.thrown and body.grave):
        return False
    return item.slot not in body.broken or any(
        each.effects.repair and scene.bodies[friend.place].can_use(each)
        for friend in scene.living(fighter.side)
        for each in friend.items
    )


def _at_best(scene: Scene, attacker: Fighter) -> tuple[list[Weapon], int, bool]:
    """Its weapons at their best, with the piercing and the shield bypass that its side could add to them."""
    body = scene.bodies[attacker.place]
    gone = frozenset(slot for slot in body.broken if not _may_yet_use(scene, attacker, attacker.items[slot]))
    weapons = [
        each for each in attacker.stats(gone, body.conditions).weapons if _may_yet_use(scene, attacker, each)
    ]
    boosts = [
        device.effects
        for friend in scene.living(attacker.side)
        for device in friend.usable
        if (device.target == "ally" or (device.target == "self" and friend is attacker))
        and _may_yet_use(scene, friend, device)
    ]
    return weapons, sum(each.piercing for each in boosts), any(each.bypass_shields for each in boosts)


def shields_hold(scene: Scene, target: Fighter) -> bool:
    """Whether its shields come back as fast as all its enemies together could wear them down."""
    body = scene.bodies[target.place]
    if not (supply := min(body.shields, scene.stats(target).shield_recharge)):
        return False
    most, spare = 0, body.protection
    for attacker in scene.living(1 - target.side):
        weapons, piercing, bypass = _at_best(scene, attacker)
        for weapon in weapons:
            if (bypass or weapon.effects.bypass_shields) and weapon.beats + piercing > body.protection:
                return False
            # Lasting damage needs only to get past the shields.
            soak = (
                -1
                if weapon.effects.damage_each_turn
                else max(0, body.protection - weapon.effects.piercing - piercing)
            )
            spare = min(spare, soak)
        heaviest = max((weapon.damage * weapon.burst for weapon in weapons), default=0)
        most += _most_actions(scene, attacker) * heaviest
    return most <= supply + spare


def repairs_hold(scene: Scene, target: Fighter) -> bool:
    """Whether it mends, each turn, all that its enemies together could do to it."""
    body, mended = scene.bodies[target.place], scene.stats(target).repair
    # While it has structure to lose, a hit may knock out what does the mending.
    if not mended or body.structure:
        return False
    protection = 0 if target.tactics.spend_protection == "always" else body.protection
    most = 0
    for attacker in scene.living(1 - target.side):
        weapons, piercing, _bypass = _at_best(scene, attacker)
        if any(weapon.effects.damage_each_turn for weapon in weapons):
            return False
        left = max(0, protection - piercing)
        harms = (damage.forecast(scene.rules, each, each.burst, each.damage, 0, left)[1] for each in weapons)
        most += _most_actions(scene, attacker) * max(harms, default=0)
    return most <= mended and most < body.life


def _most_actions(scene: Scene, fighter: Fighter) -> int:
    return max(fighter.initiative, scene.bodies[fighter.place].granted or 0)


def worth_stripping(scene: Scene, fighter: Fighter, target: Fighter) -> bool:
    """Whether a friend could hurt it, once its shields were down."""
    body = scene.bodies[target.place]
    return bool(body.shields) and any(
        weapon.beats > body.protection and not weapon.effects.bypass_shields
        for friend in scene.living(fighter.side)
        for weapon in ready_weapons(scene, friend)
    )


def no_shot_gets_through(scene: Scene) -> str | None:
    """Why nobody can be hurt any more, wherever they go and whatever the dice; None if somebody can."""
    reason = "no_weapons"
    for attacker in scene.everyone():
        if any(each.effects.damage_each_turn for each in scene.bodies[attacker.place].conditions) or any(
            each.effects.damage_each_turn and _may_yet_use(scene, attacker, each) for each in attacker.usable
        ):
            return None
        weapons, piercing, _bypass = _at_best(scene, attacker)
        if weapons and reason == "no_weapons":
            reason = "protection_holds"
        beats = max((weapon.beats and weapon.beats + piercing for weapon in weapons), default=0)
        for target in scene.living(1 - attacker.side):
            if beats > scene.bodies[target.place].protection:
                if shields_hold(scene, target):
                    reason = "shields_hold"
                elif repairs_hold(scene, target):
                    reason = "repairs_hold"
                else:
                    return None
    return reason
