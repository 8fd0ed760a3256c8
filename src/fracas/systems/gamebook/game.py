"""What melees and shootouts share: leaving the fight (G4), its end (G5), and its state as a scenario."""

from collections.abc import Sequence
from math import lcm
from typing import Any

from fracas.core.caching import cached
from fracas.core.events import Json
from fracas.core.game import Combatant, Ending, Game
from fracas.core.language import listed
from fracas.core.scenario.model import noted
from fracas.core.table import Table
from fracas.systems.gamebook import scenario, tactics
from fracas.systems.gamebook.phrasebook import _
from fracas.systems.gamebook.rules import pairing, special
from fracas.systems.gamebook.scenario import GamebookScenario
from fracas.systems.gamebook.state import BETWEEN_ROUNDS, ENEMY, PARTY, Counters, Engagement, Fighter, State

_WINNER_OF_A_STOP = {"undecided": None, "win": PARTY, "lose": ENEMY}
_SUPPLIES = frozenset({"provisions", "potion", "doses"})
STALEMATE = Ending(None, "stalemate", before_round=True)


def stop_is_undecided() -> str:
    return _(
        'A fight that the book stops counts as undecided; on_stop = "win" would give it to the first side.'
    )


def _is_early(sheet: scenario.Fighter, fought: int) -> bool:
    """His first rounds are counted from when he arrives. G7."""
    return bool(sheet.early_bonus) and fought < sheet.arrives_after + sheet.early_rounds


def _last_special_round(sheet: scenario.Fighter) -> int:
    is_announced = bool(sheet.arrives_after) or any(each.when == "start" for each in sheet.effect)
    return sheet.arrives_after + (sheet.early_rounds if sheet.early_bonus else is_announced)


