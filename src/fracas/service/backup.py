"""One file that holds all of a user's data. Reading it adds to what is here, and takes nothing away."""

import binascii
import io
import json
import zipfile
from collections import Counter
from typing import Any

from pydantic import BaseModel, ValidationError

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import numbered
from fracas.core.scenario.model import Name
from fracas.reading.archives import is_zip, unzip
from fracas.reading.files import MOST_BYTES
from fracas.referee.record import checked
from fracas.referee.store import Saved, Store
from fracas.service.adventures.draft import draft_of, in_full
from fracas.service.army_store import ArmyStore, KeptArmy
from fracas.service.drafts.draft import Draft
from fracas.service.drafts.store import DraftStore

_NAME = "fracas-backup.json"
_FORMAT = 1


class _Fight(BaseModel, defer_build=True):
    record: Json
    settings: Json


class _Scenario(BaseModel, defer_build=True):
    written: Json  # as its form holds it, sound or not
    purpose: str | None


class _Army(BaseModel, defer_build=True):
    name: Name
    files: dict[str, str]  # in base 64
    deployment: list[Json]


class _Backup(BaseModel, defer_build=True):
    format: int
    fights: list[_Fight]
    scenarios: list[_Scenario]
    armies: list[_Army]


def back_up(store: Store, drafts: DraftStore, armies: ArmyStore) -> tuple[bytes, list[int]]:
    """The file, and the fights that are too damaged to go into it. The oldest come first."""
    fights, damaged = [], []
    for summary in reversed(store.summaries()):
        try:
            saved = store.open(summary["id"])
            fights.append(_Fight(record=saved.record, settings=saved.settings))
        except InputError:
            damaged.append(summary["id"])
    scenarios = [
        _Scenario(written=in_full(each.draft).written(), purpose=each.purpose)
        for each in reversed(drafts.kept())
        if each.listed or each.revision > 1  # a quick duel that was never touched is nobody's work
    ]
    lists = [
        _Army(name=each.name, files=json.loads(each.files), deployment=each.tables())
        for each in map(armies.open, armies.names())
    ]
    text = (
        _Backup(format=_FORMAT, fights=fights, scenarios=scenarios, armies=lists).model_dump_json().encode()
    )
    if len(text) > MOST_BYTES:
        raise InputError(_("There is too much for one backup. Delete some fights first."))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_NAME, text)
    return file.getvalue(), damaged


def restore(content: bytes, store: Store, drafts: DraftStore, armies: ArmyStore) -> Counter[str]:
    """Counts the `fights`, `scenarios` and `armies` that were new. All is checked first."""
    backup = _read(content)
    try:
        records = [checked(each.record) for each in backup.fights]
        scenarios = [draft_of(each.written) for each in backup.scenarios]
        lists = [KeptArmy(0, a.name, json.dumps(a.files), json.dumps(a.deployment)) for a in backup.armies]
        for army in lists:
            army.contents()
    except (LookupError, TypeError, AttributeError, binascii.Error):
        raise _not_a_backup() from None
    own, added = [_opened(store, each["id"]) for each in store.summaries()], Counter[str]()
    for record, fight in zip(records, backup.fights, strict=True):
        added["fights"] += _take_fight(store, own, record, fight.settings)
    present = [in_full(each.draft).written() for each in drafts.kept()]
    for draft, scenario in zip(scenarios, backup.scenarios, strict=True):
        if draft.written() not in present:
            _take_scenario(drafts, draft, scenario.purpose)
            added["scenarios"] += 1
    for army in lists:
        if army[2:] not in [armies.open(number)[2:] for number in armies.names()]:
            armies.save(army._replace(name=numbered([army.name], armies.names().values())[0]))
            added["armies"] += 1
    return added


def _not_a_backup() -> InputError:
    return InputError(_("That file is not a backup of Fracas, or it is damaged."))


def _read(content: bytes) -> _Backup:
    try:
        data: Any = json.loads(unzip(content)[_NAME]) if is_zip(content) else {}
        if data["format"] <= _FORMAT:
            return _Backup.model_validate(data)
    except (LookupError, TypeError, ValueError, ValidationError, RecursionError):
        raise _not_a_backup() from None
    raise InputError(_("That backup was made by a newer Fracas. Update Fracas here first."))


def _opened(store: Store, number: int) -> Saved:
    try:
        return store.open(number)
    except InputError:
        return Saved()


def _leads_to(earlier: Json, later: Json) -> bool:
    """Whether they are one fight, which `later` has played at least as far."""
    moves = earlier["journal"]
    return (
        all(earlier[key] == later[key] for key in ("seed", "scenario"))
        and later["journal"][: len(moves)] == moves
    )


def _take_fight(store: Store, own: list[Saved], record: Json, settings: Json) -> bool:
    """A fight that has gone on elsewhere catches up. One that went another way is kept beside its twin."""
    if any(each.record and _leads_to(record, each.record) for each in own):
        return False
    saved = next((each for each in own if each.record and _leads_to(each.record, record)), Saved())
    saved.settings = settings
    store.save(saved, record)
    return True


def _take_scenario(drafts: DraftStore, draft: Draft, purpose: str | None) -> None:
    """The quick duel takes the place of this one only if that has never been changed."""
    if purpose and drafts.revision(number := drafts.add(draft, purpose=purpose)) == 1:
        with drafts.editing(number) as saved:
            saved.draft = draft
    else:
        drafts.add(draft, listed=True)
