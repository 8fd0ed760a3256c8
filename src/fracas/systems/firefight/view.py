"""A state as programs see it. docs/firefight-play.md lists the keys."""

from fracas.core.events import Json
from fracas.systems.firefight.rules import effects, stations, wounds
from fracas.systems.firefight.setup import Fighter, Item, Weapon
from fracas.systems.firefight.state import MutableState, Status


def of_fight(fight: MutableState) -> Json:
    fighters = fight.setup.fighters
    # In the middle of its action, the first may have no action left.
    able = [each for each in fight.queue if fight.may_act(each) or each == fight.queue[0]]
    if fight.to_ask:
        able = [each for each in able if fight.may_act(each)]
    acting = [each for each in fight.everyone() if wounds.actions_per_turn(fight, each)]
    to_go = [] if fight.end else [fighters[each].name for each in able]
    return {
        "phase": fight.phase or None,
        "phases": max([fight.phase, *(each.initiative for each in acting)]),
        "acting": to_go[0] if to_go and not fight.to_ask else None,
        "to_act": to_go,
        "unit": fight.rules.unit,
        "step": fight.rules.step,
        "reach": fight.rules.reach,
        "obstacles": {
            each.name: {
                "kind": each.kind,
                "at": list(each.centre),
                "size": [each.high[0] - each.low[0], each.high[1] - each.low[1]],
                "armour": left,
                "full_armour": each.armour,
                "protection": each.protection,
                "destroyed": left == 0,
            }
            for each, left in zip(fight.setup.obstacles, fight.obstacles, strict=True)
        },
    }


def of_fighter(fight: MutableState, fighter: Fighter) -> Json:
    status, stats, sheet = fight.status[fighter.place], effects.stats(fight, fighter), fighter.sheet
    equipment = len(sheet.equipment)
    has_engineer = fight.at_station(fighter, "engineer") != [fighter]
    return {
        "at": list(fight.at[fighter.place]),
        "initiative": fighter.initiative,
        "actions": fight.actions[fighter.place] if fight.phase else 0,
        "full_actions": 0 if status.down else wounds.actions_per_turn(fight, fighter),
        "order": fight.setup.orders[fight.leading].index(fighter.place) + 1 if fight.phase else None,
        "waiting": fighter.place in fight.waited and fighter.place in fight.queue[1:],
        "quick": sheet.quick and fighter.place not in fight.went_first,
        "defence": stats.defence,
        "dodge": stats.dodge,
        "speed": fighter.speed,
        "size": fighter.size,
        "shields": status.shields,
        "full_shields": sheet.shields,
        "protection": status.protection,
        "full_protection": sheet.protection,
        "structure": status.structure,
        "full_structure": sheet.structure,
        "gravely_wounded": status.grave and not status.down,
        "fallen": status.fallen,
        "cover": status.cover,
        "moving": status.moving,
        "unaware": status.unaware,
        "exploit_phase": status.exploit_phase or None,
        "fleeing": status.fleeing,
        "aboard": fighter.ship and fighter.ship.name,
        "stations": list(sheet.station),
        "crew": [each.name for each in fighter.crew],
        "evading": status.evading,
        "lined_up": status.lined_up,
        "reserve_power": stations.power_left(fight, fighter) if has_engineer else None,
        "weapons": [_of_item(fight.status[each.owner], each) for each in effects.weapons(fight, fighter)],
        "equipment": [_of_item(status, each) for each in fighter.devices[:equipment]],
        "specials": [_of_item(status, each) for each in fighter.devices[equipment:]],
        "conditions": [{"name": name, **its.given(), "turns": its.turns} for name, its in status.conditions],
    }


def _of_item(status: Status, item: Item) -> Json:
    view = {
        "name": item.name,
        "range": item.range,
        "uses_left": item.uses and item.uses - status.used[item.slot],
        "knocked_out": item.slot in status.broken,
        "slot_lost": item.slot in status.lost,
        "effects": item.effects.given(),
    }
    if not isinstance(item, Weapon):
        return view | {key: getattr(item, key) for key in ("target", "takes_action")}
    view["point_blank"] = None if item.melee else item.range / 2
    return view | {key: getattr(item, key) for key in ("aim", "damage", "burst", "melee", "blast", "thrown")}
