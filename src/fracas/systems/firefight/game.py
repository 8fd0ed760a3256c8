"""A firefight as the engine runs it."""

from collections.abc import Iterable
from math import prod
from operator import attrgetter, mul

from fracas.core.events import Json
from fracas.core.game import Combatant, Ending, Game, Moment, Tallies
from fracas.core.table import Table
from fracas.systems.firefight import saving, view
from fracas.systems.firefight.rules import actions, endings, turns, wounds
from fracas.systems.firefight.scenario.base import CREW_KEYS, GAUGES, PASSING_KEYS
from fracas.systems.firefight.scenario.model import FirefightScenario
from fracas.systems.firefight.scenario.roll_call import one_by_one
from fracas.systems.firefight.setup import Setup
from fracas.systems.firefight.state import BETWEEN_TURNS, MutableState, State
from fracas.systems.firefight.tactics import choices, priorities, targets
from fracas.systems.firefight.tactics.survey import survey
from fracas.systems.firefight.text.assumptions import assumptions

_MOST_STATES = 100_000  # by a rough count, past which exact odds are not tried
_EXACT_RUNS = 25_000  # about as long as sampling takes
_BEST_RUNS = 40_000
_FEW_MOVES = 3
_LIFE = attrgetter("life")


def _is_at_a_standstill(fight: MutableState) -> bool:
    """Nothing in this turn brought the end nearer, and nobody can attack or close in."""
    return not fight.made_progress and not any(targets.offensive(fight, each) for each in fight.everyone())


