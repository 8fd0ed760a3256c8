"""The game master's dialog: the fight as a form, in which any value can be changed."""

from collections.abc import Awaitable, Callable

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.referee.referee import Referee
from fracas.referee.store import Conflict, Saved
from fracas.service.drafts import rulings
from fracas.service.fights import FightView, leave_to_tactics
from fracas.web.pages.form import Form
from fracas.web.pages.screen import Screen
from fracas.web.pages.widgets import button, el

Make = Callable[[FightView, Callable[[Referee, Saved], object]], Awaitable[None]]


def open_rulings(screen: Screen, latest: Callable[[], FightView], make: Make, name: str | None) -> None:
    sight = latest()
    before = rulings.as_it_stands(sight.rules, sight.record["latest"])
    # Half-made rulings are kept for as long as the fight stays where it is.
    number = screen.shelf.add(before, purpose=f"ruling {sight.id} {sight.revision} {name or ''}")

    async def apply() -> None:
        nonlocal sight

        def rule(referee: Referee, saved: Saved) -> None:
            referee.change(rulings.changes(before, form.draft))
            leave_to_tactics(referee, saved)

        if dialog.is_deleted or not dialog.value:  # a doubled tap
            return
        try:
            await make(sight, rule)
        except Conflict:
            sight = latest()
            screen.warn(_("The fight has moved on. If the ruling still stands, apply it again."))
        except InputError as error:
            form.mark(form.draft.placed(error))
            screen.tell_browser("showProblem")
        else:
            dialog.close()

    with screen.dialog(_("Game master")) as dialog:
        el("p", "note", _("A value that can be lost shows what is left of it. Undo takes a ruling back."))
        fixed = frozenset(each.id for each in (*before.sides(), *before.members()))
        form = Form(screen, screen.shelf.open(number), only=name, fixed=fixed)
        with el("div", "actions foot moves"):
            button(_("Cancel"), dialog.close)
            button(_("Apply the ruling"), screen.doing(apply), "primary grows", "gavel")
