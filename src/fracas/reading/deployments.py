"""An army as deployed: a file of changes on top of the list that it names, or else a proposal."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import Army, add_notes, check_size, importer_of, numbered, side_model
from fracas.core.plugins.importer import Recruit, summary
from fracas.core.scenario.model import MOST_COMBATANTS
from fracas.core.scenario.normalise import key_path, normalise, place_of
from fracas.core.scenario.spelling import find, fold, printable, shown, suggestion
from fracas.core.scenario.validate import validate
from fracas.reading.files import MOST_IN_SCENARIO, check_nesting, decode, parse
from fracas.reading.references import FROM, Lists
from fracas.reading.scenarios import examples

NAMES_A_LIST = re.compile(rf"""(?im)^[ \t]*["']?({"|".join(FROM)})["']?[ \t]*=""")

_LISTED = ("listed", "dans la liste", "en la lista")
_TITLE = ("name", "nom", "nombre", "title", "titre", "titulo")

_reading_its_list = ContextVar("reading_its_list", default=False)  # so that files cannot name one another


class _Entry(NamedTuple):
    """What the file says of one unit."""

    name: str
    listed: Json | None  # the unit's marks when the file was written; a table typed by hand has none
    changes: Json


class _Origin(NamedTuple):
    """What a deployed unit remembers, so that its file can be written again."""

    source: str
    listed: Json
    changes: Json


def is_deployment(data: object) -> bool:
    return isinstance(data, Mapping) and any(fold(str(key)) in FROM for key in data)


def holds_deployment(file_name: str, content: bytes) -> bool:
    with suppress(InputError):
        return file_name.lower().endswith((".toml", ".json")) and is_deployment(parse(decode(content)))
    return False


def read_deployment(data: Mapping[str, Any], lists: Lists | None) -> Army:
    """The list that it names, with its changes made."""
    check_nesting(dict(data), MOST_IN_SCENARIO)
    keys = {fold(str(key)): key for key in data}
    key = next(keys.pop(each) for each in FROM if each in keys)
    with within(key):
        army = _list_called(data[key], lists)
    title = next((str(data[keys.pop(each)]) for each in _TITLE if each in keys), "") or army.name
    entries = list(_entries(army, {each: data[each] for each in keys.values()}))
    return _deploy(replace(army, name=" ".join(printable(title).split())[:100]), entries, data[key])


def _list_called(name: object, lists: Lists | None) -> Army:
    if not isinstance(name, str):
        raise InputError(_("must be text in quotes, not {value}", value=shown(name)))
    if lists is None:
        raise InputError(_("a deployment needs the list that it came from, and no file can be named here"))
    if _reading_its_list.get():
        raise InputError(_("a deployment must name a list, and this is another deployment"))
    token = _reading_its_list.set(True)
    try:
        army = lists(name) or (lists(str(examples()[name])) if name in examples() else None)
    finally:
        _reading_its_list.reset(token)
    if not army:
        raise InputError(_("there is no list {name}", name=shown(name)))
    check_deployable(army)
    return army


def check_deployable(army: Army) -> None:
    if len(army.recruits) > MOST_COMBATANTS:
        text = _(
            "{name} has more than the limit of {limit} units", name=shown(army.name), limit=MOST_COMBATANTS
        )
        raise InputError(text)


def _entries(army: Army, data: Mapping[str, Any]) -> Iterator[_Entry]:
    rules, importer = army.rules, importer_of(army.rules)
    for key, value in data.items():
        if key_path(side_model(rules), str(key), or_none=True) != (rules.members,):
            hint = suggestion(str(key), [rules.members, "from", "name"])
            raise InputError(_("unknown key {key}.", key=shown(key)) + " " + hint)
        tables = value if isinstance(value, list) else [value]
        check_size(len(tables))
        for number, table in enumerate(tables):
            with within(place_of(rules.members, number, table)):
                typed = dict(_table(table))
                listed = next((_table(typed.pop(each)) for each in table if fold(each) in _LISTED), None)
                changes = normalise(importer.member, typed)
                if not isinstance(name := changes.pop("name", None), str) or not name:
                    raise InputError(_("it needs the name of a unit of the list"))
                yield _Entry(name, None if listed is None else dict(listed), changes)


def _table(value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(_("must be a table of keys and values, not {value}", value=shown(value)))
    return value


def _marks(army: Army, recruit: Recruit) -> Json:
    label = {"label": recruit.aliases[-1]} if recruit.aliases else {}
    return label | army.rules.planner().marks(recruit.table)


def _kind(name: str) -> str:
    """Without the number that tells namesakes apart, which depends on the order of the list."""
    return re.sub(r" [0-9]+$", "", fold(name))


def _distance(then: Json, now: Json) -> tuple[bool, float]:
    """How much a unit would have had to change. The player's label counts first, then kit, then size."""

    def between(one: Any, other: Any) -> float:
        if isinstance(one, int | float) and isinstance(other, int | float):
            return abs(one - other) / max(1, abs(one), abs(other))
        return len(set(str(one).split(", ")) ^ set(str(other).split(", ")))

    return then.get("label") != now.get("label"), sum(between(then.get(key), now[key]) for key in now)


def _match(army: Army, entries: list[_Entry], warn: Callable[[str], None]) -> dict[int, _Entry]:
    """Each entry by its unit's place in the list. Among namesakes, the most alike are paired first."""
    names = [str(each.table["name"]) for each in army.recruits]
    marks = [_marks(army, each) for each in army.recruits]
    if twice := [
        each.name for n, each in enumerate(entries) if find(each.name, [e.name for e in entries[:n]])
    ]:
        raise InputError(_("{key} is given twice", key=shown(twice[0])))
    matched: dict[int, _Entry] = {}
    for entry in (each for each in entries if each.listed is None):
        name = army.recruit(entry.name).table["name"]
        if matched.setdefault(names.index(name), entry._replace(name=name)).changes is not entry.changes:
            raise InputError(_("{key} is given twice", key=shown(name)))
    pairs = [
        (_distance(entry.listed, marks[place]), entry.name != name, number, place)
        for (number, entry), (place, name) in product(enumerate(entries), enumerate(names))
        if entry.listed is not None and _kind(entry.name) == _kind(name)
    ]
    for distance, _renumbered, number, place in sorted(pairs):
        entry = entries[number]
        if place not in matched and entry not in matched.values():
            matched[place] = entry
            if any(distance) and sum(_kind(entries[each[2]].name) == _kind(entry.name) for each in pairs) > 1:
                text = _(
                    "{name} has changed, and is taken to be the one with {marks}.",
                    name=shown(entry.name),
                    marks=summary(marks[place]),
                )
                warn(text)
    for entry in entries:
        if entry.listed is not None and entry not in matched.values():
            warn(_("{name} is no longer in the list.", name=shown(entry.name)))
    return matched


def _deploy(army: Army, entries: list[_Entry], source: str) -> Army:
    """Units keep the names that the file gives them, however the list now numbers them."""
    warnings: list[str] = []
    matched = _match(army, entries, warnings.append)
    listed = [str(each.table["name"]) for each in army.recruits]
    new = [place for place in range(len(listed)) if place not in matched]
    taken = [each.name for each in (*entries, *matched.values())]
    names = dict(zip(new, numbered((listed[place] for place in new), taken), strict=True))
    names |= {place: entry.name for place, entry in matched.items()}
    if any(entry.listed is not None for entry in entries):
        warnings += [_("{name} is new in the list.", name=shown(names[place])) for place in new]

    recruits = deepcopy(army.recruits)
    for place, recruit in enumerate(recruits):
        changes = matched[place].changes if place in matched else {}
        recruit.spare["origin"] = _Origin(source, _marks(army, recruit), changes)
        recruit.table["name"] = names[place]
        for key in army.rules.planner().friend_keys:
            if friend := find(recruit.table.get(key, ""), listed):
                recruit.table[key] = names[listed.index(friend)]
    army = replace(army, recruits=recruits)
    gone = [each.name for each in entries if each.listed is not None and each not in matched.values()]
    for place, entry in matched.items():
        with within(f"{army.rules.members} {shown(entry.name)}"):
            warnings += _change(army, recruits[place], entry, gone)
    for recruit in recruits:
        with within(f"{army.rules.members} {shown(recruit.table['name'])}"):
            army.rules.planner().check_joining(recruit.table, army.joiners(recruit.table["name"]))
    return replace(army, warnings=[*map(printable, warnings), *army.warnings])


def _change(army: Army, recruit: Recruit, entry: _Entry, gone: list[str]) -> list[str]:
    """Makes an entry's changes, but for those that the new list has overtaken. Gives a warning of each."""
    importer, changes, notes = importer_of(army.rules), dict(entry.changes), []
    if isinstance(host := changes.get(importer.host_key), str):
        if find(host, gone):
            notes.append(_("It had joined {name}, which is no longer in the list.", name=shown(host)))
            del changes[importer.host_key]
        elif host:
            with within(importer.host_key):
                changes[importer.host_key] = army.recruit(host).table["name"]
        else:
            for key in (importer.host_key, *importer.hosted_keys):
                recruit.table.pop(key, None)
    choices = army.rules.planner().choices
    others = {key: value for key, value in changes.items() if key not in choices(recruit.table)}
    for key, options in choices(_amended(army, recruit, others)).items():
        if key in changes and changes[key] not in options:
            if entry.listed is None:
                raise InputError(f"{key}: " + _("it does not carry {name}.", name=shown(changes[key])))
            notes.append(
                _("It does not carry {name}, so the list's choice stands.", name=shown(changes.pop(key)))
            )
    recruit.table = _amended(army, recruit, changes)
    settled = tuple(f"{key}:" for key in changes)
    if "notes" in recruit.table:
        recruit.table["notes"] = [each for each in recruit.table["notes"] if not each.startswith(settled)]
    add_notes(recruit.table, notes)
    recruit.spare["origin"] = recruit.spare["origin"]._replace(changes=changes)
    return [f"{entry.name}: {note}" for note in notes]


def _amended(army: Army, recruit: Recruit, changes: Json) -> Json:
    """Its table with the changes, checked. An empty host is no change: it says that there is none."""
    importer, members = importer_of(army.rules), army.rules.members
    made = {key: value for key, value in changes.items() if (key, value) != (importer.host_key, "")}
    table = importer.amend(deepcopy(recruit), made)
    checked = validate(side_model(army.rules), {"name": "-", members: [table]}, skip=2)
    whole: Json = checked.model_dump(mode="json", exclude_unset=True, exclude_none=True)[members][0]
    return table | {key: whole[key] for key in made if key in whole}


def _said(recruit: Recruit) -> Json:
    return recruit.spare["origin"].changes if "origin" in recruit.spare else {}


def proposed_keys(recruit: Recruit) -> list[str]:
    """Those whose values are a proposal, and not the player's."""
    return list(recruit.spare.get("proposed", ()))


def with_proposals(army: Army) -> Army:
    """With whatever its list and its deployment leave open settled in a sensible way."""
    check_deployable(army)
    host_key, recruits = importer_of(army.rules).host_key, deepcopy(army.recruits)
    alone = {each.table["name"] for each in recruits if _said(each).get(host_key) == ""}
    for recruit, proposal in zip(recruits, army.rules.planner().propose(army.members, alone), strict=True):
        recruit.table |= proposal
        recruit.spare["proposed"] = list(proposal)
        if host_key in proposal:
            note = _("a place in {name} is proposed.", name=shown(proposal[host_key]))
            add_notes(recruit.table, [f"{host_key}: {note}"])
    return replace(army, recruits=recruits)


def list_behind(army: Army) -> str | None:
    """If it was read from a deployment, the list that it names."""
    origin = army.recruits[0].spare.get("origin")
    return origin.source if origin else None


def as_file(army: Army, source: str) -> Json:
    """The deployment of an army, on top of the list at `source`."""
    planner, host_key, tables = army.rules.planner(), importer_of(army.rules).host_key, []
    for recruit in army.recruits:
        unit, origin = recruit.table, recruit.spare.get("origin")
        table = {"name": unit["name"]}
        if planner.is_character(unit):
            table[host_key] = unit.get(host_key, "")
        table |= {key: unit[key] for key in [planner.frontage_key] if key in unit}
        table |= {key: options[0] for key, options in planner.choices(unit).items() if options[1:]}
        table |= {key: value for key, value in _said(recruit).items() if key not in table}
        tables.append(table | {"listed": origin.listed if origin else _marks(army, recruit)})
    return {"from": source, "name": army.name, army.rules.members: tables}
