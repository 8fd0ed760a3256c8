"""The regiment's own odds as charts: chances by heading, and then by label."""

from fracas.core.events import Json
from fracas.core.language import listed
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.text import charge_report

_BANDS = ((1, 1), (2, 2), (3, 3), (4, 5), (6, 1000))  # of margins, as a chart groups them


def charts(report: Json) -> dict[str, dict[str, float]]:
    found = charge_report.charts(report)
    for combat in report["first_round"]:
        heading = (
            _("First round: {units}", units=listed(combat["units"]))
            if report["first_round"][1:]
            else _("First round")
        )
        found[heading] = _first_round(combat)
    for combat in report["combats"] if report["combats"][1:] else ():
        wins = {_("won by {side}", side=side): chance for side, chance in combat["wins"].items()}
        found[_("Combat of {units}", units=listed(combat["units"]))] = wins
    units = report["units"].items()
    found[_("In the whole fight")] = {
        label: chance
        for who, unit in units
        for label, chance in (
            (_("{who}: broken", who=who), unit["breaks"]),
            ("  " + _("{who}: broken in the first round", who=who), unit["breaks_at_once"]),
            (_("{who}: panic", who=who), unit["panics"]),
            (_("{who}: standard captured", who=who), unit["loses_standard"]),
        )
        if chance
    }
    return {heading: chances for heading, chances in found.items() if chances}


def _first_round(combat: Json) -> dict[str, float]:
    rows = {}
    for sign, (side, chance) in zip((1, -1), combat["wins"].items(), strict=True):
        if sign < 0:
            rows[_("a draw")] = combat["draw"]
        rows[_("won by {side}", side=side)] = chance
        for low, high in _BANDS:
            band = str(low) if low == high else f"{low}+" if high > 100 else f"{low}–{high}"
            share = sum(
                each for margin, each in combat["margin"].items() if low <= sign * int(margin) <= high
            )
            rows["  " + _("{side} by {margin}", side=side, margin=band)] = share
        rows["  " + _("{side}, wiping the enemy out", side=side)] = combat["wipes_out"][side]
    return {label: chance for label, chance in rows.items() if chance or not label.startswith(" ")}
