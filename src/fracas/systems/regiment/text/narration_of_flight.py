"""The events of steps 3 to 7, as text."""

from fracas.core.events import Json, Line, summed
from fracas.core.language import listed
from fracas.systems.regiment.measures import test_roll_text
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.text.terms import called, faces, length, tests

_RULES = {
    "break test": "R14.1",
    "panic test": "R16.1",
    "restraint test": "R18.2",
    "fear test": "R15.2",
    "terror test": "R15.4",
    "stupidity test": "A3.2",
    "reaction test": "A3.10",
    "Leadership test": "R2.3",
}


def narrate(kind: str, data: Json) -> Line | None:
    return _tests(kind, data) or _flight(kind, data) or _pursuit(kind, data) or _redress(kind, data)


def _needed(data: Json) -> str:
    text = _("Ld {Ld}", Ld=data["Ld"])
    if data["lender"]:
        text = _("Ld {Ld} of {lender}", Ld=data["Ld"], lender=called(data["lender"]))
    return f"{text} {'−' if data['margin'] > 0 else '+'} {abs(data['margin'])}" if data["margin"] else text


def _test(data: Json) -> Line:
    name = tests()[data["purpose"]]
    name = _("{test}, re-rolled", test=name) if data["again"] else name
    told = data | {"test": name, "why": _needed(data), "rolled": test_roll_text(data)}
    rule = "R10.8" if data["again"] and data["purpose"] == "break test" else _RULES[data["purpose"]]
    if data["passed"] and data["total"] > data["Ld"] - data["margin"]:
        rule = "R14.2"  # only insane courage passes above the Leadership that is left
    if data["passed"]:
        return Line(_("{who}, {test} on {need} or less ({why}): {rolled}, passed.", **told), rule)
    return Line(_("{who}, {test} on {need} or less ({why}): {rolled}, failed.", **told), rule, "harm")


def _tests(kind: str, data: Json) -> Line | None:
    match kind:
        case "test":
            return _test(data)
        case "hopeless_test":
            told = {"who": data["who"], "test": tests()[data["purpose"]], "why": _needed(data)}
            return Line(_("{who}, {test} ({why}): no roll can pass.", **told), "R14.2", "harm")
        case "sure_test":
            return Line(
                _("{who}, {test}: passed with no roll.", who=data["who"], test=tests()[data["purpose"]])
            )
        case "outnumbered_by_fear":
            text = _("{who}: beaten and outnumbered by a feared enemy ({feared} to {strength}).", **data)
            return Line(text, "R14.5", "harm")
        case "friend_lost":
            told = data | {"length": length(data["distance"], data["unit"])}
            text = (
                _("{who}: {length} from {friend}, broken.", **told)
                if data["broke"]
                else _("{who}: {length} from {friend}, wiped out.", **told)
            )
            return Line(f"{text} {_('Immune to panic.')}", "R16.6") if data["immune"] else Line(text, "R16.1")
        case "afraid":
            return Line(_("{who}: afraid, and hitting only on 6 for one round of combat.", **data), "R15.2")
    return None


def _runs(data: Json) -> Line:
    sum_ = summed(data, data["total"]) + (
        f" {'+' if data['bonus'] > 0 else '−'} {length(abs(data['bonus']), data['unit'])}"
        if data["bonus"]
        else ""
    )
    if data.get("dropped") and "dice" in data:
        dropped = (min if data["dropped"] > 0 else max)(data["dice"])
        sum_ = _("{rolled}, less the {dropped}", rolled=sum_, dropped=dropped)
    told = {"who": data["who"], "rolled": sum_, "length": length(data["distance"], data["unit"])}
    match data["purpose"]:
        case "flight":
            return Line(_("{who}, flight: {rolled} → {length}.", **told), "R17.1")
        case "pursuit":
            return Line(_("{who}, pursuit: {rolled} → {length}.", **told), "R18.4")
    return Line(_("{who}, overrun: {rolled} → {length}.", **told), "R18.10")


