"""Tournaments as text."""

from fracas.analysis.batch.tournament import Bout, Entrant, Tournament
from fracas.core.language import _, decimal, short_number
from fracas.core.plugins.army import importer_of
from fracas.core.plugins.words import Words
from fracas.wording.chances import points_up
from fracas.wording.deployments import has_proposals
from fracas.wording.sweeps import method_note


def heading(charging: bool) -> str:
    return _("charging") if charging else _("charged")


def entrant_line(words: Words, entrant: Entrant) -> str:
    parts = [f"{words.term(key).lower()} {value}" for key, value in (entrant.formation or {}).items()]
    cost = (
        _("no points")
        if entrant.total_points is None
        else _("{points} points", points=short_number(entrant.total_points))
    )
    names = " + ".join(each.name for each in entrant.company)
    return _("{who}: {figure}", who=names, figure=", ".join([*parts, cost]))


def points_of(bout: Bout, points: float | None) -> str:
    if points is None:
        return "-"
    margin = f" ±{decimal(points_up(bout.points_error / 100))}" if bout.figures["samples"] else ""
    return f"{points:.0f}{margin}"


def deploying_note(found: Tournament) -> list[str]:
    """If --deploy would put a character in a unit."""
    for army in found.armies:
        planner, host_key = army.rules.planner(), importer_of(army.rules).host_key
        if any(
            planner.is_character(each) and host_key not in each for each in army.members
        ) and not has_proposals(army):
            return [_("Characters who have joined no unit fight alone; --deploy places them.")]
    return []


def tournament_notes(found: Tournament) -> list[str]:
    notes = [
        method_note([bout.figures for bout in found.bouts], found.request),
        _("Each fight is one against one, front to front, by the tactics."),
    ]
    if found.has_points:
        notes.append(_("Points go in proportion to losses, on average; those who get away cost nothing."))
    return notes
