"""One combat as its round opens: who is in it, how they stand, and who touches whom."""

from functools import cached_property
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.regiment.geometry import contact
from fracas.systems.regiment.geometry.alignment import Meeting, align, linked
from fracas.systems.regiment.geometry.contact import Group, Touches
from fracas.systems.regiment.geometry.formation import Formation, formation_of, is_wedge
from fracas.systems.regiment.hooks import Behaviour, Situation, SpecialRule
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.conditions import Fact
from fracas.systems.regiment.rules.effect_rule import Held
from fracas.systems.regiment.rules.effects import Fighter, body_behaviour, names_in_play, part_behaviour
from fracas.systems.regiment.state import FRONT, Board, Duel, Link, Links, Status
from fracas.systems.regiment.troops import Armies, Part, Survivors
from fracas.systems.regiment.weapons import WEAPONS

LEAST_STRENGTH = 5  # to cancel ranks, or to earn a flank or rear bonus


class Participant(NamedTuple):
    body: int
    survivors: Survivors
    status: Status
    facts: frozenset[Fact] = frozenset()
    auras: tuple[Held, ...] = ()


class Combat:
    def __init__(
        self,
        armies: Armies,
        links: Links,
        members: tuple[Participant, ...],
        weapons: tuple[str, ...],
        without: str = "",
    ) -> None:
        self.armies, self.links, self.weapons = armies, links, weapons
        self._members, self._without = {member.body: member for member in members}, without
        self.bodies = tuple(member.body for member in members)
        self.survivors = {member.body: member.survivors for member in members}
        self.statuses = {member.body: member.status for member in members}
        self.sides = tuple(tuple(b for b in self.bodies if armies.bodies[b].side == side) for side in (0, 1))
        self.living = frozenset(part for member in members for part in member.survivors.living)
        self.charges = tuple(link for link in links if link.charged and not self._is_blunted(link))
        self.charging = frozenset(link.unit for link in self.charges)
        self.first_round = frozenset(member.body for member in members if member.status.first_round)

    def _is_blunted(self, charge: Link) -> bool:
        """Some defences take all the good out of a charge on their front. A1.4."""
        if charge.face != FRONT or "denies" not in self.armies.keys:
            return False
        situation = self._situation(charge.against, self.survivors[charge.against].living, False)
        return "charge" in body_behaviour(self.armies, situation, self.survivors[charge.unit].living).denies

    @cached
    def without(self, name: str) -> "Combat":
        """As it would be without the effects of that name."""
        return Combat(self.armies, self.links, tuple(self._members.values()), self.weapons, name)

    @cached_property
    def names_in_play(self) -> list[str]:
        return names_in_play(self.armies, map(self.opening, self.bodies))

    def _formation(self, body: int, retired: int | None = None) -> Formation:
        return formation_of(self.armies.bodies[body], self.statuses[body], self.survivors[body], retired)

    @cached_property
    def formations(self) -> dict[int, Formation]:
        return {body: self._formation(body) for body in self.bodies}

    @cached_property
    def meetings(self) -> tuple[Meeting, ...]:
        sizes = [(body, self.armies.bodies[body].side, each.size) for body, each in self.formations.items()]
        return align(self.links, tuple(sizes))

    @cached
    def situation(self, body: int, retired: int | None, living: tuple[int, ...]) -> Situation:
        return self._situation(
            body, tuple([part for part in living if part != retired]), body in self.charging
        )

    def _situation(self, body: int, living: tuple[int, ...], charging: bool) -> Situation:
        _body, _survivors, status, facts, auras = self._members[body]
        own = living, charging, status.first_round, status.flags, status.afraid, status.obstacle
        return Situation(*own, status.given, facts, auras, without=self._without)

    def strength(self, body: int) -> int:
        return self.survivors[body].strength

    def opening(self, body: int, retired: int | None = None) -> Situation:
        return self.situation(body, retired, self.survivors[body].living)

    @cached
    def enemy_parts(self, body: int) -> tuple[int, ...]:
        enemies = [link.other(body) for link in self.links if link.holds(body)]
        return tuple(part for enemy in enemies for part in self.survivors[enemy].living)

    def behaviour(self, body: int) -> Behaviour:
        return body_behaviour(self.armies, self.opening(body), self.enemy_parts(body))

    def part_behaviour(self, part: int) -> Behaviour:
        body = self.armies.parts[part].body
        return part_behaviour(self.armies, part, self.opening(body), self.enemy_parts(body))

    def fighter(self, index: int, duel: Duel | None = None, retired: int | None = None) -> Fighter:
        part, duelling = self.armies.parts[index], index in self.duellists(duel)
        return Fighter(
            part, self.opening(part.body, retired), part.weapon or self.weapons[part.combatant], duelling
        )

    def party(self, duellist: int) -> tuple[int, ...]:
        """A monster takes part in its rider's challenge, and a chariot does not. R11.5, R11.10."""
        mount = self.armies.parts[duellist].rides
        return (duellist,) if mount is None or self.armies.parts[mount].is_chariot else (duellist, mount)

    def duellists(self, duel: Duel | None) -> tuple[int, ...]:
        return (*self.party(duel.challenger), *self.party(duel.accepter)) if duel else ()

    @cached_property
    def touching(self) -> Touches:
        return self._touches(self.formations)

    def is_engaged(self, part: Part) -> bool:
        return any(model.part in (part.index, part.rides) for model in self.touching)

    def _touches(self, formations: dict[int, Formation]) -> Touches:
        laps = {body: status.lap for body, status in self.statuses.items() if status.lap}
        return contact.touches(self.armies, self.meetings, formations, laps)

    def groups(self, duel: Duel | None, retired: int | None, living: frozenset[int]) -> list[Group]:
        """A model fights if it touches an enemy, or supports one that does. R3.1, R3.5."""
        formations = self._face_to_face({body: self._formation(body, retired) for body in self.bodies}, duel)
        touching = self.touching if formations == self.formations else self._touches(formations)
        ranks = {part: self.fighting_ranks(part) for part in self.living}
        wedges = [body for body in self.charging if is_wedge(self.armies.bodies[body], formations[body])]
        reach = contact.with_supporting_ranks(self.armies, touching, self.meetings, formations, ranks, wedges)
        return contact.groups(self.armies, reach, touching if self.armies.sees_contact else {}, living)

    def fighting_ranks(self, index: int) -> int:
        """Some weapons let a part's troopers fight in several ranks on foot, and effects may add more.
        There is one fewer on the charge. R3.5, R3.6."""
        part = self.armies.parts[index]
        is_ranked = part.kind == "troopers" and part.on_foot
        ranks = WEAPONS[part.weapon or self.weapons[part.combatant]].ranks if is_ranked else 1
        ranks += self.part_behaviour(index).fighting_ranks if "ranks" in self.armies.keys else 0
        return max(1, ranks - 1 if part.body in self.charging else ranks)

    def wedge_rule(self, body: int) -> list[str]:
        """The rule by which a body stands as a wedge of more than one rank, if it does. A1.2."""
        own, formation = self.armies.bodies[body], self.formations[body]
        return [own.parts[0].nature.wedge_rule] if is_wedge(own, formation) and formation.rows[1:] else []

    def rules_in_force(self, body: int) -> set[SpecialRule]:
        """For anyone in a body."""
        return set[SpecialRule]().union(
            *(self.part_behaviour(part).rules for part in self.survivors[body].living)
        )

    def _face_to_face(self, formations: dict[int, Formation], duel: Duel | None) -> dict[int, Formation]:
        """The accepter changes places to face the challenger, if their units touch. R11.5."""
        if duel is None:
            return formations
        challenger, accepter = (self.armies.parts[part] for part in duel)
        own, theirs = formations[accepter.body], formations[challenger.body]
        facing = [
            mine.cell
            for mine, his in contact.touching_bases(self.meetings, formations)
            if (mine.body, his.body) == (accepter.body, challenger.body)
            and theirs.part_in(his.cell) in (challenger.index, challenger.rides)
        ]
        stands = any(accepter.index in row for row in own.rows) and accepter.spaces == (1, 1)
        free = [cell for cell in facing if self.armies.parts[own.part_in(cell)].spaces == (1, 1)]
        if not stands or not free or any(own.part_in(cell) == accepter.index for cell in facing):
            return formations
        return formations | {accepter.body: own.swapped(accepter.index, free[len(free) // 2])}

    @cached_property
    def last_winner(self) -> int | None:
        winners = [side for side in (0, 1) if any(self.statuses[body].won for body in self.sides[side])]
        return winners[0] if len(winners) == 1 else None


# Rounds that open alike share one Combat, so that states compare equal.
_combat = cached(Combat)


def combats_on(field: Battlefield, board: Board) -> tuple[Combat, ...]:
    armies, combats = field.armies, []
    battle = Battle(field, AfterResults(board)) if armies.has_circumstances else None
    for links, bodies in linked(board.links):
        members = [
            Participant(b, armies.bodies[b].survivors(board.wounds), board.statuses[b]) for b in bodies
        ]
        if battle:
            situations = zip(members, map(battle.situation, bodies), strict=True)
            members = [each._replace(facts=now.facts, auras=now.auras) for each, now in situations]
        combats.append(_combat(armies, links, tuple(members), board.weapons))
    return tuple(combats)
