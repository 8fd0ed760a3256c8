"""The end of a fight, and what may come after it."""

import asyncio
from contextlib import suppress

from nicegui import ui

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.reading.scenarios import from_mapping
from fracas.referee.referee import Referee
from fracas.referee.survivors import survivors, with_survivors
from fracas.service.drafts.draft import Draft
from fracas.service.fights import FightView
from fracas.web.pages.screen import Screen
from fracas.web.pages.setup import set_up
from fracas.web.pages.widgets import button, el, link
from fracas.wording.narration import outcome


def show(screen: Screen, sight: FightView) -> None:
    record = sight.record

    async def again() -> None:
        referee = await asyncio.to_thread(lambda: Referee(from_mapping(record["scenario"])))
        started = await asyncio.to_thread(screen.fights.start_with_tactics, referee, sight.settings)
        ui.navigate.to(f"/fights/{started.id}")

    el("h2", "question", outcome(sight.rules.words, sight.state))
    with el("div", "options"):
        with suppress(InputError):  # nobody survived
            party = survivors(record)
            button(
                _("Next fight, with the survivors"),
                screen.doing(_carry_on, screen, sight, party),
                "primary large",
            )
        button(_("Fight it again"), screen.doing(again), "large")
        button(
            _("Change the scenario"),
            screen.doing(lambda: set_up(screen, Draft.of(record["scenario"]))),
            "large",
        )
        link(_("Back to the start"), "/", "button large")


def _carry_on(screen: Screen, sight: FightView, party: Json) -> None:
    """After a quick duel, the hero goes back to the start page with their wounds."""
    scenario = sight.record["scenario"]
    try:
        data = with_survivors(from_mapping(scenario), sight.record).to_dict()
    except InputError:  # it names someone who is gone; the form shows where
        data = scenario | {"side": [party, scenario["side"][1]]}
    if purpose := sight.settings.get("quick"):
        with screen.shelf.editing(screen.shelf.add(Draft.of(data), purpose=purpose)) as shelved:
            shelved.draft = Draft.of(data)
        ui.navigate.to("/")
    else:
        set_up(screen, Draft.of(data), listed=True)
