"""The compiled part of `exact`. Unsigned indices spare Numba its test for negative ones."""

import numpy as np
from numpy.typing import NDArray

from fracas.core.compiling import compiled, inner
from fracas.systems.gamebook.kernel.tables import STRONGEST, WEAKEST, Floats, Ints

Falls = NDArray[np.uint32]
U = np.uint64


@compiled
def list_moves(
    members: Ints,
    sizes: Ints,
    staminas: Ints,
    tactic: int,
    losses: Ints,
    spread: Floats,
    outcomes: int,
    falls: Falls,
    chances: Floats,
) -> None:
    """For each cell of an engagement and each outcome: how many cells back it leads, and its chance."""
    for cell in range(len(falls) // outcomes):
        rest, alive, target, best = cell, True, 0, 0
        for member in range(len(members)):
            place = members[member]
            level, rest = rest % sizes[place], rest // sizes[place]
            alive = alive and level > 0
            left = staminas[place, 0] + level * staminas[place, 1]
            score = -left if tactic == WEAKEST else left if tactic == STRONGEST else 0
            if member == 1 or (member > 1 and score > best):
                target, best = member - 1, score
        for outcome in range(outcomes):
            row, rest, stride, fall = target * outcomes + outcome, cell, 1, 0
            for member in range(len(members)):
                size = sizes[members[member]]
                fall += min(rest % size, losses[row, member]) * stride
                rest, stride = rest // size, stride * size
            falls[cell * outcomes + outcome] = fall
            chances[cell * outcomes + outcome] = spread[row] if alive else -1.0


@inner
def _fight(cells: Floats, width: int, count: int, outcomes: int, falls: Falls, chances: Floats) -> None:
    """One engagement's round, in place: moves lead only backwards, to cells that have had their turn."""
    for base in range(0, len(cells), width * count):
        for local in range(count):
            first, at = U(local * outcomes), U(base + local * width)
            if chances[first] < 0:
                continue
            stay = 0.0
            if width == 1:
                mass = cells[at]
                if mass:
                    cells[at] = 0.0
                    for move in range(first, first + U(outcomes)):
                        cells[at - falls[move]] += mass * chances[move]
                continue
            here, mass = cells[at : at + U(width)], 0.0
            for cell in range(U(width)):
                mass += here[cell]
            if not mass:
                continue
            for move in range(first, first + U(outcomes)):
                chance = chances[move]
                if not falls[move]:
                    stay += chance
                    continue
                there = cells[at - falls[move] * U(width) :]
                for cell in range(U(width)):
                    there[cell] += chance * here[cell]
            for cell in range(U(width)):
                here[cell] *= stay


@inner
def _leave(
    here: Floats,
    there: Floats,
    before: Ints,
    after: Ints,
    sizes: Ints,
    chance: float,
    keep: float,
    dial: Ints,
) -> float:
    """Moves the cells in which just those that `after` lacks are dead. Returns how much that was."""
    source = target = 0
    fastest = -1
    for place in range(len(sizes)):
        dial[place] = 1
        if after[place]:
            source += before[place]
            target += after[place]
            if fastest < 0 or before[place] < before[fastest]:
                fastest = place
    run, step, stride = (1, 0, 0) if fastest < 0 else (sizes[fastest] - 1, before[fastest], after[fastest])
    moved = 0.0
    while True:
        for level in range(run):
            mass = here[U(source + level * step)]
            here[U(source + level * step)] = mass * keep
            there[U(target + level * stride)] += mass * chance
            moved += mass
        for place in range(U(len(sizes))):
            if after[place] and place != U(fastest):
                if dial[place] < sizes[place] - 1:
                    dial[place] += 1
                    source += before[place]
                    target += after[place]
                    break
                source -= before[place] * (dial[place] - 1)
                target -= after[place] * (dial[place] - 1)
                dial[place] = 1
        else:
            return moved * chance


@compiled
def push(
    cells: Floats,
    held: Floats,
    spans: Ints,
    strides: Ints,
    sizes: Ints,
    going: Ints,
    passes: Ints,
    exits: Ints,
    exit_chances: Floats,
    falls: Falls,
    chances: Floats,
    tiny: float,
    settled: float,
    most_work: int,
    ended: Floats,
) -> tuple[int, int, float, float]:
    """Fights some rounds. Returns how many, the work done, and the probability dropped and left."""
    dial = np.empty(len(sizes), np.int64)
    count, work, dropped, left = 0, 0, 0.0, 1.0
    while count < len(ended) and work < most_work and left >= settled:
        ended[count] = 0.0
        for row in range(len(going)):
            lineup = going[row, 0]
            work += 20
            if not held[lineup]:
                continue
            here = cells[spans[lineup, 0] : spans[lineup, 0] + spans[lineup, 1]]
            work += len(here)
            for n in range(going[row, 1], going[row, 1] + going[row, 2]):
                moves = passes[n, 3]
                _fight(here, passes[n, 0], passes[n, 1], passes[n, 2], falls[moves:], chances[moves:])
            for n in range(going[row, 3], going[row, 3] + going[row, 4]):
                following, keep = exits[n, 0], 1.0 - exits[n, 1]
                there = cells[spans[following, 0] :]
                moved = _leave(
                    here, there, strides[lineup], strides[following], sizes, exit_chances[n], keep, dial
                )
                held[following] += moved
                ended[count] += moved * exits[n, 2]
            kept = lost = 0.0
            for cell in range(U(len(here))):
                mass = here[cell]
                stays = mass if mass >= tiny else 0.0
                here[cell] = stays
                kept += stays
                lost += mass - stays
            held[lineup] = kept
            dropped += lost
        left = 0.0
        for row in range(len(going)):
            left += held[going[row, 0]]
        count += 1
    return count, work, dropped, left


@compiled
def sum_up(cells: Floats, held: Floats, spans: Ints, strides: Ints, sizes: Ints, standings: Floats) -> None:
    """Each fighter's chance of each level, over the lineups that hold anything."""
    for lineup in range(len(held)):
        if not held[lineup]:
            continue
        for place in range(len(sizes)):
            stride, first = strides[lineup, place], spans[lineup, 0]
            if not stride:
                standings[place, 0] += held[lineup]
                continue
            for base in range(first, first + spans[lineup, 1], stride * sizes[place]):
                for level in range(1, sizes[place]):
                    for cell in range(base + level * stride, base + (level + 1) * stride):
                        standings[place, level] += cells[U(cell)]
