"""A round of hand-to-hand fighting: pair off, fight each engagement, then count the dead."""

from collections.abc import Sequence
from functools import partial
from math import ceil, prod

from fracas.core.errors import InputError, within
from fracas.core.game import Ending
from fracas.core.language import listed
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import shown
from fracas.core.table import Table
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.game import STALEMATE, Gamebook
from fracas.systems.gamebook.kernel import MeleeKernel, blows_to_kill, supports
from fracas.systems.gamebook.kernel.factored import FactoredMelee, can_be_factored
from fracas.systems.gamebook.phrasebook import _
from fracas.systems.gamebook.rules import effects, pairing, rounds, special, wounds
from fracas.systems.gamebook.scenario import GamebookScenario
from fracas.systems.gamebook.state import (
    BETWEEN_ROUNDS,
    ENEMY,
    PARTY,
    Engagement,
    Fighter,
    MutableState,
    State,
)


def _paired(state: State, opponents: pairing.Opponents) -> State:
    return state._replace(engagements=pairing.engagements_of(opponents))


class Melee(Gamebook):
    unused_keys = frozenset({"phaser", "fires_first", "ship_destroyed"})

    def __init__(self, scenario: GamebookScenario) -> None:
        super().__init__(scenario)
        decisive = all(
            special.can_be_decided(member, enemy) for member in self.party for enemy in self.enemies
        )
        self._may_stall = not decisive
        self._has_effects = any(each.sheet.effect for each in self.fighters)

    def step(self, table: Table, state: State) -> State:
        """Opens a round, or fights one engagement; after the last, the round ends."""
        if state.turn == BETWEEN_ROUNDS:
            return self._open_round(table, state)
        fight = MutableState(table, state)
        if state.turn < len(state.engagements):
            fighters, engaged = self.as_they_stand(state), state.engagements[state.turn]
            for blow in rounds.blows(table, self.options, fighters, state.stamina, engaged):
                wounds.land(fight, blow, fighters)
            if self._has_effects:
                for bearer, opponents in rounds.facing(self.options, fighters, engaged):
                    count = state.round + 1 - bearer.sheet.arrives_after
                    wounds.bring_about(fight, effects.due(bearer, "each round", count), bearer, opponents)
        state = fight.state(turn=state.turn + 1)
        if state.turn < len(state.engagements):
            return state
        if table.narrating:
            for place in sorted(place for each in state.engagements for place in each.members):
                if not state.stamina[place]:
                    table.tell("dies", who=self.fighters[place].name)
        return self.close_round(state)

    def _open_round(self, table: Table, state: State) -> State:
        """The party may leave; if it stays, everyone pairs off. G4, G2."""
        if self.may_leave and (end := self.way_out(table, state)):
            return self._leave(MutableState(table, state), end)
        self.announce_arrivals(table, state)
        present = self.present(state)
        are_facing = any(present[: self.party_size]) and any(present[self.party_size :])
        if are_facing and sum(len(each.members) for each in state.engagements) < sum(present):
            opponents = pairing.lasting(state.engagements, present)
            table.expose(partial(_paired, state, opponents))
            pairing.pair_off(table, self.fighters, opponents, self.options.spare_enemies == "all roll")
            state = _paired(state, opponents)
        if (self._may_stall or state.counters) and state.round >= self.horizon and self._is_stalled(state):
            return state._replace(end=STALEMATE)
        state = state._replace(turn=0)
        return (
            self._opening_effects(table, state) if self._has_effects and state.round < self.horizon else state
        )

    def _opening_effects(self, table: Table, state: State) -> State:
        """They come before the bearer's first exchange, and whoever they kill does not fight. G8."""
        fight, fighters = MutableState(table, state), self.as_they_stand(state)
        for engaged in state.engagements:
            for bearer, opponents in rounds.facing(self.options, fighters, engaged, waiting_too=True):
                if state.round == bearer.sheet.arrives_after and fight.stamina[bearer.place]:
                    wounds.bring_about(fight, effects.due(bearer, "start"), bearer, opponents[:1])
        after = fight.state()
        if not (
            dead := [
                each for each in self.fighters if state.stamina[each.place] > 0 == after.stamina[each.place]
            ]
        ):
            return after
        for each in dead:
            table.tell("dies", who=each.name)
        after = _paired(after, pairing.lasting(after.engagements, self.fighting(after)))
        return self.close_round(after) if self.judge(after) else after

    def _leave(self, fight: MutableState, end: Ending) -> State:
        """Escaping costs each member of the party one wound. G4."""
        for member in self.party:
            if end.reason == "escaped" and fight.stamina[member.place]:
                taken = member.sheet.damage_taken
                wounds.wound(fight, member, wounds.ESCAPE_WOUND if taken is None else taken)
                if not fight.stamina[member.place]:
                    fight.table.tell("dies", who=member.name)
        return fight.state()._replace(end=end)

    def _is_stalled(self, state: State) -> bool:
        """It is a stalemate if no engaged fighter can affect another. G5."""
        fighters = self.as_they_stand(state)
        return not any(
            special.can_be_decided(fighters[each.lone], fighters[other])
            for each in state.engagements
            for other in rounds.active_opponents(self.options, each)
        )

    def listed_engagements(self, state: State) -> tuple[Engagement, ...]:
        pairs = set()
        for fighter in self.fighters:
            foes = {each.name: each.place for each in self.fighters if each.side != fighter.side}
            with within(f"fighter {shown(fighter.name)}: opponents"):
                for name in fighter.sheet.opponents:
                    pairs.add(tuple(sorted((fighter.place, foes[named(name, foes)]))))
        engagements = [Engagement(one, (other,)) for one, other in sorted(pairs)]
        opponents = pairing.lasting(engagements, self.present(state))
        crowded = [self.fighters[place] for place, others in opponents.items() if len(others) > 1]
        if len({fighter.side for fighter in crowded}) > 1:
            names = listed([fighter.name for fighter in crowded])
            text = _(
                "opponents: {names} each have several, but only one side can be outnumbered", names=names
            )
            raise InputError(text)
        return pairing.engagements_of(opponents)

    def carry_on(self, earlier: Gamebook, state: State) -> State:
        if not isinstance(earlier, Melee):
            return self.start._replace(turn=len(self.start.engagements), end=None)
        places = self.places_from(earlier)
        fought = tuple(
            Engagement(places[lone], tuple(places[other] for other in others))
            for lone, others in state.engagements[: state.turn]
        )
        done = {place for each in fought for place in each.members}
        to_fight = tuple(each for each in self.start.engagements if done.isdisjoint(each.members))
        stopping = {places[place] for place, each in enumerate(state.counters) if each.stops_fight}
        counters = tuple(c._replace(stops_fight=n in stopping) for n, c in enumerate(self.start.counters))
        return self.start._replace(
            engagements=fought + to_fight, turn=len(fought), counters=counters, end=None
        )

    def _assumptions(self, by_tactics: Sequence[Fighter]) -> list[str]:
        notes = super()._assumptions(by_tactics)
        lucky = [each for each in by_tactics if each.sheet.luck]
        if names := listed(
            [
                each.name
                for each in lucky
                if "luck" not in each.sheet.tactics.model_fields_set and not tactics.ever_tests_luck(each)
            ]
        ):
            notes.append(_("Luck is never tested by {names}; tactics.luck would change that.", names=names))
        return notes

    def factored(self) -> FactoredMelee | None:
        return (
            FactoredMelee(self)
            if can_be_factored(self) and not (self._may_stall or self.start.counters)
            else None
        )

    def best_budget(self, state: State, rounds: int | None, side: int) -> int:
        """Each point of Luck that may be spent multiplies the states, and makes odd wounds possible."""
        lucky = [f for f in self.fighters if f.side == side and state.luck[f.place] > 1]
        ways = prod(state.luck[fighter.place] for fighter in lucky)
        for fighter, left in zip(self.fighters, state.stamina, strict=True):
            foes = [each for each in self.fighters if each.side != fighter.side]
            blow = 1 if lucky and (fighter in lucky or fighter.side != side) else None
            blows = ceil(left / (blow or max(special.damage_of(foe, fighter) for foe in foes) or left or 1))
            ways *= min(blows or 1, (rounds + 1) ** (1 + bool(blow)) if rounds else blows or 1)
        if lucky and len(self.fighters) > 2:
            ways *= 10  # Luck between an engagement's rolls makes each state cost far more runs
        return 600_000 if ways < 60_000 or (rounds and rounds < 3) else 0

    def kernel(self) -> MeleeKernel | None:
        return MeleeKernel(self) if supports(self) else None

    def exact_budget(self, state: State, rounds: int | None) -> int:
        """The states are about as many as the ways to spread wounds over the fighters."""
        sides = self.party, self.enemies
        blows = [blows_to_kill(side, foes, state, rounds) for side, foes in (sides, sides[::-1])]
        ways = prod(blows[PARTY] + blows[ENEMY])
        for side, own, others in zip(sides, blows, blows[::-1], strict=True):
            if len(side) == 1 and side[0].sheet.attacks == 1 and side[0].sheet.tactics.target == "first":
                ways = min(ways, prod(own) * sum(others))  # he wounds one opponent at a time
        crowded = (
            len(blows[PARTY]) * len(blows[ENEMY]) > 25
        )  # the ways to pair off are too many by themselves
        hopeful = (ways < 25_000 and not crowded) or (rounds and rounds < 3)
        return super().exact_budget(state, rounds) if hopeful else 0
