"""Splits one selection of a list into the units that it holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from fracas.core.language import listed
from fracas.core.plugins.army import check_size
from fracas.core.plugins.importer import Entry, ListProfile
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.glossary import CHARACTERISTICS, likeness
from fracas.systems.regiment.importing.herds import unpacked
from fracas.systems.regiment.importing.options import with_needed_options
from fracas.systems.regiment.importing.selections import (
    check_parts,
    fights_differently,
    is_beast,
    is_body,
    is_troops,
    named_after,
    number_in_name,
    stats_in,
    stats_of,
    wounds,
)
from fracas.systems.regiment.importing.stats import Stats
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.special_rules import nature_of

_LARGE = 3  # the Wounds of anything bigger than a man


@dataclass(eq=False)
class SplitUnit:
    entry: Entry
    notes: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    host: "SplitUnit | None" = None  # the unit that a character has joined, or the chariot that he rides
    handlers: Entry | None = None  # who drive it or ride on it
    parent: "SplitUnit | None" = None  # of a detachment
    is_main: bool = True  # what the selection is called after


def separate_units(entry: Entry, is_catalogue: bool) -> Iterator[tuple[Entry, Entry | None]]:
    """Each unit that was bought, with its parent: an entry without its detachments, and then each of them."""
    detached: list[Entry] = []

    def pruned(parent: Entry) -> Entry:
        own: list[Entry] = []
        has_models = any(each.kind == "model" for each in parent.children) and not _is_character(entry)
        for child in parent.children:
            (detached if _is_detachment(child, has_models) else own).append(child)
        offers = [each for each in parent.offers if not words.DETACHMENT(each.group)]
        return replace(parent, children=[pruned(child) for child in own], offers=offers)

    units = [each for copy in _copies(with_needed_options(pruned(entry))) for each in _machines(copy)]
    yield from ((each, None) for each in units)
    for each in () if is_catalogue else detached:
        each = replace(each, categories=[*each.categories, "Detachment"])
        yield from ((unit, units[0]) for unit, _parent in separate_units(each, is_catalogue))


def _is_detachment(child: Entry, among_models: bool) -> bool:
    if words.DETACHMENT(child.group, child.name):
        return is_troops(child)
    # BattleScribe itself writes no groups: there, it is a regiment inside another that has its own models.
    return (
        child.kind != "model"
        and any(each.kind == "model" for each in child.children)
        and among_models
        and any(stats.has("WS", "T", "W") for stats in stats_in(child))
        and not words.CREW(child.name)
    )


def _copies(entry: Entry) -> list[Entry]:
    """A unit bought twice is two units. The number of a plain model is the size of one."""
    times, inner = entry.number, list(entry.walk())[1:]
    models = [each for each in inner if each.kind == "model" or each.number > times]
    large = any(wounds(each) >= _LARGE for each in stats_of(entry))
    if times < 2 or not is_troops(entry):
        return [entry]
    if not _is_character(entry) and (
        entry.kind == "model" or not (models or (large and entry.kind == "unit"))
    ):
        return [entry]
    # Nested numbers are totals, but a list that was edited may give those of one unit.
    return _divided(entry, times, totals=all(each.number % times == 0 for each in models))


def _machines(entry: Entry) -> list[Entry]:
    """War machines that are bought together are a unit each, if their crew can be shared out."""
    bodies = [
        each for each in entry.walk() if any(is_body(own) and not own.has("S") for own in stats_of(each))
    ]
    crew = [each for each in entry.walk() if any(own.has("WS", "T", "W") for own in stats_of(each))]
    if len(bodies) != 1 or not crew or _is_character(entry):
        return [entry]
    times = bodies[0].number
    if times < 2 or any(each.number % times for each in crew):
        return [entry]
    return _divided(entry, times, totals=True)


def _divided(entry: Entry, times: int, totals: bool) -> list[Entry]:
    check_size(times)

    def single(each: Entry) -> Entry:
        shared = (each is entry or totals) and each.number % times == 0
        return replace(
            each,
            number=each.number // times if shared else each.number,
            points=each.points / times,
            children=[single(child) for child in each.children],
        )

    return [single(entry)] * times


def split(entry: Entry) -> list[SplitUnit]:
    """A unit has one kind of model, so models of another size are a unit of their own."""
    check_parts(entry)
    if companions := _companions(entry):
        return companions
    if words.HIRED(*entry.categories) and (named := _with_named_heroes(entry)):
        return named
    if _leads_a_regiment(entry):
        entry = replace(entry, categories=[*entry.categories, "Heroes"])
    # A whole regiment may be listed among the characters.
    regiment = any(each.number > 1 and each.name == entry.name for each in entry.children)
    return _with_followers(entry) if _is_character(entry) and not regiment else _with_handlers(entry)


def _leads_a_regiment(entry: Entry) -> bool:
    """A hero's profile, no models of its own, and a whole regiment among its selections."""
    if not any(wounds(each) > 1 and each.number("BS") for each in stats_of(entry)):
        return False
    if any(each.kind == "model" for each in entry.children):
        return False
    regiments = [each for each in entry.children if any(wounds(own) == 1 for own in stats_of(each))]
    return any(each.kind == "model" and each.number > 1 for one in regiments for each in one.children)


