"""Between a state and a scenario that starts in mid-fight, which is the form that is saved."""

from fracas.core.events import Json
from fracas.systems.firefight.scenario.base import GAUGES
from fracas.systems.firefight.scenario.effects import Effects
from fracas.systems.firefight.scenario.model import FirefightScenario
from fracas.systems.firefight.setup import Condition, Fighter, HouseRules
from fracas.systems.firefight.state import MutableState, Status


def status_of(fighter: Fighter, rules: HouseRules) -> Status:
    sheet = fighter.sheet
    life, structure = fighter.full - sheet.wounds - sheet.armour_lost, sheet.structure - sheet.structure_lost
    lost, broken = (
        frozenset(slot for slot, item in enumerate(sheet.items) if getattr(item, key, False))
        for key in ("slot_lost", "knocked_out")
    )
    return Status(
        life=life,
        shields=sheet.shields - sheet.shields_lost,
        protection=sheet.protection - sheet.protection_spent,
        structure=structure,
        down=not (life or (rules.overflow and structure)),
        grave=sheet.gravely_wounded or (not fighter.is_structure and 0 < life <= fighter.grave_at),
        fallen=sheet.fallen,
        cover=sheet.cover,
        moving=sheet.moving,
        unaware=sheet.unaware,
        used=tuple(item.used for item in sheet.items),
        broken=broken | lost,
        lost=lost,
        conditions=tuple(sorted(Condition(c.name, Effects.of(c, rules.scale)) for c in sheet.condition)),
        exploit_phase=sheet.exploit_phase,
        ruled_actions=sheet.actions,
    )


def _write(table: Json, **now: object) -> None:
    """Keys at their default are left out."""
    for key, value in now.items():
        table.pop(key, None)
        if value:
            table[key] = value


def snapshot(scenario: FirefightScenario, fight: MutableState) -> Json:
    data, scale = scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True), fight.rules.scale
    listed = [each for side in data["side"] for each in side["fighter"]]
    for fighter, status, at, written in zip(
        fight.setup.fighters, fight.status, fight.at, listed, strict=True
    ):
        sheet = fighter.sheet
        conditions = [{"name": name, **effects.given()} for name, effects in status.conditions]
        for each in conditions:
            if "range_bonus" in each:
                each["range_bonus"] = scale.written(each["range_bonus"])
        _write(
            written,
            **{GAUGES[fighter.measure]: fighter.full - status.life},
            structure_lost=sheet.structure - status.structure,
            shields_lost=sheet.shields - status.shields,
            protection_spent=sheet.protection - status.protection,
            # Left out while its life says as much, so that a ruling which gives life back lifts it.
            gravely_wounded=status.grave and status.life > fighter.grave_at,
            fallen=status.fallen,
            cover=status.cover,
            moving=status.moving,
            unaware=status.unaware,
            exploit_phase=status.exploit_phase,
            condition=conditions,
        )
        if status.ruled_actions is None:
            written.pop("actions", None)
        if at != fighter.start:
            written["at"] = [scale.written(each) for each in at]
        items = [each for key in ("weapon", "equipment", "special") for each in written.get(key, ())]
        for slot, item in enumerate(items):
            _write(
                item, used=status.used[slot], knocked_out=slot in status.broken, slot_lost=slot in status.lost
            )
    listed = data.get("obstacle", ())
    for obstacle, left, written in zip(fight.setup.obstacles, fight.obstacles, listed, strict=True):
        _write(written, armour_lost=(obstacle.armour or 0) - (left or 0))
    return data
