"""A fight between two combatants of lists."""

from collections.abc import Sequence
from copy import deepcopy

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import Army, add_notes, importer_of, leave_host, numbered
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.spelling import shown
from fracas.core.system import System


def common_rules(one: Army, other: Army) -> System:
    if one.rules.name != other.rules.name:
        raise InputError(
            _("one list is for {one} and the other for {other}", one=one.rules.name, other=other.rules.name)
        )
    return one.rules


def charge(
    rules: System,
    charger: Json,
    target: Json,
    face: str | None = None,
    joiners: tuple[Sequence[Json], Sequence[Json]] = ((), ()),
) -> Scenario:
    """The charger is the first side. Each side is called after its combatant, and lists its joiners next."""
    importer = importer_of(rules)
    sides = [deepcopy([host, *guests]) for host, guests in zip((charger, target), joiners, strict=True)]
    unique = iter(numbered(table["name"] for side in sides for table in side))
    names = [{table["name"]: next(unique) for table in side} for side in sides]
    for side, own, enemies in zip(sides, names, reversed(names), strict=True):
        host, *guests = side
        for table in side:
            table["name"] = own[table["name"]]
            add_notes(table, importer.aim_effects(table, enemies))
        for guest in guests:
            guest[importer.host_key] = host["name"]
            add_notes(guest, [_("It fights in {name}, as in its list.", name=shown(host["name"]))])
        if importer.host_key in host:
            leave_host(importer, host)
    meeting = importer.charge(sides[0][0], sides[1][0], face)
    both = [{"name": side[0]["name"], rules.members: side} for side in sides]
    return Scenario(rules, {"system": rules.name, "side": both, **meeting})
