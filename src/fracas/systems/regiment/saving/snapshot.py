"""A fight's state, written as a scenario that starts there."""

from fracas.core.events import Json
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.rules.battle import Battlefield, Scene, Scored
from fracas.systems.regiment.rules.keeping_contact import settle
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.state import FACES, Board, Link
from fracas.systems.regiment.steps import end_of_round
from fracas.systems.regiment.troops import Armies, Body


def snapshot(scenario: RegimentScenario, field: Battlefield, board: Board) -> Json:
    scene = Scene(field, Scored(board))
    # In mid-round, the dead may still be linked to the living.
    for body in scene.bodies:
        if not scene.strength(body.index):
            scene.change(body.index, fate="wiped_out")
    scene.links = scene.locked()
    settle(scene, place=False)

    data = scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    written = [unit for side in data["side"] for unit in side["unit"]]
    for combatant, unit in enumerate(written):
        sheet, body = field.armies.sheets[combatant], scene.bodies[field.armies.parts_of(combatant)[0].body]
        now = _wounds(scene, combatant) | {
            "using": board.weapons[combatant] != sheet.weapon and board.weapons[combatant],
            "burnt": combatant in board.burnt,
            "character": sheet.is_character,
        }
        _write(unit, now | (_status(scene, body) if body.sheet is sheet else {"fate": None}))
        if body.sheet is sheet:
            unit["first_round"] = scene.units[body.index].first_round
    contacts = [_contact(scene, link) for link in scene.links]
    contacts += [_contact(scene, arrival.link) | {"round": arrival.round} for arrival in board.arrivals]
    labels = [[field.armies.parts[part].label for part in duel] for duel in end_of_round.lasting_duels(scene)]
    challenges = [{"challenger": challenger, "accepter": accepter} for challenger, accepter in labels]
    _write(data, {"contact": contacts, "challenge": challenges, "turn": field.armies.sides[board.turn]})
    return data


def reconcile(armies: Armies, before: Json, ruled: Json) -> None:
    """A slain champion is one of the casualties, so a ruling on either reaches the other."""
    was, now = (
        {unit["name"]: unit for side in data["side"] for unit in side["unit"]} for data in (before, ruled)
    )
    for champion in filter(None, (body.champion for body in armies.bodies)):
        old, new = was[champion.sheet.name], now.get(champion.sheet.name, {})
        wounds, casualties = new.get("champion_wounds", 0), new.get("casualties", 0)
        if not (isinstance(wounds, int) and isinstance(casualties, int)):
            continue  # the scenario's own checks name the fault
        if casualties == old.get("casualties", 0):
            change = (wounds >= champion.W) - (old.get("champion_wounds", 0) >= champion.W)
            new["casualties"] = max(0, casualties + change)
        elif not casualties:
            new.pop("champion_wounds", None)


def _write(table: Json, now: Json) -> None:
    for key, value in now.items():
        table.pop(key, None)
        if value:
            table[key] = value


def _wounds(scene: Scene, combatant: int) -> Json:
    armies, wounds = scene.armies, scene.wounds
    sheet, left = armies.sheets[combatant], armies.remaining(combatant, wounds)
    taken = {"wounds_taken": 0, "champion_wounds": 0, "mount_wounds": 0}
    for part in armies.parts_of(combatant):
        if part.kind == "champion":
            taken["champion_wounds"] = part.W - wounds[part.index]
        elif sheet.rides_monster:
            taken["mount_wounds" if part.kind == "troopers" else "wounds_taken"] = (
                part.W - wounds[part.index]
            ) * left
        else:
            taken["wounds_taken"] = -wounds[part.index] % part.W
    return {"casualties": sheet.models - left, **taken}


def _status(scene: Scene, body: Body) -> Json:
    status, pose = scene.units[body.index], scene.poses[body.index]
    lap = status.lap
    lapping = lap and {"against": scene.name(lap.enemy)} | {
        f: n for f, n in zip(FACES, lap.models, strict=True) if n
    }
    return {
        "width": status.width,
        "command": [each for each in body.sheet.command if each != "standard" or status.standard],
        "fate": status.fate not in ("standing", "wiped_out") and status.fate,
        "fought": status.fought,
        "won_last_round": status.won,
        "frenzy_lost": status.frenzy_lost,
        "afraid": status.afraid,
        "high_ground": status.high_ground,
        "defends_obstacle": status.obstacle,
        "trophies": status.trophies,
        "terror_tested": status.terror_tested,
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


def _contact(scene: Scene, link: Link) -> Json:
    offset = {} if link.offset is None else {"offset": round(link.offset / MM_TO_THE_INCH, 6)}
    return scene.armies.contact(link) | offset | ({"makes_way": True} if link.makes_way else {})
