"""Works out which of a selection's profiles is the trooper's, the champion's or the mount's.

Nothing in a list marks them, so this goes by where each one hangs, what it is called and what it lacks.
"""

from dataclasses import replace

from fracas.core.language import listed
from fracas.core.plugins.importer import Entry
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.belongings import share_out
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.glossary import likeness
from fracas.systems.regiment.importing.selections import (
    Listed,
    Selections,
    is_another_fighter,
    is_beast,
    is_body,
    leads,
    named_after,
    role_in_brackets,
    same,
    stats_of,
    wounds,
)
from fracas.systems.regiment.importing.stats import Stats
from fracas.systems.regiment.importing.vehicles import fill_vehicle
from fracas.systems.regiment.phrasebook import _


class Roles(Selections):
    """Shares one unit's selections out among the parts of a draft."""

    def draft(self, army: str) -> Draft:
        draft = Draft(self.unit.name, self.free[0].stats, army=army, categories=self.unit.categories)
        self.counted = self._counted()
        self._command(draft)
        pushed = [
            each for each in self.free[1:] if words.PUSHED(each.stats.name) and each.stats.has("T", "W")
        ]
        bodies = [each for each in self.free if is_body(each.stats) and each not in pushed]
        mount = pushed[0] if pushed else self._mount()
        if mount and bodies and self._is_ridden(bodies[0]):
            mount = None
        crewed = any(each.stats.has("WS") for each in self.free)
        if bodies and not self._is_ridden(bodies[0]) and (crewed or not bodies[0].stats.has("Ld")):
            fill_vehicle(self, draft, bodies[0], mount)
        else:
            self._troops(draft, mount)
        self._champion(draft)
        self._overseer(draft)
        self._others(draft)
        share_out(self, draft)
        return draft

    def _is_ridden(self, profile: Listed) -> bool:
        """Whether a profile is that of something bought for a character."""
        if profile.holder is self.unit or self.counted:
            return any(words.MOUNTS(each.group) for each in self.line(profile.holder))
        return any(each.stats.has("WS", "T", "W", "M") for each in self.free if each.holder is self.unit)

    def _in_mounts(self, profile: Listed) -> bool:
        line = list(self.line(profile.holder))
        wrappers = [each.name for each in line[1:] if words.WRAPPER(words.bare(each.name))]
        return words.MOUNTS(*wrappers, *(each.group.rpartition("::")[2] for each in line))

    def _mount(self) -> Listed | None:
        best = max(self.free, key=self._signs_of_a_mount, default=None)
        return best if best and self._signs_of_a_mount(best) else None

    def _signs_of_a_mount(self, profile: Listed) -> int:
        stats = profile.stats
        riders = [each for each in self.free if each.stats.has("WS") and not same(each.stats, stats)]
        if is_body(stats) or not stats.has("M"):
            return 0
        if self._in_mounts(profile):
            return 4
        if profile.holder is self.champion_entry and all(each.stats.has("M") for each in riders):
            return 0  # his own, where the others are on foot
        if not riders or any(
            profile.holder in list(self.line(each))[1:] for each in self.counted if wounds(stats) > 1
        ):
            return 0
        if (speed := stats.number("M")) is None:
            return 3 * (not stats.has("T", "W") and not stats.number("BS"))
        named = words.MOUNT(stats.name) or words.ANIMAL(stats.cells.get("type", ""))
        speeds = [each.stats.number("M") or 0 for each in riders]
        if stats.number("BS"):
            return named and speed > max(speeds)
        if not stats.has("T", "W") or not all(each.stats.has("M") for each in riders):
            return 3
        others = [each.holder for each in riders if each.holder is not profile.holder]
        if (
            profile.holder in self.counted
            and len(others) == len(riders)
            and any(each in self.counted for each in others)
        ):
            return 0  # a herd and its drivers
        if speed <= min(speeds):
            return named and not self.counted
        return named + all(
            speed > (each.stats.number("M") or 0) for each in riders if not is_beast(each.stats)
        )

    def _troops(self, draft: Draft, mount: Listed | None) -> None:
        if mount:
            self.ride(draft, mount)
        leaves = [
            each for each in self.counted if not any(inner in self.counted for inner in list(each.walk())[1:])
        ]
        kinds = self._kinds(leaves)
        trooper = _front_rank(kinds) if len(kinds) > 1 else self.fighter(self.unit.name)
        draft.trooper = self.take(trooper)
        holder = trooper.holder
        if holder is not self.unit and not self.counted and not named_after(holder.name, self.unit.name):
            draft.unread.append(holder.name)  # a bloodline, say
        self.parts.update(self.counted)
        draft.models = sum(each.number for each in leaves) if leaves else self.unit.number
        if len(kinds) > 1:
            self._mixed(draft, kinds, trooper)
        if draft.mount and draft.mount.has("T", "W") and not draft.trooper.has("W"):
            _pool(draft, draft.mount, riders=draft.models // max(self.unit.number, 1))
            draft.models = self.unit.number
        elif leaves:
            draft.models += self._named_command(draft.models)
        tags = [*self.unit.categories, *draft.trooper.cells.get("type", "").split(",")]
        draft.character = draft.models == 1 and (
            words.CHARACTER(*tags) or bool({"general", "battle_standard"} & draft.given.keys())
        )
        self._doubts(draft, leaves)

    def _kinds(self, leaves: list[Entry]) -> dict[Listed, list[Entry]]:
        """The counted selections by their profiles: their own, or those that they are called after."""
        kinds: dict[Listed, list[Entry]] = {}
        able = [each for each in self.free if each.stats.number("WS") is not None]
        for leaf in leaves:
            own = [each for each in able if each.holder is leaf]
            own = own or [each for each in able if likeness(each.stats.name, leaf.name) > 0.8]
            if own:
                best = max(own, key=lambda each: likeness(each.stats.name, leaf.name))
                alike = next((each for each in kinds if same(each.stats, best.stats)), best)
                kinds.setdefault(alike, []).append(leaf)
        return kinds

    def _mixed(self, draft: Draft, kinds: dict[Listed, list[Entry]], trooper: Listed) -> None:
        """A lone leader is the champion. The commonest of the other kinds stands behind the troopers."""
        others = sorted(
            (each for each in kinds if each is not trooper), key=lambda each: -_number(kinds[each])
        )
        for kind in others:
            self.take(kind)
            entries = kinds[kind]
            if (
                _number(entries) == 1
                and _outranks(kind, trooper)
                and not (draft.champion or self.champion_entry)
            ):
                draft.champion, self.champion_entry = kind.stats, entries[0]
                draft.doubts.append(_("{name} is taken as its champion.", name=entries[0].name))
            elif not draft.mixed and not draft.mount:
                draft.mixed = Draft(kind.stats.name[:100], kind.stats, _number(entries))
                draft.models -= draft.mixed.models
                self.behind.update(entries)
                both = listed([f"{_number(kinds[each])} × {kinds[each][0].name}" for each in (trooper, kind)])
                draft.notes.append("mixed: " + _("it has {models}, with the first in front.", models=both))
            else:
                self.apart.update(entries)
                draft.left_out.append(name := f"{_number(entries)} × {entries[0].name}")
                draft.doubts.append(
                    _("{models} fight as {trooper}.", models=name, trooper=draft.trooper.name)
                )

    def _named_command(self, counted: int) -> int:
        """Command are counted already, but for those whom a regiment of renown lists beside its troops."""
        named = [each for each in self.unit.children if stats_of(each) and each not in self.counted]
        extra = [each for each in named if role_in_brackets(each) and not self._in_command(each)]
        command = [each for each in self.unit.children if self._in_command(each) and each.number == 1]
        if len(command) > counted:
            extra += [each for each in named if each in command]
        return len(extra)

    def _doubts(self, draft: Draft, leaves: list[Entry]) -> None:
        if self.free and (packs := [each for each in leaves if words.PACK(each.name)]):
            draft.doubts.append(
                _(
                    "The list counts {count} × {name}, and each is taken to be one {trooper}.",
                    count=packs[0].number,
                    name=packs[0].name,
                    trooper=draft.trooper.name,
                )
            )
        if draft.character or wounds(draft.trooper) != 1:
            return
        if not leaves and draft.models == 1:
            draft.notes.append("models: " + _("the list gives none, so {value} is assumed.", value=1))
        if not draft.mount and words.MOUNTED(self.unit.name) and not words.HORSEMEN(self.unit.name):
            draft.doubts.append("mount: " + _("the list has no profile for one, so it fights on foot."))

    def _champion(self, draft: Draft) -> None:
        if self.champion_entry:
            self.apart.add(self.champion_entry)
        if draft.champion is None and self.champion_entry:
            fighter = draft.crew or draft.trooper
            found = [each for each in self.free if leads(each.stats, fighter)]
            heroes = [
                each
                for each in self.free
                if each.holder is self.unit and is_another_fighter(each.stats, fighter)
            ]
            if found := found or [each for each in heroes if wounds(each.stats) > wounds(fighter)]:
                draft.champion = self.take(found[0])

    def _overseer(self, draft: Draft) -> None:
        """An engineer or a bully who is bought for a machine is a second kind of crewman."""
        for profile in self.free if draft.machine else ():
            holder, stats = profile.holder, profile.stats
            is_his_own = holder not in self.parts or (holder in self.counted and len(stats_of(holder)) == 1)
            if is_his_own and stats.has("WS", "T", "W", "Ld") and not is_beast(stats):
                draft.mixed = Draft(stats.name[:100], self.take(profile), holder.number)
                self.behind.add(holder)
                return

    def _others(self, draft: Draft) -> None:
        fighter, names = draft.crew or draft.trooper, []
        unclaimed = [each for each in self.entries if each not in self.parts and each.children]
        for profile in self.free:
            if profile.holder not in self.parts:
                self.apart.add(profile.holder)
            # A champion's profile may sit on the unit whether or not he was bought.
            elif not same(profile.stats, fighter):
                names.append(shown(profile.stats.name))
                draft.unread += [profile.stats.name] * is_another_fighter(profile.stats, fighter)
                self.apart.update(each for each in unclaimed if likeness(each.name, profile.stats.name) > 0.8)
        if names:
            draft.notes.append(
                _(
                    "The profile of {trooper} is used, and not that of {others}.",
                    trooper=shown(fighter.name),
                    others=listed(list(dict.fromkeys(names))),
                )
            )


def _number(entries: list[Entry]) -> int:
    return sum(each.number for each in entries)


def _outranks(leader: Listed, trooper: Listed) -> bool:
    attacks = [each.stats.number("A") or 0 for each in (leader, trooper)]
    return attacks[0] > attacks[1] and not words.HANDLER(leader.stats.name) and not is_beast(leader.stats)


def _front_rank(kinds: dict[Listed, list[Entry]]) -> Listed:
    """The best fighters, unless they are handlers or a lone leader."""

    def claim(kind: Listed) -> tuple[bool, int, int]:
        number = _number(kinds[kind])
        leads = number == 1 and any(_outranks(kind, other) for other in kinds)
        might = sum(kind.stats.number(key) or 0 for key in ("WS", "S", "T", "A"))
        return not (leads or words.HANDLER(kind.stats.name)), might, number

    return max(kinds, key=claim)


def _pool(draft: Draft, monster: Stats, riders: int) -> None:
    """A monster whose riders cannot be attacked is one model, with the monster's hide."""
    hide = {key: cell for key, cell in monster.cells.items() if key in ("T", "W", "save", "ward", "type")}
    cells = {key: monster.cells[key] for key in monster.cells.keys() & {"Ld"}} | {
        **draft.trooper.cells,
        **hide,
    }
    if riders > 1 and (attacks := draft.trooper.number("A")):
        cells["A"] = str(attacks * riders)
        draft.notes.append(
            _("Its Attacks are those of {count} × {name}.", count=riders, name=draft.trooper.name)
        )
    draft.trooper = replace(draft.trooper, cells=cells)
    draft.mount = replace(
        monster, cells={key: cell for key, cell in monster.cells.items() if key not in hide}
    )
    draft.given["type"] = "monster"
    draft.notes.append(
        _("{one} and {other} are taken as one model.", one=monster.name, other=draft.trooper.name)
    )
