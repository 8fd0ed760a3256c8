"""The events of the charge step, as text."""

from fracas.core.events import Json, Line
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.missiles import MISSILES
from fracas.systems.regiment.text.narration_of_blows import pool_text
from fracas.systems.regiment.text.terms import called, faces, length


def narrate(kind: str, data: Json) -> Line | None:
    return _charge(kind, data) or _shots(kind, data) or _monster(kind, data)


def _charge(kind: str, data: Json) -> Line | None:
    told = data | {"face": faces().get(data.get("face", ""))}
    if "move" in data and "unit" in data:
        told |= {key: length(data[key], data["unit"]) for key in ("distance", "gap", "move") if key in data}
    match kind:
        case "charges":
            return Line(_("Charges"), tone="section")
        case "charge_declared":
            text = _(
                "{who}: a charge is declared on {enemy} ({face}), {distance} away with a move of {move}.",
                **told,
            )
            return Line(text, "A3.1")
        case "charge_barred":
            return Line(_("{who}: unable to charge, and staying put.", **told), "A3.1", "harm")
        case "charge_refused":
            return Line(
                _("{who}: too afraid of {enemy} to charge, and staying put.", **told), "R15.1", "harm"
            )
        case "reaction":
            return _reaction(data)
        case "flanked":
            return Line(_("{enemy}: already in combat, and now charged by {who} ({face}).", **told), "A3.9")
        case "charged_down":
            text = _("{who}: {gap} from {by}, whose move is {move}. Caught, and destroyed.", **told)
            return Line("  " + text, "R17.8", "grave")
        case "charge_falls_short":
            return Line(
                "  " + _("{who}: {gap} from {by}, whose move is {move}. Out of reach.", **told), "R17.8"
            )
        case "heavy_losses":
            text = _("{who}: {lost} of {models} lost, which is a quarter or more.", **told)
            return Line(f"{text} {_('Immune to panic.')}", "R16.6") if data["immune"] else Line(text, "A3.7")
        case "charge_made":
            return Line(_("{who}: the charge strikes {enemy} ({face}).", **told), "A3.1")
        case "counter_charge":
            return Line(_("{who}: a counter-charge on {enemy} ({face}).", **told), "A3.8")
        case "no_counter_charge":
            return Line(
                _("{who}: no counter-charge, for lack of the move or the room to reach {enemy}.", **told),
                "A3.8",
            )
    return None


def _reaction(data: Json) -> Line:
    text = {
        "hold": _("{who}: holding.", **data),
        "flee": _("{who}: fleeing from the charge.", **data),
        "stand and shoot": _("{who}: standing and shooting at {enemy}.", **data),
        "counter-charge": _("{who}: ready to counter-charge {enemy}.", **data),
    }[data["reaction"]]
    return Line(text, "A3.8" if data["role"] == "support" else "A3.4")


def _modifiers() -> dict[str, str]:
    return {
        "charge": _("at a charger"),
        "long range": _("long range"),
        "small target": _("skirmishers or a lone model"),
        "large target": _("large target"),
        "several shots": _("several shots"),
        "weapon": _("weapon"),
        "effects": _("effects"),
    }


def _volley(data: Json) -> Line:
    weapon = next((names.shown() for names in MISSILES if names.en == data["weapon"]), data["weapon"])
    models = _.plural("{n} model", "{n} models", data["models"])
    why = [_("BS {BS}", **data)]
    why += [
        f"{bonus:+} {_modifiers()[name]}".replace("-", "−", 1) for name, bonus in data["modifiers"].items()
    ]
    told = {
        "who": called(data["who"]),
        "target": called(data["target"]),
        "models": ", ".join(filter(None, (weapon, models))),
        "need": data["need"],
        "why": _("the weapon's own roll") if data["fixed"] else ", ".join(why),
    }
    text = _.plural(
        "{who} ({models}): {n} shot at {target}, needing {need} ({why}).",
        "{who} ({models}): {n} shots at {target}, needing {need} ({why}).",
        data["shots"],
        **told,
    )
    return Line(f"{text} {_('That cannot be done.')}" if data["need"] > 9 else text, "A3.5")


def _shots(kind: str, data: Json) -> Line | None:
    match kind:
        case "volley":
            return _volley(data)
        case "long_shots":
            outcome = _.plural("{n} to roll again", "{n} to roll again", data["passed"])
            return Line(pool_text(_("First, a 6"), data, outcome), "A3.5")
        case "hits" if data.get("missile"):
            outcome = _.plural("{n} hit", "{n} hits", data["passed"])
            if data["sixes"]:
                outcome += _.plural(", {n} of them poisoned", ", {n} of them poisoned", data["sixes"])
            return Line(pool_text(_("To hit on {need}+", **data), data, outcome), "A3.5")
        case "hits_on_rider":
            label = _("On {who} on {need}+", who=called(data["who"]), need=data["need"])
            return Line(pool_text(label, data, _.plural("{n} hit", "{n} hits", data["passed"])), "A3.5")
        case "artillery_dice":
            result = _.plural("{n} shot", "{n} shots", data["shots"]) if data["shots"] else _("a misfire")
            told = {"who": called(data["who"]), "total": data["total"], "result": result}
            return Line(_("{who}, artillery dice: {total} → {result}.", **told), "A3.6")
    return None


def _monster(kind: str, data: Json) -> Line | None:
    if not kind.startswith(("riderless", "monster_")):
        return None
    told = data | {"who": called(data.get("part") or data["who"])}
    match kind:
        case "riderless":
            return Line(_("{who}: riderless, and out of combat.", **told), "A3.10")
        case "monster_leaves":
            return Line(_("{who}, reaction: {total}. It leaves the table.", **told), "A3.10", "grave")
        case "monster_attacks" if data["enemy"]:
            return Line(_("{who}, reaction: {total}. It attacks the nearest unit, {enemy}.", **told), "A3.10")
        case "monster_attacks":
            text = _(
                "{who}, reaction: {total}. It makes for the nearest unit, friend or foe, "
                "and the players move it.",
                **told,
            )
            return Line(text, "A3.10")
    text = _("{who}, reaction: {total}. It stays where it is, unbreakable, and never pursues.", **told)
    return Line(text, "A3.10")
