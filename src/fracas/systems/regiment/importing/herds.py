"""Counts the beasts and handlers of a herd that a list buys by the pack."""

import re
from dataclasses import replace

from fracas.core.plugins.importer import Entry, ListProfile
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.selections import is_troops, named_after, number_in_name
from fracas.systems.regiment.importing.stats import Stats
from fracas.systems.regiment.phrasebook import _


def unpacked(unit: Entry) -> Entry:
    """Beside 3 of "Rat Pack", a list says "6 Rats each pack" and "Driver each pack", once each."""
    packs = [each for each in unit.children if each.kind == "model" and words.PACK(each.name)]
    if len(packs) != 1 or is_troops(pack := packs[0]):
        return unit
    spare = [each for each in unit.profiles if Stats.of(each)]
    members: dict[Entry, ListProfile] = {}
    for child in unit.children:
        if child is not pack and not words.COMMAND(child.group) and (profile := _profile_of(child, spare)):
            members[child] = profile
    spare = [each for each in spare if each not in members.values()]
    for child in unit.children:
        if spare and child not in members and words.EACH_PACK(child.name):
            members[child] = spare.pop(0)
    if not any(words.EACH_PACK(each.name) or words.HANDLER(each.name) for each in members):
        return unit
    counted = {each: _counted(each, profile, pack.number) for each, profile in members.items()}
    doubt = _(
        "The list counts {count} × {name}, which is taken as {models}.",
        count=pack.number,
        name=pack.name,
        models=" + ".join(f"{each.number} × {each.name}" for each in counted.values()),
    )
    return replace(
        unit,
        points=unit.points + pack.points,
        profiles=[each for each in unit.profiles if each not in members.values()],
        children=[*(counted.get(each, each) for each in unit.children if each is not pack), *pack.children],
        doubts=[*unit.doubts, doubt],
    )


def _profile_of(member: Entry, spare: list[ListProfile]) -> ListProfile | None:
    """Its own, or that of the unit's profiles which it is called after."""
    name = re.sub(r"^\d+ | (?:each|per|por|par|in each) .*", "", words.bare(member.name))
    own = [each for each in member.profiles if Stats.of(each)]
    return next(iter(own or [each for each in spare if named_after(name, each.name)]), None)


def _counted(member: Entry, profile: ListProfile, packs: int) -> Entry:
    """A number above 1 is a total already."""
    return replace(
        member,
        name=profile.name,
        kind="model",
        number=(number_in_name(member.name) or 1) * (packs if member.number == 1 else member.number),
        profiles=member.profiles if profile in member.profiles else [profile, *member.profiles],
    )