def _is_character(entry: Entry) -> bool:
    return words.CHARACTER(*entry.categories) or any(words.GENERAL(each.name) for each in entry.children)


def _without(entry: Entry, taken: list[Entry]) -> Entry:
    return replace(entry, children=[_without(each, taken) for each in entry.children if each not in taken])


def _names(entries: list[Entry]) -> str:
    return listed([shown(each.name) for each in entries])


def _companions(entry: Entry) -> list[SplitUnit]:
    """Heroes who are hired together, and have no troops."""
    members = [each for each in entry.children if is_troops(each)]
    own = [stats for each in members for stats in stats_of(each)[:1]]
    if stats_of(entry) or len(members) < 2 or len(own) < len(members):
        return []
    if any(each.number > 1 or words.MOUNTS(each.group) for each in members):
        return []
    if not all(wounds(each) > 1 and each.number("BS") for each in own):
        return []
    shared = _without(entry, members)
    note = _("{name} is imported as separate models: {names}.", name=shown(entry.name), names=_names(members))
    units = []
    for member, stats in zip(members, own, strict=True):
        whole = replace(
            member,
            rules=[*member.rules, *entry.rules],
            rule_texts=entry.rule_texts | member.rule_texts,
            categories=[*entry.categories, *["Heroes"] * (wounds(stats) < 5)],
        )
        units.append(SplitUnit(whole, [note]))
    first = units[0].entry
    first.points, first.label = first.points + shared.points, shared.label
    first.children = [*first.children, *shared.children]
    units[0].aliases.append(entry.name)
    return units


