"""Army lists: reads uploaded ones, and puts their combatants into a draft."""

from functools import partial
from pathlib import PureWindowsPath

from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import Army, importer_of
from fracas.core.plugins.packs import UserPack
from fracas.reading.armies import read_army
from fracas.reading.deployments import holds_deployment
from fracas.service import models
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
