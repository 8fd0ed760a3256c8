"""Exact odds for a lone hero's adventure: values go back from its end, and then his chances go forward."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from fracas.core.adventure import fights
from fracas.core.adventure.sheet import Sheet
from fracas.core.adventure.state import State
from fracas.core.events import Json
from fracas.core.game import Ending
from fracas.core.kernel import AdventureKernel, Outcomes, TooLarge, Totals
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.kernel.run_fight import Fight, Floats
from fracas.systems.gamebook.kernel.run_guide import Gains
from fracas.systems.gamebook.kernel.run_hero import Heroes
from fracas.systems.gamebook.kernel.run_rounds import HERO, Rounds, rounds_from
from fracas.systems.gamebook.rules import rests
from fracas.systems.gamebook.rules.luck import is_lucky
from fracas.systems.gamebook.state import changed

if TYPE_CHECKING:
    from fracas.core.adventure.game import Adventure

# For an effort of 1.
_MOST_NUMBERS = 100_000_000  # that are kept at once: 800 MB
_MOST_WORK = 60_000_000_000  # in one pass over the run, counted in operations on one number
_MOST_RUNS = 300_000  # of the rules, in one fight
_MOST_WORK_FOR_TARGETS = 8_000_000_000  # in one fight; past that, the tactic picks them

_ONE_CALL = 1500  # what a call of NumPy costs, in such operations
_ONE_RUN = 30_000  # and a run of the rules
_LARGE = 500_000  # states between fights, past which each initial stamina is solved apart
_MOST_KEPT = 25_000_000  # numbers of the fights' values, which would otherwise be worked out twice


class _Job(NamedTuple):
    adventure: "Adventure"
    outcomes: Outcomes
    best: bool
    effort: int
    parts: int  # the groups of starts that share that effort
    passes: int  # over the run, for each
    left_to_tactics: set[int]


class RunKernel(AdventureKernel):
    def __init__(
        self, adventure: "Adventure", outcomes: Outcomes, progress: Callable[[float], None], effort: int
    ) -> None:
        self._adventure, self._outcomes, self._progress, self._effort = adventure, outcomes, progress, effort
        self.left_to_tactics = set()

    def _hero_of(self, state: State) -> Sheet:
        if not state.fight:
            return state.party[0]
        rules, encounter = self._adventure.rules, self._adventure.encounters[state.place]
        return fights.closed(rules, state.fight, state.in_fight, encounter)[0][0]

    def _runs(self, states: Sequence[State], best: bool, passes: int) -> Iterator["_Run"]:
        """One for each roll of the enemies' scores; and in a large run, of the hero's stamina too."""
        if not (heroes := {each: self._hero_of(each) for each in states}):
            return
        adventure, first = self._adventure, min(each.place for each in states)
        is_large = prod(Heroes(adventure, list(heroes.values()), first, self._outcomes).shape) > _LARGE
        groups: defaultdict[tuple[int, ...], dict[State, Sheet]] = defaultdict(dict)
        for state, hero in heroes.items():
            rolled = zip(adventure.setup.scores, state.rolled, strict=False)
            of_enemies = (value for score, value in rolled if score.place is not None)
            groups[hero["stamina"] * is_large, *of_enemies][state] = hero
        job = _Job(adventure, self._outcomes, best, self._effort, len(groups), passes, self.left_to_tactics)
        # The largest comes first, since it is the one that may prove too large.
        for done, key in enumerate(sorted(groups, reverse=True)):
            yield _Run(job, groups[key], partial(self._tell, done, len(groups)))

    def _tell(self, done: int, count: int, share: float) -> None:
        self._progress((done + share) / count)

    def values(self, states: Sequence[State]) -> list[float]:
        found: dict[State, float] = {}
        for run in self._runs(states, True, 1):
            found |= run.go_back()
        return [found[each] for each in states]

    def solve(self, starts: Mapping[State, float], best: bool) -> tuple[Totals, float]:
        totals, rounds = Totals(), 0.0
        goes_back = best or len({each.rolled for each in starts}) > 1
        for run in self._runs(list(starts), best, 1 + goes_back):
            for start, value in run.go_back().items() if goes_back else ():
                for won, chance in ((True, value), (False, 1 - value)):
                    for key in self._adventure.score_tallies(start.rolled, won):
                        totals.tallies[key] += starts[start] * max(0.0, chance)
            rounds += run.go_forward(starts, totals, None)
        return totals, rounds

    def guide(self, starts: Mapping[State, float]) -> tuple[float, dict[int, Json]]:
        gains, chance = defaultdict[int, Gains](Gains), 0.0
        for run in self._runs(list(starts), True, 2):
            chance += sum(starts[start] * value for start, value in run.go_back().items())
            run.go_forward(starts, Totals(), gains)
        has_luck = "luck" in self._adventure.setup.party[0]
        places = range(min(each.place for each in starts), len(self._adventure.encounters))
        return chance, {place: {"tactics": gains[place].tactics(has_luck)} for place in places}


class _Run:
    def __init__(self, job: _Job, starts: dict[State, Sheet], progress: Callable[[float], None]) -> None:
        self._job, self._starts, self._progress = job, starts, progress
        self._adventure, self._best = job.adventure, job.best
        self._places = range(min(each.place for each in starts), len(job.adventure.encounters))
        self._heroes = heroes = Heroes(job.adventure, list(starts.values()), self._places.start, job.outcomes)
        if prod(heroes.shape) * (4 + len(self._places) * job.best) > _MOST_NUMBERS * min(4, job.effort):
            raise TooLarge
        view = heroes.in_fight(np.empty(heroes.shape), heroes.scales["skill"].lefts[0])
        self._view_shape, self._shape = view.shape, (*view.shape[:2], prod(view.shape[2:]))
        lucks = range(self._shape[1])
        self._lucky = np.array([job.outcomes(is_lucky, "", luck)[0].get(True, 0.0) for luck in lucks])
        self._work_of_a_part = job.parts * self._shape[0] * (prod(self._shape[1:]) + _ONE_CALL)
        self._work = self._done = self._to_do = 0
        self._fights = {place: list(self._fights_at(place)) for place in self._places}
        self._going_on: dict[int, Floats] = {}  # by place, the values once its rest is over
        self._kept: dict[Fight, list[Floats]] = {}

    def _fights_at(self, place: int) -> Iterator[tuple[Fight, dict[int, int], dict[State, int]]]:
        """Each with the node at which a hero of some skill begins it, and that of each start within it."""
        adventure, heroes, rolled = self._adventure, self._heroes, next(iter(self._starts)).rolled
        entries: defaultdict[tuple[Any, int], dict[State | None, Any]] = defaultdict(dict)
        is_ahead = any(each.place < place + (not each.fight) for each in self._starts)
        if is_ahead and adventure.encounters[place].is_fight:
            for skill in range(heroes.least_skill[place], heroes.scales["skill"].lefts.stop):
                hero = Sheet(heroes.sheet.without(("out", *rests.GAUGES.values())) | {"skill": skill})
                opened = adventure.opened(State(place, (hero,), rolled))
                entries[opened.fight and opened.fight.game, skill][None] = opened.in_fight
        for start, hero in self._starts.items():
            if start.place == place and start.fight:
                entries[start.fight.game, rests.left(hero, "skill")][start] = start.in_fight
        for (game, skill), states in entries.items():
            rounds = self._rounds(place, game, list(states.values()), len(entries))
            fight = Fight(rounds, self._best, self._lucky, self._beat)
            self._work += fight.size * self._work_of_a_part
            self._to_do += self._shape[0] * self._job.passes
            if (
                self._work > _MOST_WORK * self._job.effort
                or len(rounds.states) * prod(self._shape) > _MOST_NUMBERS
            ):
                raise TooLarge
            within = {start: rounds.node(state) for start, state in states.items() if start}
            yield fight, {skill: rounds.node(states[None])} if None in states else {}, within

    def _rounds(self, place: int, game: Gamebook, states: list[Any], count: int) -> Rounds:
        """Weighing targets multiplies the rounds by each enemy's stamina, which may be too much."""
        job, staminas = self._job, zip(*(each.stamina[HERO + 1 :] for each in states), strict=True)
        enemies = [max(each) for each in staminas if any(each)]
        has_targets = job.best and len(enemies) > 1 and game.options.outnumbered != "one at a time"
        rounds = rounds_from(game, states, job.best, has_targets and place not in job.left_to_tactics)
        if "target" in rounds.open_choices:
            runs, parts = rounds.cost_of_the_first(job.outcomes, _MOST_RUNS * job.effort)
            ways = count * prod(left if self._shape[1] > 2 else (left + 1) // 2 for left in enemies)
            if ways * (runs * _ONE_RUN + parts * self._work_of_a_part) > _MOST_WORK_FOR_TARGETS * job.effort:
                job.left_to_tactics.add(place)
                rounds = rounds_from(game, states, job.best, False)
        rounds.explore(job.outcomes, _MOST_RUNS * job.effort)
        self._progress(0.0)
        return rounds

    def _beat(self) -> None:
        self._done += 1
        self._progress(min(1.0, self._done / self._to_do))

    def _skill_at(self, fight: Fight, node: int) -> int:
        game = fight.rounds.game
        hero = game.fighters[HERO]
        return hero.sheet.skill - game.counters_of(fight.rounds.states[node], hero).skill_lost

    def _end_at(self, place: int, fight: Fight, node: int) -> Ending | None:
        return self._adventure.end_of_run(place, cast(Ending, fight.rounds.states[node].end))

    def _index(self, hero: Sheet) -> tuple[int, int, int]:
        """Where he is in a fight's arrays."""
        scales, (doses, meals, *pairs) = self._heroes.scales, self._heroes.place(hero)
        (_skill, *first), (stamina, *second), (luck, *third) = (
            divmod(at, len(scales[key].fulls))
            for at, key in zip(pairs, ("skill", "stamina", "luck"), strict=True)
        )
        return (
            stamina,
            luck,
            int(np.ravel_multi_index((doses, meals, *first, *second, *third), self._view_shape[2:])),
        )

    def _values_of(self, place: int, fight: Fight, after: Floats) -> list[Floats]:
        by_skill: dict[int, Floats] = {}

        def at_the_end(node: int) -> Floats | None:
            if (end := self._end_at(place, fight, node)) and end.winner != 0:
                return None
            if (skill := self._skill_at(fight, node)) not in by_skill:
                by_skill[skill] = self._heroes.in_fight(after, skill).reshape(self._shape)
            return by_skill[skill]

        return fight.values(at_the_end, self._shape)

    def _before(self, place: int) -> Floats:
        """The values before the rest at that place."""
        if place in self._places:
            return self._heroes.before_rest(
                self._adventure.encounters[place], self._going_on[place], self._best
            )
        values = np.ones(self._heroes.shape)
        self._heroes.by_stamina(values)[0] = 0
        return values

    def go_back(self) -> dict[State, float]:
        """The chance to finish from each start."""
        found: dict[State, float] = {}
        heroes, room = self._heroes, _MOST_KEPT * self._best
        values = self._before(self._places.stop)
        for place in reversed(self._places):
            encounter, after = self._adventure.encounters[place], values
            values = np.zeros(heroes.shape) if encounter.is_fight else after.copy()
            for fight, skills, starts in self._fights[place]:
                within = self._values_of(place, fight, after)
                if (room := room - len(within) * prod(self._shape)) > 0:
                    self._kept[fight] = within
                for skill, node in skills.items():
                    heroes.in_fight(values, skill)[...] = within[node].reshape(self._view_shape)
                found |= {
                    start: float(within[node][self._index(self._starts[start])])
                    for start, node in starts.items()
                }
            self._going_on[place] = heroes.before_meeting(encounter, values)
            values = self._before(place)
            if not self._best:
                del self._going_on[place]
            resting = (each for each in self._starts if each.place == place and not each.fight)
            found |= {start: float(values[heroes.place(self._starts[start])]) for start in resting}
        return {start: min(1.0, value) for start, value in found.items()}

    def go_forward(
        self, weights: Mapping[State, float], totals: Totals, gains: Mapping[int, Gains] | None
    ) -> float:
        """Adds how it turns out to `totals`, and gives the rounds fought. Best play must go back first."""
        heroes, masses, rounds = self._heroes, np.zeros(self._heroes.shape), 0.0
        after = self._before(self._places.start) if self._best else None
        for place in self._places:
            encounter, own = self._adventure.encounters[place], None if gains is None else gains[place]
            for start, hero in self._starts.items():
                if start.place == place and not start.fight:
                    masses[heroes.place(hero)] += weights[start]
            heroes.after_rest(
                encounter, masses, None if after is None else (after, self._going_on[place]), own
            )
            masses, dead = heroes.after_meeting(encounter, masses)
            self._record(totals, place, Ending(1, "all_down"), [("dead", 0)], dead)
            after = self._before(place + 1) if self._best else None
            onward = np.zeros(heroes.shape) if encounter.is_fight or self._fights[place] else masses
            for fight, skills, starts in self._fights[place]:
                entering = {
                    node: heroes.in_fight(masses, skill).copy().reshape(self._shape)
                    for skill, node in skills.items()
                }
                for start, node in starts.items():
                    entering.setdefault(node, np.zeros(self._shape))[self._index(self._starts[start])] += (
                        weights[start]
                    )
                if any(each.any() for each in entering.values()):
                    values = (
                        None
                        if after is None
                        else self._kept.pop(fight, None) or self._values_of(place, fight, after)
                    )
                    alive, died, fought = fight.follow(entering, values, own)
                    rounds += fought - self._close(totals, place, fight, alive, died, onward)
            masses = onward
        for left, each in enumerate(heroes.by_stamina(masses)):
            self._record(
                totals, self._places.stop, Ending(0, "completed"), [("standing", left)], float(each.sum())
            )
        return rounds

    def _close(
        self,
        totals: Totals,
        place: int,
        fight: Fight,
        alive: dict[int, Floats],
        dead: dict[int, float],
        onward: Floats,
    ) -> float:
        """Records the runs that a fight ends, and gives the rounds that those began but did not fight."""
        game, states, unfought = fight.rounds.game, fight.rounds.states, 0.0

        def record(node: int, left: int, mass: float) -> float:
            state = states[node]._replace(stamina=changed(states[node].stamina, HERO, left))
            ending = state.end if left or (state.end and state.end.before_round) else game.judge(state)
            end = self._adventure.end_of_run(place, cast(Ending, ending)) or Ending(1, "all_down")
            self._record(totals, place, end, game.standing(state._replace(end=ending)), mass)
            return mass * end.before_round

        for node, masses in alive.items():
            if self._end_at(place, fight, node):
                unfought += sum(
                    record(node, left, float(each.sum())) for left, each in enumerate(masses) if left
                )
            else:
                self._heroes.in_fight(onward, self._skill_at(fight, node))[...] += masses.reshape(
                    self._view_shape
                )
        return unfought + sum(record(node, 0, mass) for node, mass in dead.items() if mass)

    def _record(
        self, totals: Totals, place: int, end: Ending, standing: Sequence[tuple[str, int]], mass: float
    ) -> None:
        if mass > 0:
            totals.endings[end.winner, end.reason] += mass
            totals.tallies["ended", place, end.winner == 0] += mass
            for who, (fate, left) in enumerate(standing[: len(self._adventure.combatants)]):
                totals.standings[who, fate, left] += mass
