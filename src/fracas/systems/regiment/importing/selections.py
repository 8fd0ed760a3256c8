"""A unit's tree of selections: which count its models, which are its command, and which it carries."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.plugins.importer import Entry
from fracas.core.scenario.spelling import fold
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.glossary import CHARACTERISTICS, likeness
from fracas.systems.regiment.importing.stats import Stats
from fracas.systems.regiment.packs.names import mentions
from fracas.systems.regiment.phrasebook import _

_MOST_PARTS = 400  # selections and profiles in one unit
_MOST_PROFILES = 40
ALIKE = 0.72
_NUMBERS = {"two": 2, "three": 3, "four": 4, "dos": 2, "tres": 3, "cuatro": 4, "deux": 2, "trois": 3}


class Listed(NamedTuple):
    """A model's profile, and the selection that it is listed under."""

    stats: Stats
    holder: Entry


def stats_of(entry: Entry) -> list[Stats]:
    return [stats for stats in map(Stats.of, entry.profiles) if stats]


def stats_in(entry: Entry) -> list[Stats]:
    """Its own profiles, then those of all that it holds."""
    return [stats for each in entry.walk() for stats in stats_of(each)]


def wounds(stats: Stats) -> int:
    return stats.number("W") or 0


def named_after(selection: str, profile: str) -> bool:
    """Whether a selection is called after a profile, as "Nightmares" is after "Nightmare coach"."""
    first = words.bare(profile).partition(" ")[0]
    return likeness(selection, profile) > 0.8 or words.bare(selection).removesuffix("s") == first


def number_in_name(name: str) -> int | None:
    """As in "3 Crew", "Two Steeds" and "Wolf (x3)"."""
    found = re.match(r"([1-9])\b(?!-)", name) or re.search(r"\b[x×] ?([1-9])\)?$", name)
    return int(found[1]) if found else _NUMBERS.get(fold(name).partition(" ")[0])


def check_parts(unit: Entry) -> None:
    if sum(1 + len(each.profiles) + len(each.offers) for each in unit.walk()) > _MOST_PARTS:
        raise InputError(_("it has more than the limit of {limit} parts", limit=_MOST_PARTS))
    if len(stats_in(unit)) > _MOST_PROFILES:
        raise InputError(_("it has more than the limit of {limit} profiles", limit=_MOST_PROFILES))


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


def fights_differently(one: Stats, other: Stats) -> bool:
    keys = ("WS", "S", "T", "W", "A")
    return one.has(*keys) and any(one.number(key) != other.number(key) for key in keys)


def is_another_fighter(stats: Stats, fighter: Stats) -> bool:
    """And not a champion who was not bought, another form of the same hero, or a beast."""
    is_other = not leads(stats, fighter) and not is_beast(stats) and likeness(stats.name, fighter.name) <= 0.8
    return is_other and fights_differently(stats, fighter)


