"""Reads a BattleScribe catalogue: follows its links, and makes each unit's compulsory and default choices."""

from collections.abc import Iterator, Sequence
from functools import cache
from xml.etree.ElementTree import Element

from fracas.core.errors import InputError
from fracas.core.importing import BuiltList, Entry, Force, ListProfile
from fracas.core.language import _
from fracas.core.spelling import fold, shown
from fracas.reading.files import too_many
from fracas.reading.rosters import POINTS, number_in, profile_of, text_of, tidy_text

# Links can multiply a small file into a vast tree.
MOST_STEPS = 300_000
_MOST_STEPS_A_UNIT = 30_000
_MOST_LEVELS = 30
_CHOICES = ("selectionEntries", "selectionEntryGroups", "entryLinks")
_CONDITIONS = ("conditions/*", "conditionGroups/*")

Parts = tuple[Element, ...]  # an entry; or a link, then its target


def read_catalogue(root: Element, others: Sequence[Element], warnings: list[str]) -> BuiltList:
    """`others` are its game system and the libraries that it links to."""
    catalogue = _Catalogue([*others, root])
    imported = {
        link.get("targetId") for link in root.iter("catalogueLink") if link.get("importRootEntries") == "true"
    }
    entries = []
    for source in (root, *(other for other in others if other.get("id") in imported)):
        catalogue.allowed = MOST_STEPS
        for choice in catalogue.choices((source,)):
            try:
                catalogue.allowed = catalogue.steps + _MOST_STEPS_A_UNIT
                entries.append(catalogue.entry(choice, 1, "", ()))
            except InputError as error:
                if catalogue.steps > MOST_STEPS:
                    raise
                warnings.append(_("{name} is left out: {cause}", name=shown(text_of(choice[0])), cause=error))
    catalogue.allowed = MOST_STEPS
    return BuiltList(text_of(root), [Force(text_of(root), entries, catalogue.describe((root,))[1])], True)


def _modifiers(element: Element) -> Iterator[Element]:
    """Those that always apply."""
    for each in (*element.iterfind("modifiers/modifier"), *element.iterfind("modifierGroups/modifierGroup")):
        if all(each.find(path) is None for path in _CONDITIONS):
            yield from (each,) if each.tag == "modifier" else _modifiers(each)


def _changed(value: str, modifier: Element, times: int = 1) -> str:
    kind, given = modifier.get("type"), text_of(modifier, "value")
    if kind in ("increment", "decrement"):
        try:
            return f"{float(value or 0) + float(given) * times * (1 if kind == 'increment' else -1):g}"
        except ValueError:
            return value
    changes = {"set": given, "append": f"{value} {given}", "prepend": f"{given} {value}"}
    return tidy_text(changes.get(kind or "", value))


def _is_group(parts: Parts) -> bool:
    return parts[-1].tag == "selectionEntryGroup" or parts[0].get("type") == "selectionEntryGroup"


