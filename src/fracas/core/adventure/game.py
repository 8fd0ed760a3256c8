"""An adventure as the engine runs it: one game, whose states hold those of its fights."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from fracas.core.adventure import fights
from fracas.core.adventure.encounters import meet
from fracas.core.adventure.setup import Score, Setup
from fracas.core.adventure.sheet import Party, Sheet, replaced
from fracas.core.adventure.state import State, shown, snapshot
from fracas.core.caching import cached
from fracas.core.events import Json, plain
from fracas.core.game import Combatant, Ending, Game, Moment, Tallies
from fracas.core.kernel import TallyKey
from fracas.core.language import _, listed
from fracas.core.table import Table

if TYPE_CHECKING:
    from fracas.core.system import System

COMPLETED = Ending(0, "completed")
_RUNS = 100_000  # for exact odds by the general path


class Adventure(Game[State]):
    most_sampled_steps = 500_000

    def __init__(self, system: "System", data: Json) -> None:
        self.setup = setup = Setup(system, data)
        self.rules, self.encounters = setup.rules, setup.encounters
        self.sides = setup.sides[0].name, setup.sides[1].name
        self._recalled = {each.survivors_of for each in self.encounters}
        for game in setup.fights.values():
            self.amendable_keys, self.blows_score = game.amendable_keys, game.blows_score
        left = tuple(
            (n, each.enemies) for n, each in enumerate(self.encounters[: setup.done]) if each.enemies
        )
        self._unbegun = State(setup.done, setup.party, (), left)
        self.combatants = self.combatants_in(self._unbegun) if not setup.is_begun else ()
        if setup.is_begun:
            fight = setup.fight_in_hand()
            self._unbegun = self._unbegun._replace(party=(), fight=fight, in_fight=fight.game.start)
            self.combatants = tuple(self.combatants_in(self._unbegun)[: len(fight.names)])
            self.start = self._judged(None, self._unbegun)
        else:
            self.start = self._unbegun if setup.scores else self._onward(self._unbegun)

    # The rules

    def step(self, table: Table, state: State) -> State:
        """Rolls a score, makes one use of a rest, meets an encounter, or plays a step of its fight."""
        if fight := state.fight:
            in_fight = fight.game.step(self._table_in_fight(table, state), state.in_fight)
            return self._judged(table, State(*state[:5], in_fight))
        if self.is_rolling(state):
            return self._roll_score(table, state)
        encounter = self.encounters[state.place]
        if encounter.has_rest:
            living = self.rules.living(state.party)
            if sheet := self.rules.rest(table, self.sides[0], living, encounter.name, encounter.overrides):
                return state._replace(party=replaced(state.party, sheet))
        table.tell("encounter", name=encounter.name, number=state.place + 1, of=len(self.encounters))
        state = state._replace(party=meet(table, self.rules, encounter, state.party))
        if reason := self.rules.defeat(state.party):
            return state._replace(end=Ending(1, reason))
        return self._judged(table, self.opened(state)) if encounter.is_fight else self._passed(state)

    def moment(self, state: State) -> Moment:
        return state.place, len(state.rolled), state.fight.game.moment(state.in_fight) if state.fight else ()

    def lead(self, state: State) -> float:
        return state.fight.game.lead(state.in_fight) if state.fight else sum(state.rolled)

    def is_rolling(self, state: State) -> bool:
        return not state.fight and len(state.rolled) < len(self.setup.scores)

    def _roll_score(self, table: Table, state: State) -> State:
        """A score that is given as dice is rolled once, before the first encounter. V1."""
        score = self.setup.scores[len(state.rolled)]
        value = score.dice.roll(table, f"score {score.key}", score.who)
        table.tell("score", who=score.who, key=score.key, roll=str(score.dice), value=value)
        if score.place is None:
            sheet = next(each for each in state.party if each.name == score.who)
            state = state._replace(party=replaced(state.party, Sheet(sheet | {score.key: value})))
        state = state._replace(rolled=(*state.rolled, value))
        if self.is_rolling(state):
            return state
        return self._judged(table, self.opened(state)) if self.setup.is_single else self._onward(state)

    @cached
    def opened(self, state: State) -> State:
        """At the start of the encounter's fight; or past it, if nobody is left to fight."""
        setup, encounter, left = self.setup, self.encounters[state.place], dict(state.survivors)
        enemies = setup.enemies(state.place, state.rolled)
        if (earlier := encounter.survivors_of) is not None:
            enemies = setup.with_survivors(enemies, left.pop(earlier, ()))
        if not enemies:
            return self._passed(state)
        if not fights.fighters_of(self.rules, encounter, state.party):
            return state._replace(end=Ending(1, "all_down"))
        data, absent, aside = fights.opened(
            self.rules, setup.setting, setup.sides, encounter, state.party, enemies
        )
        with setup.naming(encounter.name):
            game, start = self.rules.begin(data)
        names = tuple(each.name for each in state.party)
        fight = fights.Fight(game, fights.unworn(self.rules, data), names, absent, aside)
        return State(state.place, (), state.rolled, tuple(left.items()), fight, start)

    def _judged(self, table: Table | None, state: State) -> State:
        """Once a fight is over, the party goes on with what it has left, or the run ends. V4."""
        fight = state.fight
        if not (fight and (ending := fight.game.ending(state.in_fight))):
            return state
        if end := self.end_of_run(state.place, ending):
            return state._replace(end=end)
        party, left = self._closed(fight, state.in_fight, state.place)
        if table:
            table.tell("fight_over", won=ending.winner == 0, reason=ending.reason)
        # In play, an encounter that is added later may still call on them.
        is_kept = left and (not table or table.shows_states or state.place in self._recalled)
        survivors = (*state.survivors, (state.place, left)) if is_kept else state.survivors
        if reason := self.rules.defeat(party):
            return state._replace(end=Ending(1, reason))
        return self._passed(State(state.place, party, state.rolled, survivors))

    def end_of_run(self, place: int, ending: Ending) -> Ending | None:
        """None if the party goes on: from a win, or from a stop or an escape that does not lose. V4."""
        if self.setup.is_single:
            return ending
        has_escaped = ending.reason in self.rules.escapes and self.encounters[place].may_escape
        if ending.winner == 0 or has_escaped or (ending.winner, ending.reason) == (None, "stopped"):
            return None
        return ending._replace(winner=1) if ending.reason == "both_lost" else ending

    @cached
    def _closed(self, fight: fights.Fight, in_fight: Any, place: int) -> tuple[Party, Party]:
        return fights.closed(self.rules, fight, in_fight, self.encounters[place])

    def _passed(self, state: State) -> State:
        """The party wins if it comes through the last encounter. V4."""
        place = state.place + 1
        return state._replace(place=place, end=COMPLETED if place == len(self.encounters) else None)

    def _onward(self, state: State) -> State:
        if reason := self.rules.defeat(state.party):
            return state._replace(end=Ending(1, reason))
        return state._replace(end=COMPLETED) if state.place == len(self.encounters) else state

    def _table_in_fight(self, table: Table, state: State) -> Table:
        if not table.shows_states:
            return table
        return cast(Table, fights.ExposingTable(table, lambda in_fight: state._replace(in_fight=in_fight)))

    # How it stands

    def between_rounds(self, state: State) -> bool:
        return bool(state.fight and state.fight.game.between_rounds(state.in_fight))

    def between_fights(self, state: State) -> bool:
        return not state.fight

    def ending(self, state: State) -> Ending | None:
        return state.end

    def may_go_on(self, state: State) -> bool:
        return state.end == COMPLETED

    def has_rolled(self, state: State) -> bool:
        return bool(state.rolled) and not self.is_rolling(state)

    def combatants_in(self, state: State) -> tuple[Combatant, ...]:
        found = tuple(each.combatant for each in shown(self.setup, state)[1])
        return found + tuple(each for each, _standing in self._awaited(state))

    def standing(self, state: State) -> Sequence[tuple[str, int]]:
        if not (fight := state.fight):
            party = self.setup.with_scores(state.party, max) if self.is_rolling(state) else state.party
            return [*self.rules.standing(party), *(standing for _each, standing in self._awaited(state))]
        if not fight.absent:
            return fight.game.standing(state.in_fight)
        return [each.standing for each in shown(self.setup, state)[1]]

    def _awaited(self, state: State) -> list[tuple[Combatant, tuple[str, int]]]:
        """The enemies of a single fight, while its scores are rolled."""
        if state.fight or not self.setup.is_single:
            return []
        game = self.setup.fights[0]
        return [each for each in zip(game.combatants, game.standing(game.start), strict=True) if each[0].side]

    def deaths(self, state: State) -> Sequence[bool]:
        """Of the party alone, over the whole run."""
        if state.fight and not state.fight.absent:
            return state.fight.game.deaths(state.in_fight)[: 1 + self.setup.is_single]
        fates = [fate for fate, _left in self.standing(state)]
        return self.rules.deaths(self.combatants, fates)

    def details(self, state: State) -> tuple[Json, Sequence[Json]]:
        whole, everyone = shown(self.setup, state)
        stage = "fight" if state.fight else "scores" if self.is_rolling(state) else "rest"
        encounter = self.encounters[state.place].name if state.place < len(self.encounters) else None
        run = {"stage": stage, "encounter": encounter, "done": state.place, "of": len(self.encounters)}
        details = [each.details for each in everyone] + [{"opponents": []} for _each in self._awaited(state)]
        return whole | {"adventure": run}, details

    def snapshot(self, state: State) -> Json:
        return plain(snapshot(self.setup, state))

    # Rulings

    def carry_on(self, earlier: Any, state: State) -> State:
        return self._carried_on("carry_on", state)

    def carry_on_unscored(self, earlier: Any, state: State) -> State:
        return self._carried_on("carry_on_unscored", state)

    def _carried_on(self, how: str, state: State) -> State:
        if not (state.fight and (fight := self._unbegun.fight)):
            return self.start
        in_fight = getattr(fight.game, how)(state.fight.game, state.in_fight)
        return self._judged(None, self._unbegun._replace(in_fight=in_fight))

    def reconcile(self, before: Json, ruled: Json) -> None:
        if len(before["side"]) == 2:
            next(iter(self.setup.fights.values())).reconcile(before, ruled)

    def restate(
        self, state: State, owner: str | None, keys: tuple[str, ...], ruled: Callable[[int], Any]
    ) -> Mapping[tuple[str, ...], Any] | None:
        return state.fight.game.restate(state.in_fight, owner, keys, ruled) if state.fight else None

    def is_striking(self, state: State) -> bool:
        return bool(state.fight and state.fight.game.is_striking(state.in_fight))

    # Odds

    def tallies_at_end(self, state: State, ending: Ending) -> Iterator[TallyKey]:
        yield "ended", state.place, ending.reason == "still_fighting" or ending.winner == 0
        yield from self.score_tallies(state.rolled, ending.winner == 0)

    def score_tallies(self, rolled: Sequence[int], won: bool) -> Iterator[TallyKey]:
        return (("score", number, value, won) for number, value in enumerate(rolled))

    def report(self, whole: Tallies, first_round: Tallies) -> Json:
        """The system's figures are of one fight, so those of a run are left empty."""
        if self.setup.is_single:
            return self.setup.fights[0].report(whole, first_round)
        game = next(iter(self.setup.fights.values()), None)
        party = self.setup.with_scores(self.setup.party, max)
        return (game or self.rules.game_of(self.rules.alone(self.setup.sides[0], party))).report({}, {})

    def charted(self, report: Json) -> Json:
        return self.setup.fights[0].charted(report) if self.setup.is_single else {}

    def report_run(self, whole: Tallies) -> Json:
        def ended(place: int, *well: bool) -> float:
            return sum(whole.get(("ended", place, each), 0.0) for each in well)

        def by_value(number: int, score: Score) -> dict[int, tuple[float, float]]:
            found: dict[int, tuple[float, float]] = {}
            for value in score.dice.values:
                won, lost = (whole.get(("score", number, value, each), 0.0) for each in (True, False))
                found |= {value: (won / (won + lost), won + lost)} if won + lost else {}
            return found

        places = range(len(self.encounters) + 1)
        encounters = [
            (
                each.name,
                min(1.0, sum(ended(later, True, False) for later in places[place:])),
                ended(place, False),
            )
            for place, each in enumerate(self.encounters)
        ]
        scores = {self.setup.label(each): by_value(n, each) for n, each in enumerate(self.setup.scores)}
        return {
            "encounters": None if self.setup.is_single else encounters,
            "by_score": {label: values for label, values in scores.items() if len(values) > 1},
        }

    def exact_budget(self, state: State, rounds: int | None) -> int:
        """Only a lone combatant has few enough ways to come out of each fight."""
        return _RUNS if self._may_be_exact(state, lambda game: game.exact_budget(game.start, rounds)) else 0

    def best_budget(self, state: State, rounds: int | None, side: int) -> int:
        return (
            _RUNS if self._may_be_exact(state, lambda game: game.best_budget(game.start, rounds, side)) else 0
        )

    def _may_be_exact(self, state: State, fits: Any) -> bool:
        ahead = [game for place, game in self.setup.fights.items() if place >= state.place]
        is_short = len(ahead) < 2 and not self.is_rolling(state)
        return (len(self.setup.party) == 1 or is_short) and all(map(fits, ahead))

    def assumptions(self) -> list[str]:
        return self._assumptions(True)

    def assumptions_of_best_play(self, side: int) -> list[str]:
        return self._assumptions(side != 0)

    def _assumptions(self, by_tactics: bool) -> list[str]:
        """One that holds in only some of the fights names them."""
        setup, places = self.setup, dict[str, list[str]]()
        for place, game in setup.fights.items():
            for note in game.assumptions() if by_tactics else game.assumptions_of_best_play(0):
                places.setdefault(note, []).append(self.encounters[place].name)
        if setup.is_single:
            return list(places)
        return self.rules.assumptions(setup.party, by_tactics) + [
            note if len(names) == len(setup.fights) else _("{a}: {b}", a=listed(names), b=note)
            for note, names in places.items()
            if self.rules.holds_in_a_run(note)
        ]
