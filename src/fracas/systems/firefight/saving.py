"""Between a state and its written forms: a scenario in mid-fight, and the view that programs are promised."""

from fracas.core.events import Json
from fracas.systems.firefight.rules import wounds
from fracas.systems.firefight.scenario.model import GAUGES, FirefightScenario
from fracas.systems.firefight.setup import (
    NO_EFFECTS,
    Condition,
    Effects,
    Fighter,
    HouseRules,
    Item,
    Weapon,
)
from fracas.systems.firefight.state import Body, Scene


def body_of(fighter: Fighter, rules: HouseRules) -> Body:
    sheet = fighter.sheet
    life, structure = fighter.full - sheet.wounds - sheet.armour_lost, sheet.structure - sheet.structure_lost
    lost, broken = (
        frozenset(slot for slot, item in enumerate(sheet.items) if getattr(item, key, False))
        for key in ("slot_lost", "knocked_out")
    )
    return Body(
        life=life,
        shields=sheet.shields - sheet.shields_lost,
        protection=sheet.protection - sheet.protection_spent,
        structure=structure,
        down=not (life or (rules.overflow and structure)),
        grave=sheet.gravely_wounded or _looks_grave(fighter, life),
        fallen=sheet.fallen,
        cover=sheet.cover,
        moving=sheet.moving,
        unaware=sheet.unaware,
        used=tuple(item.used for item in sheet.items),
        broken=broken | lost,
        lost=lost,
        conditions=tuple(
            sorted(Condition(each.name, Effects.of(each, rules.scale)) for each in sheet.condition)
        ),
        exploit_phase=sheet.exploit_phase,
        granted=sheet.actions,
    )


def _looks_grave(fighter: Fighter, life: int) -> bool:
    return not fighter.is_structure and 0 < life <= fighter.grave_at


def _write(table: Json, **now: object) -> None:
    """Keys at their default are left out."""
    for key, value in now.items():
        table.pop(key, None)
        if value:
            table[key] = value


def _given(effects: Effects) -> Json:
    return {key: value for key, value in effects._asdict().items() if value != getattr(NO_EFFECTS, key)}


def snapshot(scenario: FirefightScenario, scene: Scene) -> Json:
    data, scale = scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True), scene.rules.scale
    listed = [each for side in data["side"] for each in side["fighter"]]
    for fighter, body, at, written in zip(scene.setup.fighters, scene.bodies, scene.at, listed, strict=True):
        sheet = fighter.sheet
        conditions = [{"name": name, **_given(effects)} for name, effects in body.conditions]
        for each in conditions:
            if "range_bonus" in each:
                each["range_bonus"] = scale.written(each["range_bonus"])
        _write(
            written,
            **{GAUGES[fighter.measure]: fighter.full - body.life},
            structure_lost=sheet.structure - body.structure,
            shields_lost=sheet.shields - body.shields,
            protection_spent=sheet.protection - body.protection,
            # Left out while its life says as much, so that a ruling which gives life back lifts it.
            gravely_wounded=body.grave and body.life > fighter.grave_at,
            fallen=body.fallen,
            cover=body.cover,
            moving=body.moving,
            unaware=body.unaware,
            exploit_phase=body.exploit_phase,
            condition=conditions,
        )
        if body.granted is None:
            written.pop("actions", None)
        if at != fighter.start:
            written["at"] = [scale.written(each) for each in at]
        items = [each for key in ("weapon", "equipment", "special") for each in written.get(key, ())]
        for slot, item in enumerate(items):
            _write(item, used=body.used[slot], knocked_out=slot in body.broken, slot_lost=slot in body.lost)
    for obstacle, left, written in zip(
        scene.setup.obstacles, scene.obstacles, data.get("obstacle", ()), strict=True
    ):
        _write(written, armour_lost=(obstacle.armour or 0) - (left or 0))
    return data


def view_of_fight(scene: Scene) -> Json:
    fighters = scene.setup.fighters
    # In the middle of its action, the first may have no action left.
    able = [each for each in scene.queue if scene.actions[each] >= scene.phase or each == scene.queue[0]]
    if scene.to_ask:
        able = [each for each in able if scene.actions[each] >= scene.phase]
    to_go = [] if scene.end else [fighters[each].name for each in able]
    return {
        "phase": scene.phase or None,
        "phases": max([scene.phase, *(each.initiative for each in scene.everyone())]),
        "acting": to_go[0] if to_go and not scene.to_ask else None,
        "to_act": to_go,
        "unit": scene.rules.unit,
        "step": scene.rules.step,
        "reach": scene.rules.reach,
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
            for each, left in zip(scene.setup.obstacles, scene.obstacles, strict=True)
        },
    }


def view_of_fighter(scene: Scene, fighter: Fighter) -> Json:
    body, stats, sheet = scene.bodies[fighter.place], scene.stats(fighter), fighter.sheet
    equipment = len(sheet.equipment)
    return {
        "at": list(scene.at[fighter.place]),
        "initiative": fighter.initiative,
        "actions": scene.actions[fighter.place] if scene.phase else 0,
        "full_actions": 0 if body.down else wounds.allowance(scene.rules, fighter, body),
        "order": scene.setup.orders[scene.leading].index(fighter.place) + 1 if scene.phase else None,
        "waiting": fighter.place in scene.waited and fighter.place in scene.queue[1:],
        "quick": sheet.quick and fighter.place not in scene.went_first,
        "defence": stats.defence,
        "dodge": stats.dodge,
        "speed": fighter.speed,
        "size": fighter.size,
        "shields": body.shields,
        "full_shields": sheet.shields,
        "protection": body.protection,
        "full_protection": sheet.protection,
        "structure": body.structure,
        "full_structure": sheet.structure,
        "gravely_wounded": body.grave and not body.down,
        "fallen": body.fallen,
        "cover": body.cover,
        "moving": body.moving,
        "unaware": body.unaware,
        "exploit_phase": body.exploit_phase or None,
        "weapons": [_view_of_item(body, each) for each in stats.weapons],
        "equipment": [_view_of_item(body, each) for each in fighter.devices[:equipment]],
        "specials": [_view_of_item(body, each) for each in fighter.devices[equipment:]],
        "conditions": [
            {"name": name, **_given(effects), "turns": effects.turns} for name, effects in body.conditions
        ],
    }


def _view_of_item(body: Body, item: Item) -> Json:
    view = {
        "name": item.name,
        "range": item.range,
        "uses_left": item.uses and item.uses - body.used[item.slot],
        "knocked_out": item.slot in body.broken,
        "slot_lost": item.slot in body.lost,
        "effects": _given(item.effects),
    }
    if not isinstance(item, Weapon):
        return view | {key: getattr(item, key) for key in ("target", "takes_action")}
    view["point_blank"] = None if item.melee else item.range / 2
    return view | {key: getattr(item, key) for key in ("aim", "damage", "burst", "melee", "blast", "thrown")}
