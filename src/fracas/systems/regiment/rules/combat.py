"""One combat as its round opens: its line-up, how many stand in each body, and where."""

from fracas.core.caching import cached, cached_property
from fracas.systems.regiment.geometry.alignment import Meeting, align, linked
from fracas.systems.regiment.geometry.formation import Formation, formation_of, is_wedge
from fracas.systems.regiment.hooks import Behaviour
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.fighting_line import FightingLine, line_of
from fracas.systems.regiment.rules.lineup import Lineup, Participant
from fracas.systems.regiment.state import Board
from fracas.systems.regiment.troops import Survivors

LEAST_STRENGTH = 5  # to cancel ranks, or to earn a flank or rear bonus


class Combat:
    def __init__(self, lineup: Lineup, survivors: tuple[Survivors, ...]) -> None:
        self.lineup, self.armies, self.links = lineup, lineup.armies, lineup.links
        self.bodies, self.sides, self.statuses = lineup.bodies, lineup.sides, lineup.statuses
        self.living, self.charging, self.first_round = lineup.living, lineup.charging, lineup.first_round
        self.survivors = dict(zip(self.bodies, survivors, strict=True))

    def without(self, name: str) -> "Combat":
        """As it would be without the effects of that name."""
        return _combat(self.lineup.without(name), tuple(self.survivors.values()))

    def _formations(self, retired: int | None) -> dict[int, Formation]:
        return {
            body: formation_of(self.armies.bodies[body], self.statuses[body], left, retired)
            for body, left in self.survivors.items()
        }

    @cached_property
    def formations(self) -> dict[int, Formation]:
        return self._formations(None)

    @cached_property
    def meetings(self) -> tuple[Meeting, ...]:
        sizes = [(body, self.armies.bodies[body].side, each.size) for body, each in self.formations.items()]
        return align(self.links, tuple(sizes))

    @cached_property
    def line(self) -> FightingLine:
        return line_of(self.lineup, self.meetings, self.formations)

    def line_without(self, retired: int | None) -> FightingLine:
        """Once someone has been sent to the back."""
        return (
            self.line if retired is None else line_of(self.lineup, self.meetings, self._formations(retired))
        )

    def strength(self, body: int) -> int:
        return self.survivors[body].strength

    def behaviour(self, body: int) -> Behaviour:
        return self.lineup.behaviour(body)

    def wedge_rule(self, body: int) -> list[str]:
        """The rule by which a body stands as a wedge of more than one rank, if it does. A1.2."""
        own, formation = self.armies.bodies[body], self.formations[body]
        return [own.parts[0].nature.wedge_rule] if is_wedge(own, formation) and formation.rows[1:] else []


# Rounds that open alike share one Combat, so that states compare equal.
_lineup, _combat = cached(Lineup), cached(Combat)


@cached
def combats_on(field: Battlefield, board: Board) -> tuple[Combat, ...]:
    armies, combats, left = field.armies, [], field.armies.survivors(board.wounds)
    battle = Battle(field, AfterResults(board)) if armies.has_circumstances else None
    for links, bodies in linked(board.links):
        members = [Participant(body, left[body].living, board.statuses[body]) for body in bodies]
        if battle:
            situations = zip(members, map(battle.situation, bodies), strict=True)
            members = [each._replace(facts=now.facts, auras=now.auras) for each, now in situations]
        lineup = _lineup(armies, links, tuple(members), board.weapons)
        combats.append(_combat(lineup, tuple([left[body] for body in bodies])))
    return tuple(combats)
