"""Reads a BattleScribe catalogue: follows its links, and makes each unit's compulsory and default choices."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from types import MappingProxyType
from xml.etree.ElementTree import Element

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.plugins.importer import BuiltList, Entry, Force, ListProfile
from fracas.core.scenario.spelling import fold, shown
from fracas.reading.files import too_many
from fracas.reading.modifiers import Modifier, unconditional
from fracas.reading.rosters import POINTS, description_of, number_in, profile_of, text_of

# Links can multiply a small file into a vast tree.
MOST_STEPS = 300_000
_MOST_STEPS_A_UNIT = 30_000
_MOST_LEVELS = 60  # a link and its target are two
_CHOICES = ("selectionEntries", "selectionEntryGroups", "entryLinks")
_UNIT_SCOPES = ("unit", "root-entry")
_FEWEST_CHARACTERISTICS = 7  # in a model's profile; a weapon's has fewer

Parts = tuple[Element, ...]  # an entry; or a link, then its target
Counts = Mapping[str, int]  # a unit's compulsory selections, by their ids and by their types
_NOTHING: Counts = MappingProxyType({})


def read_catalogue(root: Element, others: Sequence[Element], warnings: list[str]) -> BuiltList:
    """`others` are its game system and the libraries that it links to, at any remove."""
    catalogue = _Catalogue([*others, root])
    entries = []
    for source in _sources(root, others):
        catalogue.allowed = MOST_STEPS
        for choice in catalogue.units(source):
            try:
                catalogue.allowed = catalogue.steps + _MOST_STEPS_A_UNIT
                entries.append(catalogue.unit(choice, source))
            except InputError as error:
                if catalogue.steps > MOST_STEPS:
                    raise
                warnings.append(_("{name} is left out: {cause}", name=shown(text_of(choice[0])), cause=error))
    catalogue.allowed = MOST_STEPS
    rules = list(catalogue.describe((root,))[1])
    return BuiltList(text_of(root), [Force(text_of(root), entries, rules)], True)


def _sources(root: Element, others: Sequence[Element]) -> list[Element]:
    """The catalogue, the libraries whose units it imports, and those whose units they import."""
    sources, libraries = [root], {other.get("id"): other for other in others if other.tag != "gameSystem"}
    for source in sources:
        for link in source.iterfind("catalogueLinks/catalogueLink[@importRootEntries='true']"):
            if link.get("targetId") in libraries and link.get("targetId") != root.get("id"):
                sources.append(libraries.pop(link.get("targetId")))
    return sources


def _singular(name: str) -> str:
    return fold(name).removesuffix("s").removesuffix(" unit")


def _default_amount(parts: Parts) -> int | None:
    """How many New Recruit takes unasked, if the catalogue says."""
    given = next((part for part in parts if text_of(part, "defaultAmount").isdecimal()), None)
    return None if given is None else int(number_in(given, "defaultAmount", 0))


def _is_group(parts: Parts) -> bool:
    return parts[-1].tag == "selectionEntryGroup" or parts[0].get("type") == "selectionEntryGroup"


class _Catalogue:
    def __init__(self, roots: Sequence[Element]) -> None:
        self.by_id = {
            each.attrib["id"]: each for root in roots for each in root.iter() if "id" in each.attrib
        }
        self.steps, self.allowed = 0, MOST_STEPS
        self.constraints = cache(self._constraints)
        self._always: dict[Element, dict[str, list[Modifier]]] = {}

    def step(self, count: int) -> None:
        self.steps += count
        if self.steps > MOST_STEPS:
            raise too_many(MOST_STEPS)
        if self.steps > self.allowed:
            raise too_many(_MOST_STEPS_A_UNIT)

    def follow(self, element: Element) -> Parts:
        target = self.by_id.get(element.get("targetId", ""))
        parts = (element,) if target is None else (element, target)
        self.step(1 + sum(len(container) + 1 for part in parts for container in part) // 4)
        return parts

    def choices(self, parts: Parts) -> list[Parts]:
        return [self.follow(each) for part in parts for tag in _CHOICES for each in part.iterfind(f"{tag}/*")]

    def units(self, source: Element) -> list[Parts]:
        """A library that only lends its units has none at its root."""
        if (units := self.choices((source,))) or source.get("library") != "true":
            return units
        return [self.follow(each) for each in source.iterfind("sharedSelectionEntries/*[@type='unit']")]

    def value(self, parts: Parts, field: str, written: str, counts: Counts = _NOTHING) -> str:
        """A field once modified."""
        for part in reversed(parts):
            if part not in self._always:
                self._always[part] = {}
                for modifier in unconditional(part):
                    self._always[part].setdefault(modifier.element.get("field", ""), []).append(modifier)
            for modifier in self._always[part].get(field, ()):
                self.step(1 + len(modifier.repeats))
                written = modifier.apply(written, counts)
        return written

    def figure(self, parts: Parts, field: str, element: Element, counts: Counts = _NOTHING) -> float:
        written = self.value(parts, field, text_of(element, "value"), counts)
        return number_in(Element("", name=text_of(parts[0]), value=written), "value", 0)

    def name(self, parts: Parts) -> str:
        return self.value(parts, "name", text_of(parts[0]) or text_of(parts[-1]))

    def hidden(self, parts: Parts) -> bool:
        written = "true" if any(part.get("hidden") == "true" for part in parts) else "false"
        return self.value(parts, "hidden", written) == "true"

    def _constraints(self, parts: Parts) -> dict[str, tuple[int, int | None]]:
        """The least and the most that may be taken, by the scope within which they are counted."""
        found: dict[str, tuple[int, int | None]] = {}
        for part in parts:
            for each in part.iterfind("constraints/constraint[@field='selections']"):
                limit = int(self.figure(parts, each.get("id", "?"), each))
                if limit < 0 or each.get("percentValue") == "true":
                    continue
                least, most = found.get(scope := each.get("scope", ""), (0, None))
                if each.get("type") in ("min", "exactly"):
                    least = max(least, limit)
                if each.get("type") in ("max", "exactly"):
                    most = limit if most is None else min(most, limit)
                found[scope] = least, most
        return found

    def limits(self, parts: Parts, above: Parts, parents: int = 1) -> tuple[int, int | None]:
        """Totals under `parents` of its parent. A scope may be an entry above it, named by its id."""
        scopes = {scope: 1 for scope in (*_UNIT_SCOPES, *(each.get("id", "") for each in above)) if above}
        nearest = next((each for each in reversed(above) if each.tag == "selectionEntry"), None)
        scopes |= dict.fromkeys(["parent", *([] if nearest is None else [nearest.get("id", "")])], parents)
        known = self.constraints(parts)
        found = [(*known[scope], times) for scope, times in scopes.items() if scope in known]
        return (
            max((least * times for least, _most, times in found), default=0),
            min((most * times for _least, most, times in found if most is not None), default=None),
        )

    def points(self, parts: Parts, counts: Counts) -> float:
        costs = [
            each for part in parts for each in part.iterfind("costs/cost") if fold(text_of(each)) in POINTS
        ]
        cost = next((each for each in costs if number_in(each, "value", 0)), costs[0] if costs else None)
        return 0 if cost is None else self.figure(parts, cost.get("typeId", "?"), cost, counts)

    def profile(self, parts: Parts) -> ListProfile:
        profile, cells = profile_of(parts[-1]), parts[-1].iterfind("characteristics/characteristic")
        ids = {text_of(cell): cell.get("typeId", "?") for cell in cells}
        changed = {name: self.value(parts, ids[name], text) for name, text in profile.cells.items()}
        return ListProfile(self.value(parts, "name", profile.name), profile.kind, changed)

    def describe(self, parts: Parts, level: int = 0) -> tuple[list[ListProfile], dict[str, str]]:
        """The profiles, and the rules with their texts: its own, and those that it links to."""
        profiles, rules = [], dict[str, str]()
        for part in parts:
            for tag in ("profiles", "rules", "infoGroups", "infoLinks"):
                for linked in map(self.follow, part.iterfind(f"{tag}/*")):
                    if self.hidden(linked):
                        continue
                    if linked[-1].tag == "profile":
                        profiles.append(self.profile(linked))
                    elif linked[-1].tag == "infoGroup" and level < 5:
                        inner = self.describe(linked[-1:], level + 1)
                        profiles += inner[0]
                        rules |= inner[1]
                    elif linked[0].get("type") == "profile":
                        profiles.append(ListProfile(self.name(linked), "", {}))
                    else:
                        rules[self.value(linked, "name", text_of(linked[-1]))] = description_of(linked[-1])
        return profiles, rules

    def unit(self, parts: Parts, source: Element) -> Entry:
        unit = self.entry(parts, 1, "", (), {"model": 1})
        offers = [each for entry in unit.walk() for each in entry.offers if each.kind == "model"]
        profiles = [profile for each in (*unit.walk(), *offers) for profile in each.profiles]
        if unit.kind == "upgrade" or any(len(each.cells) >= _FEWEST_CHARACTERISTICS for each in profiles):
            return unit
        # Its author may have written its profile, and forgotten the link to it.
        names = {_singular(each.name) for each in unit.walk() if each is unit or each.kind == "model"}
        for shared in map(self.follow, source.iterfind("sharedProfiles/*")):
            if _singular(self.name(shared)) in names and not self.hidden(shared):
                unit.profiles.append(self.profile(shared))
                doubt = _(
                    "The list links it to no profile, so {name} is used.", name=shown(self.name(shared))
                )
                unit.doubts.append(doubt)
                break
        return unit

    def entry(
        self, parts: Parts, number: int, group: str, above: Parts, counts: Counts, deep: int = 99
    ) -> Entry:
        """`deep` is how many levels to open: an option that is not taken needs little more than its name."""
        if parts[-1] in above or len(above) > _MOST_LEVELS:
            raise InputError(_("its links go round in a circle, or too deep"))
        profiles, rules = self.describe(parts)
        entry = Entry(
            name=self.name(parts),
            kind=text_of(parts[-1], "type"),
            number=number,
            group=group,
            points=self.points(parts, counts) * number,
            profiles=profiles,
            rules=list(rules),
            rule_texts=rules,
            categories=[
                text_of(self.follow(link)[-1]) for part in parts for link in part.iterfind("categoryLinks/*")
            ],
            most=self.limits(parts, above)[1],
            unresolved=parts[-1].tag == "entryLink",
        )
        if deep:
            above = (*above, *parts)
            self.choose(entry, parts, "", above, {**counts, **self.compulsory(parts, above)}, deep)
        return entry

    def compulsory(self, parts: Parts, above: Parts) -> Counter[str]:
        """What a repeating modifier can count among an entry's choices."""
        counts = Counter[str]()
        for each in self.choices(parts):
            if self.hidden(each) or each[-1] in above or len(above) > _MOST_LEVELS:
                continue
            if _is_group(each):
                counts += self.compulsory(each, (*above, *each))
            elif least := self.limits(each, above)[0]:
                keys = ["any", each[-1].get("type", ""), *(part.get("id", "") for part in each)]
                counts += Counter(dict.fromkeys(keys, least))
        return counts

    def choose(self, entry: Entry, parts: Parts, group: str, above: Parts, counts: Counts, deep: int) -> None:
        """Fills `entry` from its own choices, or from those of one of its groups."""
        choices = [
            each for each in self.choices(parts) if not self.hidden(each) and self.limits(each, above)[1] != 0
        ]
        taken = {
            each: max(self.limits(each, above, entry.number)[0], (_default_amount(each) or 0) * entry.number)
            for each in choices
            if not _is_group(each)
        }
        if group:
            self.fill_group(taken, parts, above, entry.number, counts)
        for each in choices:
            if not _is_group(each):
                number, into = (taken[each], entry.children) if taken[each] else (entry.number, entry.offers)
                levels = deep - 1 if taken[each] else min(deep - 1, 1)
                if taken[each] or each[-1] not in above:
                    into.append(self.entry(each, number, group, above, counts, levels))
            elif each[-1] not in above and len(above) <= _MOST_LEVELS:
                profiles, rules = self.describe(each)
                before = len(entry.children)
                name = f"{group}::{self.name(each)}" if group else self.name(each) or "-"
                self.choose(entry, each, name, (*above, *each), counts, deep)
                # What a group describes belongs to what is chosen in it.
                for child in entry.children[before:]:
                    child.profiles += profiles
                    child.rules += rules
                    child.rule_texts |= rules

    def fill_group(
        self, taken: dict[Parts, int], group: Parts, above: Parts, parents: int, counts: Counts
    ) -> None:
        """Brings what is `taken` within the group's own limits, by way of its default."""
        least, most = self.limits(group, above, parents)
        ids = {part.get("defaultSelectionEntryId") for part in group} - {None}
        chosen = [each for each in taken if ids & {part.get("id") for part in each}]
        if most == parents and chosen and sum(map(bool, taken.values())) > 1:
            # Each alternative is compulsory until another is chosen.
            taken |= {each: 0 for each in taken if each != chosen[0]}
        elif most == parents and not least and len(taken) > 1:
            # An entry that is compulsory where it was written is one option among several where it is linked.
            linked = [each for each in taken if len(each) > 1 and not self.limits(each[:1], above)[0]]
            taken |= {each: 0 for each in linked if each not in chosen and not _default_amount(each)}
        if not least:
            taken |= {each: 0 for each in taken if _default_amount(each) == 0}
            chosen = [each for each in chosen if _default_amount(each) != 0]
        elif not chosen:
            chosen = sorted(taken, key=lambda each: self.points(each, counts))
        if chosen:
            taken[chosen[0]] += max(0, (least or parents) - sum(taken.values()))
