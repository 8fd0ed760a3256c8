"""R1.1. One combat phase: the seven steps, each finished for the whole table before the next begins."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from fracas.core.table import Table
from fracas.systems.regiment.geometry.formation import formation_of
from fracas.systems.regiment.rules.battle import Battlefield, Fallen, Scene, Scored
from fracas.systems.regiment.rules.combat import Combat, combats_on
from fracas.systems.regiment.state import Board, Status, Wounds
from fracas.systems.regiment.steps import (
    end_of_round,
    step1_fight,
    step2_result,
    step3_break,
    step4_panic,
    step5_flight,
    step6_pursuit,
    step7_redress,
)
from fracas.systems.regiment.steps.stalemate import is_stalemate
from fracas.systems.regiment.steps.step1_fight import Blows, Fighting
from fracas.systems.regiment.steps.step2_result import Verdict


class Resumed(NamedTuple):
    """Step 1 after a game master's change, which may have left its next batch with nothing to strike."""

    fighting: Fighting


State = Board | Fighting | Resumed | Scored


def board_of(state: State) -> Board:
    """The table as it stands, with the losses so far."""
    if isinstance(state, Board):
        return state
    if isinstance(state, Scored):
        return state.board
    opening, *_progress, wounds, _slain, marks = state.fighting if isinstance(state, Resumed) else state
    return opening._replace(wounds=wounds, duels=marks.duels, burnt=marks.burnt)


def step(table: Table, field: Battlefield, state: State) -> State:
    """The opening of a round, one batch of blows, or all that follows the result."""
    if isinstance(state, Scored):
        scene = Scene(field, state)
        table.expose(scene.so_far, partial(_amend_scene, scene))
        return steps_3_to_7(table, scene)
    if isinstance(state, Board):
        if state.links:
            table.tell("step", number=1)
        board = step1_fight.choose_weapons(table, field.armies, state)
        combats = combats_on(field.armies, board)
        if is_stalemate(field.armies, board, combats):
            return board._replace(stalemate=True)
        now = Blows(table, step1_fight.begin(board, combats))
    else:
        now = Blows(table, state.fighting if isinstance(state, Resumed) else state)
    table.expose(now.state, partial(_amend_blows, now))
    if not isinstance(state, Fighting):
        step1_fight.go_on(now)
    if not isinstance(state, Board) and not now.are_over:
        step1_fight.strike(now)
        step1_fight.go_on(now)
    return _step_2(field, now) if now.are_over else now.state()


def _amend_blows(now: Blows, ruled: State) -> None:
    fighting = ruled.fighting if isinstance(ruled, Resumed) else ruled
    assert isinstance(fighting, Fighting)
    now.wounds, now.slain = fighting.wounds, fighting.slain
    now.opening = now.opening._replace(wounds=fighting.opening.wounds)


def _amend_scene(scene: Scene, ruled: State) -> None:
    """Who tests, flees and follows is settled, so wiping a body out or bringing it back has to wait."""
    wounds = board_of(ruled).wounds
    if all(bool(body.muster(wounds).living) == bool(scene.strength(body.index)) for body in scene.bodies):
        scene.wounds = wounds


def _step_2(field: Battlefield, now: Blows) -> Scored:
    step1_fight.regenerate(now)
    table, before, wounds = now.table, now.opening.wounds, now.wounds
    if now.combats:
        table.tell("step", number=2)
    verdicts = (step2_result.score(table, each, before, wounds, now.marks) for each in now.combats)
    return scored(table, field, now.state(), wounds, verdicts)


def scored(
    table: Table, field: Battlefield, fighting: Fighting, wounds: Wounds, results: Iterable[Verdict]
) -> Scored:
    """The table once each combat has its result."""
    opening, marks = fighting.opening, fighting.marks
    units, verdicts, fallen = list(opening.units), [], []
    for combat, verdict in zip(fighting.combats, results, strict=True):
        verdicts.append(verdict)
        for body in combat.bodies:
            units[body] = _after(table, field, combat, body, verdict, wounds)
            own, before = field.armies.bodies[body], combat.musters[body]
            if step3_break.has_fallen(own, before, own.muster(wounds)):
                size = formation_of(own, combat.units[body], before).size
                fallen.append(Fallen(body, size, step3_break.frightens(own, before)))
    links = opening.links
    if any(combat.charging for combat in fighting.combats):
        links = tuple(link._replace(charged=False) for link in links)
    board = Board(
        wounds,
        tuple(units),
        links,
        opening.poses,
        opening.weapons,
        opening.arrivals,
        marks.duels,
        marks.burnt,
        opening.turn,
        opening.undecided,
    )
    bearers = tuple(
        part.index
        for side in field.armies.officers
        for part in side
        if part.sheet.battle_standard
        and opening.wounds[part.index]
        and opening.units[part.body].fate == "standing"
    )
    return Scored(board, tuple(verdicts), marks.retired, tuple(fallen), bearers)


def _after(
    table: Table, field: Battlefield, combat: Combat, body: int, verdict: Verdict, wounds: Wounds
) -> Status:
    """What the result does to a body at once, before any test."""
    own, status = field.armies.bodies[body], combat.units[body]
    won, lost, alive = verdict.winner == own.side, verdict.winner == 1 - own.side, own.muster(wounds).living
    frenzy_ends = lost and own.may_be_frenzied and not status.frenzy_lost  # R12.5
    if lost and alive and table.narrating:
        for kind, happens in (
            ("frenzy_lost", frenzy_ends),
            ("obstacle_crossed", status.obstacle),
            ("laps_return", status.lap),
        ):
            if happens:
                table.tell(kind, who=own.name)
    return Status(
        status.width,
        "standing" if alive else "wiped_out",
        first_round=False,
        fought=True,
        # Who won is kept only where it can settle a tie, so that the odds meet fewer states.
        won=won and (field.ties or table.narrating),
        frenzy_lost=status.frenzy_lost or frenzy_ends,
        afraid=False,
        high_ground=status.high_ground,
        obstacle=status.obstacle and not lost,  # R5.4
        standard=status.standard,
        trophies=status.trophies,
        terror_tested=status.terror_tested,
        lap=None if lost else status.lap,  # R19.8
        moved=status.moved,
    )


def steps_3_to_7(table: Table, scene: Scene) -> Board:
    step3_break.break_tests(table, scene)
    return steps_4_to_7(table, scene)


def steps_4_to_7(table: Table, scene: Scene) -> Board:
    step4_panic.panic_tests(table, scene)
    pursuits: dict[int, int] = {}
    if scene.fleeing:
        table.tell("step", number=5)
        pursuits = step5_flight.declare_pursuits(table, scene)
        step5_flight.choose_what_to_flee(table, scene)
    if scene.fleeing or scene.fallen or scene.bearers:
        step6_pursuit.flee_and_follow(table, scene, pursuits)
    place = table.narrating or not scene.field.is_bare
    step7_redress.redress(table, scene, place=place)
    return end_of_round.close_round(table, scene, place=place)
