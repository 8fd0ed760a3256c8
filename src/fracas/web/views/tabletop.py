"""The drawing of a scenario that is being set up, and its controls. static/tabletop.js drags its pieces."""

from markupsafe import Markup

from fracas.core.language import _
from fracas.core.plugins.tabletop import Arrangement
from fracas.web.routing import address
from fracas.web.views.controls import button, first_few, form, refusal, select, submit
from fracas.web.views.drawing import draw
from fracas.web.views.markup import Content, sentence, side_mark, tag

_FEW_SWITCHES = 4


def card(
    here: str, arrangement: Arrangement | None, said: str, can_undo: bool, problems: list[str]
) -> Markup:
    """`said` is what came of the last move, and `problems` are those of the fight as a whole."""
    if not arrangement:
        blank = tag("p", "note centred", _("Whoever you add is drawn here."))
        return tag("section", "card drawing tabletop", blank, id="tabletop", aria_label=_("The table"))
    described = _("A drawing of the set-up. The form says the same in words.")
    switches = [
        tag(
            "label",
            "inline switch",
            tag("span", "grows", None if each.side is None else side_mark(each.side), each.label),
            select(
                each.choices.items(),
                each.chosen,
                classes="" if each.chosen else "menu wide",
                name="choice",
                data_do=address(f"{here}/choose", switch=each.key),
            ),
        )
        for each in arrangement.switches
    ]
    return tag(
        "section",
        "card drawing tabletop",
        draw(arrangement.drawing, described),
        _mover(here, arrangement, can_undo),
        tag("p", "said" if said else "note", said or arrangement.hint, role="status")
        if arrangement.hint
        else None,
        tag("p", "problem", "\n".join(map(sentence, problems))),
        refusal(),
        first_few(switches, _FEW_SWITCHES),
        id="tabletop",
        aria_label=_("The table"),
        data_move=f"{here}/move",
        data_step=f"{arrangement.step:g}",
    )


def _mover(here: str, arrangement: Arrangement, can_undo: bool) -> Content:
    """All that dragging does, for a keyboard, a screen reader or a single tap."""
    if not (pieces := arrangement.drawing.pieces):
        return None
    ways = {"left": _("Move left"), "up": _("Move up"), "down": _("Move down"), "right": _("Move right")}
    turns = {"turn left": _("Turn left"), "turn right": _("Turn right")} if pieces[0].can_turn else {}
    buttons = [submit(label, "icon", f"to {way}", name="way", value=way) for way, label in ways.items()]
    buttons += [submit(label, "icon", way, name="way", value=way) for way, label in turns.items()]
    keys = _("With the focus on a piece, the arrow keys move it.")
    keys += (" " + _("With Shift they turn it, and Delete sets it aside.")) * bool(turns)
    return form(
        address(f"{here}/step", step=f"{arrangement.step:g}"),
        "mover",
        select(
            [(each.key, each.name) for each in sorted(pieces, key=lambda each: each.side is None)],
            name="piece",
            aria_label=_("Piece to move"),
        ),
        tag("div", "ways", buttons),
        submit(_("Set aside"), "icon", "remove", name="way", value="off")
        if arrangement.can_take_off
        else None,
        button(_("Undo the move"), f"{here}/put-back", "icon", "undo", disabled=not can_undo),
        tag("span", "spoken", keys, id="piece-keys"),
    )
