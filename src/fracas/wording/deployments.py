"""An army's deployment as text."""

from fracas.analysis.plan.matrix import cost_of, parties_of
from fracas.core.language import _, listed, short_number
from fracas.core.plugins.army import Army, importer_of
from fracas.reading.charge import Party
from fracas.reading.deployments import proposed_keys

_MOST_NAMED = 12


def deployment_rows(army: Army) -> list[list[str]]:
    """Each unit with its characters below it: name, frontage, choices and points. ? marks a proposal."""
    planner, host_key, rows = army.rules.planner(), importer_of(army.rules).host_key, []
    proposed = {each.table["name"]: proposed_keys(each) for each in army.recruits}
    for party in parties_of(army):
        for unit in party.tables:
            name, key, guessed = unit["name"], planner.frontage_key, proposed[unit["name"]]
            models = planner.marks(unit).get("models", 1)
            label = f"{models} {name}" if models > 1 else name
            rows.append(
                [
                    label if unit is party.unit else f"  + {label}" + "?" * (host_key in guessed),
                    str(unit.get(key, "")) + "?" * (key in guessed),
                    ", ".join(
                        army.rules.words.term(options[0]).lower()
                        for options in planner.choices(unit).values()
                    ),
                    short_number(cost_of(party)) if unit is party.unit and cost_of(party) else "",
                ]
            )
    return rows


def deployment_headings() -> list[str]:
    return ["", _("frontage"), _("weapon"), _("points")]


def has_proposals(army: Army) -> bool:
    return any(map(proposed_keys, army.recruits))


def who_is_where(parties: list[Party]) -> str:
    return "; ".join(
        _("{characters} in {unit}", characters=listed(each.names[1:]), unit=each.names[0])
        for each in parties
        if each.characters
    )


def left_out_of(army: Army) -> list[str]:
    """The names that bear on close combat and are not applied."""
    return list(dict.fromkeys(name for unit in army.members for name in unit.get("left_out", ())))


def some_of(names: list[str], most: int = _MOST_NAMED) -> str:
    if len(names) <= most + 1:
        return listed(names)
    return _("{names} and {count} more", names=", ".join(names[:most]), count=len(names) - most)
