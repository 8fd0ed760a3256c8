"""The events of steps 1 and 2, as text."""

from fracas.core.events import Json, Line, summed
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.text.terms import called, faces, score_items, weapons

_AMOUNT_RULES = {
    "impact hits": "R9.5",
    "multiple wounds": "R8.6",
    "rough ground": "R9.10",
    "shots": "A3.6",
    "misfire": "A3.6",
}


def narrate(kind: str, data: Json) -> Line | None:
    return _opening(kind, data) or _dice(kind, data) or _losses(kind, data) or _result(kind, data)


def _contact(contact: Json) -> str:
    told = contact | {"face": faces()[contact["face"]]}
    if contact["charged"]:
        return _("{unit} charging {against} ({face})", **told)
    return _("{unit} against {against} ({face})", **told)


def _opening(kind: str, data: Json) -> Line | None:
    who = called(data.get("who", ""))
    match kind:
        case "combat":
            return Line(_("Combat: {contacts}.", contacts="; ".join(map(_contact, data["contacts"]))), "R1.3")
        case "weapon":
            text = _("{who}: weapon for this combat, {weapon}.", who=who, weapon=weapons()[data["weapon"]])
            return Line(text, "R8.1")
        case "challenge":
            return Line(_("{who} issues a challenge.", who=who), "R11.1")
        case "accepted" if data["must"]:
            return Line(_("It cannot be refused, and {who} accepts.", who=who), "R11.4")
        case "accepted":
            return Line(_("{who} accepts.", who=who), "R11.5")
        case "refused":
            text = _(
                "{side}: the challenge is refused. {who} is sent to the back.", who=who, side=data["side"]
            )
            return Line(text, "R11.3")
        case "duel":
            names = {key: called(data[key]) for key in ("challenger", "accepter")}
            return Line(_("The challenge between {challenger} and {accepter} goes on.", **names), "R11.6")
        case "tied":
            return Line(_("Both sides have Initiative {initiative}, so they roll off.", **data), "R4.2")
        case "goes_first" if data["rolled"]:
            return Line(_("First to strike at Initiative {initiative}: {side}.", **data), "R4.2")
        case "goes_first":
            text = _("First to strike at Initiative {initiative}: {side}, who won the last round.", **data)
            return Line(text, "R4.2")
        case "blows":
            return _blows(who, data)
    return None


def _blows(who: str, data: Json) -> Line:
    told, attacks = {"who": who, "target": called(data["target"])}, data["attacks"]
    if data["face"] != "front":
        told["target"] += f" ({faces().get(data['face']) or _('lapping models')})"
    if data["order"] == "impact":
        text = _.plural(
            "{who}: {n} impact hit on {target}.", "{who}: {n} impact hits on {target}.", attacks, **told
        )
        return Line(text, "R9.5")
    told["models"] = _.plural("{n} model", "{n} models", data["models"])
    told["why"] = {
        "strikes_first": _("always first"),
        "pikes": _("braced pikes"),
        "charged": _("charging"),
        "initiative": _("Initiative {initiative}", **data),
        "strikes_last": _("striking last"),
        "shambling": _("after everyone"),
    }[data["order"]]
    text = _.plural(
        "{who} ({why}, {models}): {n} attack on {target}.",
        "{who} ({why}, {models}): {n} attacks on {target}.",
        attacks,
        **told,
    )
    return Line(text, "R4.1")


def pool_text(label: str, data: Json, outcome: str) -> str:
    """Such as "To hit on 4+ (WS 3 against 3): 1 4 6 → 2 hits"."""
    label = _("Re-roll on {need}+", need=data["need"]) if data.get("again") else label
    rolled = " ".join(map(str, data.get("dice", ()))) or _.plural("{n} die", "{n} dice", data["rolled"])
    return "  " + _("{label}: {rolled} → {outcome}", label=label, rolled=rolled, outcome=outcome)


