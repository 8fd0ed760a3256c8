"""Carries those who lived through one fight into the next."""

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.checked import Scenario, rules_of
from fracas.core.scenario.spelling import find, shown
from fracas.reading.scenarios import from_mapping
from fracas.systems import system_named


def survivors(record: Json, side_name: str | None = None) -> Json:
    """One side of a saved fight as a scenario lists it, wounds and all: the side so named, else the first."""
    if not record["state"]["finished"]:
        raise InputError(_("the fight is not over, so its survivors are not known yet"))
    rules = system_named(record["system"])
    sides = {side["name"]: side for side in from_mapping(record["latest"]).to_dict()["side"]}
    side = sides[find(side_name or "", sides) or next(iter(sides))]
    fates = {name: each["fate"] for name, each in record["state"]["combatants"].items()}
    living = [
        {key: value for key, value in member.items() if key not in rules.passing_keys}
        for member in side[rules.members]
        if fates.get(member["name"]) in rules.surviving_fates
    ]
    if not living:
        raise InputError(_("nobody of {side} survived", side=shown(side["name"])))
    return {"name": side["name"], rules.members: living}


def with_survivors(scenario: Scenario, record: Json) -> Scenario:
    """The scenario with survivors as its first side, beside any newcomers that it lists there."""
    rules, data = rules_of(scenario), scenario.to_dict()
    if record["system"] != rules.name:
        raise InputError(
            _("that fight is {other}, and this one is {system}", other=record["system"], system=rules.name)
        )
    side = data["side"][0]
    listed = {member["name"]: member for member in side[rules.members]}
    carried = [
        # The new scenario still says where each one stands.
        member
        | {key: value for key, value in listed.get(member["name"], {}).items() if key in rules.passing_keys}
        for member in survivors(record, side["name"])[rules.members]
    ]
    newcomers = [member for name, member in listed.items() if not find(name, record["state"]["combatants"])]
    side[rules.members] = carried + newcomers
    return Scenario(rules, data)