class _Catalogue:
    def __init__(self, roots: Sequence[Element]) -> None:
        self.by_id = {
            each.attrib["id"]: each for root in roots for each in root.iter() if "id" in each.attrib
        }
        self.steps, self.allowed = 0, MOST_STEPS
        self.limits = cache(self._limits)
        self._always: dict[Element, dict[str, list[Element]]] = {}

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

    def value(self, parts: Parts, field: str, written: str, models: int = 0) -> str:
        """A field once modified. One that repeats is a price for each model."""
        for part in reversed(parts):
            if part not in self._always:
                self._always[part] = {}
                for modifier in _modifiers(part):
                    self._always[part].setdefault(modifier.get("field", ""), []).append(modifier)
            for modifier in self._always[part].get(field, ()):
                self.step(1)
                repeats = modifier.find("repeats/*") is not None
                if models or not repeats:
                    written = _changed(written, modifier, models if repeats else 1)
        return written

    def figure(self, parts: Parts, field: str, element: Element, models: int = 0) -> float:
        written = self.value(parts, field, text_of(element, "value"), models)
        return number_in(Element("", name=text_of(parts[0]), value=written), "value", 0)

    def name(self, parts: Parts) -> str:
        return self.value(parts, "name", text_of(parts[0]) or text_of(parts[-1]))

    def hidden(self, parts: Parts) -> bool:
        written = "true" if any(part.get("hidden") == "true" for part in parts) else "false"
        return self.value(parts, "hidden", written) == "true"

    def _limits(self, parts: Parts) -> tuple[int, int | None]:
        found: dict[str | None, list[int]] = {"min": [0], "max": []}
        for part in parts:
            for each in part.iterfind("constraints/constraint[@field='selections'][@scope='parent']"):
                if (limit := int(self.figure(parts, each.get("id", "?"), each))) >= 0:
                    found.setdefault(each.get("type"), []).append(limit)
        return max(found["min"]), min(found["max"], default=None)

    def points(self, parts: Parts, models: int) -> float:
        costs = [
            each for part in parts for each in part.iterfind("costs/cost") if fold(text_of(each)) in POINTS
        ]
        cost = next((each for each in costs if number_in(each, "value", 0)), costs[0] if costs else None)
        return 0 if cost is None else self.figure(parts, cost.get("typeId", "?"), cost, models)

    def profile(self, parts: Parts) -> ListProfile:
        profile, cells = profile_of(parts[-1]), parts[-1].iterfind("characteristics/characteristic")
        ids = {text_of(cell): cell.get("typeId", "?") for cell in cells}
        changed = {name: self.value(parts, ids[name], text) for name, text in profile.cells.items()}
        return ListProfile(self.value(parts, "name", profile.name), profile.kind, changed)

    def describe(self, parts: Parts, level: int = 0) -> tuple[list[ListProfile], list[str]]:
        """The profiles and the rules, its own and those that it links to."""
        profiles, rules = [], []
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
                        rules += inner[1]
                    elif linked[0].get("type") == "profile":
                        profiles.append(ListProfile(self.name(linked), "", {}))
                    else:
                        rules.append(self.value(linked, "name", text_of(linked[-1])))
        return profiles, rules

    def entry(
        self, parts: Parts, number: int, group: str, above: Parts, models: int = 1, deep: int = 99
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
            points=self.points(parts, models) * number,
            profiles=profiles,
            rules=rules,
            categories=[
                text_of(self.follow(link)[-1]) for part in parts for link in part.iterfind("categoryLinks/*")
            ],
            most=self.limits(parts)[1],
            unresolved=parts[-1].tag == "entryLink",
        )
        if deep:
            sizes = (self.limits(each)[0] for each in self.choices(parts) if each[-1].get("type") == "model")
            self.choose(entry, parts, "", (*above, parts[-1]), max(models, *sizes, 1), deep)
        if not above and not any(each.profiles for each in entry.walk()):
            # A unit may leave even its own model as an option.
            entry.children += [each for each in entry.offers if each.kind == "model"][:1]
            entry.offers = [each for each in entry.offers if each not in entry.children]
        return entry

    def choose(self, entry: Entry, parts: Parts, group: str, above: Parts, models: int, deep: int) -> None:
        """Fills `entry` from its own choices, or from those of one of its groups."""
        choices = [
            each for each in self.choices(parts) if not self.hidden(each) and self.limits(each)[1] != 0
        ]
        counts = {each: self.limits(each)[0] for each in choices if not _is_group(each)}
        if group and (short := max(self.limits(parts)[0], 1) - sum(counts.values())) > 0:
            defaults = {part.get("defaultSelectionEntryId") for part in parts} - {None}
            chosen = [each for each in counts if defaults & {part.get("id") for part in each}]
            # With no default, a group that must be filled takes its cheapest.
            if not chosen and self.limits(parts)[0]:
                chosen = sorted(counts, key=lambda each: self.points(each, models))
            if chosen:
                counts[chosen[0]] += short
        for each in choices:
            if not _is_group(each):
                count, into = (counts[each], entry.children) if counts[each] else (1, entry.offers)
                levels = deep - 1 if counts[each] else min(deep - 1, 1)
                if counts[each] or each[-1] not in above:
                    into.append(self.entry(each, count * entry.number, group, above, models, levels))
            elif each[-1] not in above and len(above) <= _MOST_LEVELS:
                profiles, rules = self.describe(each)
                before = len(entry.children)
                name = f"{group}::{self.name(each)}" if group else self.name(each) or "-"
                self.choose(entry, each, name, (*above, each[-1]), models, deep)
                # What a group describes belongs to what is chosen in it.
                for child in entry.children[before:]:
                    child.profiles += profiles
                    child.rules += rules
