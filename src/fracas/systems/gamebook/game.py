"""What melees and shootouts share: leaving the fight (G4), its end (G5), and its state as a scenario."""

from collections.abc import Sequence
from typing import Any

from fracas.core.caching import cached
from fracas.core.events import Json
from fracas.core.game import Combatant, Ending, Game
from fracas.core.scenario.model import noted
from fracas.core.table import Table
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.phrasebook import _
from fracas.systems.gamebook.rules import pairing, special
from fracas.systems.gamebook.scenario import GamebookScenario
from fracas.systems.gamebook.state import BETWEEN_ROUNDS, ENEMY, PARTY, Counters, Engagement, Fighter, State

STOPPED = Ending(None, "stopped")
STALEMATE = Ending(None, "stalemate", before_round=True)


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
        self.horizon = max(self.options.may_escape_after or 0, self.options.stop_after_rounds or 0)
        self.may_leave = self.options.may_surrender or self.options.may_escape_after is not None
        self._first_counters = tuple(Counters(s.skill_lost, s.wins, s.wins_in_a_row) for s in sheets)
        counted = any(
            getattr(s, key) for s in sheets for key, rule in special.SPECIALS.items() if rule.counted
        )
        start = State(
            stamina=tuple(sheet.stamina - sheet.wounds for sheet in sheets),
            luck=tuple((sheet.luck or 0) - sheet.luck_spent for sheet in sheets),
            counters=self._first_counters if counted else (),
            engagements=(),
            out=frozenset(place for place, sheet in enumerate(sheets) if sheet.out),
            turn=BETWEEN_ROUNDS,
            round=min(scenario.rounds_fought, self.horizon),
        )
        start = start._replace(engagements=self.listed_engagements(start))
        self.start = start._replace(end=self.judge(start))

    def listed_engagements(self, state: State) -> tuple[Engagement, ...]:
        return ()

    def fighting(self, state: State) -> tuple[bool, ...]:
        return tuple(map(bool, state.stamina))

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
        fought = min(state.round + 1, self.horizon)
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
        if self.options.stop_after_rounds and state.round >= self.options.stop_after_rounds:
            return STOPPED
        for each in self.fighters:
            place = each.place
            if special.stops_fight(each, fighting[place], state.stamina[place], self._counters(state, each)):
                return STOPPED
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

    def _counters(self, state: State, fighter: Fighter) -> Counters:
        return state.counters[fighter.place] if state.counters else self._first_counters[fighter.place]

    @cached
    def drained(self, place: int, skill_lost: int) -> Fighter:
        return Fighter.of(place, self.fighters[place].side, self.fighters[place].sheet, skill_lost)

    def snapshot(self, state: State) -> Json:
        data = self.scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True)
        listed = [each for side in data["side"] for each in side["fighter"]]
        for fighter, written in zip(self.fighters, listed, strict=True):
            place, counters = fighter.place, self._counters(state, fighter)
            now: dict[str, Any] = {
                "wounds": fighter.sheet.stamina - state.stamina[place],
                "luck_spent": (fighter.sheet.luck or 0) - state.luck[place],
                "skill_lost": counters.skill_lost,
                "wins": counters.wins,
                "wins_in_a_row": counters.wins_in_a_row,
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
                "skill": self.drained(each.place, self._counters(state, each).skill_lost).skill,
                "luck": None if each.sheet.luck is None else state.luck[each.place],
                "leader": each.sheet.leader,
                "opponents": self._opponents(state, each.place),
            }
            for each in self.fighters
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
        given = self.options.model_fields_set.union(*(f.sheet.model_fields_set for f in self.fighters))
        notes = []
        if unused := sorted(given & self.unused_keys):
            notes.append(_("These keys play no part in this kind of fight: {keys}.", keys=", ".join(unused)))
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