def _flight(kind: str, data: Json) -> Line | None:
    match kind:
        case "must_pursue" if "effects" in data:
            return Line(_("{who}: no restraint is allowed.", **data), "R18.3")
        case "cannot_pursue":
            return Line(_("{who}: may not pursue {quarry}.", **data), "R18.3")
        case "falls_back":
            return Line(_("{who}: falls back with no test, and rallies at once.", **data))
        case "poor_roll":
            return Line(_("{who}: {total} is a poor roll, so it is rolled again.", **data), "R1.6")
        case "must_pursue":
            return Line(_("{who}: frenzy or hatred allows no restraint.", **data), "R18.3")
        case "pursuit_declared" if data["quarry"] is None:
            return Line(_("{who}: no pursuit.", **data), "R18.2")
        case "pursuit_declared":
            return Line(_("{who}: will pursue {quarry}.", **data), "R18.1")
        case "runs":
            return _runs(data)
        case "flees":
            text = _("Straight away from {cause}.", **data)
            if data["swerve"]:
                text = _(
                    "Away from {cause}, swerving {degrees}° to get clear.",
                    degrees=abs(data["swerve"]),
                    **data,
                )
            through = {
                "friends": _("The way lies through friends."),
                "enemies": _("The way lies through the enemy."),
            }
            return Line(
                f"  {text} {through.get(data['through'], '')}".rstrip(),
                "R17.4" if data["swerve"] or data["through"] else "R17.3",
            )
        case "trapped":
            text = _("{who}: no way out past impassable ground, and destroyed.", **data)
            return Line(text, "R17.6", "grave")
        case "off_table":
            return Line(_("{who}: off the table, and lost.", **data), "R17.7", "grave")
        case "rough_ground":
            return Line(_("{who}: driven through difficult ground, for Strength 6 hits.", **data), "R9.10")
    return None


def _advances(data: Json) -> Line:
    told = {"length": length(data["distance"], data["unit"]), "other": data["short_of"]}
    if data["edge"]:
        return Line("  " + _("The move leaves the table, and comes back at the same spot."), "R18.9")
    if data["short_of"]:
        return Line("  " + _("The move ends after {length}, short of {other}.", **told), "R18.6")
    if data["short_of"] == "":
        return Line("  " + _("The move ends after {length}, short of impassable ground.", **told), "R18.6")
    return Line("  " + _("The move ends after {length}.", **told), "R18.6")


def _pursuit(kind: str, data: Json) -> Line | None:
    match kind:
        case "caught":
            return Line("  " + _("{who}: caught by {by}, and destroyed.", **data), "R18.5", "grave")
        case "outrun":
            return Line("  " + _("{who}: out of the reach of {by}.", **data), "R18.5")
        case "advances":
            return _advances(data)
        case "must_overrun":
            return Line(_("{who}: frenzied, and bound to overrun.", **data), "R18.10")
        case "flees_again":
            return Line("  " + _("{who}: already fleeing, and now in the path of {by}.", **data), "R18.8")
        case "fresh_enemy":
            told = data | {"face": faces()[data["face"]]}
            text = "  " + _(
                "{who}: a charge into a fresh enemy, {enemy} ({face}), to be fought next round.", **told
            )
            return Line(text, "R18.7")
        case "standard_lost" if data["by"] is None:
            text = _.plural(
                "{who}: {n} standard lost.", "{who}: {n} standards lost.", data["standards"], **data
            )
            return Line(text, "R18.13")
        case "standard_lost":
            count = data["standards"]
            text = _.plural(
                "{by}: {n} standard captured from {who}.",
                "{by}: {n} standards captured from {who}.",
                count,
                **data,
            )
            return Line(text, "R18.13")
    return None


def _redress(kind: str, data: Json) -> Line | None:
    match kind:
        case "closes_ranks":
            return Line(_("{who}: ranks closed, in the same formation.", **data), "R19.1")
        case "expands":
            return Line(_("{who}: front widened to {width}.", **data), "R19.2")
        case "laps":
            where = ", ".join(f"{faces()[face]} {models}" for face, models in data["faces"].items())
            text = _("{who}: lapping round {enemy} ({where}).", where=where, **data)
            return Line(text, "R19.3")
        case "forms_up":
            return Line("  " + _("{who}: forming up to face {enemy}.", **data), "R3.9")
        case "contact_lost":
            return Line(_("{who}: no room left to stay in contact with {enemy}.", **data), "R19.1")
        case "gives_way":
            told = {"who": listed(data["units"]), "length": length(data["distance"], data["unit"])}
            return Line(_("{who}: moved {length} to stand on clear ground.", **told), "R19.1")
        case "laps_crowded":
            text = _.plural(
                "{who}: {n} lapping model has no room, and goes back to the ranks.",
                "{who}: {n} lapping models have no room, and go back to the ranks.",
                data["models"],
                who=data["who"],
            )
            return Line(text, "R19.3")
        case "arrives":
            return Line(
                _(
                    "Before the next round: {who} charging {enemy} ({face}).",
                    **data | {"face": faces()[data["face"]]},
                )
            )
        case "never_arrives":
            return Line(
                _(
                    "The charge of {who} on {enemy} is called off: "
                    "one is gone, the charger is engaged, or there is no room.",
                    **data,
                )
            )
    return None
