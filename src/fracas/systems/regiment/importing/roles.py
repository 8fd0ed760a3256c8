"""Works out which of a selection's profiles is the trooper's, the champion's or the mount's.

Nothing in a list marks them, so this goes by where each one hangs, what it is called and what it lacks.
"""

import re
from dataclasses import replace

from fracas.core.errors import InputError
from fracas.core.importing import Entry
from fracas.core.language import listed
from fracas.core.spelling import shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.glossary import likeness
from fracas.systems.regiment.importing.phrasebook import _
from fracas.systems.regiment.importing.selections import (
    ALIKE,
    Held,
    Selections,
    is_beast,
    is_body,
    leads,
    same,
)
from fracas.systems.regiment.importing.stats import Stats


class Casting(Selections):
    """Shares one unit's selections out among the parts of a draft."""

    def draft(self, army: str) -> Draft:
        draft = Draft(self.unit.name, self.free[0].stats, army=army, categories=self.unit.categories)
        self.counted = self._counted()
        self._command(draft)
        bodies = [each for each in self.free if is_body(each.stats)]
        mount = self._mount()
        if mount and bodies and self._is_ridden(bodies[0]):
            mount = None
        if bodies and not self._is_ridden(bodies[0]):
            self._vehicle(draft, bodies[0], mount)
        else:
            self._troops(draft, mount)
        self._champion(draft)
        self._others(draft)
        self._belongings(draft)
        return draft

    def _is_ridden(self, held: Held) -> bool:
        """Whether a profile is that of something bought for a character."""
        if held.holder is self.unit or self.counted:
            return any(words.MOUNTS(each.group) for each in self._line(held.holder))
        return any(each.stats.has("WS", "T", "W", "M") for each in self.free if each.holder is self.unit)

    def _in_mounts(self, held: Held) -> bool:
        return any(words.MOUNTS(each.group.rpartition("::")[2]) for each in self._line(held.holder))

    def _mount(self) -> Held | None:
        best = max(self.free, key=self._signs_of_a_mount, default=None)
        return best if best and self._signs_of_a_mount(best) else None

    def _signs_of_a_mount(self, held: Held) -> int:
        stats = held.stats
        riders = [each for each in self.free if each.stats.has("WS") and not same(each.stats, stats)]
        if is_body(stats) or not stats.has("M"):
            return 0
        if self._in_mounts(held):
            return 4
        if not riders or (speed := stats.number("M")) is None:
            return 0
        named = words.MOUNT(stats.name) or words.ANIMAL(stats.cells.get("type", ""))
        speeds = [each.stats.number("M") or 0 for each in riders]
        if stats.number("BS"):
            return named and speed > max(speeds)
        if not stats.has("T", "W") or not all(each.stats.has("M") for each in riders):
            return 3
        if held.holder in self.counted and any(each.holder in self.counted for each in riders):
            return 0  # a herd and its drivers
        if speed <= min(speeds):
            return named and not self.counted
        return named + all(
            speed > (each.stats.number("M") or 0) for each in riders if not is_beast(each.stats)
        )

    def _ride(self, draft: Draft, mount: Held) -> None:
        draft.mount = self._take(mount)
        holders = [mount.holder] if mount.holder is not self.unit else []
        holders = holders or [each for each in self.entries[1:] if _names(each.name, mount.stats.name)]
        self.steeds.update(each for each in holders if each.kind != "model" or mount.holder is each)
        self.steeds -= {each.holder for each in self.free} | {
            each for each in self.counted if likeness(each.name, self.unit.name) > ALIKE
        }
        self.parts |= self.steeds
        self.counted = [each for each in self.counted if each not in self.steeds]

    def _fighter(self, name: str) -> Held:
        """The free profile most like the unit's name and that of its commonest model."""
        main = max(self.counted, key=lambda each: each.number, default=self.unit)
        able = [each for each in self.free if each.stats.has("WS") and each.stats.number("WS") is not None]
        if not (able := able or self.free):
            raise InputError(_("it has no profile for a model that fights"))

        def fit(held: Held) -> float:
            own = held.holder is main and not any(
                each.holder is self.unit and likeness(each.stats.name, main.name) > 0.85 for each in able
            )
            return (
                likeness(held.stats.name, main.name)
                + likeness(held.stats.name, name) / 2
                + own
                + held.stats.has("T", "W", "Ld") / 4
            )

        return max(able, key=fit)

    def _troops(self, draft: Draft, mount: Held | None) -> None:
        if mount:
            self._ride(draft, mount)
        trooper = self._fighter(self.unit.name)
        draft.trooper = self._take(trooper)
        if trooper.holder is not self.unit and trooper.holder not in self.counted and not self.counted:
            draft.left_out.append(trooper.holder.name)  # a bloodline, say, of which only the profile is used
        leaves = [
            each for each in self.counted if not any(inner in self.counted for inner in list(each.walk())[1:])
        ]
        self.parts.update(self.counted)
        draft.models = sum(each.number for each in leaves) if leaves else self.unit.number
        if draft.mount and draft.mount.has("T", "W") and not draft.trooper.has("W"):
            _pool(draft, draft.mount)
            draft.models = self.unit.number
        tags = [*self.unit.categories, *draft.trooper.cells.get("type", "").split(",")]
        draft.character = draft.models == 1 and (
            words.CHARACTER(*tags) or bool({"general", "battle_standard"} & draft.given.keys())
        )
        for each in leaves:
            if other := next((held for held in self.free if held.holder is each), None):
                if trooper.holder is each or len(leaves) == 1:
                    continue
                self._take(other)
                self.apart.add(each)
                if not same(other.stats, draft.trooper):
                    message = _(
                        "{count} × {name} is counted with the profile of {trooper}.",
                        count=each.number,
                        name=each.name,
                        trooper=draft.trooper.name,
                    )
                    draft.doubts.append(message)
        if self.free and (packs := [each for each in leaves if words.PACK(each.name)]):
            draft.doubts.append(
                _(
                    "The list counts {count} × {name}, and each is taken to be one {trooper}.",
                    count=packs[0].number,
                    name=packs[0].name,
                    trooper=draft.trooper.name,
                )
            )

    def _vehicle(self, draft: Draft, body: Held, mount: Held | None) -> None:
        """A chariot fights as one model. A war machine is its crew."""
        self._take(body)
        if mount:
            self._ride(draft, mount)
        hulls = [
            each
            for each in self.entries[1:]
            if each is body.holder or _names(each.name, body.stats.name) or _names(each.name, self.unit.name)
        ]
        hulls = [each for each in hulls if not words.CREW(each.name)]
        self.counted = [each for each in self.counted if each not in hulls]
        crew = self._fighter("crew")
        self._take(crew)
        hands = [
            each
            for each in self.entries[1:]
            if each not in (*hulls, *self.steeds)
            and (
                each in self.counted
                or each is crew.holder
                or words.CREW(each.name)
                or _names(each.name, crew.stats.name)
            )
        ]
        hands = [
            each
            for each in hands
            if not any(held.holder is each for held in self.free)
            and not any(inner in hands for inner in list(each.walk())[1:])
        ]
        hands = [each for each in hands if each is not self.champion_entry]
        self.parts.update(hulls, hands, self.counted)
        heads = sum(_heads(each) for each in hands)
        vehicles = max((each.number for each in hulls), default=self.unit.number)
        if body.stats.has("S"):
            draft.trooper, draft.crew, draft.models = body.stats, crew.stats, vehicles
            draft.crew_count = heads // max(vehicles, 1) or _leading_number(crew.stats.name)
            draft.mount_count = sum(_heads(each) for each in self.steeds) // max(vehicles, 1) or None
        elif crew.stats.has("T", "W"):
            draft.trooper, draft.machine, draft.models = crew.stats, body.stats, heads or 3 * vehicles
            if not heads:
                draft.doubts.append(_("The list does not count the crew, so 3 for each machine are assumed."))
        else:
            draft.trooper = replace(crew.stats, cells={**crew.stats.cells, **body.stats.cells})
            draft.models = vehicles
            draft.notes.append(
                _("{one} and {other} are taken as one model.", one=body.stats.name, other=crew.stats.name)
            )

    def _champion(self, draft: Draft) -> None:
        if self.champion_entry:
            self.apart.add(self.champion_entry)
        if draft.champion is None and self.champion_entry:
            fighter = draft.crew or draft.trooper
            if found := next((each for each in self.free if leads(each.stats, fighter)), None):
                draft.champion = self._take(found)

    def _others(self, draft: Draft) -> None:
        fighter, names = draft.crew or draft.trooper, []
        for held in self.free:
            if held.holder not in self.parts:
                self.apart.add(held.holder)
            # A champion's profile may sit on the unit whether or not he was bought.
            elif not same(held.stats, fighter):
                names.append(shown(held.stats.name))
        if names:
            draft.notes.append(
                _(
                    "The profile of {trooper} is used, and not that of {others}.",
                    trooper=shown(fighter.name),
                    others=listed(list(dict.fromkeys(names))),
                )
            )


def _pool(draft: Draft, monster: Stats) -> None:
    """A monster whose riders cannot be attacked is one model, with the monster's hide."""
    hide = {key: cell for key, cell in monster.cells.items() if key in ("T", "W", "save", "ward", "type")}
    draft.trooper = replace(draft.trooper, cells={**draft.trooper.cells, **hide})
    draft.mount = replace(
        monster, cells={key: cell for key, cell in monster.cells.items() if key not in hide}
    )
    draft.given["type"] = "monster"
    draft.notes.append(
        _("{one} and {other} are taken as one model.", one=monster.name, other=draft.trooper.name)
    )


def _names(selection: str, profile: str) -> bool:
    """Whether a selection is called after a profile, as "Nightmares" is after "Nightmare coach"."""
    first = words.bare(profile).partition(" ")[0]
    return likeness(selection, profile) > 0.8 or words.bare(selection).removesuffix("s") == first


def _leading_number(name: str) -> int | None:
    found = re.match(r"([1-9])\b(?!-)", name)
    return int(found[1]) if found else None


def _heads(entry: Entry) -> int:
    """A selection may be "3 Crew", once."""
    return entry.number * (_leading_number(entry.name) or 1)
