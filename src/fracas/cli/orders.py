"""What a player can type at any prompt besides an answer, in any of the three languages."""

from fracas.core.language import _
from fracas.core.scenario.spelling import fold

_SPELLINGS = {
    "undo": "u annuler deshacer",
    "redo": "r rétablir refaire rehacer",
    "set": "changer cambiar",
    "rule": "overrule imposer imponer",
    "show": "status map état carte estado mapa",
    "odds": "chances probabilités probabilidades",
    "hint": "advise advice conseil consejo pista",
    "luck": "veine fortuna",
    "auto": "",
    "help": "? h aide ayuda",
    "quit": "q exit quitter salir",
}
_ORDERS = {fold(word): order for order, others in _SPELLINGS.items() for word in (order, *others.split())}


def read_order(line: str) -> tuple[str | None, str]:
    """The order that a line starts with, if any, and the rest of it."""
    first, _space, rest = line.strip().partition(" ")
    order = _ORDERS.get(fold(first))
    return (order if not rest or order in ("set", "rule") else None), rest.strip()


def orders_help() -> list[tuple[str, str]]:
    return [
        (_("Enter"), _("take the default, or let Fracas roll")),
        (_("undo"), _("take back the last answer or ruling, even in an earlier round")),
        (_("redo"), _("put it back")),
        (_("set NAME.KEY=VALUE"), _("rule on any value of the scenario, as it stands now")),
        (_("rule FIGURE VALUE [NAME]"), _("overrule a figure that the rules have just worked out")),
        (_("show"), _("how everyone stands")),
        (_("odds"), _("the odds from here")),
        (_("hint"), _("each option with its odds")),
        (_("luck"), _("how far each roll has moved the odds")),
        ("auto", _("let Fracas roll and choose to the end")),
        (_("quit"), _("stop; the fight is saved")),
    ]