def _with_named_heroes(entry: Entry) -> list[SplitUnit]:
    """A unit has one champion, so any other named fighter of a hired regiment is a character in it."""
    command = [each for each in entry.children if words.COMMAND(each.group) and each.number == 1]
    troops = max(entry.children, key=lambda each: each.number, default=entry)
    men = [each for each in (*stats_of(troops), *stats_of(entry)) if not is_beast(each)]
    named = [each for each in command if stats_of(each) and not is_beast(stats_of(each)[0])]
    bearers = [each for each in named if words.STANDARD(each.name) or words.MUSICIAN(each.name)]
    leaders = [each for each in named if each not in bearers]
    if troops.number < 2 or not men or _is_character(entry):
        return []
    if not (
        heroes := [each for each in (*leaders[1:], *bearers) if fights_differently(stats_of(each)[0], men[0])]
    ):
        return []
    # The list may count them among its troops, or beside them.
    left = troops.number - len(heroes) * (len(command) <= troops.number)
    others = [each for each in entry.children if each not in (*command, troops) and not is_troops(each)]
    gear = [each for each in others if not words.MAGIC(each.name, each.group)]
    steeds = [each for each in entry.profiles if (stats := Stats.of(each)) and is_beast(stats)]
    host = SplitUnit(_without(entry, [troops, *heroes]))
    host.entry.children += [
        replace(troops, number=left),
        *(replace(each, profiles=[]) for each in heroes if each in bearers),
    ]
    units = [host]
    for each in heroes:
        own = [] if each in bearers else each.children
        hero = Entry(
            stats_of(each)[0].name,
            "unit",
            profiles=[*each.profiles, *steeds],
            children=[*own, *(replace(it, points=0) for it in gear)],
        )
        hero.rules, hero.categories = [*entry.rules, *each.rules], ["Heroes"]
        hero.points = 0 if each in bearers else each.points
        note = _("In the list it is part of {name}.", name=shown(entry.name))
        units.append(SplitUnit(hero, [note], host=host, is_main=False))
    return units


def _with_followers(entry: Entry) -> list[SplitUnit]:
    """A character, then his chariot, his bodyguard or his beasts."""
    bearer = entry if stats_of(entry) else _namesake(entry)
    hero = next((each for each in stats_of(bearer or entry) if each.has("WS")), None)
    followers = list(_followers(entry, bearer, hero))
    chariot = next((each for each in followers if any(map(_is_chariot, stats_in(each)))), None)
    drivers = [each for each in followers if chariot and not any(own.has("W") for own in stats_in(each))]
    leader = SplitUnit(_without(entry, followers))
    units = []
    for each in followers:
        if each not in drivers:
            note = _("In the list it is part of {name}.", name=shown(entry.name))
            units.append(SplitUnit(replace(each, categories=[], group=""), [note], is_main=False))
        if each is chariot:
            leader.host = units[-1]
            _add_crew(leader.host, drivers, hero)
    if units:
        leader.host = leader.host or max(
            units, key=lambda unit: max(each.number for each in unit.entry.walk())
        )
        names = _names([each.entry for each in units])
        leader.notes.append(_("Imported apart, with their own points: {names}.", names=names))
    return [leader, *units]


def _namesake(entry: Entry) -> Entry | None:
    """The selection that holds a character's own profile."""
    title = words.bare(entry.name)
    named = [each for each in entry.children if stats_of(each) and words.bare(each.name) in title]
    return min(named, key=lambda each: title.index(words.bare(each.name)), default=None)


def _is_chariot(stats: Stats) -> bool:
    return stats.has("S", "T", "W") and not stats.number("WS") and not words.PUSHED(stats.name)


def _is_a_man(stats: Stats) -> bool:
    return stats.has("WS", "T", "W") and bool(stats.number("BS")) and not words.MOUNT(stats.name)


def _followers(parent: Entry, bearer: Entry | None, hero: Stats | None) -> Iterator[Entry]:
    for child in filter(is_troops, parent.children):
        profiles = stats_in(child)
        several = any(each.number > 1 and (each.kind == "model" or stats_of(each)) for each in child.walk())
        is_wrapper = not stats_of(child) and words.WRAPPER(words.bare(child.name))
        if child is bearer or (hero is None and stats_of(child) and not several):
            yield from _followers(child, bearer, hero)  # his bloodline, say
        elif any(map(_is_chariot, profiles)):
            yield from _followers(child, bearer, hero) if is_wrapper else [child]
        elif any(each.number > 1 and any(map(_is_a_man, stats_of(each))) for each in child.walk()):
            yield child  # an anvil's guards, wherever the list keeps them
        elif words.MOUNTS(child.group, child.name) or words.MAGIC(child.group, child.name):
            continue
        elif several or (hero and not _is_own(child, hero)):
            yield child


