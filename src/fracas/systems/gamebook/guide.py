"""The tactics that come nearest to best play in an adventure, as a table to keep beside the book."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from fracas.core.events import Json
from fracas.systems.gamebook.phrasebook import _

if TYPE_CHECKING:
    from fracas.core.adventure.game import Adventure


def rows(adventure: "Adventure", overrides: Mapping[int, Json]) -> tuple[list[list[str]], list[str]]:
    """The headings and a row for each encounter; then how to read them. Empty columns are left out."""
    scores = {"strength": _("STAMINA"), "skill": _("SKILL"), "fortune": _("LUCK")}
    score = scores.get(adventure.setup.party[0].get("potion", ""), "")

    def at_least(key: str) -> Callable[[Json], str]:
        return lambda tactics: f"{tactics[key]}+" if tactics.get(key) else ""

    def on_wounds(tactics: Json) -> str:
        luck, stamina = at_least("luck_on_wounds")(tactics), tactics.get("luck_at_stamina")
        return _("{luck}, STAMINA ≤ {stamina}", luck=luck, stamina=stamina) if luck and stamina else luck

    columns: dict[str, Callable[[Json], str]] = {
        _("Drink first, if\n{score} is down by", score=score): at_least("drink_when_missing"),
        _("Eat while STAMINA\nis down by"): at_least("eat_when_missing"),
        _("Test when you\nwound, at LUCK"): at_least("luck_on_blows"),
        _("Test when\nwounded, at LUCK"): on_wounds,
        _("Escape at\nSTAMINA"): lambda tactics: (
            f"≤ {tactics['escape_at']}" if tactics.get("escape_at") else ""
        ),
    }
    tactics = {adventure.encounters[place].name: each["tactics"] for place, each in overrides.items()}
    columns = {heading: cell for heading, cell in columns.items() if any(map(cell, tactics.values()))}
    table = [[name, *(cell(each) or "-" for cell in columns.values())] for name, each in tactics.items()]
    notes = [_("Eat and drink just before the encounter. A dash means never.")]
    if any("luck" in each for each in tactics.values()):
        notes.append(
            _(
                "Always test your Luck on a wound that would only just kill you, "
                "and never on a blow that kills anyway."
            )
        )
    return [["", *columns], *table], notes
