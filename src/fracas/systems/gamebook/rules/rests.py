"""V2 and V5: meals and potions before an encounter, and when a fighter takes them by default."""

from collections.abc import Mapping
from typing import Any, Literal

from fracas.core.adventure.sheet import Sheet, with_gain
from fracas.core.events import Json
from fracas.systems.gamebook.scenario import MEAL

Way = Literal["eat", "drink"]

GAUGES = {"stamina": "wounds", "luck": "luck_spent", "skill": "skill_lost"}
RESTORES = {"strength": "stamina", "skill": "skill", "fortune": "luck"}
_MOST_LUCK = 100


def missing(sheet: Mapping[str, Any], score: str) -> int:
    return int(sheet.get(GAUGES[score], 0))


def left(sheet: Mapping[str, Any], score: str) -> int:
    return int(sheet.get(score, 0)) - missing(sheet, score)


def may_eat(sheet: Sheet) -> bool:
    return bool(sheet.get("provisions") and missing(sheet, "stamina"))


def may_drink(sheet: Sheet) -> bool:
    """Only a potion that would do something is offered."""
    potion = sheet.get("potion")
    return bool(potion and sheet["doses"] and (potion == "fortune" or missing(sheet, RESTORES[potion])))


def eat(sheet: Sheet) -> Sheet:
    """A meal restores 4 stamina. V2."""
    return with_gain(sheet | {"provisions": sheet["provisions"] - 1}, "stamina", "wounds", MEAL)


def drink(sheet: Sheet) -> Sheet:
    """A potion restores its score, and fortune first raises initial Luck by 1. V2."""
    score = RESTORES[sheet["potion"]]
    full = min(sheet[score] + 1, _MOST_LUCK) if sheet["potion"] == "fortune" else sheet[score]
    return Sheet(sheet | {score: full, "doses": sheet["doses"] - 1}).without([GAUGES[score]])


def wants_meal(sheet: Sheet, tactics: Json) -> bool:
    """He eats while 4 or more stamina is missing. V5."""
    return bool(0 < tactics.get("eat_when_missing", MEAL) <= missing(sheet, "stamina"))


def wants_potion(sheet: Sheet, tactics: Json) -> bool:
    """He drinks at half stamina with no meals left, or with 2 skill lost, or at Luck 5 or less. V5."""
    score = RESTORES[sheet["potion"]]
    if (least := tactics.get("drink_when_missing")) is not None:
        return bool(0 < least <= missing(sheet, score))
    if score == "stamina":
        return 2 * left(sheet, score) <= sheet[score] and not sheet.get("provisions")
    return missing(sheet, score) >= 2 if score == "skill" else left(sheet, score) <= 5


def ways(sheet: Sheet) -> list[Way]:
    allowed: dict[Way, bool] = {"eat": may_eat(sheet), "drink": may_drink(sheet)}
    return [way for way in allowed if allowed[way]]


def wanted(sheet: Sheet, tactics: Json) -> Way | None:
    """The potion comes first, so that no meal is wasted on stamina that it would restore."""
    if may_drink(sheet) and wants_potion(sheet, tactics):
        return "drink"
    return "eat" if may_eat(sheet) and wants_meal(sheet, tactics) else None


def taken(sheet: Sheet, way: Way) -> tuple[Sheet, Json]:
    """The sheet after it, and what there is to tell of it."""
    after, score = (eat(sheet), "stamina") if way == "eat" else (drink(sheet), RESTORES[sheet["potion"]])
    values = {"was": left(sheet, score), "now": left(after, score)}
    supply = after["provisions" if way == "eat" else "doses"]
    return after, {"who": sheet.name, "way": way, "key": score, **values, "left": supply}
