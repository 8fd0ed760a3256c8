"""The chances of each exchange, from the Attack Strengths and the damage that the rules give."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fracas.core.kernel import Outcomes
from fracas.systems.gamebook.exchange import attack
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.state import Engagement, State
from fracas.systems.gamebook.wounds import damage_of

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

ROLLS = 11  # the totals of two dice
LOSES, TIES, WINS = range(3)  # for the lone fighter
TARGETS = ("first", "weakest", "strongest")
WEAKEST, STRONGEST = 1, 2


class Tables:
    def __init__(self, game: Gamebook, outcomes: Outcomes) -> None:
        fighters = game.fighters
        strengths, chances = np.zeros((len(fighters), ROLLS), np.int16), np.zeros((len(fighters), ROLLS))
        for fighter in fighters:
            spread = outcomes(attack.__wrapped__, fighter)[0]  # type: ignore[attr-defined]
            strengths[fighter.place, : len(spread)] = [rolled.strength for rolled in spread]
            chances[fighter.place, : len(spread)] = list(spread.values())
        # Each is indexed by the lone fighter, his opponent, the lone fighter's roll, and how it goes for him.
        signs = np.sign(strengths[:, None, :, None] - strengths[None, :, None, :])
        given = np.stack([((signs == sign) * chances[None, :, None, :]).sum(3) for sign in (-1, 0, 1)], 3)
        exchange = given * chances[:, None, :, None]
        if game.options.outnumbered == "fresh roll":
            given[:] = exchange.sum(2, keepdims=True)
        if game.options.ties == "reroll":
            exchange[..., TIES] = 0
            exchange /= np.maximum(exchange.sum((2, 3), keepdims=True), 1e-300)  # 0 only between comrades
        self.exchange: Floats = exchange  # the chance of both the roll and the result
        self.extra: Floats = given  # the chance of an extra attack's result, given the roll
        self.damage = [[damage_of(striker, victim) for victim in fighters] for striker in fighters]


def after_round(
    game: Gamebook, outcomes: Outcomes, living: Sequence[int], engagements: tuple[Engagement, ...] = ()
) -> State:
    """What the rules make of a round that leaves these alive: who is still engaged, or the ending."""
    _stamina, luck, marks, _engagements, out, *_rest = game.start
    fought = State(tuple(living), luck, marks, engagements, out, len(engagements), game.horizon, None)
    (state,) = outcomes(game.step, fought)[0]
    return state  # type: ignore[no-any-return]


def fate(stamina: int) -> str:
    return "standing" if stamina else "dead"
