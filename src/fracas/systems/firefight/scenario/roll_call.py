"""Who is in the fight: each of a `count` on its own, and each of a crew aboard its ship."""

from collections.abc import Iterator

from fracas.core.errors import InputError, within
from fracas.core.scenario.model import check_unique, named
from fracas.core.scenario.spelling import shown
from fracas.core.scenario.validate import validate
from fracas.systems.firefight.geometry.distances import Scale
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.scenario.model import Fighter, FirefightScenario

SPACING = 0, 3  # metres


def one_by_one(scenario: FirefightScenario) -> FirefightScenario:
    """The scenario with a table for each fighter. Raises InputError if a name or a crew is unsound."""
    scale, sides = scenario.scale(), []
    for side in scenario.side:
        fighters = [each for table in side.fighter for each in _copies(table, scale)]
        _check_crews(fighters)
        sides.append(side.model_copy(update={"fighter": fighters}))
    whole = scenario.model_copy(update={"side": sides})
    with within("count"):
        check_unique([*(each.name for each in whole.fighters), *(each.name for each in whole.obstacle)])
    return whole


def _copies(table: Fighter, scale: Scale) -> Iterator[Fighter]:
    """Pirate, Pirate 2 and so on, in a line."""
    if "count" not in table.model_fields_set:
        yield table
        return
    keys = table.model_dump(exclude_unset=True, exclude={"count", "spacing"})
    (x, y), (across, up) = scale.point(table.at), scale.point(table.spacing or [*SPACING])
    for number in range(table.count):
        at = [scale.written(round(each, 9)) for each in (x + number * across, y + number * up)]
        own = {"name": f"{table.name} {number + 1}", "at": at} if number else {}
        with within(f"fighter {shown(table.name)}: count"):
            copy = validate(Fighter, keys | own)
        yield copy


def _check_crews(side: list[Fighter]) -> None:
    ships = {each.name: each for each in side if each.armour}
    pilots: dict[str, str] = {}
    for each in side:
        if not each.aboard:
            continue
        with within(f"fighter {shown(each.name)}: aboard"):
            if not ships:
                raise InputError(_("its side has no vehicle or ship"))
            ship = ships[named(each.aboard, ships)]
        with within(f"fighter {shown(each.name)}: mans"):
            for weapon in each.mans:
                named(weapon, (weapon.name for weapon in ship.weapon))
        is_flying = "pilot" in each.station and each.fate == "standing" and each.wounds != each.life
        if is_flying and pilots.setdefault(ship.name, each.name) != each.name:
            names = {"ship": shown(ship.name), "one": shown(pilots[ship.name]), "other": shown(each.name)}
            raise InputError(_("{ship} has two pilots, {one} and {other}", **names))
