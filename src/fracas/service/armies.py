"""Army lists: reads uploaded ones, and puts their combatants into a draft."""

from copy import deepcopy
from functools import partial
from pathlib import PureWindowsPath

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import Army, importer_of, leave_host
from fracas.core.plugins.packs import UserPack
from fracas.core.system import System
from fracas.reading.armies import read_army
from fracas.reading.deployments import holds_deployment
from fracas.service import models
from fracas.service.drafts.draft import Draft, Place
from fracas.systems import system_named

_MOST_KEPT = 300


def army_in(files: dict[str, bytes]) -> Army:
    """Of several files, one is the list, and the others are its game system and libraries."""
    if deployed := [name for name, content in files.items() if holds_deployment(name, content)]:
        return read_army(files[deployed[0]], deployed[0], (), partial(army_called, files))
    names = sorted(
        files, key=lambda name: (name.lower().endswith((".gst", ".gstz")), "library" in name.lower())
    )
    return read_army(files[names[0]], names[0], [files[name] for name in names[1:]])


def army_called(files: dict[str, bytes], path: str) -> Army | None:
    """The list that a scenario names, if it was uploaded with it."""
    name = PureWindowsPath(path).name  # which takes either kind of slash
    return (
        read_army(files[name], name, files.values(), partial(army_called, files)) if name in files else None
    )


def check_pack(pack: UserPack) -> models.PackCheck:
    return models.PackCheck(system=pack.system, **importer_of(system_named(pack.system)).count_names(pack))


def as_note(army: Army) -> Json:
    """What a draft keeps of a list, so that more can be taken from it later."""
    cut = [_("Only the first {count} are listed.", count=_MOST_KEPT)] * (len(army.recruits) > _MOST_KEPT)
    return {"name": army.name, "members": army.members[:_MOST_KEPT], "warnings": [*cut, *army.warnings]}


def _side_names() -> list[str]:
    return [_("Side {n}", n=n) for n in (1, 2)]


def empty_draft(rules: System) -> Draft:
    return Draft.of({"system": rules.name, "side": [{"name": name} for name in _side_names()]})


def enlist(draft: Draft, side: int, tables: list[Json]) -> None:
    if side not in [each.id for each in draft.sides()]:
        raise InputError(_("That part of the form has been removed."))
    part, names = draft.part(side), [each.name for each in draft.sides()]
    if not draft.members(part) and part.name in _side_names() and tables[0]["name"] not in names:
        part.values["name"] = tables[0]["name"]
    importer = importer_of(draft.rules)
    present = {each["name"] for each in tables} | {each.name for each in draft.members(part)}
    for table in map(deepcopy, tables):
        if table.get(importer.host_key) not in (None, *present):
            leave_host(importer, table)
        draft.add(Place(side, draft.rules.members), table)
    written = [map(draft.written, draft.members(each)) for each in draft.sides()]
    pair = [[table for table in each if not table.get(importer.host_key)] for each in written]
    if list(map(len, pair)) == [1, 1]:  # two alone, with whoever has joined them, are there to meet
        first, second = (deepcopy(each[0]) for each in pair)
        for key, meetings in importer.charge(first, second, None).items():
            if isinstance(meetings, list) and not draft.data.get(key):
                for meeting in meetings:
                    draft.add(Place(0, key), meeting)
