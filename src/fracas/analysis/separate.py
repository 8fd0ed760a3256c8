"""Takes a fight apart into those that cannot affect one another, and puts their totals together again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import product
from typing import Any, NamedTuple

from fracas.core.game import Ending, Game
from fracas.core.kernel import TallyKey, Totals
from fracas.core.position import GameState

Endings = Mapping[Ending, float]


class SeparateFight(NamedTuple):
    """A whole fight, or one that is separate from the rest."""

    game_state: GameState
    combatants: frozenset[int]


class SplitGame(NamedTuple):
    """A game to be sampled, as the separate fights that make it up."""

    game: Game[Any]
    unsolved: Sequence[SeparateFight]
    solved: Sequence[Totals] = ()
    may_hand_over: bool = False  # to a kernel, which then solves the rest of a fight


def whole(game_state: GameState) -> SeparateFight:
    return SeparateFight(game_state, frozenset(range(len(game_state.game.combatants))))


def apart(game_state: GameState) -> list[SeparateFight]:
    """In the middle of a step, a fight stays whole."""
    game, state, finish_step = game_state
    found = () if finish_step else game.separate(state)
    return [SeparateFight(GameState(each.game, each.state), each.combatants) for each in found] or [
        whole(game_state)
    ]


def only_of(totals: Totals, combatants: frozenset[int]) -> Totals:
    """Without the standings of those who are in another fight."""
    standings = {key: weight for key, weight in totals.standings.items() if key[0] in combatants}
    return replace(totals, standings=defaultdict(float, standings))


def together(game: Game[Any], fights: Iterable[Totals]) -> Totals:
    """Each way that one may go is paired with each way that the others may. It weighs as the first does."""
    return reduce(partial(_both, game), fights)


def _both(game: Game[Any], one: Totals, other: Totals) -> Totals:
    weight, scaled = one.weight, other.scaled_to(one.weight)
    both = Totals.of([one, scaled])
    both.endings.clear()
    both.tallies.clear()
    shares = [{Ending(*key): n / each.weight for key, n in each.endings.items()} for each in (one, other)]
    for (first, share), (second, other_share) in product(shares[0].items(), shares[1].items()):
        both.endings[game.ending_of_both(first, second)[:2]] += weight * share * other_share
    for key, count in (*_tallies(game, one, shares[1]), *_tallies(game, scaled, shares[0])):
        both.tallies[key] += count
    both.lengths = _longer(one.lengths, scaled.lengths, weight)
    return both


def _tallies(game: Game[Any], totals: Totals, others: Endings) -> Iterator[tuple[TallyKey, float]]:
    for key, weight in totals.tallies.items():
        if isinstance(own := key[-1], Ending):
            for ending, share in others.items():
                yield (*key[:-1], game.ending_of_both(own, ending)), weight * share
        else:
            yield key, weight


def _longer(one: Mapping[int, float], other: Mapping[int, float], weight: float) -> defaultdict[int, float]:
    lengths = defaultdict[int, float](float)
    one_before = other_before = 0.0
    for rounds in sorted({*one, *other}):
        one_now, other_now = one.get(rounds, 0.0), other.get(rounds, 0.0)
        lengths[rounds] = (one_now * (other_before + other_now) + one_before * other_now) / weight
        one_before, other_before = one_before + one_now, other_before + other_now
    return lengths
