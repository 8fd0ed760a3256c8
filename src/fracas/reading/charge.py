"""A fight between two combatants of lists."""

from copy import deepcopy

from fracas.core.army import Army, importer_of, numbered
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario import Scenario
from fracas.core.system import System


def common_rules(one: Army, other: Army) -> System:
    if one.rules.name != other.rules.name:
        raise InputError(
            _("one list is for {one} and the other for {other}", one=one.rules.name, other=other.rules.name)
        )
    return one.rules


def charge(
    rules: System, charger: Json, target: Json, face: str | None = None, sides: tuple[str, str] | None = None
) -> Scenario:
    """The charger is the first side. Unless `sides` names them, each is called after its combatant."""
    pair = [deepcopy(charger), deepcopy(target)]
    for table, name in zip(pair, numbered(each["name"] for each in pair), strict=True):
        table["name"] = name
    meeting = importer_of(rules).charge(pair[0], pair[1], face)
    names = numbered(sides or (each["name"] for each in pair))
    both = [{"name": name, rules.members: [table]} for name, table in zip(names, pair, strict=True)]
    return Scenario(rules, {"system": rules.name, "side": both, **meeting})
