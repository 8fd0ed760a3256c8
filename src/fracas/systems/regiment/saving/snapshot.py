"""A fight's state, written as a scenario that starts there."""

from collections.abc import Callable
from typing import Any

from fracas.core.events import Json
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.rules import lasting_effects
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.challenges import lasting_duels
from fracas.systems.regiment.rules.keeping_contact import settle
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.special_rules import every_flag, passing_flags
from fracas.systems.regiment.state import FACES, Board, Link
from fracas.systems.regiment.troops import Armies, Body


def snapshot(scenario: RegimentScenario, field: Battlefield, board: Board) -> Json:
    battle = Battle(field, AfterResults(board))
    # In mid-round, the dead may still be linked to the living.
    for body in battle.bodies:
        if not battle.strength(body.index):
            battle.change(body.index, fate="wiped_out")
    battle.links = battle.locked()
    settle(battle)

    data = scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    written = [unit for side in data["side"] for unit in side["unit"]]
    for combatant, unit in enumerate(written):
        entry, body = field.armies.entries[combatant], battle.bodies[field.armies.parts_of(combatant)[0].body]
        now = _wounds(battle, combatant) | {
            "using": board.weapons[combatant] != entry.weapon and board.weapons[combatant],
            "burnt": combatant in board.burnt,
            "character": entry.is_character,
        }
        now |= lasting_effects.written(body, battle.statuses[body.index], combatant)
        if body.entry is not entry:  # a character takes what lasts with him into another fight
            flags = battle.statuses[body.index].flags
            now |= {flag: flag in flags for flag in every_flag().keys() - passing_flags()}
        _write(unit, now | (_status(battle, body) if body.entry is entry else {"fate": None}))
        if body.entry is entry:
            unit["first_round"] = battle.statuses[body.index].first_round
    contacts = [_contact(battle, link) for link in battle.links]
    contacts += [_contact(battle, each.link) | field.armies.charge_to_come(each) for each in board.arrivals]
    if field.options.monster_reactions and field.armies.ridden_monsters:
        data["options"] = data.get("options", {}) | {"monster_reactions": True}
    labels = [[field.armies.parts[part].label for part in duel] for duel in lasting_duels(battle)]
    challenges = [{"challenger": challenger, "accepter": accepter} for challenger, accepter in labels]
    _write(data, {"contact": contacts, "challenge": challenges, "turn": field.armies.sides[board.turn]})
    return data


def reconcile(armies: Armies, before: Json, ruled: Json) -> None:
    """A slain champion or second kind of trooper is a casualty, so a ruling on either reaches the other."""
    was, now = (
        {unit["name"]: unit for side in data["side"] for unit in side["unit"]} for data in (before, ruled)
    )
    for mixed in (body.mixed for body in armies.bodies if body.mixed and body.entry.mixed_counted):
        old, new = was[mixed.entry.name], now.get(mixed.entry.name, {})
        wounds, casualties = new.get("mixed_wounds", 0), new.get("casualties", 0)
        if isinstance(wounds, int) and casualties == old.get("casualties", 0):
            new["casualties"] = max(0, casualties + wounds // mixed.W - old.get("mixed_wounds", 0) // mixed.W)
        elif not casualties:
            new.pop("mixed_wounds", None)
    for champion in filter(None, (body.champion for body in armies.bodies)):
        old, new = was[champion.entry.name], now.get(champion.entry.name, {})
        wounds, casualties = new.get("champion_wounds", 0), new.get("casualties", 0)
        if not (isinstance(wounds, int) and isinstance(casualties, int)):
            continue  # the scenario's own checks name the fault
        if casualties == old.get("casualties", 0):
            change = (wounds >= champion.W) - (old.get("champion_wounds", 0) >= champion.W)
            new["casualties"] = max(0, casualties + change)
        elif not casualties:
            new.pop("champion_wounds", None)


def restate_wounds(
    armies: Armies, board: Board, owner: str | None, keys: tuple[str, ...], ruled: Callable[[int], Any]
) -> dict[tuple[str, ...], Any] | None:
    """A ruling on a single model's Wounds is on those that it has left."""
    own: tuple[str, ...]
    for part in armies.parts:
        if part.kind == "champion":
            own, taken = ("champion", "profile", "W"), "champion_wounds"
        elif part.is_mixed:
            continue
        elif part.is_mount:
            own, taken = ("mount", "profile", "W"), "mount_wounds"
        else:
            own, taken = ("profile", "W"), "wounds_taken"
        is_single = part.kind == "champion" or part.entry.models == 1
        if (part.entry.name, own) == (owner, keys) and is_single:
            if type(left := ruled(board.wounds[part.index])) is not int:
                return None
            values: dict[tuple[str, ...], Any] = {keys: left} if left > part.W else {}
            if left > 0 and not armies.remaining(part.combatant, board.wounds):
                values["models",] = 1
            return values | {(taken,): part.W - min(max(0, left), part.W)}
    return None


def _write(table: Json, now: Json) -> None:
    for key, value in now.items():
        table.pop(key, None)
        if value:
            table[key] = value


def _wounds(battle: Battle, combatant: int) -> Json:
    armies, wounds = battle.armies, battle.wounds
    entry, left = armies.entries[combatant], armies.remaining(combatant, wounds)
    taken = {"wounds_taken": 0, "champion_wounds": 0, "mount_wounds": 0, "mixed_wounds": 0}
    for part in (parts := armies.parts_of(combatant)):
        if part.is_mixed:
            taken["mixed_wounds"] = part.models * part.W - wounds[part.index]
        elif part.kind == "champion":
            taken["champion_wounds"] = part.W - wounds[part.index]
        elif entry.rides_monster:
            taken["mount_wounds" if part.is_mount else "wounds_taken"] = (part.W - wounds[part.index]) * left
        else:
            # Handlers who outlive their beasts keep the last of those in the count.
            is_kept = entry.mixed and not entry.mixed_counted and not any(wounds[p.index] for p in parts[:-1])
            counted = left if is_kept else part.models_left(wounds)
            taken["wounds_taken"] = counted * part.W - wounds[part.index]
    return {"casualties": entry.models - left, **taken}


def _status(battle: Battle, body: Body) -> Json:
    status, pose = battle.statuses[body.index], battle.poses[body.index]
    lap = status.lap
    lapping = lap and {"against": battle.name(lap.enemy)} | {
        f: n for f, n in zip(FACES, lap.models, strict=True) if n
    }
    return {
        "width": status.width,
        "command": [each for each in body.entry.command if each != "standard" or status.standard],
        "fate": status.fate not in ("standing", "wiped_out") and status.fate,
        "fought": status.fought,
        "won_last_round": status.won,
        **{flag: flag in status.flags for flag in every_flag()},
        "afraid": status.afraid,
        "high_ground": status.high_ground,
        "defends_obstacle": status.obstacle,
        "trophies": status.trophies,
        "lapping": lapping,
        "at": None,
        "facing": None,
        "placed": {
            "at": [pose.x, pose.y],
            "facing": pose.facing,
            "area": pose.area.number,
            "aside": pose.area.aside,
            "moved": status.moved or status.fate == "fled",
        },
    }


def _contact(battle: Battle, link: Link) -> Json:
    offset = {} if link.offset is None else {"offset": round(link.offset / MM_TO_THE_INCH, 6)}
    offset |= {} if link.distance is None else {"distance": link.distance}
    return battle.armies.contact(link) | offset | ({"makes_way": True} if link.makes_way else {})
