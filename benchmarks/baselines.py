"""What Fracas is measured against: icepool for exact odds, and a plain Python loop for sampling.

icepool is used the quickest way that we found, as a memoised recursion over `Die.map`. It is asked only who
wins. Its melee pairs the fighters afresh each round, which for three a side is a slightly smaller problem
than ours, with a slightly different answer.
"""

from functools import cache
from random import Random

import icepool
from icepool import Die, Reroll, Vector, d6


def _chance_of_first_side(start, following, winner):
    @cache
    def result(state):
        if side := winner(state):
            return side
        return following(state).map(lambda to: Reroll if to == state else result(to), star=False).simplify()

    return float(result(start).probability(1))


def melee(party, enemies, stamina):
    """Fighters are given by their skills. Ties pass."""
    skills, size, two_dice = (*party, *enemies), len(party), 2 @ d6

    @cache
    def wounds(skill, target, others):
        """Those that a lone fighter takes, and those that he deals."""

        def against(total):
            extra = sum((two_dice + other > total for other in others), Die([0]))
            lead = (total - target - two_dice).sign()
            return icepool.map(lambda sign, more: (int(more) + (sign < 0), int(sign > 0)), lead, extra)

        return (two_dice + skill).map(against).simplify()

    @cache
    def losses(living):
        fewer, more = sorted(([n for n in living if n < size], [n for n in living if n >= size]), key=len)
        summed = Die([Vector([0] * len(skills))])
        for turn, lone in enumerate(fewer):
            target, *others = more[turn :: len(fewer)]

            def placed(taken, dealt, lone=lone, target=target):
                return Vector(
                    [2 * taken * (n == lone) + 2 * dealt * (n == target) for n in range(len(skills))]
                )

            summed += wounds(skills[lone], skills[target], tuple(skills[n] for n in others)).map(
                placed, star=True
            )
        return summed.map(tuple, star=False).simplify()

    def following(state):
        lost = losses(tuple(n for n, left in enumerate(state) if left))
        return lost.map(lambda each: tuple(max(0, a - b) for a, b in zip(state, each)), star=False)  # noqa: B905

    def winner(state):
        return 2 if not any(state[:size]) else 0 if any(state[size:]) else 1

    return _chance_of_first_side((stamina,) * len(skills), following, winner)


def blocks():
    """The Guards and the Raiders of tests/cases/regiment-blocks.toml. A state is models and a winner."""
    two_dice = 2 @ d6
    guard, raider = (
        ((d6 >= hit) & (d6 >= wound) & (d6 < save)).simplify() for hit, wound, save in ((3, 5, 5), (4, 4, 5))
    )

    @cache
    def slain(guards, raiders):
        """The Guards strike first, and the slain do not strike back."""
        return (guards @ guard).map(lambda n: icepool.tupleize(n, max(0, raiders - n) @ raider)).simplify()

    @cache
    def tested(guards, raiders, margin):
        if not guards or not raiders:
            return 0, 0, 1 if guards else 2
        if not margin:
            return guards, raiders, 0
        leadership, winner = (7, 1) if margin > 0 else (9, 2)
        return (two_dice <= leadership - abs(margin)).if_else((guards, raiders, 0), (0, 0, winner))

    def following(state):
        guards, raiders, _winner = state
        ranks = [max(0, min(3, (models + 1) // 5 - 1)) for models in (guards, raiders)]

        def scored(dealt, taken):
            ours, theirs = max(0, guards - taken), max(0, raiders - dealt)
            wounds = (raiders - theirs) - (guards - ours)
            return tested(ours, theirs, wounds + ranks[0] - ranks[1] + (ours > theirs) - (ours < theirs))

        return slain(min(5, guards), min(5, raiders)).map(scored, star=True)

    return _chance_of_first_side((20, 20, 0), following, lambda state: state[2])


def duels(fights):
    """The duel of tests/cases/gamebook-duel.toml, die by die. It too is asked only who wins."""
    random, wins = Random(0).random, 0
    for _fight in range(fights):
        ours, theirs = 20, 24
        while ours > 0 and theirs > 0:
            lead = 9 + int(random() * 6) + int(random() * 6) - 10 - int(random() * 6) - int(random() * 6)
            if lead > 0:
                theirs -= 2
            elif lead < 0:
                ours -= 2
        wins += ours > 0
    return wins / fights
