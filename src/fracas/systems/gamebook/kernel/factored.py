"""A melee taken apart for best play: its gauges are everyone's stamina, then everyone's Luck."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from fracas.core.factored import Effect, Factored, Gauges
from fracas.core.kernel import ANY, keeps_to
from fracas.core.table import Table
from fracas.systems.gamebook.rules import pairing
from fracas.systems.gamebook.rules.exchange import Blow
from fracas.systems.gamebook.rules.wounds import Harm
from fracas.systems.gamebook.state import BETWEEN_ROUNDS, ENEMY, Engagement, Fighter, State

if TYPE_CHECKING:
    from fracas.systems.gamebook.melee import Melee

# Any other key might make the dice or the end depend on more than who is alive.
_OPTIONS = dict.fromkeys(
    ("mode", "ties", "outnumbered", "spare_enemies", "may_surrender", "may_escape_after"), ANY
)
_FIGHTER = dict.fromkeys(
    (
        *("name", "skill", "stamina", "luck", "leader", "non_combatant", "points", "tactics"),
        *("damage", "damage_taken", "attack_bonus", "attack_strength", "attacks", "extra_attacks"),
        *("damage_each_round", "damage_each_round_on", "shield_on", "kills_on"),
        *("wounds", "luck_spent", "skill_lost", "opponents"),
    ),
    ANY,
)


def can_be_factored(game: "Melee") -> bool:
    return (
        keeps_to(game.options, _OPTIONS)
        and all(keeps_to(fighter.sheet, _FIGHTER) for fighter in game.fighters)
        # An enemy who picks the weakest looks at stamina before the dice are rolled.
        and (
            game.party_size == 1
            or all(each.sheet.tactics.target == "first" for each in game.fighters if each.side == ENEMY)
        )
    )


class Lineup(NamedTuple):
    living: tuple[bool, ...]
    engagements: tuple[Engagement, ...]


class _Deferred(Harm):
    """Passes each blow on, instead of landing it."""

    def __init__(self, luck: Sequence[int], bring_about: Callable[[Effect], None]) -> None:
        self._has_luck, self._bring_about = [points > 1 for points in luck], bring_about

    def land(self, blow: Blow, fighters: Sequence[Fighter]) -> None:
        lucky = [len(fighters) + place for place in (blow.striker, blow.victim) if self._has_luck[place]]
        self._bring_about(Effect(blow, (blow.victim, *lucky), bool(lucky)))

    def each_round(self, fighter: Fighter, victim: Fighter) -> None:
        if fighter.sheet.damage_each_round:
            self._bring_about(Effect((fighter, victim), (victim.place,), False))


class FactoredMelee(Factored):
    """For the party, which never gains by leaving the fight."""

    def __init__(self, game: "Melee") -> None:
        self._game, self._count = game, len(game.fighters)
        self.owners = tuple(range(self._count)) * 2

    def split(self, state: State) -> tuple[Lineup, int | None, Gauges]:
        engaged = {place for lone, others in state.engagements for place in (lone, *others)}
        living = tuple(bool(left) or place in engaged for place, left in enumerate(state.stamina))
        turn = None if state.turn == BETWEEN_ROUNDS else state.turn
        return Lineup(living, state.engagements), turn, state.stamina + state.luck

    def cast(self, lineup: Lineup) -> list[int]:
        return [place for place, lives in enumerate(lineup.living) if lives]

    def open(self, table: Table, lineup: Lineup) -> Lineup:
        game, opponents = self._game, pairing.lasting(lineup.engagements, lineup.living)
        pairing.pair_off(table, game.fighters, opponents, game.options.spare_enemies == "all roll")
        return Lineup(lineup.living, pairing.engagements_of(opponents))

    def actions(self, lineup: Lineup) -> tuple[Engagement, ...]:
        return lineup.engagements

    def act(self, table: Table, action: Engagement, bring_about: Callable[[Effect], None]) -> None:
        start = self._game.start
        self._game.fight(table, _Deferred(start.luck, bring_about), start, action)

    def apply(self, table: Table, effect: Effect, gauges: Gauges) -> Gauges:
        harm, what = Harm(table, self._state(gauges)), effect.what
        if isinstance(what, Blow):
            harm.land(what, self._game.fighters)
        else:
            pair: Any = what
            harm.each_round(*pair)
        return (*harm.stamina, *harm.luck)

    def close(self, lineup: Lineup, gauges: Gauges) -> State:
        return self._game.close_round(self._state(gauges)._replace(engagements=lineup.engagements))

    def _state(self, gauges: Gauges) -> State:
        return self._game.start._replace(stamina=gauges[: self._count], luck=gauges[self._count :], end=None)
