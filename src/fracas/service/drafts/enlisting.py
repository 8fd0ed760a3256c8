"""Puts the combatants of an army list into a draft."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from functools import partial

from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.army import importer_of, leave_host
from fracas.core.plugins.tabletop import gone
from fracas.core.scenario.spelling import fold
from fracas.core.system import System
from fracas.service.drafts.draft import Draft, Part, Place, free_name


def _side_names() -> list[str]:
    return [_("Side {n}", n=n) for n in (1, 2)]


def empty_draft(rules: System) -> Draft:
    return Draft.of({"system": rules.name, "side": [{"name": name} for name in _side_names()]})


def as_samples(draft: Draft) -> list[Json]:
    """A new scenario's combatants, who give way to real ones unless they have been changed."""
    return [_apart_from_its_place(draft, each) for each in draft.members()]


def _apart_from_its_place(draft: Draft, member: Part) -> Json:
    table = draft.written(member, ids=True)
    return {key: table[key] for key in table if key not in draft.rules.passing_keys}


def enlist(
    draft: Draft,
    side: int,
    tables: Sequence[Json],
    samples: Sequence[Json] = (),
    listed: Collection[str] = (),
) -> list[int]:
    """Gives their ids. `listed` has the names in their list, which none is given in place of its own."""
    if side not in [each.id for each in draft.sides()]:
        raise gone()
    part, importer = draft.part(side), importer_of(draft.rules)
    leaving = [each for each in draft.members(part) if _apart_from_its_place(draft, each) in samples]
    for each in leaving:
        each.values["name"] = ""  # which frees it
    is_unnamed = not draft.members(part) and part.name in _side_names()
    if is_unnamed and tables[0]["name"] not in [each.name for each in draft.sides()]:
        part.values["name"] = tables[0]["name"]
    friends = {each.name: each.id for each in draft.members(part)}
    added = []
    for table in map(deepcopy, tables):
        if table.get(importer.host_key) not in (None, *friends, *(each["name"] for each in tables)):
            leave_host(importer, table)
        added.append((table, _add(draft, side, table, listed)))
    friends |= {table["name"]: member.id for table, member in added}
    for table, member in added:  # by the list's own names, which may have been taken here
        for key, field in member.form.fields.items():
            if field.kind == "name" and table.get(key) in friends:
                member.values[key] = {"id": friends[table[key]]}
    alone = [member for _table, member in added if not member.values.get(importer.host_key)]
    can_host = partial(draft.rules.display.tabletop().may_name, importer.host_key)
    _replace(draft, leaving, sorted(alone, key=lambda each: not can_host(each.values, True)))  # units first
    _let_two_meet(draft)
    return [member.id for _table, member in added]


def _add(draft: Draft, side: int, table: Json, listed: Collection[str]) -> Part:
    """It and anyone within it who needs one, such as a champion, get names that nobody else has."""
    own, keys = dict(table), draft.members_form().layout.named_apart.split()
    members = [draft.written(each) for each in draft.members()]
    others = [*members, *(each[key] for each in members for key in keys if key in each)]
    taken = {fold(each.get("name", "")) for each in others}
    for each in (own, *(own[key] for key in keys if "name" in own.get(key, ()))):
        if fold(each["name"]) in taken:
            each["name"] = free_name(each["name"], taken | set(map(fold, listed)))
    member = draft.part(draft.add(Place(side, draft.rules.members), own).table)
    member.values["name"] = own["name"]  # which a weapon or a mount may have too
    return member


def _replace(draft: Draft, samples: list[Part], recruits: list[Part]) -> None:
    """Each recruit takes a sample's place and contacts. The other samples go."""
    for sample, recruit in zip(samples, recruits, strict=False):
        for key in draft.rules.passing_keys.intersection(sample.values).difference(recruit.values):
            if sample.form.fields[key].kind != "flag":
                recruit.values[key] = sample.values[key]
        for part in draft.parts():
            for key in [key for key, value in part.values.items() if value == {"id": sample.id}]:
                part.values[key] = {"id": recruit.id}
    for sample in samples:
        draft.remove(Place(sample.id))


def _let_two_meet(draft: Draft) -> None:
    """Two alone, with whoever has joined them, are there to meet."""
    importer = importer_of(draft.rules)
    written = [map(draft.written, draft.members(each)) for each in draft.sides()]
    pair = [[table for table in each if not table.get(importer.host_key)] for each in written]
    if list(map(len, pair)) == [1, 1]:
        first, second = (deepcopy(each[0]) for each in pair)
        for key, meetings in importer.charge(first, second, None).items():
            if isinstance(meetings, list) and not draft.data.get(key):
                for meeting in meetings:
                    draft.add(Place(0, key), meeting)
