"""A firefight as the engine runs it."""

from collections.abc import Iterable
from math import prod

from fracas.core.events import Json
from fracas.core.game import Combatant, Ending, Game, Tallies
from fracas.core.language import listed
from fracas.core.scenario.model import noted
from fracas.core.scenario.spelling import find
from fracas.core.table import Table
from fracas.systems.firefight import saving
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.rules import turns, wounds
from fracas.systems.firefight.scenario.model import GAUGES, PASSING_KEYS, FirefightScenario
from fracas.systems.firefight.setup import Setup
from fracas.systems.firefight.state import BETWEEN_TURNS, Scene, State

_EXACT_RUNS = 100_000  # about as long as sampling takes
_BEST_RUNS = 40_000  # fewer, since each lists a choice's options
_FEW_MOVES = 3


class Firefight(Game[State]):
    amendable_keys = frozenset({*GAUGES, *GAUGES.values(), *PASSING_KEYS} - {"condition"})

    def __init__(self, scenario: FirefightScenario) -> None:
        self.scenario = scenario
        self.setup = setup = Setup(scenario)
        self.sides = setup.sides
        self.combatants = tuple(
            Combatant(each.name, each.side, each.measure, each.full) for each in setup.fighters
        )
        start = State(
            bodies=tuple(saving.body_of(each, setup.rules) for each in setup.fighters),
            at=tuple(each.start for each in setup.fighters),
            obstacles=tuple(each.armour and each.armour - each.armour_lost for each in scenario.obstacle),
        )
        setup.check_positions(start.obstacles)
        self.start = start._replace(end=turns.verdict(Scene(setup, start)))

    def step(self, table: Table, state: State) -> State:
        scene = Scene(self.setup, state)
        scene.table = table
        table.expose(scene.state, scene.amend)
        turns.step(scene)
        return scene.state()

    def between_rounds(self, state: State) -> bool:
        return state.phase == BETWEEN_TURNS

    def ending(self, state: State) -> Ending | None:
        return state.end

    def standing(self, state: State) -> list[tuple[str, int]]:
        return [
            (("destroyed" if fighter.is_structure else "dead") if body.down else "standing", body.life)
            for fighter, body in zip(self.setup.fighters, state.bodies, strict=True)
        ]

    def snapshot(self, state: State) -> Json:
        return saving.snapshot(self.scenario, Scene(self.setup, state))

    def details(self, state: State) -> tuple[Json, list[Json]]:
        scene = Scene(self.setup, state)
        return saving.view_of_fight(scene), [
            saving.view_of_fighter(scene, each) for each in self.setup.fighters
        ]

    def carry_on(self, earlier: "Firefight", state: State) -> State:
        """Whoever joins, or is given actions, goes last in the phase in hand."""
        places = {each.name: each.place for each in self.setup.fighters}
        now = [places[each.name] for each in earlier.setup.fighters]
        had = dict(zip(now, state.actions, strict=True))

        def moved(before: Iterable[int]) -> tuple[int, ...]:
            return tuple(now[each] for each in before)

        scene = Scene(self.setup, self.start)
        scene.phase, scene.leading, scene.eventful = state.phase, state.leading, state.eventful
        scene.queue, scene.to_ask = moved(state.queue), moved(state.to_ask)
        scene.waited, scene.hurried = frozenset(moved(state.waited)), frozenset(moved(state.hurried))
        scene.went_first = frozenset(moved(state.went_first))
        scene.spent_protection = frozenset(moved(state.spent_protection))
        for fighter, body in zip(self.setup.fighters, self.start.bodies, strict=True):
            place = fighter.place
            joining = min(state.phase, wounds.allowance(scene.rules, fighter, body))
            actions = had.get(place, joining) if body.granted is None else body.granted
            scene.actions.append(0 if body.down else actions)
            scene.change(fighter, granted=None)
            if actions > had.get(place, 0) and place not in scene.queue:
                ahead = sum(each not in scene.waited for each in scene.queue[1:]) + 1
                scene.queue = (*scene.queue[:ahead], place, *scene.queue[ahead:])
        scene.stepped = state.stepped and scene.actions[scene.queue[0]] >= scene.phase
        scene.end = turns.victory(scene)
        return scene.state()

    def report(self, whole: Tallies, first_round: Tallies) -> Json:
        """Chances, since each happens at most once; but `knocked_out` is a mean count."""

        def of(kind: str, names: Iterable[str], *owner: str) -> dict[str, float]:
            return {name: whole[kind, *owner, name] for name in names if whole.get((kind, *owner, name))}

        def by_ship(kind: str) -> Json:
            lists = {
                each.name: of(kind, (piece.name for piece in each.pieces), each.name) for each in fighters
            }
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
        living = [
            (each, body)
            for each, body in zip(self.setup.fighters, state.bodies, strict=True)
            if not body.down
        ]
        actions = sum(each.initiative for each, _body in living)
        ways = prod(
            min(body.life + body.shields + 1, 3 * actions) * 2 ** min(body.structure, len(each.pieces))
            for each, body in living
        )
        if rounds:
            ways = min(ways, 2 ** min(64, rounds * actions))
        return _EXACT_RUNS if ways * actions * len(living) <= _EXACT_RUNS else 0

    def best_budget(self, state: State, rounds: int | None, side: int) -> int:
        """Whoever can move can reach new ground without end, unless only a few actions are left to play."""
        moves = sum(
            each.initiative
            for each in self.setup.teams[side]
            if each.speed and not state.bodies[each.place].down
        )
        if moves and not (rounds and rounds * moves <= _FEW_MOVES):
            return 0
        return self.exact_budget(state, rounds) and _BEST_RUNS

    def assumptions(self) -> list[str]:
        fighters, rules = self.scenario.fighters, self.setup.rules
        notes = [_("The game gives no numbers for its dice and bonuses: these odds rest on house rules.")]
        if not all(each.tactics.model_fields_set >= {"dodge", "spend_protection"} for each in fighters):
            notes.append(_("By default, a fighter dodges and spends protection only to survive."))
        if unplaced := [each.name for each in fighters if "at" not in each.model_fields_set]:
            notes.append(_("No position is given for {names}: 0, 0 is assumed.", names=listed(unplaced)))
        if not rules.scale.knows_metres:
            notes.append(
                _(
                    "1 {unit} has no size here, so the default move, step and reach, in metres, count as 0.",
                    unit=rules.unit,
                )
            )
        for each in fighters:
            for weapon in each.weapon:
                if weapon.skill and not find(weapon.skill, each.skills):
                    notes.append(_("{who} has no bonus in {skill}.", who=each.name, skill=weapon.skill))
            for skill in each.skills:
                if not any(find(weapon.skill or "", [skill]) for weapon in each.weapon):
                    notes.append(_("No weapon of {who} uses the skill {skill}.", who=each.name, skill=skill))
        return notes + noted(fighters)
