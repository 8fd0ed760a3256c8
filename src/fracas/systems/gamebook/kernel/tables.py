"""The chances of each exchange, from the Attack Strengths and the damage that the rules give."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fracas.core.kernel import Outcomes
from fracas.core.table import Table
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.rules.exchange import attack
from fracas.systems.gamebook.rules.luck import is_lucky
from fracas.systems.gamebook.rules.special import damage_of, die_shows
from fracas.systems.gamebook.rules.wounds import tests_luck
from fracas.systems.gamebook.state import Engagement, Fighter, MutableState, State

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

ROLLS = 11  # the totals of two dice
LOSES, TIES, WINS = range(3)  # for the lone fighter
TARGETS = ("first", "weakest", "strongest")
WEAKEST, STRONGEST = 1, 2
BLOW, WOUND, LAST_WOUND = range(3)  # the occasions for Luck; the last would just kill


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


def luck_tests(game: Gamebook, outcomes: Outcomes) -> Floats:
    """G6. By fighter, Luck left and occasion: the chance that he is lucky, or -1 if he does not test it."""
    chances = np.full((len(game.fighters), max(game.start.luck) + 1, 3), -1.0)
    for fighter in game.fighters:
        foe = next(each for each in game.fighters if each.side != fighter.side)
        for luck in range(1, game.start.luck[fighter.place] + 1):
            state = game.start._replace(stamina=(2,) * len(chances), luck=(luck,) * len(chances))
            for occasion, victim, damage in ((BLOW, foe, 1), (WOUND, fighter, 1), (LAST_WOUND, fighter, 2)):
                if True in outcomes(_tests_luck, state, fighter, victim, damage)[0]:
                    chances[fighter.place, luck, occasion] = outcomes(is_lucky, "", luck)[0].get(True, 0)
    return chances


def _tests_luck(table: Table, state: State, fighter: Fighter, victim: Fighter, damage: int) -> bool:
    return tests_luck(MutableState(table, state), "", fighter, victim, damage)


def shields(game: Gamebook, outcomes: Outcomes) -> list[float]:
    """G7. The chance that each fighter's shield lessens a wound."""
    return [
        outcomes(die_shows, each, "shield_on")[0].get(True, 0) if each.sheet.shield_on else 0
        for each in game.fighters
    ]


def after_round(game: Gamebook, living: Sequence[int], engagements: tuple[Engagement, ...] = ()) -> State:
    """What the rules make of a round that leaves these alive: who is still engaged, or the ending."""
    fought = game.start._replace(stamina=tuple(living), engagements=engagements, round=game.horizon, end=None)
    return game.close_round(fought)


def fate(stamina: int) -> str:
    return "standing" if stamina else "dead"
