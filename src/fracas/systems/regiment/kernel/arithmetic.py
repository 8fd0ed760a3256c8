"""The loops of the regiment kernel. They use so little of Python that they run compiled or as they stand."""

from typing import Any

NOBODY = -1
HEALS = -1  # in a row's place for the striker


def strike(
    opening: Any,
    plans: Any,
    sizes: Any,
    strides: Any,
    wounds_each: Any,
    plan_bounds: Any,
    orders: Any,
    weights: Any,
    rows: Any,
    ladders: Any,
    bounds: Any,
    chances: Any,
    masses: Any,
    queue: Any,
    carried: Any,
    sources: Any,
    afters: Any,
    found: Any,
) -> tuple[int, int]:
    """Step 1 from each opening cell: the cells that it may leave, and their chances. `masses` is all zeros.

    Stops if the output is full, and returns how many openings were done and how much was written.
    """
    written = 0
    for job in range(len(opening)):
        start, kept = opening[job], written
        for order in range(plan_bounds[plans[job]], plan_bounds[plans[job] + 1]):
            queue[0], masses[start], count = start, weights[order], 1
            for row in range(5 * orders[order], 5 * orders[order + 1], 5):
                striker, target, behind, ladder, top = (
                    rows[row],
                    rows[row + 1],
                    rows[row + 2],
                    rows[row + 3],
                    rows[row + 4],
                )
                watched = target if striker == HEALS else striker
                each = 1 if striker == HEALS else wounds_each[striker]
                had = (start // strides[watched] % sizes[watched] + each - 1) // each
                # The queue's second half keeps the cells as they stood before this batch.
                before, count, stride = count, 0, strides[target]
                for n in range(before):
                    cell = queue[len(masses) + n] = queue[n]
                    carried[n], masses[cell] = masses[cell], 0.0
                for n in range(before):
                    cell, mass = queue[len(masses) + n], carried[n]
                    lost = had - (cell // strides[watched] % sizes[watched] + each - 1) // each
                    spread = ladders[ladder + min(lost, top)]
                    left = cell // stride % sizes[target]
                    spare = 0 if behind == NOBODY else cell // strides[behind] % sizes[behind]
                    first = bounds[spread]
                    for wounds in range(bounds[spread + 1] - first):
                        share = mass * chances[first + wounds]
                        if striker == HEALS:
                            to = cell + wounds * stride
                        elif wounds <= left:
                            to = cell - wounds * stride
                        else:
                            to = cell - left * stride - min(wounds - left, spare) * strides[behind]
                        if share > 0.0:
                            if masses[to] == 0.0:
                                queue[count] = to
                                count += 1
                            masses[to] += share
            for n in range(count):
                cell = queue[n]
                if written < len(found):
                    sources[written], afters[written], found[written] = job, cell, masses[cell]
                masses[cell] = 0.0
                written += 1
        if written > len(found):
            return job, kept
    return len(opening), written


def push(
    masses: Any,
    arriving: Any,
    visits: Any,
    firsts: Any,
    stops: Any,
    endings: Any,
    targets: Any,
    chances: Any,
    tiny: float,
    settled: float,
    most_work: int,
    ended: Any,
) -> tuple[int, int, float, float, bool]:
    """Fights rounds until a state is reached that is yet to be explored, which a stop of 0 marks.

    Returns how many, the work done, the probability dropped and left, and whether there is such a state.
    """
    count, work, dropped, left, unexplored = 0, 0, 0.0, 1.0, False
    while count < len(ended) and work < most_work and left >= settled and not unexplored:
        over = 0.0
        for state in range(len(masses)):
            mass = masses[state]
            if mass > 0.0:
                visits[state] += mass
                over += mass * endings[state]
                work += stops[state] - firsts[state]
                for edge in range(firsts[state], stops[state]):
                    arriving[targets[edge]] += mass * chances[edge]
        left = 0.0
        for state in range(len(masses)):
            mass = arriving[state]
            masses[state] = arriving[state] = 0.0
            if mass < tiny:
                dropped += mass
            else:
                masses[state] = mass
                left += mass
                unexplored = unexplored or stops[state] == 0
        ended[count] = over
        count, work = count + 1, work + len(masses)
    return count, work, dropped, left, unexplored