class Selections:
    def __init__(self, unit: Entry) -> None:
        self.unit = unit
        self.entries = list(unit.walk())
        self.parent = {child: each for each in self.entries for child in (*each.children, *each.offers)}
        self.listed = [Listed(stats, each) for each in self.entries for stats in stats_of(each)]
        self.free = list(self.listed)  # the profiles that have no role yet
        self.parts: set[Entry] = {unit}  # they stand for the models themselves, not for something carried
        self.apart: set[Entry] = set()  # what they hold is not the troopers'
        self.behind: set[Entry] = set()  # the second kind of a mixed unit
        self.steeds: set[Entry] = set()
        self.counted: list[Entry] = []
        self.champion_entry: Entry | None = None
        self.bearers: list[Entry] = []  # the standard and the musician
        self.offered: dict[str, Entry] = {}  # command that a catalogue has on offer
        self.offered_champion: Stats | None = None

    def line(self, entry: Entry) -> Iterator[Entry]:
        """The entry and those above it, short of the unit."""
        while entry is not self.unit:
            yield entry
            entry = self.parent[entry]

    def take(self, profile: Listed) -> Stats:
        """Claims a profile, and any copy of it."""
        copies = [
            each
            for each in self.free
            if same(each.stats, profile.stats) and each.stats.name == profile.stats.name
        ]
        self.free = [each for each in self.free if each not in copies]
        self.parts.update(each.holder for each in copies)
        return profile.stats

    def ride(self, draft: Draft, mount: Listed) -> None:
        draft.mount = self.take(mount)
        holders = [mount.holder] if mount.holder is not self.unit else []
        holders = holders or [each for each in self.entries[1:] if _stands_for(each, mount.stats)]
        self.steeds.update(each for each in holders if each.kind != "model" or mount.holder is each)
        # Some lists wrap a mount in a selection that holds nothing else.
        wrappers = [self.parent[each] for each in self.steeds if self.parent[each].children == [each]]
        self.steeds.update(
            each
            for each in wrappers
            if each.kind == "upgrade" and each is not self.unit and not stats_of(each)
        )
        self.steeds -= {each.holder for each in self.free} | {
            each for each in self.counted if likeness(each.name, self.unit.name) > ALIKE
        }
        self.parts |= self.steeds
        self.counted = [each for each in self.counted if each not in self.steeds]

    def fighter(self, name: str) -> Listed:
        """The free profile most like the unit's name and that of its commonest model."""
        main = max(self.counted, key=lambda each: each.number, default=self.unit)
        able = [each for each in self.free if each.stats.has("WS") and each.stats.number("WS") is not None]
        if not (able := able or self.free):
            raise InputError(_("it has no profile for a model that fights"))

        def fit(profile: Listed) -> float:
            own = profile.holder is main and not any(
                each.holder is self.unit and likeness(each.stats.name, main.name) > 0.85 for each in able
            )
            return (
                likeness(profile.stats.name, main.name)
                + likeness(profile.stats.name, name) / 2
                + own
                + profile.stats.has("T", "W", "Ld") / 4
            )

        return max(able, key=fit)

    def _in_command(self, entry: Entry) -> bool:
        return words.COMMAND(entry.group.rpartition("::")[2], self.parent[entry].name)

    def _counted(self) -> list[Entry]:
        """The selections whose numbers are numbers of models."""
        inner = [each for each in self.entries[1:] if not self._in_command(each)]
        inner = [each for each in inner if not any(words.MOUNTS(above.group) for above in self.line(each))]
        inner = [each for each in inner if not role_in_brackets(each)]
        if not (models := [each for each in inner if each.kind == "model"]):
            return [each for each in inner if self._counts_models(each)]
        # A second kind of model may be a mere upgrade, with its profile on the unit.
        names = [each.name for each in stats_of(self.unit) if each.has("WS", "T", "W", "Ld")]
        names = [name for name in names if not any(likeness(name, each.name) > 0.85 for each in models)]
        names = [name for name in names if not words.MOUNT(name)]
        second = [each for each in self.unit.children if each.kind != "model" and each.number > 1]
        second = [each for each in second if any(likeness(each.name, name) > 0.85 for name in names)]
        return [each for each in inner if each in models or each in second]

    def _counts_models(self, entry: Entry) -> bool:
        """Spanish data types the counted entry as an upgrade."""
        own = stats_of(entry)
        if words.gear_in(entry.name)[0] or any(each.number("WS") is None and each.has("A") for each in own):
            return False
        if own and self.parent[entry] is not self.unit and words.PACK(self.parent[entry].name):
            return True
        if likeness(entry.name, self.unit.name) > ALIKE:
            return bool(entry.number > 1 or entry.points)
        carried = [each.name for each in entry.children] + [each.name for each in entry.profiles]
        return entry.number > 1 and bool(
            own
            or words.CREW(entry.name)
            or any(likeness(entry.name, each.stats.name) > ALIKE for each in self.free)
            or (
                entry.points
                and any(words.gear_in(name)[1] for name in carried)
                and not words.MAGIC(entry.group)
            )
        )

    def _command(self, draft: Draft) -> None:
        offers = [offer for each in self.entries for offer in each.offers]
        inside = [
            each for offer in offers if words.COMMAND(offer.name) for each in (*offer.children, *offer.offers)
        ]
        self.parent |= {each: offer for offer in offers for each in (*offer.children, *offer.offers)}
        # A regiment's named leader is its champion, before any other who is called that.
        chosen = sorted(self.entries[1:], key=lambda each: not words.LEADER(*words.remarks(each.name)))
        for entry in (*chosen, *offers, *inside):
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
                if role == "champion":
                    self.champion_entry = entry
                else:
                    self.bearers.append(entry)
        draft.command.sort(key=[self._role(each) for each in self.entries[1:]].index)
        if champion := self.champion_entry or self.offered.get("champion"):
            own = [Listed(stats, champion) for stats in stats_of(champion) if not is_beast(stats)]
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
        if self.counted and (role := role_in_brackets(entry)):
            return role
        if words.MAGIC(name) or entry in self.counted or words.WRAPPER(name):
            return None
        if words.MAGIC(entry.group.rpartition("::")[2]) and words.BANNERS(entry.group):
            return None  # the Battle Banner has the battle standard's name in Spanish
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
        is_hero = any(
            stats.number("BS") and wounds(stats) > 1 and fights_differently(stats, each.stats)
            for stats in own
            for each in self.free
        )
        leading = leading or (
            is_hero and entry.number == 1 and words.HIRED(*self.unit.categories) and not stats_of(entry)
        )
        return "champion" if leading or (words.CHAMPION(name) and not self.parent[entry].group) else None


def _stands_for(entry: Entry, beast: Stats) -> bool:
    """As "Two Steeds" does for a "Chariot Steed", and "Boar beasts" for a "Boar"."""
    name = entry.name.partition(" ")[2] if number_in_name(entry.name) else entry.name
    is_several = entry.number > 1 or name != entry.name
    is_other = (
        entry.kind == "model" or entry.rules or words.CHARIOT(name) or words.CREW(name) or words.RIDERS(name)
    )
    shares_words = mentions([beast.name], [name]) or mentions([name], [beast.name])
    return named_after(entry.name, beast.name) or (is_several and shares_words and not is_other)


def role_in_brackets(entry: Entry) -> str | None:
    """A regiment of renown names its command: "Ibn (standard bearer)"."""
    roles = (
        ("standard", words.STANDARD),
        ("musician", words.MUSICIAN),
        ("champion", words.LEADER),
        ("champion", words.CHAMPION),
    )
    remarks = words.remarks(entry.name) if entry.number == 1 else []
    return next(
        (role for role, pattern in roles if pattern(*remarks) and not words.BATTLE_STANDARD(*remarks)), None
    )
