"""One combat as its round opens: who is in it, how they stand, and who touches whom."""

from functools import cached_property
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.systems.regiment.geometry import contact
from fracas.systems.regiment.geometry.alignment import Meeting, align, linked
from fracas.systems.regiment.geometry.contact import Group, Touches
from fracas.systems.regiment.geometry.formation import Formation, formation_of
from fracas.systems.regiment.hooks import Behaviour, Situation
from fracas.systems.regiment.rules.effects import Fighter, body_behaviour, part_behaviour
from fracas.systems.regiment.state import Board, Duel, Links, Status
from fracas.systems.regiment.troops import Armies, Part, Survivors
from fracas.systems.regiment.weapons import WEAPONS

LEAST_STRENGTH = 5  # to cancel ranks, or to earn a flank or rear bonus


class Participant(NamedTuple):
    body: int
    survivors: Survivors
    status: Status


class Combat:
    def __init__(
        self, armies: Armies, links: Links, members: tuple[Participant, ...], weapons: tuple[str, ...]
    ) -> None:
        self.armies, self.links, self.weapons = armies, links, weapons
        self.bodies = tuple(member.body for member in members)
        self.survivors = {member.body: member.survivors for member in members}
        self.statuses = {member.body: member.status for member in members}
        self.sides = tuple(tuple(b for b in self.bodies if armies.bodies[b].side == side) for side in (0, 1))
        self.living = frozenset(part for member in members for part in member.survivors.living)
        self.charging = frozenset(link.unit for link in links if link.charged)
        self.first_round = frozenset(member.body for member in members if member.status.first_round)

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
        status, present = self.statuses[body], tuple([part for part in living if part != retired])
        charging = body in self.charging
        return Situation(present, charging, status.first_round, status.flags, status.afraid, status.obstacle)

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
        return Fighter(part, self.opening(part.body, retired), self.weapons[part.combatant], duelling)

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
        ranks = {body: self.fighting_ranks(body) for body in self.bodies}
        reach = contact.with_supporting_ranks(self.armies, touching, self.meetings, formations, ranks)
        return contact.groups(self.armies, reach, touching if self.armies.sees_contact else {}, living)

    def fighting_ranks(self, body: int) -> int:
        """Some weapons fight in several ranks on foot, with one fewer on the charge. R3.5, R3.6."""
        troopers = self.armies.bodies[body].troopers
        if troopers is None or not troopers.on_foot:
            return 1
        ranks = WEAPONS[self.weapons[troopers.combatant]].ranks
        return max(1, ranks - 1) if body in self.charging else ranks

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


def combats_on(armies: Armies, board: Board) -> tuple[Combat, ...]:
    combats = []
    for links, bodies in linked(board.links):
        members = [
            Participant(b, armies.bodies[b].survivors(board.wounds), board.statuses[b]) for b in bodies
        ]
        combats.append(_combat(armies, links, tuple(members), board.weapons))
    return tuple(combats)