class Firefight(Game[State]):
    amendable_keys = frozenset({*GAUGES, *GAUGES.values(), *PASSING_KEYS} - {"condition", *CREW_KEYS})

    def __init__(self, scenario: FirefightScenario) -> None:
        self.scenario = scenario = one_by_one(scenario)
        self.setup = setup = Setup(scenario)
        self.sides = setup.sides
        self.combatants = tuple(
            Combatant(each.name, each.side, each.measure, each.full) for each in setup.fighters
        )
        self._lives = [
            [each.place for each in side if not each.is_structure] or [each.place for each in side]
            for side in setup.members
        ]
        self._worths = [(-1) ** f.side * f.initiative / (f.full or 1) for f in setup.fighters]
        start = State(
            status=tuple(saving.status_of(each, setup.rules) for each in setup.fighters),
            at=tuple(each.start for each in setup.fighters),
            obstacles=tuple(each.armour and each.armour - each.armour_lost for each in scenario.obstacle),
        )
        setup.check_positions(start.obstacles)
        self.start = start._replace(end=endings.between_turns(MutableState(setup, start)))

    def step(self, table: Table, state: State) -> State:
        """Opens a turn, or plays one fighter's choice; then moves on to the next who may act."""
        fight = MutableState(self.setup, state)
        fight.table = table
        table.expose(fight.state, fight.amend)
        if fight.phase == BETWEEN_TURNS:
            turns.open_turn(fight)
        elif fight.to_ask:
            turns.ask_quick(fight)
        elif fight.queue and fight.may_act(fight.queue[0]):  # a ruling may have left nobody who can
            fighter = self.setup.fighters[fight.queue[0]]
            seen = survey(fight, fighter)
            tactic = priorities.action(fight, fighter, seen)
            action = fight.table.choose(tactic, choices.choice_of_action, fight, fighter, tactic)
            if action == actions.AT_RANDOM:
                action = targets.at_random(fight, fighter, seen.shots)
            actions.perform(fight, fighter, action)
            fight.end = endings.victory(fight) if fight.casualty else None
        if not fight.end:
            turns.move_on(fight)
        if fight.phase == BETWEEN_TURNS and not fight.end and _is_at_a_standstill(fight):
            fight.end = Ending(None, "no_shot")
        return fight.state()

    def between_rounds(self, state: State) -> bool:
        return state.phase == BETWEEN_TURNS

    def moment(self, state: State) -> Moment:
        return -state.phase, -len(state.to_ask), -len(state.queue), state.queue[:1]

    def lead(self, state: State) -> float:
        """Each fighter counts for its actions, in proportion to the life that it has left."""
        return sum(map(mul, self._worths, map(_LIFE, state.status)), 0.0)

    def ending(self, state: State) -> Ending | None:
        return state.end

    def standing(self, state: State) -> list[tuple[str, int]]:
        return [(status.fate, status.life) for status in state.status]

    def deaths(self, state: State) -> list[bool]:
        """A side that has no characters counts its vehicles and ships instead."""
        return [
            any(state.status[each].fate in ("dead", "destroyed") for each in side) for side in self._lives
        ]

    def reconcile(self, before: Json, ruled: Json) -> None:
        saving.disembark(before, ruled)

    def snapshot(self, state: State) -> Json:
        return saving.snapshot(self.scenario, MutableState(self.setup, state))

    def details(self, state: State) -> tuple[Json, list[Json]]:
        fight = MutableState(self.setup, state)
        return view.of_fight(fight), [view.of_fighter(fight, each) for each in self.setup.fighters]

    def carry_on(self, earlier: "Firefight", state: State) -> State:
        """Whoever joins, takes up a station or is given actions goes last in the phase in hand."""
        places = {each.name: each.place for each in self.setup.fighters}
        now = [places[each.name] for each in earlier.setup.fighters]
        had = dict(zip(now, state.actions, strict=True))

        then = MutableState(earlier.setup, state)
        busy = {now[each.place] for each in earlier.setup.fighters if wounds.actions_per_turn(then, each)}

        def moved(before: Iterable[int]) -> tuple[int, ...]:
            return tuple(now[each] for each in before)

        fight = MutableState(self.setup, self.start)
        fight.phase, fight.leading, fight.made_progress = state.phase, state.leading, state.made_progress
        fight.queue, fight.to_ask = moved(state.queue), moved(state.to_ask)
        fight.waited, fight.moved_or_dodged = (
            frozenset(moved(state.waited)),
            frozenset(moved(state.moved_or_dodged)),
        )
        fight.went_first = frozenset(moved(state.went_first))
        fight.spent_protection = frozenset(moved(state.spent_protection))
        fight.attacked = frozenset(moved(state.attacked))
        for fighter, status in zip(self.setup.fighters, self.start.status, strict=True):
            place = fighter.place
            full = wounds.actions_per_turn(fight, fighter)
            is_as_before = place in had and (place in busy) == bool(full)
            actions = had[place] if is_as_before else min(state.phase, full)
            actions = actions if status.ruled_actions is None else status.ruled_actions
            fight.actions.append(0 if status.down else actions)
            fight.change(fighter, ruled_actions=None)
            if actions > had.get(place, 0) and place not in fight.queue:
                ahead = sum(each not in fight.waited for each in fight.queue[1:]) + 1
                fight.queue = (*fight.queue[:ahead], place, *fight.queue[ahead:])
        fight.stepped = state.stepped and fight.may_act(fight.queue[0])
        fight.end = endings.victory(fight)
        return fight.state()

    def report(self, whole: Tallies, first_round: Tallies) -> Json:
        """Chances, since each happens at most once; but `knocked_out` is a mean count."""

        def of(kind: str, names: Iterable[str], *owner: str) -> dict[str, float]:
            return {name: whole[kind, *owner, name] for name in names if whole.get((kind, *owner, name))}

        def by_ship(kind: str) -> Json:
            lists = {f.name: of(kind, (piece.name for piece in f.pieces), f.name) for f in fighters}
            return {name: pieces for name, pieces in lists.items() if pieces}

        fighters = self.setup.fighters
        return {
            "gravely_wounded": of("gravely_wounded", (each.name for each in fighters)),
            "knocked_out": by_ship("knocked_out"),
            "slots_lost": by_ship("slots_lost"),
            "obstacles_destroyed": of("obstacles_destroyed", (each.name for each in self.setup.obstacles)),
        }

    def exact_budget(self, state: State, rounds: int | None) -> int:
        """The states are at least the ways to be hurt, times the points of a turn."""
        living = [(f, state.status[f.place]) for f in self.setup.fighters if not state.status[f.place].down]
        actions = sum(each.initiative for each, _status in living)
        ways = prod(
            min(status.life + status.shields + 1, 3 * actions) * 2 ** min(status.structure, len(each.pieces))
            for each, status in living
        )
        if rounds:
            ways = min(ways, 2 ** min(64, rounds * actions))
        return _EXACT_RUNS if ways * actions * len(living) <= _MOST_STATES else 0

    def best_budget(self, state: State, rounds: int | None, side: int) -> int:
        """Whoever can move can reach new ground without end, unless only a few actions are left to play."""
        fight = MutableState(self.setup, state)
        moves = sum(fight.pilot(each).initiative for each in fight.living(side) if each.speed)
        if moves and not (rounds and rounds * moves <= _FEW_MOVES):
            return 0
        return self.exact_budget(state, rounds) and _BEST_RUNS

    def assumptions(self) -> list[str]:
        return assumptions(self.setup)
