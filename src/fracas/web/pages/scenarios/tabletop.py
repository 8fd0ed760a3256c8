"""Moving a scenario's pieces by hand."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from math import isfinite

from markupsafe import Markup

from fracas.core.events import Json
from fracas.core.plugins.tabletop import Move, Tabletop
from fracas.core.scenario.checked import game_of
from fracas.service.drafts.draft import Checked, Place
from fracas.service.drafts.store import SavedDraft
from fracas.web.pages.scenarios.editing import editing
from fracas.web.routing import Request, action, out_of_date
from fracas.web.views import tabletop as view

_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
_TURNS = {"turn left": -45, "turn right": 45}
_FURTHEST = 1e10


def card(saved: SavedDraft, checked: Checked) -> Markup:
    draft, tabletop = saved.draft, saved.draft.rules.display.tabletop()
    written = draft.written(ids=True)
    if draft.mended:
        tabletop.mend(written)
    arrangement = tabletop.arrange(written, game_of(checked.scenario) if checked.scenario else None)
    said = saved.notes.get("moved") if "before_removal" in saved.notes else ""
    problems = [cause for place, cause in checked.problems if place == Place(0)]
    return view.card(
        f"/scenarios/{saved.id}", arrangement, said or " ".join(draft.mended), said is not None, problems
    )


@contextmanager
def _arranging(request: Request, number: int) -> Iterator[tuple[Tabletop, Json, Json]]:
    """The scenario as it is drawn, and the draft's notes. The change can be undone until the next."""
    with editing(request, number) as saved:
        draft, tabletop = saved.draft, saved.draft.rules.display.tabletop()
        saved.notes["before_removal"] = deepcopy(draft.data)
        draft.checked()
        with draft.revising(draft.root) as scenario:
            if draft.mended:
                tabletop.mend(scenario)
            yield tabletop, scenario, saved.notes


def _amount(request: Request, key: str) -> float:
    try:
        amount = float(request.text(key) or 0)
    except ValueError:
        raise out_of_date() from None
    if not isfinite(amount) or abs(amount) > _FURTHEST:
        raise out_of_date()
    return amount


@action("/scenarios/{id}/move")
def move(request: Request, number: int) -> None:
    x, y, turn = (_amount(request, key) for key in ("x", "y", "turn"))
    with _arranging(request, number) as (tabletop, scenario, notes):
        notes["moved"] = tabletop.move(
            scenario, Move(request.text("piece"), (x, y), turn, bool(request.text("dragged")))
        )


@action("/scenarios/{id}/step")
def step(request: Request, number: int) -> None:
    piece, way, size = request.text("piece"), request.text("way"), _amount(request, "step")
    x, y = _WAYS.get(way, (0, 0))
    with _arranging(request, number) as (tabletop, scenario, notes):
        if way == "off":
            notes["moved"] = tabletop.take_off(scenario, piece)
        else:
            notes["moved"] = tabletop.move(scenario, Move(piece, (x * size, y * size), _TURNS.get(way, 0)))


@action("/scenarios/{id}/choose")
def choose(request: Request, number: int) -> None:
    with _arranging(request, number) as (tabletop, scenario, notes):
        tabletop.choose(scenario, request.text("switch"), request.text("choice"))
        notes["moved"] = ""
