"""A melee taken apart for best play: its gauges are everyone's stamina, then everyone's Luck."""

from collections.abc import Callable
from typing import NamedTuple

from fracas.core.factored import Effect, Factored, Gauges
from fracas.core.kernel import ANY, Supported, keeps_to
from fracas.core.table import Table
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.rules import pairing, rounds, wounds
from fracas.systems.gamebook.state import (
    BETWEEN_ROUNDS,
    Blow,
    Engagement,
    MutableState,
    State,
)

# Any other key might make the dice or the end depend on more than who is alive.
OPTIONS: Supported = dict.fromkeys(
    ("mode", "ties", "outnumbered", "spare_enemies", "may_surrender", "may_escape_after"), ANY
)
FIGHTER: Supported = dict.fromkeys(
    (
        *("name", "skill", "stamina", "luck", "leader", "non_combatant", "points", "tactics"),
        *("damage", "damage_taken", "attack_bonus", "attack_strength", "attacks", "extra_attacks"),
        *("damage_each_round", "damage_each_round_on", "shield_on", "kills_on"),
        *("wounds", "luck_spent", "skill_lost", "opponents"),
    ),
    ANY,
)


def can_be_factored(game: Gamebook) -> bool:
    listed = keeps_to(game.options, OPTIONS) and all(keeps_to(each.sheet, FIGHTER) for each in game.fighters)
    listed = listed and all(isinstance(each.sheet.damage, int) for each in game.fighters)
    # An enemy who picks the weakest looks at stamina before the dice are rolled.
    return listed and (game.party_size == 1 or all(f.sheet.tactics.target == "first" for f in game.enemies))


class Lineup(NamedTuple):
    living: tuple[bool, ...]
    engagements: tuple[Engagement, ...]


class FactoredMelee(Factored):
    """Assumes that the dice and the ending depend only on who is alive, that a blow touches only its
    victim's stamina and the two fighters' Luck, and that the party never gains by leaving the fight.
    """

    def __init__(self, game: Gamebook) -> None:
        self._game, self._count = game, len(game.fighters)
        self.owners = tuple(range(self._count)) * 2

    def split(self, state: State) -> tuple[Lineup, int | None, Gauges]:
        engaged = {place for each in state.engagements for place in each.members}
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
        game = self._game
        for blow in rounds.blows(table, game.options, game.fighters, game.start.stamina, action):
            may_test = () if blow.kind == "damage_each_round" else (blow.striker, blow.victim)
            lucky = [self._count + place for place in may_test if game.start.luck[place] > 1]
            bring_about(Effect(blow, (blow.victim, *lucky), bool(lucky)))

    def apply(self, table: Table, effect: Effect, gauges: Gauges) -> Gauges:
        assert isinstance(effect.what, Blow)
        fight = MutableState(table, self._state(gauges))
        wounds.land(fight, effect.what, self._game.fighters)
        return (*fight.stamina, *fight.luck)

    def close(self, lineup: Lineup, gauges: Gauges) -> State:
        return self._game.close_round(self._state(gauges)._replace(engagements=lineup.engagements))

    def _state(self, gauges: Gauges) -> State:
        return self._game.start._replace(stamina=gauges[: self._count], luck=gauges[self._count :], end=None)
