"""The map: fighters, obstacles, the ranges of whoever acts, and the track of phases."""

from collections.abc import Iterator, Sequence
from math import dist

from fracas.core.events import Json
from fracas.core.language import short_number
from fracas.core.plugins.display import Area, Caption, Drawing, Point, Ring, Shape, Stage, Stroke, Token
from fracas.core.prompt import Prompt
from fracas.systems.firefight.phrasebook import _

_MOST_QUEUED = 3
_MOST_MEASURED = 3  # enemies, the nearest first


def draw_map(state: Json, prompt: Prompt | None, events: Sequence[Json]) -> Drawing:
    everyone = state["combatants"]
    sides = list(dict.fromkeys(each["side"] for each in everyone.values()))
    asked = prompt.who if prompt and prompt.who in everyone else state["acting"]
    shapes = [
        each for name, obstacle in state["obstacles"].items() for each in obstacle_shapes(name, obstacle)
    ]
    for name, each in _on_the_map(state).items():
        side, is_out = sides.index(each["side"]), each["fate"] != "standing"
        is_acting = asked in (name, *each.get("crew", ()))
        shapes.append(Token(_at(each), name, side, each["remaining"], each["full"], is_out, is_acting))
    close_up: list[Point] = []
    if prompt and asked and prompt.purpose == "action":
        shapes += _reach(state, everyone[asked])
        (x, y), speed = _at(everyone[asked]), everyone[asked]["speed"]
        close_up = [(x - speed, y - speed), (x + speed, y + speed)]
    elif prompt and prompt.purpose in ("attack", "dodge", "scatter"):
        shapes += _shot(state, events)
    legend = legend_of({each["kind"] for each in state["obstacles"].values()})
    verbs = _verbs(state, prompt, everyone[asked]) if prompt and asked and prompt.kind == "choice" else {}
    return Drawing(shapes, state["unit"], 1, _track(state), _("Phase"), legend, verbs, close_up)


def legend_of(kinds: set[str]) -> list[str]:
    cover = [_("Hatched: cover")] if "cover" in kinds else []
    return cover + ([_("Solid: walls and objects")] if kinds - {"cover"} else [])


def _on_the_map(state: Json) -> Json:
    """A ship stands for its crew."""
    return {name: each for name, each in state["combatants"].items() if not each.get("aboard")}


def _mans(state: Json, fighter: Json, station: str) -> bool:
    if fighter["aboard"]:
        return station in fighter["stations"]
    crew = (state["combatants"][name] for name in fighter["crew"])
    return not any(station in each["stations"] and each["fate"] == "standing" for each in crew)


def _at(placed: Json) -> Point:
    return placed["at"][0], placed["at"][1]


def obstacle_shapes(name: str, obstacle: Json) -> list[Shape]:
    (x, y), (across, up) = obstacle["at"], (each / 2 for each in obstacle["size"])
    outline = [(x - across, y - up), (x + across, y - up), (x + across, y + up), (x - across, y + up)]
    if obstacle["destroyed"]:
        return [Area(outline, "gone")]
    armour = f"\n{obstacle['armour']}/{obstacle['full_armour']}" if obstacle["armour"] else ""
    return [
        Area(outline, "rough" if obstacle["kind"] == "cover" else "solid"),
        Caption(outline, name + armour),
    ]


def _reach(state: Json, fighter: Json) -> Iterator[Shape]:
    everyone, here = _on_the_map(state), _at(fighter)

    def length(size: float) -> str:
        return f"{short_number(size)} {state['unit']}"

    if fighter["speed"] and _mans(state, fighter, "pilot"):
        yield Ring(here, fighter["speed"], "move", _("Move {length}", length=length(fighter["speed"])))
    # A pilot or an engineer sees how far the ship's guns reach.
    for weapon in fighter["weapons"] or everyone.get(fighter["aboard"], fighter)["weapons"]:
        if weapon["range"] and not weapon["melee"] and _is_ready(weapon):
            yield Ring(here, weapon["range"], "range", f"{weapon['name']} {length(weapon['range'])}")
    enemies = (_at(e) for e in everyone.values() if e["side"] != fighter["side"] and e["fate"] == "standing")
    for there in sorted(enemies, key=lambda there: dist(here, there))[:_MOST_MEASURED]:
        yield Stroke(here, there, "sight", text=length(dist(here, there)))


def _shot(state: Json, events: Sequence[Json]) -> list[Shape]:
    """The attack that is being resolved."""
    attack = next((each["data"] for each in reversed(events) if each["kind"] == "attack"), None)
    if not attack:
        return []
    length = f"{short_number(attack['distance'])} {state['unit']}"
    return [Stroke(_at(state["combatants"][attack["who"]]), _at(attack), "aim", text=length)]


def _is_ready(weapon: Json) -> bool:
    return not weapon["knocked_out"] and weapon["uses_left"] != 0


def _verbs(state: Json, prompt: Prompt, fighter: Json) -> dict[str, str]:
    if prompt.purpose == "dodge" and prompt.data["step"]:
        return {_("Dodge to there"): ""}
    if prompt.purpose != "action":
        return {}
    step = {_("Step there"): "step"} if state["step"] else {}
    if fighter["fallen"]:
        return step
    verbs = {_("Move there"): "move"} | step
    verbs = verbs if _mans(state, fighter, "pilot") else {}
    weapons = fighter["weapons"] if _mans(state, fighter, "gunner") else ()
    blasts = (each["name"] for each in weapons if each["blast"] and _is_ready(each))
    return verbs | {_("{weapon} at that point", weapon=name): f"throw {name} at" for name in blasts}


def _track(state: Json) -> list[Stage]:
    """Phases count down. Under the one in hand stands whoever is still to act in it."""
    now, queue = state["phase"], state["to_act"]
    if len(queue) > _MOST_QUEUED + 1:
        queue = [*queue[:_MOST_QUEUED], f"+{len(queue) - _MOST_QUEUED}"]
    return [
        Stage(str(phase), phase == now, queue if phase == now else ())
        for phase in range(max(state["phases"], now or 0), 0, -1)
    ]
