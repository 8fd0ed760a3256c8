"""How everyone stands in a fight, as the rows of a table."""

from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.core.scenario.spelling import printable


def standings(words: Words, state: Json) -> tuple[list[str], list[list[str]]]:
    """Headings, then a row for each combatant. A column that is empty for everyone is left out."""
    measures = dict.fromkeys(words.term(each["measure"]) for each in state["combatants"].values())
    rows = [
        {
            _("Side"): each["side"],
            _("Name"): name,
            " / ".join(measures): f"{each['remaining']}/{each['full']}",
            **words.columns(each),
            _("Fate"): "" if each["fate"] == "standing" else words.term(each["fate"]),
        }
        for name, each in state["combatants"].items()
    ]
    headings = [h for h in dict.fromkeys(h for row in rows for h in row) if any(row.get(h) for row in rows)]
    return headings, [[printable(row.get(heading, "")) for heading in headings] for row in rows]
