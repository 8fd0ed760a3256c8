"""Who is in a combat as its round opens, and under what rules.

Nothing here knows how many troopers there are, so that rounds which differ only in that share the work.
"""

from typing import NamedTuple

from fracas.core.caching import cached, cached_property
from fracas.systems.regiment.hooks import Behaviour, Situation, SpecialRule
from fracas.systems.regiment.rules.conditions import Fact
from fracas.systems.regiment.rules.effect_rule import Held
from fracas.systems.regiment.rules.effects import Fighter, body_behaviour, names_in_play, part_behaviour
from fracas.systems.regiment.state import FRONT, Duel, Link, Links, Status
from fracas.systems.regiment.troops import Armies
from fracas.systems.regiment.weapons import WEAPONS


class Participant(NamedTuple):
    body: int
    living: tuple[int, ...]
    status: Status
    facts: frozenset[Fact] = frozenset()
    auras: tuple[Held, ...] = ()


class Lineup:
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
        self.bodies = tuple(self._members)
        self.living_in = {member.body: member.living for member in members}
        self.statuses = {member.body: member.status for member in members}
        self.sides = tuple(tuple(b for b in self.bodies if armies.bodies[b].side == side) for side in (0, 1))
        self.parts_of_side = [[part for body in side for part in self.living_in[body]] for side in self.sides]
        self.living = frozenset(part for member in members for part in member.living)
        self.charges = tuple(link for link in links if link.charged and not self._is_blunted(link))
        self.charging = frozenset(link.unit for link in self.charges)
        self.first_round = frozenset(member.body for member in members if member.status.first_round)

    def _is_blunted(self, charge: Link) -> bool:
        """Some defences take all the good out of a charge on their front. A1.4."""
        if charge.face != FRONT or "denies" not in self.armies.keys:
            return False
        situation = self._situation(charge.against, self.living_in[charge.against], False)
        return "charge" in body_behaviour(self.armies, situation, self.living_in[charge.unit]).denies

    @cached
    def without(self, name: str) -> "Lineup":
        """As it would be without the effects of that name."""
        return Lineup(self.armies, self.links, tuple(self._members.values()), self.weapons, name)

    @cached_property
    def names_in_play(self) -> list[str]:
        return names_in_play(self.armies, map(self.opening, self.bodies))

    @cached
    def situation(self, body: int, retired: int | None, living: tuple[int, ...]) -> Situation:
        return self._situation(
            body, tuple([part for part in living if part != retired]), body in self.charging
        )

    def _situation(self, body: int, living: tuple[int, ...], charging: bool) -> Situation:
        _body, _living, status, facts, auras = self._members[body]
        own = living, charging, status.first_round, status.flags, status.afraid, status.obstacle
        return Situation(*own, status.given, facts, auras, without=self._without)

    def opening(self, body: int, retired: int | None = None) -> Situation:
        return self.situation(body, retired, self.living_in[body])

    @cached
    def enemy_parts(self, body: int) -> tuple[int, ...]:
        enemies = [link.other(body) for link in self.links if link.holds(body)]
        return tuple(part for enemy in enemies for part in self.living_in[enemy])

    @cached
    def behaviour(self, body: int) -> Behaviour:
        return body_behaviour(self.armies, self.opening(body), self.enemy_parts(body))

    @cached
    def part_behaviour(self, part: int) -> Behaviour:
        body = self.armies.parts[part].body
        return part_behaviour(self.armies, part, self.opening(body), self.enemy_parts(body))

    @cached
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
    def fighting_ranks(self) -> dict[int, int]:
        """Of each part."""
        return {part: self._fighting_ranks(part) for part in self.living}

    def _fighting_ranks(self, index: int) -> int:
        """Some weapons let a part's troopers fight in several ranks on foot, and effects may add more.
        There is one fewer on the charge. R3.5, R3.6."""
        part = self.armies.parts[index]
        is_ranked = part.kind == "troopers" and part.on_foot
        ranks = WEAPONS[part.weapon or self.weapons[part.combatant]].ranks if is_ranked else 1
        ranks += self.part_behaviour(index).fighting_ranks if "ranks" in self.armies.keys else 0
        return max(1, ranks - 1 if part.body in self.charging else ranks)

    def rules_in_force(self, body: int) -> set[SpecialRule]:
        """For anyone in a body."""
        return set[SpecialRule]().union(*(self.part_behaviour(part).rules for part in self.living_in[body]))

    @cached_property
    def last_winner(self) -> int | None:
        winners = [side for side in (0, 1) if any(self.statuses[body].won for body in self.sides[side])]
        return winners[0] if len(winners) == 1 else None
