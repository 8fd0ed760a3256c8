"""Counts the bodies, the crew and the beasts of a unit of chariots or war machines."""

from collections import Counter
from dataclasses import replace

from fracas.core.language import listed
from fracas.core.plugins.importer import Entry
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.selections import (
    Listed,
    Selections,
    named_after,
    number_in_name,
    same,
    stats_of,
    wounds,
)
from fracas.systems.regiment.importing.stats import Stats
from fracas.systems.regiment.phrasebook import _

_USUAL_CREW = 3  # of a war machine
_MACHINE_TOUGHNESS = 7


def fill_vehicle(selections: Selections, draft: Draft, body: Listed, mount: Listed | None) -> None:
    """A chariot fights as one model. A war machine is its crew."""
    selections.take(body)
    hands = [each for each in selections.free if each != mount and each.stats.has("WS")]
    is_machine = not body.stats.has("S") or (
        (body.stats.number("T") or 0) >= _MACHINE_TOUGHNESS
        and all(each.stats.has("T", "W") for each in hands)
    )
    if not is_machine and (beasts := mount or _beasts(hands)):
        selections.ride(draft, beasts)
    bodies = _bodies(selections, body)
    selections.counted = [each for each in selections.counted if each not in bodies]
    crew = selections.fighter("crew")
    kinds = [crew] if is_machine else _kinds_of_crew(selections, crew)
    for each in kinds:
        selections.take(each)
    members = _crew(selections, kinds, bodies, is_machine)
    selections.parts.update(bodies, members, selections.counted)
    vehicles = _how_many(bodies) or selections.unit.number
    heads = _heads(selections, members, bodies, vehicles, crew.stats)
    if not is_machine:
        draft.trooper, draft.crew, draft.models = body.stats, _best(kinds, draft), vehicles
        draft.crew_count = heads // max(vehicles, 1) or (len(kinds) if len(kinds) > 1 else None)
        if draft.mount:
            steeds = _outermost(selections, list(selections.steeds)) or [
                each for each in selections.entries[1:] if named_after(each.name, draft.mount.name)
            ]
            steeds = [each for each in steeds if each not in bodies]
            draft.mount_count = (
                _heads(selections, steeds, bodies, vehicles, draft.mount) // max(vehicles, 1) or None
            )
    elif wounds(crew.stats) > 3 and not heads:
        draft.trooper, draft.models = crew.stats, vehicles  # a monster that carries the machine
        draft.unread.append(body.stats.name)
    elif crew.stats.has("T", "W"):
        draft.trooper, draft.machine, draft.models = crew.stats, body.stats, heads or _USUAL_CREW * vehicles
        if not heads:
            draft.doubts.append(_("The list does not count the crew, so 3 for each machine are assumed."))
    else:
        draft.trooper = replace(crew.stats, cells={**crew.stats.cells, **body.stats.cells})
        draft.models = vehicles
        draft.notes.append(
            _("{one} and {other} are taken as one model.", one=body.stats.name, other=crew.stats.name)
        )


def _beasts(hands: list[Listed]) -> Listed | None:
    """Where the chariot has the Movement, its beasts are told by having no Leadership and no BS."""
    dumb = [each for each in hands if not each.stats.has("Ld") and not each.stats.number("BS")]
    dumb = [each for each in dumb if not words.CREW(each.stats.name) and not words.RIDERS(each.stats.name)]
    return dumb[0] if dumb and len(hands) > 1 else None


def _bodies(selections: Selections, body: Listed) -> list[Entry]:
    """The selections that stand for the vehicles themselves."""
    return [
        each
        for each in selections.entries[1:]
        if each is body.holder
        or (
            not words.CREW(each.name)
            and each is not selections.champion_entry
            and not any(own.has("WS", "W") and own.number("BS") for own in stats_of(each))
            and (each not in selections.steeds or (words.CHARIOT(each.name) and each.kind == "model"))
            and (
                named_after(each.name, body.stats.name)
                or named_after(each.name, selections.unit.name)
                or (each in selections.counted and words.CHARIOT(each.name))
            )
        )
    ]


def _how_many(bodies: list[Entry]) -> int:
    """Vehicles may be listed one by one, and a vehicle may hold a selection of its own name."""
    inside = {each for body in bodies for each in list(body.walk())[1:]}
    numbers = Counter[tuple[str, bool]]()
    for each in bodies:
        numbers[each.name, each in inside] += each.number
    return max(numbers.values(), default=0)


def _kinds_of_crew(selections: Selections, crew: Listed) -> list[Listed]:
    """A chariot's crew cannot be struck, so their profiles lack Wounds."""
    kinds = [crew]
    for each in selections.free:
        rides = each.stats.has("WS") and not each.stats.has("M") and not each.stats.has("W")
        leads = words.CHAMPION(each.stats.name) or each.holder is selections.champion_entry
        if rides and not leads and not any(same(each.stats, kind.stats) for kind in kinds):
            kinds.append(each)
    return kinds


def _best(kinds: list[Listed], draft: Draft) -> Stats:
    """The best fighter's profile, with the best Leadership."""
    profiles = [each.stats for each in kinds]
    if len(profiles) == 1:
        return profiles[0]
    best = max(profiles, key=lambda each: sum(each.number(key) or 0 for key in ("WS", "S", "A")))
    leader = max(profiles, key=lambda each: each.number("Ld") or 0)
    note = _(
        "a crew has one profile, so {names} all fight as {name}.",
        names=listed([each.name for each in profiles]),
        name=best.name,
    )
    draft.doubts.append(f"crew: {note}")
    return replace(
        best, cells={**best.cells, **{key: leader.cells[key] for key in leader.cells.keys() & {"Ld"}}}
    )


def _crew(selections: Selections, kinds: list[Listed], bodies: list[Entry], is_machine: bool) -> list[Entry]:
    def is_crew(entry: Entry) -> bool:
        if (
            entry in bodies
            or selections.steeds.intersection(entry.walk())
            or entry is selections.champion_entry
        ):
            return False
        if any(each.holder is entry for each in selections.free):
            return False
        armed = any(gear in words.WEAPONS for each in entry.children for gear in words.gear_in(each.name)[0])
        return (
            entry in selections.counted
            or words.CREW(entry.name)
            or any(named_after(entry.name, each.stats.name) for each in kinds)
            or any(each.holder is entry and each.stats.name in names for each in selections.listed)
            or (armed and not is_machine and not words.WRAPPER(words.bare(entry.name)))
        )

    names = {each.stats.name for each in kinds}
    members = list(filter(is_crew, selections.entries[1:]))
    return [each for each in members if not any(inner in members for inner in list(each.walk())[1:])]


def _outermost(selections: Selections, entries: list[Entry]) -> list[Entry]:
    return [
        each for each in entries if not any(above in entries for above in list(selections.line(each))[1:])
    ]


def _heads(
    selections: Selections, members: list[Entry], bodies: list[Entry], vehicles: int, stats: Stats
) -> int:
    """Of all the vehicles together; 0 if the list does not say."""
    total = 0
    for each in members:
        inside = any(above in bodies for above in selections.line(each))
        # What is bought once for the whole unit is on every vehicle.
        number = vehicles if each.number == 1 and not inside else each.number
        total += number * (number_in_name(each.name) or 1)
    uncounted = total == vehicles and all(
        words.SEVERAL(each.name) and not number_in_name(each.name) for each in members
    )
    return vehicles * (number_in_name(stats.name) or 0) if uncounted or not total else total
