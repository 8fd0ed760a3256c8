"""One combat phase: the seven steps, each finished for the whole table before the next begins. R1.1."""

from functools import partial
from typing import NamedTuple

from fracas.core.table import Table
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.combat import combats_on
from fracas.systems.regiment.state import Board
from fracas.systems.regiment.steps import (
    end_of_round,
    start_of_round,
    step1_fight,
    step2_result,
    step3_break,
    step4_panic,
    step5_flight,
    step6_pursuit,
    step7_redress,
)
from fracas.systems.regiment.steps.charge import Charges
from fracas.systems.regiment.steps.stalemate import is_stalemate
from fracas.systems.regiment.steps.step1_state import DuringBlows, RoundNotes, RoundTriggers, Step1
from fracas.systems.regiment.steps.step6_pursuit import Moves


class AfterRuling(NamedTuple):
    """Step 1 after a game master's change, which may have left its next batch with nothing to strike."""

    blows: DuringBlows


State = Board | DuringBlows | AfterRuling | AfterResults


def board_of(state: State) -> Board:
    """The table as it stands, with the losses so far."""
    if isinstance(state, Board):
        return state
    if isinstance(state, AfterResults):
        return state.board
    blows = state.blows if isinstance(state, AfterRuling) else state
    return blows.opening._replace(wounds=blows.wounds, duels=blows.notes.duels, burnt=blows.notes.burnt)


def step(table: Table, field: Battlefield, state: State) -> State:
    """The opening of a round with its charges, one batch of blows, or all that follows the result."""
    if isinstance(state, Board):
        return _open_round(table, field, charges(table, field, state) if state.has_charges else state)
    if isinstance(state, AfterResults):
        battle = Battle(field, state)
        table.expose(battle.so_far, partial(_amend_battle, battle))
        return steps_3_to_7(table, battle)
    now = Step1(table, field, state.blows if isinstance(state, AfterRuling) else state)
    table.expose(now.state, partial(_amend_blows, now))
    if isinstance(state, AfterRuling):
        step1_fight.go_to_next_batch(now)
    if not now.is_over:
        step1_fight.strike(now)
        step1_fight.go_to_next_batch(now)
    return _end_blows(field, now) if now.is_over else now.state()


def charges(table: Table, field: Battlefield, board: Board, moves: type[Moves] = Moves) -> Board:
    battle = Battle(field, AfterResults(board))
    table.expose(battle.so_far, partial(_amend_battle, battle))
    return Charges(table, battle, moves).play()


def _open_round(table: Table, field: Battlefield, board: Board) -> State:
    if board.links:
        table.tell("step", number=1)
    board = step1_fight.choose_weapons(table, field.armies, board)
    if is_stalemate(field, board):
        return board._replace(stalemate=True)
    now = before_any_blow(table, field, board)
    step1_fight.go_to_next_batch(now)
    return _end_blows(field, now) if now.is_over else now.state()


def before_any_blow(table: Table, field: Battlefield, board: Board) -> Step1:
    if start_of_round.has_any_as_turn_begins(field.armies):
        board = start_of_round.begin_turn(table, field, board)
    notes = RoundNotes(board.duels, board.burnt)
    now = Step1(table, field, DuringBlows(board, combats_on(field, board), board.wounds, notes))
    table.expose(now.state, partial(_amend_blows, now))
    if start_of_round.has_any_in_combat_phase(field.armies):
        triggers = RoundTriggers(now)
        start_of_round.set_off(triggers, as_turn_begins=False)
        triggers.settle()
    return now


def _end_blows(field: Battlefield, now: Step1) -> AfterResults:
    step1_fight.end_blows(now)
    step1_fight.heal(now)
    return step2_result.score_combats(now.table, field.armies, now.state())


def steps_3_to_7(table: Table, battle: Battle, moves: type[Moves] = Moves) -> Board:
    step3_break.break_tests(table, battle)
    return steps_4_to_7(table, battle, moves)


def steps_4_to_7(table: Table, battle: Battle, moves: type[Moves] = Moves) -> Board:
    step4_panic.panic_tests(table, battle)
    quarries: dict[int, int] = {}
    if battle.fleeing:
        table.tell("step", number=5)
        step5_flight.take_flight(table, battle, sorted(battle.fleeing))
        quarries = step5_flight.declare_pursuits(table, battle)
        step5_flight.choose_what_to_flee(table, battle)
    if battle.fleeing or battle.wiped_out or not all(battle.wounds[part] for part in battle.bearers):
        step6_pursuit.flee_and_follow(table, battle, quarries, moves)
    end_of_round.last_effects(table, battle)
    if moves.minds_the_ranks(battle):
        step7_redress.redress(table, battle)
    return end_of_round.close_round(table, battle)


def _amend_blows(now: Step1, ruled: State) -> None:
    blows = ruled.blows if isinstance(ruled, AfterRuling) else ruled
    assert isinstance(blows, DuringBlows)
    now.wounds, now.slain = blows.wounds, blows.slain
    now.opening = now.opening._replace(wounds=blows.opening.wounds)


def _amend_battle(battle: Battle, ruled: State) -> None:
    """Who tests, flees and follows is settled, so wiping a body out or bringing it back has to wait."""
    wounds = board_of(ruled).wounds
    if all(
        bool(body.survivors(wounds).living) == bool(battle.strength(body.index)) for body in battle.bodies
    ):
        battle.wounds = wounds
