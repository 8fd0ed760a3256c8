"""What effects do, as text."""

from fracas.core.events import Json, Line, summed
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.text.terms import called


def with_credits(line: Line, data: Json) -> Line:
    """A line, followed by the names of the items and rules that changed what it tells."""
    names = [
        SPECIAL_RULES[name].names.shown() if name in SPECIAL_RULES else name
        for name in data.get("effects", ())
    ]
    return line._replace(text=f"{line.text} [{', '.join(names)}]") if names else line


def source(who: str, effect: str) -> str:
    return f"{called(who)} [{effect}]" if effect else called(who)


def _characteristics() -> dict[str, str]:
    return {"WS": _("WS"), "S": _("S"), "T": _("T"), "W": _("W"), "I": _("I")}


def narrate(kind: str, data: Json) -> Line | None:
    told = {
        "source": source(data.get("who", ""), data.get("effect", "")),
        "target": called(data.get("target", "")),
    }
    rolled = summed(data, data.get("total", 0)) if "dice" in data or "total" in data else ""
    match kind:
        case "effect_roll":
            verdict = _("it happens") if data["passed"] else _("it does not happen")
            outcome = f"{rolled}, {verdict}" if rolled else verdict
            return Line(_("{source}, on {need}+: {outcome}.", need=data["need"], outcome=outcome, **told))
        case "effect_test":
            return Line(_test(data["test"], told))
        case "characteristic_test":
            told |= {"name": _characteristics()[data["characteristic"]], "rolled": rolled}
            if data["passed"]:
                return Line(
                    _("{source}, test on {name} {need}: {rolled}, passed.", need=data["need"], **told)
                )
            return Line(
                _("{source}, test on {name} {need}: {rolled}, failed.", need=data["need"], **told), "", "harm"
            )
        case "effect_cancels" if data["moment"] == "attacked":
            return Line(_("{source}: that model does not attack.", **told))
        case "effect_cancels":
            return Line(_("{source}: one blow is discounted.", **told))
        case "effect_harms":
            return Line(_harm(data["harm"], data["number"], told))
        case "effect_heals":
            told["source"] = source(data["part"], data["effect"])
            return Line(
                _.plural(
                    "{source}: {n} wound is regained.",
                    "{source}: {n} wounds are regained.",
                    data["wounds"],
                    **told,
                )
            )
        case "effect_given":
            return Line(
                _("{source}: {target} is under its effect {lasts}.", lasts=_lasts()[data["lasts"]], **told)
            )
        case "effect_table":
            result = _("nothing happens") if data["result"] is None else data["result"]
            return Line(
                _(
                    "{source}, on its table: {outcome}.",
                    outcome=", ".join(filter(None, (rolled, result))),
                    **told,
                )
            )
        case "effect_chosen":
            return Line(_("{source}: {option} is chosen.", option=data["option"], **told))
        case "halved":
            text = _(
                "{source}: of {models} in the fight, only {fighting} will strike.",
                **told,
                models=data["models"],
                fighting=data["fighting"],
            )
            return Line(text, "A3.2")
        case "battered":
            blow = _("A hit") if data["hit"] else _("A miss")
            text = _(
                "{blow} on the hull: {rolled} {bonus} → {points} lost.",
                blow=blow,
                rolled=rolled,
                bonus=f"{'+' if data['bonus'] >= 0 else '−'} {abs(data['bonus'])}",
                points=data["points"],
            )
            return Line("  " + text, "A1.6")
    return None


def _test(test: str, told: dict[str, str]) -> str:
    if test == "to hit":
        return _("{source}: a roll to hit {target}.", **told)
    if test == "fend off":
        return _("{source}: {target} has one attack to fend it off.", **told)
    return _("{source}: {target} must test.", **told)


def _harm(kind: str, number: int, told: dict[str, str]) -> str:
    if kind == "hits":
        return _.plural("{source}: {n} hit on {target}.", "{source}: {n} hits on {target}.", number, **told)
    if kind == "wounds":
        return _.plural(
            "{source}: {n} wound on {target}.", "{source}: {n} wounds on {target}.", number, **told
        )
    if kind == "strikes":
        return _.plural(
            "{source}: {n} more attack on {target}.",
            "{source}: {n} more attacks on {target}.",
            number,
            **told,
        )
    return _("{source}: a death blow to {target}.", **told)


def _lasts() -> dict[str, str]:
    return {
        "round": _("for this round"),
        "two rounds": _("for this round and the next"),
        "combat": _("for this combat"),
        "battle": _("for the rest of the battle"),
    }
