"""What the odds say of declared charges and of challenges, as figures and as charts."""

from math import isclose

from fracas.core.events import Json
from fracas.core.game import Tallies
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.state import Board, ChargeKey
from fracas.systems.regiment.text.terms import called
from fracas.systems.regiment.troops import Armies

MISSES = ("stayed", "charger_fled", "charger_destroyed", "target_fled", "called_off")


def report(armies: Armies, start: Board, whole: Tallies) -> Json:
    """A fight with no declared charge, or no challenge, has no key for them."""
    keys = [each.key for each in start.arrivals if each.declared]
    keys += sorted({key[1] for key in whole if key[0] == "charge"}.difference(keys))
    charges = [charge for key in keys if (charge := _charge(armies, key, whole))]
    counters = [
        {
            "unit": armies.bodies[key[1]].name,
            "against": armies.bodies[key[2]].name,
            "made": min(1.0, whole[key]),
        }
        for key in sorted(key for key in whole if key[0] == "counter-charge")
    ]
    duels = {key[1] for key in whole if key[0] in ("challenge", "challenge over")}.union(start.duels)
    challenges = [_challenge(armies, duel, duel in start.duels, whole) for duel in sorted(duels)]
    found = {"charges": charges, "counter_charges": counters, "challenges": challenges}
    return {name: each for name, each in found.items() if each}


def _charge(armies: Armies, key: ChargeKey, whole: Tallies) -> Json | None:
    """None for one that the odds never come to, being past already or beyond the last round."""
    made, *misses = (min(1.0, whole.get(("charge", key, each), 0.0)) for each in ("made", *MISSES))
    if not (made or any(misses)):
        return None
    if not any(misses) and isclose(made, 1):  # a sure charge is not to read as ">99.9%"
        made = 1.0
    won = {each[2].winner: share for each, share in whole.items() if each[:2] == ("won after charge", key)}
    wins = {
        name: min(1.0, won.get(side, 0.0) / made) if made else 0.0 for side, name in enumerate(armies.sides)
    }
    return {
        "unit": armies.bodies[key.unit].name,
        "against": armies.bodies[key.against].name,
        "round": key.round or None,
        "made": made,
        "not_made": dict(zip(MISSES, misses, strict=True)),
        "wins_in_contact": wins,
    }


def _challenge(armies: Armies, duel: tuple[int, int], is_begun: bool, whole: Tallies) -> Json:
    """Whoever outlives the other wins it."""
    labels = [armies.parts[part].label for part in duel]
    *wins, drawn = (min(1.0, whole.get(("challenge over", duel, winner), 0.0)) for winner in (*duel, None))
    fought = min(1.0, max(is_begun, whole.get(("challenge", duel), 0.0), sum(wins) + drawn))
    return {
        "challenger": labels[0],
        "accepter": labels[1],
        "fought": fought,
        "wins": dict(zip(labels, wins, strict=True)),
        "undecided": _rest(fought, *wins),
    }


def _rest(whole: float, *shares: float) -> float:
    """Without what rounding leaves over."""
    return rest if (rest := whole - sum(shares)) > 1e-9 else 0.0


def _names(charge: Json) -> dict[str, str]:
    later = " " + _("(round {number})", number=charge["round"]) if (charge.get("round") or 1) > 1 else ""
    return {"who": charge["unit"], "enemy": charge["against"] + later}


def _in_contact(charge: Json) -> str:
    return _("Once in contact: {who} and {enemy}", **_names(charge))


def shares(report: Json) -> dict[str, float]:
    return {_in_contact(charge): charge["made"] for charge in report.get("charges", ())}


def charts(report: Json) -> dict[str, dict[str, float]]:
    found = {}
    for charge in report.get("charges", ()):
        who, enemy = charge["unit"], charge["against"]
        labels = {
            "stayed": _("{who}: staying put", who=who),
            "charger_fled": _("{who}: fleeing", who=who),
            "charger_destroyed": _("{who}: destroyed on the way", who=who),
            "target_fled": _("{who}: fleeing", who=enemy),
            "called_off": _("called off"),
        }
        rows = {labels[why]: chance for why, chance in charge["not_made"].items() if chance}
        found[_("Charge of {who} on {enemy}", **_names(charge))] = {_("makes contact"): charge["made"]} | rows
        if charge["made"] and rows:
            wins = {_("won by {side}", side=side): each for side, each in charge["wins_in_contact"].items()}
            undecided = _rest(1, *wins.values())
            found[_in_contact(charge)] = wins | ({_("undecided"): undecided} if undecided else {})
    for charge in report.get("counter_charges", ()):
        found[_("Counter-charge of {who} on {enemy}", **_names(charge))] = {
            _("makes contact"): charge["made"]
        }
    for duel in report.get("challenges", ()):
        rows = {_("won by {side}", side=called(label)): chance for label, chance in duel["wins"].items()}
        others = {_("won by neither"): duel["undecided"], _("not fought"): _rest(1, duel["fought"])}
        names = {key: called(duel[key]) for key in ("challenger", "accepter")}
        heading = _("Challenge of {challenger} to {accepter}", **names)
        found[heading] = rows | {label: chance for label, chance in others.items() if chance}
    return found
