"""A unit's tree of selections: which count its models, which are its command, and which it carries."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.importing import Entry
from fracas.core.spelling import fold
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.glossary import CHARACTERISTICS, likeness
from fracas.systems.regiment.importing.phrasebook import _
from fracas.systems.regiment.importing.stats import Stats

_MOST_PARTS = 400  # selections and profiles in one unit
_MOST_PROFILES = 40
ALIKE = 0.72


class Held(NamedTuple):
    stats: Stats
    holder: Entry


def stats_of(entry: Entry) -> list[Stats]:
    return [stats for stats in map(Stats.of, entry.profiles) if stats]


def is_troops(entry: Entry) -> bool:
    return any(map(stats_of, entry.walk()))


def same(one: Stats, other: Stats) -> bool:
    return all(one.cells.get(key) == other.cells.get(key) for key in CHARACTERISTICS)


def is_body(stats: Stats) -> bool:
    """A chariot or a machine: it can be hurt, and does not fight."""
    return stats.has("T", "W") and not stats.has("WS")


def is_beast(stats: Stats) -> bool:
    return stats.has("M") and not stats.number("BS") and not is_body(stats)


def leads(champion: Stats, trooper: Stats) -> bool:
    alike = all(champion.cells.get(key) == trooper.cells.get(key) for key in ("M", "T", "W"))
    return alike and champion.has("WS") and champion.number("A") == (trooper.number("A") or 0) + 1


class Selections:
    def __init__(self, unit: Entry) -> None:
        self.unit = unit
        self.entries = list(unit.walk())
        if (
            len(self.entries) + sum(len(each.profiles) + len(each.offers) for each in self.entries)
            > _MOST_PARTS
        ):
            raise InputError(_("it has more than the limit of {limit} parts", limit=_MOST_PARTS))
        self.parent = {child: each for each in self.entries for child in (*each.children, *each.offers)}
        self.free = [Held(stats, each) for each in self.entries for stats in stats_of(each)]
        if len(self.free) > _MOST_PROFILES:
            raise InputError(_("it has more than the limit of {limit} profiles", limit=_MOST_PROFILES))
        self.parts: set[Entry] = {unit}  # they stand for the models themselves, not for something carried
        self.apart: set[Entry] = set()  # what they hold is not the troopers'
        self.steeds: set[Entry] = set()
        self.counted: list[Entry] = []
        self.champion_entry: Entry | None = None
        self.offered: dict[str, Entry] = {}  # command that a catalogue has on offer
        self.offered_champion: Stats | None = None

    def _line(self, entry: Entry) -> Iterator[Entry]:
        """The entry and those above it, short of the unit."""
        while entry is not self.unit:
            yield entry
            entry = self.parent[entry]

    def _take(self, held: Held) -> Stats:
        """Claims a profile, and any copy of it."""
        copies = [
            each for each in self.free if same(each.stats, held.stats) and each.stats.name == held.stats.name
        ]
        self.free = [each for each in self.free if each not in copies]
        self.parts.update(each.holder for each in copies)
        return held.stats

    def _in_command(self, entry: Entry) -> bool:
        return words.COMMAND(entry.group.rpartition("::")[2], self.parent[entry].name)

    def _counted(self) -> list[Entry]:
        """The selections whose numbers are numbers of models."""
        inner = [each for each in self.entries[1:] if not self._in_command(each)]
        inner = [each for each in inner if not any(words.MOUNTS(above.group) for above in self._line(each))]
        if models := [each for each in inner if each.kind == "model"]:
            return models
        # Spanish data types the counted entry as an upgrade.
        names = [self.unit.name, *(each.stats.name for each in self.free)]
        return [
            each
            for each in inner
            if not words.gear_in(each.name)[0]
            and (each.number > 1 or each.points)
            and (
                likeness(each.name, self.unit.name) > ALIKE
                or (
                    each.number > 1
                    and (
                        stats_of(each)
                        or words.CREW(each.name)
                        or any(likeness(each.name, name) > ALIKE for name in names)
                    )
                )
            )
        ]

    def _command(self, draft: Draft) -> None:
        offers = [offer for each in self.entries for offer in each.offers]
        inside = [
            each for offer in offers if words.COMMAND(offer.name) for each in (*offer.children, *offer.offers)
        ]
        self.parent |= {each: offer for offer in offers for each in (*offer.children, *offer.offers)}
        for entry in (*self.entries[1:], *offers, *inside):
            if not (role := self._role(entry)):
                continue
            if entry not in self.entries:
                self.offered.setdefault(role, entry)
            elif role in ("general", "battle_standard"):
                draft.given[role] = True
                self.parts.add(entry)
            elif role not in draft.command:
                draft.command.append(role)
                self.parts.add(entry)
                self.champion_entry = entry if role == "champion" else self.champion_entry
        if champion := self.champion_entry or self.offered.get("champion"):
            own = [Held(stats, champion) for stats in stats_of(champion) if not is_beast(stats)]
            named = [each for each in self.free if likeness(each.stats.name, champion.name) > 0.9]
            if (found := [each for each in self.free if each.holder is champion] or own or named) and (
                len(self.free) > 1 or found[0] not in self.free
            ):
                # "Ogres" may be very like "Ogre boss", and the champion is the one with more Attacks.
                best = max(
                    found,
                    key=lambda each: (likeness(each.stats.name, champion.name), each.stats.number("A") or 0),
                )
                self.free = [each for each in self.free if each != best]
                draft.champion, self.offered_champion = (
                    (best.stats, None) if self.champion_entry else (None, best.stats)
                )

    def _role(self, entry: Entry) -> str | None:
        name = words.bare(entry.name)
        if words.MAGIC(name) or entry in self.counted or words.WRAPPER(name):
            return None
        for role, pattern in (
            ("general", words.GENERAL),
            ("battle_standard", words.BATTLE_STANDARD),
            ("standard", words.STANDARD),
            ("musician", words.MUSICIAN),
        ):
            if pattern(name):
                return role
        if words.MAGIC(entry.group) or words.gear_in(name)[0] or not self.counted:
            return None
        if self._in_command(entry):
            steed = words.MOUNT(name) and any(map(is_beast, stats_of(entry))) and entry.number == 1
            if steed and not any(leads(own, each.stats) for own in stats_of(entry) for each in self.free):
                self.apart.add(entry)  # the champion's, and no trooper's
                self.free = [each for each in self.free if each.holder is not entry]
                return None
            return "champion"
        # With no group to go by, he is a single model like the others, but for an Attack more.
        own = stats_of(entry) or [
            each.stats for each in self.free if fold(each.stats.name) == fold(entry.name)
        ]
        leading = any(leads(stats, each.stats) for stats in own for each in self.free)
        return "champion" if leading or (words.CHAMPION(name) and not self.parent[entry].group) else None

    def _belongings(self, draft: Draft) -> None:
        for entry in self.entries:
            line = list(self._line(entry))
            if owner := next((each for each in line if each in self.apart), None):
                if entry is owner and entry not in self.parts:
                    draft.left_out.append(
                        entry.name if entry.number == 1 else f"{entry.number} × {entry.name}"
                    )
                elif owner in self.parts:
                    draft.left_out += [
                        f"{name} ({owner.name})"
                        for name in ([entry.name] if entry is not owner else entry.rules)
                    ]
                continue
            group = "::".join(
                part
                for each in reversed(line)
                for part in (
                    each.group,
                    each.name * (each is not entry and words.WRAPPER(words.bare(each.name))),
                )
                if part
            )
            if entry not in self.parts:
                draft.items.append(replace(entry, group=group))
                continue
            (draft.mount_rules if entry in self.steeds else draft.rules).extend(entry.rules)
            # Gear may be no more than a profile on the unit, or a word in a mount's name.
            draft.items += [
                Entry(each.name, profiles=[each]) for each in entry.profiles if not Stats.of(each)
            ]
            if entry in self.steeds and (
                "barding" in words.gear_in(entry.name)[0] or "barded" in fold(entry.name).split()
            ):
                draft.items.append(Entry("barding"))
