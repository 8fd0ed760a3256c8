"""A declared charge comes before the kernel's work: the rules play it, and the kernel takes each contact."""

from collections.abc import Callable, Mapping
from typing import Any

from fracas.core.game import Game
from fracas.core.kernel import Job, TooLarge, Totals
from fracas.core.table import Table
from fracas.systems.regiment.rules.battle import Battlefield
from fracas.systems.regiment.shortcuts import charge_step_within
from fracas.systems.regiment.state import Board

_MOST_RUNS = 5000  # of the charge step, for an effort of 1


def negligible(job: Job) -> float:
    """The chance below which a state is not worth exploring."""
    return max(1e-17, job.tolerance / 100)


def solve_after_charges(
    game: Game[Any],
    field: Battlefield,
    waiting: Mapping[Board, float],
    job: Job,
    effort: int,
    solve: Callable[[Mapping[Board, float]], Totals],
) -> Totals:
    """`solve` gives the odds from boards on which the two units are in contact."""
    totals, charge = Totals(), charge_step_within(_MOST_RUNS * effort, field)
    in_contact: dict[Board, float] = {}

    def follow(rule: Callable[[Table, Board], Board], board: Board, mass: float) -> dict[Board, float]:
        boards, tallies = job.outcomes(rule, board)
        for key, chance in tallies.items():
            totals.tallies[key] += mass * chance
            if not job.fought:
                totals.first_round[key] += mass * chance
        return {after: mass * chance for after, chance in boards.items()}

    for start, mass in waiting.items():
        for board, share in (follow(charge, start, mass) if start.has_charges else {start: mass}).items():
            if board.links:
                in_contact[board] = in_contact.get(board, 0.0) + share
            else:
                for last, weight in follow(game.play_round, board, share).items():
                    _count_ending(game, totals, last, weight, job.fought + 1)
    for board in [board for board, share in in_contact.items() if share < negligible(job)]:
        totals.unexplored += in_contact.pop(board)
    if in_contact:
        totals.add(solve(in_contact))
    return totals


def _count_ending(game: Game[Any], totals: Totals, board: Board, weight: float, rounds: int) -> None:
    if (ending := game.ending(board)) is None:  # another charge is still to come
        raise TooLarge
    totals.endings[ending.winner, ending.reason] += weight
    totals.lengths[rounds] += weight
    for who, (fate, remaining) in enumerate(game.standing(board)):
        totals.standings[who, fate, remaining] += weight
