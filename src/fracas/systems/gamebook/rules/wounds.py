"""What a blow costs: damage (G1), Luck (G6) and the special rules that follow a wound (G7)."""

from collections.abc import Sequence

from fracas.core.table import Table, merged, yes_or_no
from fracas.systems.gamebook import tactics
from fracas.systems.gamebook.rules.exchange import Blow, strength_range
from fracas.systems.gamebook.state import Fighter, State, changed

ESCAPE_WOUND = 2
LUCKY_BLOW, UNLUCKY_BLOW = 2, -1
LUCKY_WOUND, UNLUCKY_WOUND = -1, 1


def damage_of(striker: Fighter, victim: Fighter) -> int:
    taken = victim.sheet.damage_taken
    return striker.sheet.damage if taken is None else taken


def can_affect(striker: Fighter, victim: Fighter) -> bool:
    """Whether any roll of the striker's could bring the end nearer."""
    sheet, most = striker.sheet, strength_range(striker)[1]
    if sheet.kills_on or sheet.damage_each_round or most >= (sheet.stop_on_attack_strength or most + 1):
        return True
    drains = sheet.skill_drain and victim.skill > 0
    counts = (
        damage_of(striker, victim)
        or drains
        or sheet.kill_die_on
        or sheet.kills_after_wins
        or sheet.stop_after_wins
    )
    return bool(counts) and most > strength_range(victim)[0]


@merged
def is_lucky(table: Table, who: str, luck: int) -> bool:
    rolled = table.roll(2, "luck", who)
    table.tell("luck", who=who, rolled=rolled, luck=luck, lucky=rolled <= luck)
    return rolled <= luck


@merged
def die_shows(table: Table, fighter: Fighter, key: str) -> bool:
    """G7. One die, for the special rule whose faces are under that key."""
    faces, face = getattr(fighter.sheet, key), table.roll(1, key, fighter.name)
    table.tell("special_die", who=fighter.name, rule=key, face=face, faces=faces, works=face in faces)
    return face in faces


class Harm:
    """The stamina, Luck and marks of a state, while one step changes them."""

    __slots__ = ("luck", "marks", "stamina", "start", "table")

    def __init__(self, table: Table, state: State) -> None:
        self.table, self.start = table, state
        self.stamina = list(state.stamina)
        self.luck, self.marks = state.luck, state.marks
        table.expose(self.state, self.amend)

    def state(self) -> State:
        return self.start._replace(stamina=tuple(self.stamina), luck=self.luck, marks=self.marks)

    def amend(self, ruled: State) -> None:
        self.stamina, self.luck = list(ruled.stamina), ruled.luck

    def land(self, blow: Blow, fighters: Sequence[Fighter]) -> None:
        striker, victim = fighters[blow.striker], fighters[blow.victim]
        if blow.kind == "wound":
            self.wound(victim, damage_of(striker, victim), striker)
            if self.marks:
                self._after_a_win(striker, victim)
        elif blow.kind == "kill":
            self._kill(striker, victim, "kills_on")
        else:
            self._mark(striker, stops_fight=True)

    def wound(self, victim: Fighter, damage: int, striker: Fighter | None = None) -> None:
        """G6. Either fighter may test his Luck before the wound counts, the striker first."""
        if damage and self.stamina[victim.place]:
            if striker and self.tests_luck("luck_on_blow", striker, victim, damage):
                damage += LUCKY_BLOW if self._test_luck(striker) else UNLUCKY_BLOW
            if damage and victim.sheet.shield_on and die_shows(self.table, victim, "shield_on"):
                damage -= 1
            if damage and self.tests_luck("luck_on_wound", victim, victim, damage):
                damage += LUCKY_WOUND if self._test_luck(victim) else UNLUCKY_WOUND
        self.lose(victim, damage)

    def lose(self, victim: Fighter, damage: int) -> None:
        was = self.stamina[victim.place]
        left = self.stamina[victim.place] = was - damage if was > damage else 0
        self.table.tell("wound", who=victim.name, damage=damage, was=was, remaining=left)

    def each_round(self, fighter: Fighter, victim: Fighter) -> None:
        """G7. Damage that needs no won exchange."""
        sheet = fighter.sheet
        if sheet.damage_each_round and (
            not sheet.damage_each_round_on or die_shows(self.table, fighter, "damage_each_round_on")
        ):
            self.table.tell("damage_each_round", who=fighter.name, opponent=victim.name)
            self.lose(victim, sheet.damage_each_round)

    def tests_luck(self, purpose: str, fighter: Fighter, victim: Fighter, damage: int) -> bool:
        luck, left = self.luck[fighter.place], self.stamina[victim.place]
        if luck < 2 or luck <= fighter.sheet.tactics.keep_luck:
            return False
        tactic = tactics.tests_luck(fighter, could_save=fighter is victim and damage == left)
        return self.table.choose(
            tactic,
            yes_or_no,
            purpose,
            fighter.side,
            fighter.name,
            luck=luck,
            damage=damage,
            victim=victim.name,
            stamina=left,
        )

    def _test_luck(self, fighter: Fighter) -> bool:
        lucky = is_lucky(self.table, fighter.name, self.luck[fighter.place])
        self.luck = changed(self.luck, fighter.place, max(0, self.luck[fighter.place] - 1))
        return lucky

    def _after_a_win(self, striker: Fighter, victim: Fighter) -> None:
        sheet, marks = striker.sheet, self.marks[striker.place]
        self._mark(victim, wins_in_a_row=0)
        if sheet.stop_after_wins:
            self._mark(striker, wins=min(marks.wins + 1, sheet.stop_after_wins))
        if not self.stamina[victim.place]:
            return
        if sheet.skill_drain:
            lost = self.marks[victim.place].skill_lost
            if drained := min(sheet.skill_drain, victim.sheet.skill - lost):
                self._mark(victim, skill_lost=lost + drained)
                self.table.tell("skill_drain", who=victim.name, lost=drained)
        if sheet.kills_after_wins:
            self._mark(striker, wins_in_a_row=(marks.wins_in_a_row + 1) % sheet.kills_after_wins)
            if marks.wins_in_a_row + 1 >= sheet.kills_after_wins:
                self._kill(striker, victim, "kills_after_wins")
                return
        if sheet.kill_die_on and die_shows(self.table, striker, "kill_die_on"):
            self._kill(striker, victim, "kill_die_on")

    def _kill(self, striker: Fighter, victim: Fighter, rule: str) -> None:
        self.stamina[victim.place] = 0
        self.table.tell("killing_blow", who=victim.name, striker=striker.name, rule=rule, remaining=0)

    def _mark(self, fighter: Fighter, **marks: int) -> None:
        self.marks = changed(self.marks, fighter.place, self.marks[fighter.place]._replace(**marks))  # type: ignore[arg-type]
