"""Between a state and a scenario that starts in mid-fight, which is the form that is saved."""

from contextlib import suppress

from fracas.core.events import Json
from fracas.core.scenario.model import named
from fracas.systems.firefight.rules import wounds
from fracas.systems.firefight.scenario.base import CREW_KEYS, GAUGES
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
    is_lost = not (life or (rules.overflow and structure))
    fate = wounds.fate_if_lost(fighter) if is_lost else sheet.fate
    status = Status(
        life=life,
        shields=sheet.shields - sheet.shields_lost,
        protection=sheet.protection - sheet.protection_spent,
        structure=structure,
        fate=fate,
        down=fate != "standing",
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
        fleeing=sheet.fleeing,
        evading=sheet.evading,
        lined_up=sheet.lined_up,
        power_used=sheet.power_used,
    )
    if (
        fighter.ship
        and (shared := wounds.fate_aboard(rules, status_of(fighter.ship, rules).fate, fate)) != fate
    ):
        return status._replace(**wounds.out_of_the_fight(shared))
    return status


def _write(table: Json, **now: object) -> None:
    """Keys at their default are left out."""
    for key, value in now.items():
        table.pop(key, None)
        if value:
            table[key] = value


def _own_fate(fight: MutableState, fighter: Fighter) -> str | None:
    """Not one that follows from its wounds or from its ship's, so that a ruling on those lifts it."""
    fate, ship = fight.status[fighter.place].fate, fighter.ship
    shared = ship and wounds.fate_aboard(fight.rules, fight.status[ship.place].fate, "standing")
    return None if fate in ("standing", "dead", "destroyed", shared) else fate


def disembark(before: Json, ruled: Json) -> None:
    """Whoever a ruling takes off a ship leaves its station, and stands where the ship does."""
    was = {each["name"]: each for side in before["side"] for each in side["fighter"]}
    with suppress(
        LookupError, TypeError, AttributeError
    ):  # an unsound scenario is refused when it is checked
        for fighter in (each for side in ruled["side"] for each in side["fighter"]):
            earlier = was.get(fighter["name"], {})
            if "aboard" in earlier and not fighter["aboard"]:
                for key in CREW_KEYS:
                    fighter.pop(key, None)
                if fighter.get("at") == earlier.get("at"):
                    fighter["at"] = was[named(earlier["aboard"], was)].get("at", [0, 0])
            elif "gunner" in earlier.get("station", ()) and "gunner" not in fighter["station"]:
                fighter.pop("mans", None)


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
            fate=_own_fate(fight, fighter),
            fleeing=status.fleeing,
            evading=status.evading,
            lined_up=status.lined_up,
            power_used=status.power_used,
        )
        if status.ruled_actions is None:
            written.pop("actions", None)
        if at != fighter.start and not fighter.ship:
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
