"""What melees and shootouts share: leaving the fight (G4), its end (G5), and its state as a scenario."""

from collections.abc import Sequence
from typing import Any

from fracas.core.events import Json
from fracas.core.game import Combatant, Ending, Game
from fracas.core.scenario.model import noted
from fracas.core.table import Table
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.phrasebook import _
from fracas.systems.gamebook.scenario import GamebookScenario
from fracas.systems.gamebook.state import BETWEEN_ROUNDS, ENEMY, PARTY, Engagement, Fighter, Marks, State

STOPPED = Ending(None, "stopped")
STALEMATE = Ending(None, "stalemate", before_round=True)

_MARKING_RULES = (
    "skill_drain",
    "kills_after_wins",
    "kill_die_on",
    "stop_after_wins",
    "stop_on_attack_strength",
)


class Gamebook(Game[State]):
    measure = "stamina"
    amendable_keys = frozenset({"stamina", "wounds", "luck", "luck_spent"})
    unused_keys: frozenset[str]  # those of fighters and options that mean nothing in this kind of fight

    def __init__(self, scenario: GamebookScenario) -> None:
        self.scenario, self.options = scenario, scenario.options
        self.sides = scenario.side[PARTY].name, scenario.side[ENEMY].name
        listed = [(number, sheet) for number, side in enumerate(scenario.side) for sheet in side.fighter]
        self.fighters = tuple(
            Fighter.of(place, side, sheet, sheet.skill_lost) for place, (side, sheet) in enumerate(listed)
        )
        self.combatants = tuple(
            Combatant(sheet.name, side, self.measure, sheet.stamina) for side, sheet in listed
        )
        self.party_size = len(scenario.side[PARTY].fighter)
        sheets = [sheet for _side, sheet in listed]
        self._leaders = [fighter for fighter in self.fighters if fighter.sheet.leader]
        self._stoppers = [
            f
            for f in self.fighters
            if f.sheet.stop_at_stamina or f.sheet.stop_after_wins or f.sheet.stop_on_attack_strength
        ]
        self.horizon = max(self.options.may_escape_after or 0, self.options.stop_after_rounds or 0)
        self.may_leave = self.options.may_surrender or self.options.may_escape_after is not None
        marked = any(getattr(sheet, rule) for sheet in sheets for rule in _MARKING_RULES)
        start = State(
            stamina=tuple(sheet.stamina - sheet.wounds for sheet in sheets),
            luck=tuple((sheet.luck or 0) - sheet.luck_spent for sheet in sheets),
            marks=tuple(Marks(sheet.skill_lost, sheet.wins, sheet.wins_in_a_row) for sheet in sheets)
            if marked
            else (),
            engagements=(),
            out=frozenset(place for place, sheet in enumerate(sheets) if sheet.out),
            turn=BETWEEN_ROUNDS,
            round=min(scenario.rounds_fought, self.horizon),
            end=None,
        )
        start = start._replace(engagements=self.listed_engagements(start))
        self.start = start._replace(end=self.judge(start, self.fighting(start)))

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
        """G4. Before a round the party may give up, where the book allows it."""
        after = self.options.may_escape_after
        ways = ["escape"] * (after is not None and state.round >= after) + [
            "surrender"
        ] * self.options.may_surrender
        party = [
            f
            for f, fights in zip(self.fighters[: self.party_size], self.fighting(state), strict=False)
            if fights
        ]
        way = table.choose(
            tactics.leaving(party, state.stamina, ways), tactics.choice_to_leave, self.sides[PARTY], ways
        )
        if way == "fight":
            return None
        table.tell(way, who=self.sides[PARTY])
        return Ending(ENEMY, "escaped" if way == "escape" else "surrendered", before_round=True)

    def judge(self, state: State, fighting: Sequence[bool]) -> Ending | None:
        """G5. A side loses with its last fighter, or with its leader. Failing that, G7 may stop the fight."""
        lost = [
            not any(fighting[: self.party_size]) and "all_down",
            not any(fighting[self.party_size :]) and "all_down",
        ]
        for leader in self._leaders:
            if not fighting[leader.place] and self.fate(state, leader.place, False) != "stunned":
                lost[leader.side] = lost[leader.side] or "leader_dead"
        if lost[PARTY] and lost[ENEMY]:
            return Ending(None, "both_lost")
        if reason := lost[PARTY] or lost[ENEMY]:
            return Ending(ENEMY if lost[PARTY] else PARTY, reason)
        if state.round >= (self.options.stop_after_rounds or state.round + 1):
            return STOPPED
        for fighter in self._stoppers:
            sheet, marks = fighter.sheet, state.marks[fighter.place] if state.marks else Marks()
            low = fighting[fighter.place] and state.stamina[fighter.place] <= (sheet.stop_at_stamina or -1)
            if low or marks.stops_fight or marks.wins >= (sheet.stop_after_wins or marks.wins + 1):
                return STOPPED
        return None

    def between_rounds(self, state: State) -> bool:
        return state.turn == BETWEEN_ROUNDS

    def ending(self, state: State) -> Ending | None:
        return state.end

    def standing(self, state: State) -> list[tuple[str, int]]:
        return [
            (self.fate(state, place, fights), state.stamina[place])
            for place, fights in enumerate(self.fighting(state))
        ]

    def _opponents(self, state: State, place: int) -> list[str]:
        fighting = self.fighting(state)
        pairs = [
            (lone, other)
            for lone, others in state.engagements
            for other in others
            if fighting[lone] and fighting[other]
        ]
        return [self.fighters[sum(pair) - place].name for pair in pairs if place in pair]

    def _marks(self, state: State, fighter: Fighter) -> Marks:
        sheet = fighter.sheet
        return (
            state.marks[fighter.place]
            if state.marks
            else Marks(sheet.skill_lost, sheet.wins, sheet.wins_in_a_row)
        )

    def snapshot(self, state: State) -> Json:
        data = self.scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True)
        listed = [each for side in data["side"] for each in side["fighter"]]
        for fighter, written in zip(self.fighters, listed, strict=True):
            place, marks = fighter.place, self._marks(state, fighter)
            now: dict[str, Any] = {
                "wounds": fighter.sheet.stamina - state.stamina[place],
                "luck_spent": (fighter.sheet.luck or 0) - state.luck[place],
                "skill_lost": marks.skill_lost,
                "wins": marks.wins,
                "wins_in_a_row": marks.wins_in_a_row,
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
                "skill": Fighter.of(
                    each.place, each.side, each.sheet, self._marks(state, each).skill_lost
                ).skill,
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
        given = self.options.model_fields_set.union(
            *(fighter.sheet.model_fields_set for fighter in self.fighters)
        )
        notes = []
        if unused := sorted(given & self.unused_keys):
            notes.append(_("These keys play no part in this kind of fight: {keys}.", keys=", ".join(unused)))
        party = [fighter.sheet.tactics for fighter in by_tactics if fighter.side == PARTY]
        if self.may_leave and party and not any(each.surrender_at or each.escape_at for each in party):
            notes.append(_("The party never gives up; surrender_at or escape_at would make it."))
        if len(self.fighters) > 2 and all(
            "target" not in each.sheet.tactics.model_fields_set for each in by_tactics
        ):
            if len(by_tactics) == len(self.fighters):
                notes.append(_("With several opponents, a fighter attacks the first listed."))
            elif len(self.fighters) - len(by_tactics) > 1:
                notes.append(
                    _("With several opponents, a fighter of the other side attacks the first listed.")
                )
        return notes + noted(fighter.sheet for fighter in self.fighters)
