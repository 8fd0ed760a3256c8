"""Reads an encounter that a player adds to an adventure as he comes to it."""

import re

from fracas.cli import sources
from fracas.core.adventure.model import adventure_model
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import numbered
from fracas.core.scenario.changes import Change
from fracas.core.scenario.normalise import normalise
from fracas.reading.duel import duel
from fracas.reading.files import parse
from fracas.referee.referee import Referee


def how_to_add() -> str:
    return _(
        "Give the next encounter as scores (encounter Orc: 7/8), as a stat block or a list's file, "
        'or by its keys (encounter Pit: test="luck", fail={{stamina=-4}}).'
    )


def read_encounter(referee: Referee, typed: str) -> Change:
    """`NAME: WHAT`, where the name may be left out."""
    listed = referee.record()["latest"].get("encounter")
    if listed is None:
        raise InputError(_("only an adventure has encounters"))
    if not typed:
        raise InputError(how_to_add())
    # A French stat block has colons of its own, each before a number that no slash follows.
    found = re.fullmatch(r"([^:={]+):\s*+((?![0-9]+(?:\s|$))(?![\\/]).*)", typed)
    name, text = (found[1].strip(), found[2].strip()) if found else ("", typed)
    table = _table(referee, name, text)
    enemies = table.get(referee.rules.members)
    first = (
        enemies[0].get("name")
        if isinstance(enemies, list) and enemies and isinstance(enemies[0], dict)
        else None
    )
    name = name or str(first or _("Encounter {number}", number=len(listed) + 1))
    named = {"name": numbered([name], (each["name"] for each in listed))[0]}
    return Change(("encounter",), [named | table], adds=True)


def _table(referee: Referee, name: str, text: str) -> Json:
    rules = referee.rules
    if not text or "=" in text:
        table = parse(f"encounter = {text if text.startswith('{') else '{' + text + '}'}")
        return dict(normalise(adventure_model(rules), table)["encounter"][0])
    if re.fullmatch(r"[0-9/\s]+", text):
        scenario = duel(["1/1", *text.split()])
        system, enemies = scenario.system, scenario.to_dict()["side"][1][rules.members]
        names = numbered([name] * len(enemies)) if name else [each["name"] for each in enemies]
        enemies = [each | {"name": own} for each, own in zip(enemies, names, strict=True)]
    else:
        army = sources.army(text)
        system, enemies = army.rules.name, [each.table for each in army.recruits]
    if system != rules.name:
        raise InputError(_("that list is for {one}, not {other}", one=system, other=rules.name))
    return {rules.members: enemies}
