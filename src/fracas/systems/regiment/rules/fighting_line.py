"""The ranks of a combat in which models fight or are struck, and who touches whom there.

Ranks further back are left out, so that rounds which differ only in those share the work.
"""

from fracas.core.caching import cached, cached_property
from fracas.systems.regiment.geometry import contact
from fracas.systems.regiment.geometry.alignment import Meeting
from fracas.systems.regiment.geometry.contact import Formations, Group, Touches
from fracas.systems.regiment.geometry.formation import Formation, is_wedge
from fracas.systems.regiment.rules.lineup import Lineup
from fracas.systems.regiment.state import FRONT, Duel
from fracas.systems.regiment.troops import Part


class FightingLine:
    def __init__(self, lineup: Lineup, meetings: tuple[Meeting, ...], ranks: tuple[Formation, ...]) -> None:
        self.lineup, self.armies, self._meetings = lineup, lineup.armies, meetings
        self._formations = dict(zip(lineup.bodies, ranks, strict=True))

    @cached_property
    def touching(self) -> Touches:
        laps = {body: status.lap for body, status in self.lineup.statuses.items() if status.lap}
        return contact.touches(self.armies, self._meetings, self._formations, laps)

    def is_engaged(self, part: Part) -> bool:
        return any(model.part in (part.index, part.rides) for model in self.touching)

    def groups(self, living: frozenset[int]) -> list[Group]:
        """A model fights if it touches an enemy, or supports one that does. R3.1, R3.5."""
        armies, formations, touching = self.armies, self._formations, self.touching
        wedges = [body for body in self.lineup.charging if is_wedge(armies.bodies[body], formations[body])]
        ranks = self.lineup.fighting_ranks
        reach = contact.with_supporting_ranks(armies, touching, self._meetings, formations, ranks, wedges)
        return contact.groups(armies, reach, touching if armies.sees_contact else {}, living)

    def face_to_face(self, duel: Duel) -> "FightingLine":
        """The accepter changes places to face the challenger, if their units touch. R11.5."""
        parts, formations = self.armies.parts, self._formations
        challenger, accepter = (parts[part] for part in duel)
        own, theirs = formations[accepter.body], formations[challenger.body]
        facing = [
            mine.cell
            for mine, his in contact.touching_bases(self._meetings, formations)
            if (mine.body, his.body) == (accepter.body, challenger.body)
            and theirs.part_in(his.cell) in (challenger.index, challenger.rides)
        ]
        stands = any(accepter.index in row for row in own.rows) and accepter.spaces == (1, 1)
        free = [cell for cell in facing if parts[own.part_in(cell)].spaces == (1, 1)]
        if not stands or not free or any(own.part_in(cell) == accepter.index for cell in facing):
            return self
        swapped = own.swapped(accepter.index, free[len(free) // 2])
        return line_of(self.lineup, self._meetings, formations | {accepter.body: swapped})


_shared = cached(FightingLine)


def line_of(lineup: Lineup, meetings: tuple[Meeting, ...], formations: Formations) -> FightingLine:
    surrounded = {link.against for link, _offset in meetings if link.face != FRONT}
    surrounded.update([status.lap.enemy for status in lineup.statuses.values() if status.lap])
    ranks = [each if body in surrounded else _front(lineup, body, each) for body, each in formations.items()]
    return _shared(lineup, meetings, tuple(ranks))


@cached
def _front(lineup: Lineup, body: int, formation: Formation) -> Formation:
    """Of a body that is touched nowhere else: back to its last rank that fights, or that holds a hero."""
    if is_wedge(lineup.armies.bodies[body], formation):
        return formation
    parts, rows = lineup.armies.parts, formation.rows
    fighting = max([lineup.fighting_ranks[part] for part in lineup.living_in[body]], default=1)
    while len(rows) > fighting and all(parts[part].kind == "troopers" for part in set(rows[-1])):
        rows = rows[:-1]
    return Formation(formation.size._replace(ranks=len(rows)), rows)