class Gamebook(Game[State]):
    measure = "stamina"
    amendable_keys = frozenset({"stamina", "wounds", "luck", "luck_spent"})
    unused_keys: frozenset[str]  # those of fighters and options that mean nothing in this kind of fight

    def __init__(self, scenario: GamebookScenario) -> None:
        self.scenario, self.options = scenario, scenario.options
        self.sides = scenario.side[PARTY].name, scenario.side[ENEMY].name
        listed = [(number, sheet) for number, side in enumerate(scenario.side) for sheet in side.fighter]
        sheets = [sheet for _side, sheet in listed]
        self.fighters = tuple(Fighter.of(n, side, s, s.skill_lost) for n, (side, s) in enumerate(listed))
        self.combatants = tuple(Combatant(s.name, side, self.measure, s.stamina) for side, s in listed)
        self.party_size = len(scenario.side[PARTY].fighter)
        self.party, self.enemies = self.fighters[: self.party_size], self.fighters[self.party_size :]
        self._is_timed = any(s.arrives_after or s.early_bonus for s in sheets)
        # From this round on, the rules tell rounds apart only by where they fall in a period.
        self.horizon = max(
            self.options.may_escape_after or 0,
            self.options.stop_after_rounds or 0,
            *map(_last_special_round, sheets),
        )
        self._period = lcm(*(special.period(each, "each round") for each in self.fighters))
        self.may_leave = self.options.may_surrender or self.options.may_escape_after is not None
        self.first_counters = tuple(
            Counters(s.skill_lost, s.wins, s.wins_in_a_row, losses=s.losses) for s in sheets
        )
        counted = any(
            getattr(s, key) for s in sheets for key, rule in special.SPECIALS.items() if rule.counted
        )
        start = State(
            stamina=tuple(sheet.stamina - sheet.wounds for sheet in sheets),
            luck=tuple((sheet.luck or 0) - sheet.luck_spent for sheet in sheets),
            counters=self.first_counters if counted else (),
            engagements=(),
            out=frozenset(place for place, sheet in enumerate(sheets) if sheet.out),
            turn=BETWEEN_ROUNDS,
            round=self._counted(scenario.rounds_fought),
        )
        start = start._replace(engagements=self.listed_engagements(start))
        self.start = start._replace(end=self.judge(start))

    def _counted(self, rounds: int) -> int:
        return min(rounds, self.horizon + (rounds - self.horizon) % self._period)

    def listed_engagements(self, state: State) -> tuple[Engagement, ...]:
        return ()

    def fighting(self, state: State) -> tuple[bool, ...]:
        return tuple(map(bool, state.stamina))

    def present(self, state: State) -> tuple[bool, ...]:
        """Those who are fighting, less those who have yet to arrive. G7."""
        fighting = self.fighting(state)
        if not self._is_timed:
            return fighting
        return tuple(
            fighting[each.place] and state.round >= each.sheet.arrives_after for each in self.fighters
        )

    def announce_arrivals(self, table: Table, state: State) -> None:
        for each in self.fighters if table.narrating else ():
            if 0 < each.sheet.arrives_after == state.round and state.stamina[each.place]:
                table.tell("arrives", who=each.name)

    def as_they_stand(self, state: State) -> Sequence[Fighter]:
        """With the skill that they have left, and any bonus for their first rounds. G7."""
        if not (state.counters or self._is_timed):
            return self.fighters
        return [
            self.drained(
                each.place, self.counters_of(state, each).skill_lost, _is_early(each.sheet, state.round)
            )
            for each in self.fighters
        ]

    def fate(self, state: State, place: int, fighting: bool) -> str:
        if not fighting:
            return "stunned" if place in state.out else "dead"
        if place < self.party_size and state.end and state.end.reason in ("surrendered", "escaped"):
            return state.end.reason
        return "standing"

    def way_out(self, table: Table, state: State) -> Ending | None:
        """Before a round, the party may escape or surrender where the book allows it. G4."""
        after, fighting = self.options.may_escape_after, self.fighting(state)
        allowed = {
            "escape": after is not None and state.round >= after,
            "surrender": self.options.may_surrender,
        }
        ways = [way for way in allowed if allowed[way]]
        tactic = tactics.leaving([each for each in self.party if fighting[each.place]], state.stamina, ways)
        way = table.choose(tactic, tactics.choice_to_leave, self.sides[PARTY], ways)
        if way == "fight":
            return None
        table.tell(way, who=self.sides[PARTY])
        return Ending(ENEMY, "escaped" if way == "escape" else "surrendered", before_round=True)

    @cached
    def close_round(self, state: State) -> State:
        """Deaths take effect when the round ends. G1."""
        engagements = pairing.engagements_of(pairing.lasting(state.engagements, self.fighting(state)))
        fought = self._counted(state.round + 1)
        state = state._replace(engagements=engagements, turn=BETWEEN_ROUNDS, round=fought)
        return state._replace(end=self.judge(state))

    def judge(self, state: State) -> Ending | None:
        """A side loses with its last fighter, or with its leader. Failing that, the book may stop. G5, G7."""
        fighting = self.fighting(state)
        party, enemies = (
            self._defeat(state, fighting, self.party),
            self._defeat(state, fighting, self.enemies),
        )
        if party and enemies:
            return Ending(None, "both_lost")
        if reason := party or enemies:
            return Ending(ENEMY if party else PARTY, reason)
        stopped = Ending(_WINNER_OF_A_STOP[self.options.on_stop], "stopped")
        if self.options.stop_after_rounds and state.round >= self.options.stop_after_rounds:
            return stopped
        for each in self.fighters:
            place = each.place
            if special.stops_fight(
                each, fighting[place], state.stamina[place], self.counters_of(state, each)
            ):
                return stopped
        return None

    def _defeat(self, state: State, fighting: Sequence[bool], side: Sequence[Fighter]) -> str | None:
        down = [each for each in side if not fighting[each.place]]
        if len(down) == len(side):
            return "all_down"
        lost_leader = any(f.sheet.leader and self.fate(state, f.place, False) != "stunned" for f in down)
        return "leader_dead" if lost_leader else None

    def between_rounds(self, state: State) -> bool:
        return state.turn == BETWEEN_ROUNDS

    def ending(self, state: State) -> Ending | None:
        return state.end

    def standing(self, state: State) -> list[tuple[str, int]]:
        return [
            (self.fate(state, n, fights), state.stamina[n]) for n, fights in enumerate(self.fighting(state))
        ]

    def _opponents(self, state: State, place: int) -> list[str]:
        opponents = pairing.lasting(state.engagements, self.fighting(state))
        return [self.fighters[other].name for other in opponents.get(place, ())]

    def counters_of(self, state: State, fighter: Fighter) -> Counters:
        return state.counters[fighter.place] if state.counters else self.first_counters[fighter.place]

    @cached
    def drained(self, place: int, skill_lost: int, is_early: bool) -> Fighter:
        return Fighter.of(place, self.fighters[place].side, self.fighters[place].sheet, skill_lost, is_early)

    def snapshot(self, state: State) -> Json:
        data = self.scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True)
        listed = [each for side in data["side"] for each in side["fighter"]]
        for fighter, written in zip(self.fighters, listed, strict=True):
            place, counters = fighter.place, self.counters_of(state, fighter)
            now: dict[str, Any] = {
                "wounds": fighter.sheet.stamina - state.stamina[place],
                "luck_spent": (fighter.sheet.luck or 0) - state.luck[place],
                "skill_lost": counters.skill_lost,
                "wins": counters.wins,
                "wins_in_a_row": counters.wins_in_a_row,
                "losses": counters.losses,
                "opponents": self._opponents(state, place) if fighter.side == PARTY else [],
                "out": place in state.out,
            }
            for key, value in now.items():
                written.pop(key, None)
                if value:
                    written[key] = value
        return data

    def details(self, state: State) -> tuple[Json, list[Json]]:
        return {}, [
            {
                "skill": each.skill,
                "luck": None if each.sheet.luck is None else state.luck[each.place],
                "leader": each.sheet.leader,
                "opponents": self._opponents(state, each.place),
            }
            | ({"arrives_after": each.sheet.arrives_after} if each.sheet.arrives_after > state.round else {})
            for each in self.as_they_stand(state)
        ]

    def places_from(self, earlier: "Gamebook") -> list[int]:
        """Where each fighter of an earlier game stands in this one."""
        places = {fighter.name: fighter.place for fighter in self.fighters}
        return [places[fighter.name] for fighter in earlier.fighters]

    def assumptions(self) -> list[str]:
        return self._assumptions(self.fighters)

    def assumptions_of_best_play(self, side: int) -> list[str]:
        return self._assumptions([fighter for fighter in self.fighters if fighter.side != side])

    def _assumptions(self, by_tactics: Sequence[Fighter]) -> list[str]:
        given = {
            key
            for table in (self.options, *(f.sheet for f in self.fighters))
            for key in table.model_fields_set
            if getattr(table, key) is not None
        }
        notes = []
        if unused := sorted(given & (self.unused_keys | _SUPPLIES)):
            notes.append(_("These keys play no part in this kind of fight: {keys}.", keys=", ".join(unused)))
        stops = {"stop_after_rounds", "stop_at_stamina", "stop_after_wins", "stop_on_attack_strength"}
        if given & stops and "on_stop" not in given:
            notes.append(stop_is_undecided())
        tested = {
            1 - f.side for f in self.fighters for e in f.sheet.effect if e.test == "luck" and e.whom != "self"
        }
        if names := listed([f.name for f in self.fighters if f.side in tested and f.sheet.luck is None]):
            notes.append(_("Any test of Luck is failed by {names}, for want of a Luck score.", names=names))
        party = [fighter.sheet.tactics for fighter in by_tactics if fighter.side == PARTY]
        if self.may_leave and party and not any(each.surrender_at or each.escape_at for each in party):
            notes.append(_("The party never gives up; surrender_at or escape_at would make it."))
        chosen = any("target" in each.sheet.tactics.model_fields_set for each in by_tactics)
        if len(self.fighters) > 2 and not chosen:
            if len(by_tactics) == len(self.fighters):
                notes.append(_("With several opponents, a fighter attacks the first listed."))
            elif len(self.fighters) - len(by_tactics) > 1:
                notes.append(
                    _("With several opponents, a fighter of the other side attacks the first listed.")
                )
        return notes + noted(fighter.sheet for fighter in self.fighters)
