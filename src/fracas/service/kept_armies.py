"""A kept army as it is deployed, and changes to that. Its list is read again in each language."""

import json
from dataclasses import replace
from functools import lru_cache

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import language
from fracas.core.plugins.army import Army, importer_of, numbered
from fracas.reading.deployments import as_file, check_deployable, read_deployment, with_proposals
from fracas.service.armies import army_in
from fracas.service.army_store import ArmyStore, KeptArmy

_LIST = "list"  # what a kept deployment calls the list under it
_REMEMBERED = 6


@lru_cache(_REMEMBERED)
def _listed(files: str, _language: str) -> Army:
    army = army_in(KeptArmy(0, "", files).contents())
    check_deployable(army)
    return army


@lru_cache(_REMEMBERED)
def _deployed(kept: KeptArmy, code: str) -> Army:
    army = _listed(kept.files, code)
    if tables := kept.tables():
        army = read_deployment(
            {"from": _LIST, army.rules.members: tables}, lambda _name: _listed(kept.files, code)
        )
    return replace(with_proposals(army), name=kept.name)


def deployed(kept: KeptArmy) -> Army:
    """With whatever the player has left open proposed. It is shared, so it must not be changed."""
    return _deployed(kept._replace(id=0), language())


def keep(store: ArmyStore, kept: KeptArmy) -> int:
    """Gives its id. A list that is here already is not kept twice."""
    names = store.names()
    if twin := next((number for number in names if store.open(number).files == kept.files), None):
        return twin
    name = kept.name or _listed(kept.files, language()).name or next(iter(kept.contents()))
    return _save(store, kept._replace(id=0, name=numbered([name], names.values())[0]))


def _save(store: ArmyStore, kept: KeptArmy) -> int:
    deployed(kept)  # it raises if the rules forbid this deployment
    return store.save(kept)


def renew(store: ArmyStore, number: int, files: dict[str, bytes]) -> None:
    """Puts a new export of its list under its deployment."""
    kept = store.open(number)
    _save(store, kept._replace(files=KeptArmy.of("", files).files))


def change(store: ArmyStore, number: int, name: str, values: Json) -> None:
    """Settles some keys of one unit. Every character's place is settled too, so that none moves by itself."""
    kept = store.open(number)
    army, said = deployed(kept), {table["name"]: table for table in kept.tables()}
    name, tables = army.recruit(name).table["name"], []
    for table in as_file(army, _LIST)[army.rules.members]:
        settled = {"name", "listed", importer_of(army.rules).host_key, *said.get(table["name"], ())}
        tables.append(
            {key: table[key] for key in table if key in settled} | (values if table["name"] == name else {})
        )
    _save(store, kept._replace(deployment=json.dumps(tables)))


def can_join(army: Army, character: Json, unit: Json) -> bool:
    planner = army.rules.planner()
    if planner.is_character(unit) or character.get(importer_of(army.rules).host_key) == unit["name"]:
        return False
    try:
        planner.check_joining(unit, [*army.joiners(unit["name"]), character])
    except InputError:
        return False
    return True
