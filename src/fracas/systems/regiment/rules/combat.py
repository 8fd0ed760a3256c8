"""R1.3. One combat as its round opens: who is in it, how they stand, and who touches whom."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from fracas.core.caching import cached
from fracas.systems.regiment.geometry import contact
from fracas.systems.regiment.geometry.alignment import Meeting, align, groups
from fracas.systems.regiment.geometry.contact import Touches
from fracas.systems.regiment.geometry.formation import Formation, formation_of, rank_bonus
from fracas.systems.regiment.hooks import Temper
from fracas.systems.regiment.rules.attacks import Fighter
from fracas.systems.regiment.rules.effects import body_temper
from fracas.systems.regiment.state import FRONT, Board, Duel, Footing, Link, Status
from fracas.systems.regiment.troops import Armies, Muster
from fracas.systems.regiment.weapons import WEAPONS

LEAST_STRENGTH = 5  # to cancel ranks, or to earn a flank or rear bonus


class Combat:
    """Rounds that open alike share one of these, and with it all that it has worked out."""

    def __init__(
        self,
        armies: Armies,
        links: tuple[Link, ...],
        members: tuple[tuple[int, Muster, Status], ...],
        weapons: tuple[str, ...],
    ) -> None:
        self.armies, self.links, self.weapons = armies, links, weapons
        self.bodies = tuple(body for body, _muster, _status in members)
        self.musters = {body: muster for body, muster, _status in members}
        self.units = {body: status for body, _muster, status in members}
        self.sides = tuple(tuple(b for b in self.bodies if armies.bodies[b].side == side) for side in (0, 1))
        self.living = frozenset(part for muster in self.musters.values() for part in muster.living)
        self.charging = frozenset(link.unit for link in links if link.charged)
        self.first_round = frozenset(body for body in self.bodies if self.units[body].first_round)
        self.known: dict[Any, Any] = {}  # what later steps have worked out from it

    def names(self, side: int) -> list[str]:
        return [self.armies.bodies[body].name for body in self.sides[side]]

    def formations(self, retired: int | None = None) -> dict[int, Formation]:
        return {
            body: formation_of(self.armies.bodies[body], self.units[body], self.musters[body], retired)
            for body in self.bodies
        }

    @cached_property
    def meetings(self) -> tuple[Meeting, ...]:
        formations = self.formations()
        return align(
            self.links, tuple((b, self.armies.bodies[b].side, formations[b].size) for b in self.bodies)
        )

    def footing(self, body: int, retired: int | None = None, living: Sequence[int] | None = None) -> Footing:
        status = self.units[body]
        return Footing(
            tuple(
                part for part in (self.musters[body].living if living is None else living) if part != retired
            ),
            body in self.charging,
            status.first_round,
            status.frenzy_lost,
            status.afraid,
            status.obstacle,
        )

    def enemy_parts(self, body: int) -> tuple[int, ...]:
        enemies = [link.other(body) for link in self.links if link.holds(body)]
        return tuple(part for enemy in enemies for part in self.musters[enemy].living)

    def temper(self, body: int) -> Temper:
        return body_temper(self.armies, self.footing(body), self.enemy_parts(body))

    def fighter(self, index: int, duel: Duel | None = None, retired: int | None = None) -> Fighter:
        part = self.armies.parts[index]
        duelling = index in self.duellists(duel)
        return Fighter(part, self.footing(part.body, retired), self.weapons[part.combatant], duelling)

    def party(self, duellist: int) -> tuple[int, ...]:
        """R11.5 and R11.10. A monster takes part in its rider's challenge, and a chariot does not."""
        mount = self.armies.parts[duellist].rides
        return (duellist,) if mount is None or self.armies.parts[mount].is_chariot else (duellist, mount)

    def duellists(self, duel: Duel | None) -> tuple[int, ...]:
        return (*self.party(duel.challenger), *self.party(duel.accepter)) if duel else ()

    @cached_property
    def touching(self) -> Touches:
        return self._touches(self.formations())

    def _touches(self, formations: dict[int, Formation]) -> Touches:
        laps = {body: status.lap for body, status in self.units.items() if status.lap}
        return contact.touches(self.armies, self.meetings, formations, laps)

    def reach(self, duel: Duel | None, retired: int | None) -> Touches:
        """Every model that can strike, and at whom."""
        formations = self._face_to_face(self.formations(retired), duel)
        touching = self._touches(formations) if duel or retired is not None else self.touching
        ranks = {body: self.fighting_ranks(body) for body in self.bodies}
        return contact.with_supporting_ranks(self.armies, touching, self.meetings, formations, ranks)

    def fighting_ranks(self, body: int) -> int:
        """R3.5 and R3.6."""
        troopers = self.armies.bodies[body].troopers
        if troopers is None or not troopers.on_foot:
            return 1
        return max(1, WEAPONS[self.weapons[troopers.combatant]].ranks - (body in self.charging))

    def _face_to_face(self, formations: dict[int, Formation], duel: Duel | None) -> dict[int, Formation]:
        """R11.5. The accepter changes places to face the challenger, if their units touch."""
        if duel is None:
            return formations
        challenger, accepter = (self.armies.parts[part] for part in duel)
        own, theirs = formations[accepter.body], formations[challenger.body]
        facing = []
        for one, _face, cell, other, _where, opposite in contact.touching_cells(self.meetings, formations):
            if {one, other} == {challenger.body, accepter.body}:
                mine, his = (cell, opposite) if one == accepter.body else (opposite, cell)
                if theirs.part_in(his) in (challenger.index, challenger.rides):
                    facing.append(mine)
        stands = any(accepter.index in row for row in own.rows) and accepter.spaces == (1, 1)
        free = [cell for cell in facing if self.armies.parts[own.part_in(cell)].spaces == (1, 1)]
        if not stands or not free or any(own.part_in(cell) == accepter.index for cell in facing):
            return formations
        return formations | {accepter.body: own.swapped(accepter.index, free[len(free) // 2])}

    @cached_property
    def counting_ranks(self) -> list[int]:
        """R13.4. The bodies whose ranks count."""
        cancelled = {
            link.against
            for link in self.links
            if link.face != FRONT
            and self.musters[link.unit].strength >= LEAST_STRENGTH
            and self.temper(link.unit).cancels_ranks
        }
        return [body for body in self.bodies if body not in cancelled and self.temper(body).counts_ranks]

    @cached_property
    def ranks(self) -> tuple[int, ...]:
        """R13.3. Each side's bonus, fixed before any blow."""
        formations, counted = self.formations(), self.counting_ranks
        return tuple(
            max((rank_bonus(formations[body]) for body in side if body in counted), default=0)
            for side in self.sides
        )

    @cached_property
    def last_winner(self) -> int | None:
        winners = [side for side in (0, 1) if any(self.units[body].won for body in self.sides[side])]
        return winners[0] if len(winners) == 1 else None


@cached
def _shared(
    armies: Armies,
    links: tuple[Link, ...],
    members: tuple[tuple[int, Muster, Status], ...],
    weapons: tuple[str, ...],
) -> Combat:
    return Combat(armies, links, members, weapons)


@lru_cache(maxsize=4096)
def linked(links: tuple[Link, ...]) -> tuple[tuple[tuple[Link, ...], tuple[int, ...]], ...]:
    """The links and the bodies of each combat."""
    return tuple(
        (tuple(links[n] for n in group), tuple(sorted({body for n in group for body in links[n][:2]})))
        for group in groups([link[:2] for link in links])
    )


def linked_to(body: int, links: Sequence[Link]) -> tuple[tuple[Link, ...], tuple[int, ...]]:
    """The same, of the combat that one body is in."""
    return next(each for each in linked(tuple(links)) if body in each[1])


def combats_on(armies: Armies, board: Board) -> tuple[Combat, ...]:
    wounds, units, all_bodies = board.wounds, board.units, armies.bodies
    return tuple(
        _shared(
            armies, links, tuple([(b, all_bodies[b].muster(wounds), units[b]) for b in bodies]), board.weapons
        )
        for links, bodies in linked(board.links)
    )