def _dice(kind: str, data: Json) -> Line | None:
    passed, need = data.get("passed", 0), data.get("need")
    match kind:
        case "hits" if need == 1:
            return Line("  " + _.plural("{n} automatic hit.", "{n} automatic hits.", passed), "R5.1")
        case "hits" if need == 7:
            return Line("  " + _("No blow can hit."), "R5.1")
        case "wounds" if data.get("harmless"):
            return Line("  " + _("Such blows cannot hurt it."), "A1.23")
        case "wounds" if need == 1:
            return Line("  " + _.plural("{n} automatic wound.", "{n} automatic wounds.", passed), "R6.1")
        case "hits":
            why = {"obstacle": _("a defended obstacle"), "fear": _("fear")}.get(data["only_sixes"])
            label = _(
                "To hit on {need}+ ({why})", need=need, why=why or _("WS {WS} against {target_WS}", **data)
            )
            outcome = _.plural("{n} hit", "{n} hits", passed)
            if data["sixes"]:
                outcome += _.plural(", {n} of them poisoned", ", {n} of them poisoned", data["sixes"])
            text = pool_text(label, data, outcome)
            rule = {"obstacle": "R5.4", "fear": "R5.5"}.get(data["only_sixes"], "R5.1")
            return Line(text, "R12.1" if data["sixes"] else rule)
        case "wounds" if need == 7:
            return Line("  " + _("Strength {S} cannot wound Toughness {target_T}.", **data), "R6.2")
        case "wounds":
            outcome = _.plural("{n} wound", "{n} wounds", passed)
            if data["sixes"]:
                outcome += _.plural(", with {n} killing blow", ", with {n} killing blows", data["sixes"])
            text = pool_text(_("To wound on {need}+ (S {S} against T {target_T})", **data), data, outcome)
            return Line(text, "R6.1")
        case "saves" if need == 7:
            text = "  " + _("No armour save: {armour}+ is of no use against this blow (S {S}).", **data)
            return Line(text, "R7.5")
        case "saves":
            label = _("Armour save on {need}+ ({armour}+ against S {S})", **data)
            return Line(pool_text(label, data, _.plural("{n} saved", "{n} saved", passed)), "R7.5")
        case "wards":
            text = pool_text(
                _("Ward save on {need}+", need=need), data, _.plural("{n} saved", "{n} saved", passed)
            )
            return Line(text, "R7.7")
        case "deadly_wards":
            return Line("  " + _("Only a ward can stop a blow that slays outright."), "R12.2")
        case "amount":
            what = {
                "impact hits": _("impact hits"),
                "attacks": _("attacks"),
                "multiple wounds": _("wounds"),
                "rough ground": _("hits"),
                "shots": _("shots"),
                "misfire": _("hits from a misfire"),
                "effect": _("roll"),
            }[data["purpose"]]
            rolled = f" ({summed(data, 0)})" if "dice" in data else ""
            told = data | {"who": called(data["who"]), "what": what, "rolled": rolled}
            return Line(
                _("{who}, {what}: {formula}{rolled} = {total}.", **told),
                _AMOUNT_RULES.get(data["purpose"], ""),
            )
        case "regenerated":
            label = _("{who}: regeneration on {need}+", who=called(data["part"]), need=need)
            text = pool_text(label, data, _.plural("{n} wound healed", "{n} wounds healed", passed)).strip()
            return Line(text, "R7.8")
    return None


def _losses(kind: str, data: Json) -> Line | None:
    match kind:
        case "multiplied":
            text = _.plural("That wound counts as {n}.", "That wound counts as {n}.", data["wounds"])
            return Line("  " + text, "R8.7" if data["doubled"] else "R8.6")
        case "casualties":
            return _casualties(data)
        case "wreck":
            return Line(_("{who} is thrown from the wreck, and takes a Strength 5 hit.", **data), "R9.9")
        case "burnt":
            return Line(_("{who}: burnt, so no wound regenerates.", who=called(data["who"])), "R7.9")
    return None


def _casualties(data: Json) -> Line:
    told = {"who": called(data["part"]), "left": data["left"] if data["single"] else data["remaining"]}
    wounds, slain = data["wounds"], data["slain"]
    if not wounds:
        text = _.plural(
            "{n} more wound on {who}, already slain.",
            "{n} more wounds on {who}, already slain.",
            data["excess"],
            **told,
        )
        # Outside a challenge, only fallen troopers are struck, to reach their champion.
        return Line("  " + text, "R11.7" if data["single"] else "R10.4")
    if data["single"] and slain:
        text = _("{who}: slain outright.", **told) if data["deadly"] else _("{who}: slain.", **told)
    elif data["single"]:
        text = _.plural(
            "{who}: {n} wound taken, {left} left.", "{who}: {n} wounds taken, {left} left.", wounds, **told
        )
    else:
        text = _.plural("{who}: {n} slain, {left} left.", "{who}: {n} slain, {left} left.", slain, **told)
        if data["carried"]:
            text += " " + _.plural("{n} wound is carried.", "{n} wounds are carried.", data["carried"])
    if data["excess"]:
        text += " " + _.plural("{n} wound is left over.", "{n} wounds are left over.", data["excess"])
    text = "  " + text
    rule = "R9.4" if data["carried"] and not data["single"] else "R9.1"
    if data["single"] and slain and data["deadly"]:
        rule = "R12.2"
    return Line(text, rule, "harm" if data["left"] else "grave")


def _result(kind: str, data: Json) -> Line | None:
    match kind:
        case "score":
            names = score_items()
            names["outnumber"] += " " + _("({strength} to {enemy_strength})", **data)
            items = [
                f"{names[key]} {points}" for key, points in data["items"].items() if points or key == "wounds"
            ]
            told = {"side": data["side"], "units": ", ".join(data["units"]), "total": data["total"]}
            return Line(_("{side} ({units}): {items} = {total}", items=" + ".join(items), **told), "R13.2")
        case "result" if data.get("forced"):
            return Line(_("Whatever the score, the round goes to {winner}, by {margin}.", **data))
        case "result" if data["winner"] is None:
            return Line(_("A draw, {total} each.", total=data["totals"][0]), "R13.10")
        case "result" if data["totals"][0] == data["totals"][1]:
            return Line(_("Level, so the musician gives the round to {winner}, by 1.", **data), "R13.10")
        case "result":
            return Line(_("The round goes to {winner}, by {margin}.", **data), "R13.2")
        case "wipe_out" if data["winner"] is None:
            return Line(_("Nobody is left alive in this combat."), "R13.1")
        case "wipe_out":
            return Line(_("The combat goes to {winner}: the enemy is wiped out.", **data), "R13.1")
        case "obstacle_crossed":
            return Line(_("{who}: beaten, so the obstacle is crossed.", **data), "R5.4")
        case "laps_return":
            return Line(_("{who}: beaten, so the lapping models go back to the rear rank.", **data), "R19.8")
    return None
