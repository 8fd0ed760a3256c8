"""A round of hand-to-hand fighting: pair off, fight each engagement, then count the dead."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from math import ceil, prod

from fracas.core.errors import InputError, within
from fracas.core.language import listed
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import shown
from fracas.core.table import Table
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.game import STALEMATE, Gamebook
from fracas.systems.gamebook.kernel import MeleeKernel, supports
from fracas.systems.gamebook.kernel.factored import FactoredMelee, can_be_factored
from fracas.systems.gamebook.phrasebook import _
from fracas.systems.gamebook.rules import pairing
from fracas.systems.gamebook.rules.exchange import engagement
from fracas.systems.gamebook.rules.wounds import ESCAPE_WOUND, Harm, can_affect, damage_of
from fracas.systems.gamebook.scenario import GamebookScenario
from fracas.systems.gamebook.state import BETWEEN_ROUNDS, Engagement, Fighter, State


@lru_cache(maxsize=65536)
def _lasting(engagements: tuple[Engagement, ...], living: tuple[bool, ...]) -> tuple[Engagement, ...]:
    return pairing.engagements_of(pairing.lasting(engagements, living))


def _paired(state: State, opponents: pairing.Opponents) -> State:
    return state._replace(engagements=pairing.engagements_of(opponents))


class Melee(Gamebook):
    unused_keys = frozenset({"phaser", "fires_first", "ship_destroyed"})

    def __init__(self, scenario: GamebookScenario) -> None:
        super().__init__(scenario)
        self._reroll = self.options.ties == "reroll"
        self._each_round = any(fighter.sheet.damage_each_round for fighter in self.fighters)
        self._drained = cache(self._drain)
        # Most fights can never stall, and are spared the check.
        self._may_stall = bool(self.start.marks) or not all(
            can_affect(member, enemy) or can_affect(enemy, member)
            for member in self.fighters[: self.party_size]
            for enemy in self.fighters[self.party_size :]
        )

    def step(self, table: Table, state: State) -> State:
        if state.turn == BETWEEN_ROUNDS:
            return self._open_round(table, state)
        stamina, luck, marks, engagements, out, turn, round, _end = state
        if turn < len(engagements):
            harm = Harm(table, state)
            self.fight(table, harm, state, engagements[turn])
            stamina, luck, marks = tuple(harm.stamina), harm.luck, harm.marks
        if turn + 1 < len(engagements):
            return State(stamina, luck, marks, engagements, out, turn + 1, round, None)
        if table.narrating:
            for place in sorted(
                place for lone, others in engagements for place in (lone, *others) if not stamina[place]
            ):
                table.tell("dies", who=self.fighters[place].name)
        return self.close_round(State(stamina, luck, marks, engagements, out, turn, round, None))

    def close_round(self, state: State) -> State:
        """G1. Deaths take effect when the round ends."""
        stamina, luck, marks, engagements, out, _turn, round, _end = state
        living = tuple(map(bool, stamina))
        round += round < self.horizon
        state = State(stamina, luck, marks, _lasting(engagements, living), out, BETWEEN_ROUNDS, round, None)
        end = self.judge(state, living)
        return state._replace(end=end) if end else state

    def _open_round(self, table: Table, state: State) -> State:
        if self.may_leave and (end := self.way_out(table, state)):
            harm = Harm(table, state)
            if end.reason == "escaped":
                for member in self.fighters[: self.party_size]:
                    if harm.stamina[member.place]:
                        taken = member.sheet.damage_taken
                        harm.wound(member, ESCAPE_WOUND if taken is None else taken)
                        if not harm.stamina[member.place]:
                            table.tell("dies", who=member.name)
            return harm.state()._replace(end=end)
        stamina, luck, marks, engagements, out, _turn, round, _end = state
        if sum([1 + len(each.opponents) for each in engagements]) + stamina.count(0) < len(stamina):
            opponents = pairing.lasting(engagements, self.fighting(state))
            table.expose(partial(_paired, state, opponents))
            pairing.pair_off(table, self.fighters, opponents, self.options.spare_enemies == "all roll")
            engagements = pairing.engagements_of(opponents)
        if self._may_stall and round >= self.horizon and self._is_stalled(state, engagements):
            return state._replace(engagements=engagements, end=STALEMATE)
        return State(stamina, luck, marks, engagements, out, 0, round, None)

    def fight(self, table: Table, harm: Harm, state: State, engaged: Engagement) -> None:
        fighters = self._as_they_stand(state) if state.marks else self.fighters
        lone, opponents = fighters[engaged.lone], self._active(engaged)
        target = opponents[0]
        others: tuple[Fighter, ...] = ()
        if len(opponents) > 1:
            tactic = tactics.target(lone, opponents, state.stamina)
            target = table.choose(tactic, tactics.choice_of_fighter, "target", lone, fighters, opponents)
            others = tuple([fighters[place] for place in opponents if place != target])
        if table.narrating and len(fighters) > 2:
            table.tell(
                "engagement",
                who=lone.name,
                target=fighters[target].name,
                others=[each.name for each in others],
            )
        for blow in engagement(table, lone, fighters[target], others, self._reroll, self.options.outnumbered):
            harm.land(blow, fighters)
        if self._each_round:
            for place in opponents:
                harm.each_round(fighters[place], lone)
                harm.each_round(lone, fighters[place])

    def _active(self, engaged: Engagement) -> tuple[int, ...]:
        return engaged.opponents[:1] if self.options.outnumbered == "one at a time" else engaged.opponents

    def _drain(self, place: int, skill_lost: int) -> Fighter:
        return Fighter.of(place, self.fighters[place].side, self.fighters[place].sheet, skill_lost)

    def _as_they_stand(self, state: State) -> Sequence[Fighter]:
        return [
            self._drained(place, marks.skill_lost) for place, marks in enumerate(state.marks)
        ] or self.fighters

    def _is_stalled(self, state: State, engagements: tuple[Engagement, ...]) -> bool:
        fighters = self._as_they_stand(state)
        return not any(
            can_affect(fighters[each.lone], fighters[other])
            or can_affect(fighters[other], fighters[each.lone])
            for each in engagements
            for other in self._active(each)
        )

    def listed_engagements(self, state: State) -> tuple[Engagement, ...]:
        pairs = set()
        for fighter in self.fighters:
            foes = {each.name: each.place for each in self.fighters if each.side != fighter.side}
            with within(f"fighter {shown(fighter.name)}: opponents"):
                pairs |= {
                    tuple(sorted((fighter.place, foes[named(name, foes)])))
                    for name in fighter.sheet.opponents
                }
        opponents = pairing.lasting(
            [Engagement(one, (other,)) for one, other in sorted(pairs)], self.fighting(state)
        )
        crowded = [self.fighters[place] for place, others in opponents.items() if len(others) > 1]
        if len({fighter.side for fighter in crowded}) > 1:
            names = listed([fighter.name for fighter in crowded])
            raise InputError(
                _("opponents: {names} each have several, but only one side can be outnumbered", names=names)
            )
        return pairing.engagements_of(opponents)

    def carry_on(self, earlier: Gamebook, state: State) -> State:
        if not isinstance(earlier, Melee):
            return self.start._replace(turn=len(self.start.engagements), end=None)
        places = self.places_from(earlier)
        fought = tuple(
            Engagement(places[lone], tuple(places[other] for other in others))
            for lone, others in state.engagements[: state.turn]
        )
        done = {place for lone, others in fought for place in (lone, *others)}
        to_fight = tuple(
            each for each in self.start.engagements if done.isdisjoint((each.lone, *each.opponents))
        )
        stopping = {places[place] for place, marks in enumerate(state.marks) if marks.stops_fight}
        marks = tuple(
            each._replace(stops_fight=place in stopping) for place, each in enumerate(self.start.marks)
        )
        return self.start._replace(engagements=fought + to_fight, turn=len(fought), marks=marks, end=None)

    def _assumptions(self, by_tactics: Sequence[Fighter]) -> list[str]:
        unused = [
            f.name for f in by_tactics if f.sheet.luck and "luck" not in f.sheet.tactics.model_fields_set
        ]
        notes = super()._assumptions(by_tactics)
        if unused:
            notes.append(
                _("Luck is never tested by {names}; tactics.luck would change that.", names=listed(unused))
            )
        return notes

    def factored(self) -> FactoredMelee | None:
        return FactoredMelee(self) if can_be_factored(self) and not self._may_stall else None

    def best_budget(self, state: State, rounds: int | None, side: int) -> int:
        """Each point of Luck that may be spent multiplies the states, and makes odd wounds possible."""
        lucky = [f for f in self.fighters if f.side == side and state.luck[f.place] > 1]
        ways = prod(state.luck[fighter.place] for fighter in lucky)
        for fighter, left in zip(self.fighters, state.stamina, strict=True):
            foes = [each for each in self.fighters if each.side != fighter.side]
            blow = 1 if lucky and (fighter in lucky or fighter.side != side) else None
            blows = ceil(left / (blow or max(damage_of(foe, fighter) for foe in foes) or left or 1))
            ways *= min(blows or 1, (rounds + 1) ** (1 + bool(blow)) if rounds else blows or 1)
        if lucky and len(self.fighters) > 2:
            ways *= 10  # Luck between an engagement's rolls makes each state cost far more runs
        return 600_000 if ways < 60_000 or (rounds and rounds < 3) else 0

    def kernel(self) -> MeleeKernel | None:
        return MeleeKernel(self) if supports(self) else None

    def exact_budget(self, state: State, rounds: int | None) -> int:
        """The states are about as many as the ways to spread wounds over the fighters."""
        sides = self.fighters[: self.party_size], self.fighters[self.party_size :]
        wounds = [
            [
                min(
                    rounds + 1 if rounds else left,
                    ceil(left / (max(damage_of(foe, each) for foe in foes) or left)),
                )
                for each in side
                if (left := state.stamina[each.place])
            ]
            for side, foes in (sides, sides[::-1])
        ]
        ways = prod(wounds[0] + wounds[1])
        for side, own, others in zip(sides, wounds, wounds[::-1], strict=True):
            if len(side) == 1 and side[0].sheet.attacks == 1 and side[0].sheet.tactics.target == "first":
                ways = min(ways, prod(own) * sum(others))  # he wounds one opponent at a time
        crowded = len(wounds[0]) * len(wounds[1]) > 25  # the ways to pair off are too many by themselves
        hopeful = (ways < 25_000 and not crowded) or (rounds and rounds < 3)
        return super().exact_budget(state, rounds) if hopeful else 0