def _is_own(entry: Entry, hero: Stats) -> bool:
    """Whether a lone profile outside any group of mounts is his mount all the same, or a form of him."""
    stats, rules = stats_in(entry)[0], [rule for each in entry.walk() for rule in each.rules]
    if words.PUSHED(stats.name) or (stats.has("M") and not stats.has("T")):  # a bell, or shield bearers
        return True
    if likeness(stats.name, hero.name) > 0.8 or words.MOUNT(stats.name, entry.name) or words.MOUNTS(*rules):
        return True
    # Steeds have one Wound and ridden monsters three or more.
    if not is_beast(stats) or entry.group or wounds(stats) == 2:
        return False
    flies = nature_of([words.look_up(rule, words.RULES) or "" for rule in rules]).airborne
    return flies or (stats.number("M") or 0) > (hero.number("M") or 0)


def _add_crew(chariot: SplitUnit, drivers: list[Entry], hero: Stats | None) -> None:
    """A chariot needs a crew, so one that he drives alone has him for it, without his attacks."""
    chariot.entry.children = [*chariot.entry.children, *drivers]
    men = [each for each in stats_in(chariot.entry) if not is_beast(each) and not words.MOUNT(each.name)]
    if hero and not any(each.number("WS") for each in men):
        cells = {key: hero.cells.get(key, "-") for key in CHARACTERISTICS} | dict.fromkeys("MTW", "-")
        driver = ListProfile(hero.name, "", cells | {"A": "0"})
        chariot.entry.children.append(Entry("1 crew", profiles=[driver]))
        chariot.notes.append(
            "crew: " + _("{name} drives it alone, and makes his attacks as a character.", name=hero.name)
        )


def _with_handlers(packed: Entry) -> list[SplitUnit]:
    """A monster or a pack of large beasts, with the men who drive or ride it."""
    entry = _with_profiles_on_handlers(unpacked(packed))
    inner = [each for each in entry.walk() if not words.COMMAND(each.group) and not words.MOUNTS(each.group)]
    beasts = [own for each in inner for own in stats_of(each) if wounds(own) >= _LARGE and own.has("WS")]
    if not beasts or any(map(is_body, stats_in(entry))):
        return [SplitUnit(entry)]
    handlers = [each for each in inner[1:] if _handles(each, beasts[0], entry)]
    if not handlers:
        return [SplitUnit(entry)]
    monster = _without(entry, handlers)
    monster.points += sum(each.points for handler in handlers for each in handler.walk())
    heads = sum(each.number * (number_in_name(each.name) or 1) for each in handlers)
    name = stats_of(handlers[0])[0].name
    return [
        SplitUnit(
            monster,
            handlers=replace(
                handlers[0], name=name, label=handlers[0].name[:100], number=heads, group="", categories=[]
            ),
        )
    ]


def _with_profiles_on_handlers(entry: Entry) -> Entry:
    """Their profile may sit on the unit, beside the monster's."""
    if not any(wounds(each) >= _LARGE and each.has("WS") for each in stats_in(entry)):
        return entry
    kept, children = list(entry.profiles), []
    for child in entry.children:
        handles = words.HANDLER(child.name) and not is_troops(child)
        own = [each for each in kept if handles and Stats.of(each) and named_after(child.name, each.name)]
        kept = [each for each in kept if each not in own]
        children.append(replace(child, profiles=[*child.profiles, *own]))
    return replace(entry, profiles=kept, children=children)


def _handles(entry: Entry, beast: Stats, unit: Entry) -> bool:
    """Riders of one beast each are cavalry, and are not handlers."""
    own = stats_of(entry)
    if not own or any(wounds(each) != 1 or not each.has("WS") for each in own):
        return False
    if words.HANDLER(entry.name, own[0].name) or words.CREW(entry.name, own[0].name):
        return True
    about_the_beast = likeness(beast.name, unit.name) > likeness(entry.name, unit.name)
    return entry.number > 1 and about_the_beast and not words.RIDERS(unit.name, entry.name)
