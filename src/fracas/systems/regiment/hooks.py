"""Where special rules, weapons and effects take hold of the seven steps, and what they may see and change."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from math import ceil
from typing import Any, Literal, NamedTuple, TypeVar

from fracas.core.events import Json, Line
from fracas.core.language import language
from fracas.core.table import RuleError, Table
from fracas.systems.regiment.measures import IMPOSSIBLE, Dice

R = TypeVar("R", bound="type[Record]")

FEAR, TERROR = 1, 2  # how frightening a model is


class Names(NamedTuple):
    en: str
    fr: str
    es: str

    def shown(self) -> str:
        return str(getattr(self, language()))


class Flag(NamedTuple):
    """Something that a rule remembers of a body. It is a key of a unit, so a saved fight keeps it."""

    key: str
    label: Names
    lasting: bool = False  # whether survivors carry it into their next fight


class Change(NamedTuple):
    """What an effect does to a figure, such as Strength or the roll to hit."""

    how: Literal["basic", "add", "multiply", "set", "at_least", "at_most"]
    figure: str
    number: float


def changed(value: int, figure: str, changes: Iterable[Change]) -> int:
    """A figure after the changes to it, in their order. A product is rounded up."""
    for how, changing, number in changes:
        if changing != figure:
            continue
        results = {"add": value + number, "multiply": value * number, "set": number, "basic": number}
        value = ceil((results | {"at_least": max(value, number), "at_most": min(value, number)})[how])
    return value


def credit(names: Iterable[str]) -> Json:
    """The part of an event that names the effects which changed it."""
    return {"effects": listed} if (listed := list(names)) else {}


class Uses(NamedTuple):
    """How often an effect may be used."""

    bearer: int  # a part
    name: str
    key: str  # effects of one bearer that have the same share their uses
    most: int
    each_round: bool


class Spent(NamedTuple):
    """How often it has been, by names that outlive a ruling."""

    entry: str
    key: str
    each_round: bool
    times: int


class SpareReroll(NamedTuple):
    """A re-roll of one die or one test, which is used up."""

    roll: str
    uses: Uses


class Given(NamedTuple):
    """An effect that another has put on a model or a unit, for a time. It holds no numbers of parts, so it
    outlives a ruling."""

    holder: str  # a part's label, or nothing for the whole body
    effect: str  # as JSON
    lasts: str
    by: str = ""  # the label of the enemy who gave it, if an enemy did
    single: bool = False  # whether it is on single troopers, whom `times` then counts
    times: int = 1


@dataclass(frozen=True, eq=False)
class Troop:
    """What a rule may know of a kind of model, all through a fight."""

    kind: Literal["troopers", "champion", "character"]
    troop_type: str
    M: float
    WS: int
    S: int
    T: int
    W: int
    Ld: int
    on_foot: bool
    is_man_sized: bool
    gear: frozenset[str]
    magic_weapon: bool
    fixed_save: bool  # the scenario gives the save, so shields add nothing
    rules: frozenset[str]

    @property
    def is_chariot(self) -> bool:
        return self.troop_type in ("chariot", "light chariot")


class Situation(NamedTuple):
    """How a body stands in this round: all that decides which of its rules and effects apply."""

    living: tuple[int, ...]  # its parts, less one who has refused a challenge
    charging: bool = False
    first_round: bool = False
    flags: frozenset[str] = frozenset()  # those that special rules have set on it
    afraid: bool = False
    obstacle: bool = False
    given: tuple[Given, ...] = ()
    facts: frozenset[Any] = frozenset()  # the terms of its effects' conditions that the table bears out
    auras: tuple[Any, ...] = ()  # the effects that reach it from other bodies, or from a distance
    test: str = ""  # the purpose of the Leadership test in hand
    without: str = ""  # an effect to leave out, to see what it changes


@dataclass
class Blow:
    """One striker's attacks at one target, while the rules are having their say."""

    attacker: Troop | None  # None for a hit that nobody strikes
    target: Troop
    situation: Situation  # the attacker's
    WS: int = 0
    S: int = 0
    I: int = 0  # noqa: E741
    on_foot: bool = True
    target_on_foot: bool = True
    to_front: bool = True
    charged_by_target: bool = False
    contacts: tuple[Troop, ...] | None = ()  # read it as `touching`

    # Order (R4.1)
    strikes_first: bool = False
    braced: bool = False
    strikes_last: bool = False
    strikes_after_all: bool = False
    never_last: bool = False

    # Attack
    crosses_obstacles: bool = False
    forbidden: bool = False  # it makes no attacks of any kind
    halved: bool = False  # only half of the models strike
    extra_attacks: int = 0
    one_attack_with: "Rule | None" = None  # one of each model's attacks is made with this as well
    all_attacks_with: "Rule | None" = None
    has_own_strength: bool = False  # so the striker's effects do not add to it
    to_hit: int = 0
    to_wound: int = 0
    piercing: int = 0
    allows_armour: bool = True
    sixes_wound: bool = False  # a 6 to hit needs no roll to wound
    sixes_slay: bool = False  # a 6 to wound slays outright
    wounds_from: int = 6  # the lowest natural roll that counts as a 6 for each of those two
    slays_from: int = 6
    stops_healing: bool = False
    multiple_wounds: Dice | None = None
    keywords: set[str] = field(default_factory=set)  # for the target's rules to read
    rerolls: set[str] = field(default_factory=set)  # such as "hits", "hits of 1" and "hits that pass"
    spare_rerolls: list[SpareReroll] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)  # to the rolls needed, and to the wounds caused

    # Defence
    target_flags: frozenset[str] = frozenset()
    target_WS: int = 0
    target_T: int = 0
    armour: int = 0  # points
    ward: int = IMPOSSIBLE
    doubled: bool = False
    parries: bool = False  # R7.3
    harmless: bool = False
    can_smash: bool = True  # R9.8
    hull: bool = False  # damage is rolled in place of wounds and saves (A1.6)

    @property
    def touching(self) -> tuple[Troop, ...]:
        """The enemies in base contact with the attacker as the blows begin: none, from a supporting rank."""
        if self.contacts is None:
            raise RuleError("a rule that reads `touching` must set `sees_contact`")
        return self.contacts


class RoundEnd(NamedTuple):
    """A body whose combat has just been scored."""

    who: str
    won: bool
    lost: bool
    alive: bool
    flags: frozenset[str]
    keeps_fury: bool = False


class Defeat(NamedTuple):
    """A body that would take a break test."""

    who: str
    margin: int
    Ld: int
    test_dice: int
    near_battle_standard: bool
    changes: tuple[Change, ...] = ()
    effects: tuple[str, ...] = ()  # that changed any of these

    def wounds(self, usual: int) -> int:
        return max(0, changed(usual, "crumble", self.changes)) if usual > 0 else 0


class TurnStart(NamedTuple):
    """A body whose own turn begins."""

    who: str
    charging: bool
    flags: frozenset[str]
    passes: Callable[[str], bool]  # takes a Leadership test, given its purpose


class Charged(NamedTuple):
    """A body that a frightening pursuer has run into."""

    ignores: int
    flags: frozenset[str]
    set_flag: Callable[[str], None]
    passes: Callable[[str], bool]  # takes a Leadership test, given its purpose


@dataclass
class Behaviour:
    """How a part or a body behaves once the blows are struck."""

    causes: int = 0  # FEAR or TERROR
    ignores: int = 0  # the worst of those that it need not fear
    panics: bool = True
    test_dice: int = 2  # of which the lowest two count
    # Each of these two is the name of the rule that gives it, which is told as an event.
    never_breaks: str = ""
    ignores_margin: str = ""
    instead_of_break_test: Callable[[Table, Defeat], int] | None = None  # gives the wounds lost
    instead_of_fear_test: Callable[[Charged], bool | None] | None = None  # whether they flee, if it applies
    must_pursue: bool = False
    must_overrun: bool = False
    counts_ranks: bool = True
    cancels_ranks: bool = True
    heals_on: int = IMPOSSIBLE
    flee: int = 0
    pursue: int = 0
    rerolls: set[str] = field(default_factory=set)
    rules: set["SpecialRule"] = field(default_factory=set)  # those in force
    spare_rerolls: list[SpareReroll] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)  # its own, to Leadership, ranks and the like
    imposed: list[Change] = field(default_factory=list)  # by others, and so applied after borrowing

    # Leadership and psychology
    adds_ranks: bool = False  # to its Leadership
    lends_leadership: bool = True
    leads_from_any_rank: bool = False
    follows_general: bool = True
    lenders: list[int] = field(default_factory=list)  # parts that offer it their Leadership
    borrows: list[tuple[str, float]] = field(default_factory=list)  # from whom else, and how far
    passes: set[str] = field(default_factory=set)  # with no roll
    keeps_highest: bool = False  # two of its test dice
    fears: bool = False  # whoever it faces
    keeps_fury: bool = False
    must_test_for_panic: bool = False
    ignores_panic_from: list[str] = field(default_factory=list)
    panics_only: list[str] = field(default_factory=list)

    # Challenges
    must_challenge: bool = False
    must_accept: bool = False
    shuns_challenges: bool = False
    binds_challenged: bool = False  # so that they cannot refuse
    hides_freely: bool = False  # after a refusal

    # The result
    fighting_ranks: int = 0  # more than its weapon allows
    outnumber: int = 0
    wins_by: int = 0
    denies: set[str] = field(default_factory=set)

    # Flight and pursuit
    may_pursue: bool = True
    may_overrun: bool = True
    may_be_pursued: bool = True
    falls_back: bool = False
    flight_dice: list[str] = field(default_factory=list)
    pursuit_dice: list[str] = field(default_factory=list)

    # The charge
    may_charge: bool = True
    may_flee: bool = True
    may_shoot: bool = True
    shoots_at_any_range: bool = False
    to_shoot: int = 0

    def figure(self, name: str, usual: int) -> int:
        return max(0, changed(changed(usual, name, self.changes), name, self.imposed))

    def strength(self, usual: int) -> int:
        return usual and max(1, self.figure("US", usual))

    def ignore_psychology(self) -> None:
        self.ignores, self.panics, self.may_flee = TERROR, False, False


@dataclass
class Nature:
    """What is settled when a unit is set up."""

    airborne: bool = False  # so it is swift, and neither hills nor obstacles help against it
    forms_up: bool = False  # to face its first charger
    mount_armour: int = 1  # the points that a steed gives
    barding_costs: int = 1  # in Movement, R7.2
    least_width: int = 1
    most_ranks: int = 3  # R13.3
    wedge_width: int = (
        0  # at this width its ranks count, its edges charge home, and its command can be anywhere
    )
    wedge_rule: str = ""  # the name of the rule that says so, for the narration
    rank: Literal["front", "second"] = "front"  # where a character stands
    stands_in_unit: bool = False  # a mount that does
    is_machine: bool = False  # it has no Toughness, fails Initiative tests and passes all others
    all_champions: bool = False


class Rule:
    """Each hook does nothing unless a rule overrides it. A rule keeps nothing on itself: it sets flags."""

    sees_contact = False  # whether it reads `Blow.touching`, or overrides `touching_enemy_strikes`
    changes_initiative = False  # shortcuts.py needs to know

    def strike(self, blow: Blow) -> None:
        """Its bearer attacks."""

    def touching_enemy_strikes(self, blow: Blow) -> None:
        """An enemy in base contact with its bearer attacks anyone. This comes after every `strike`."""

    def struck(self, blow: Blow) -> None:
        """Its bearer is attacked. This comes last."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        """Its bearer is in a combat, or near one."""

    def __init_subclass__(cls) -> None:
        cls.sees_contact |= "touching_enemy_strikes" in vars(cls)


class Record(Rule):
    """A rule that a scenario names. Its docstring is its line in the manual."""

    spellings = ""  # others that a scenario may use, separated by commas
    in_lists = ""  # others still, which are read only in army lists
    minds_first_round = False  # whether a hook reads `first_round`

    def __init__(self, names: Names, in_kernel: bool) -> None:
        self.names, self.in_kernel = names, in_kernel

    @property
    def other_names(self) -> str:
        return ", ".join(filter(None, (self.names.fr, self.names.es, self.spellings)))


def register(
    records: dict[str, Any], en: str, fr: str, es: str, *, in_kernel: bool = False
) -> Callable[[R], R]:
    """Enters a record under its English name. `in_kernel` says that it keeps to kernel/supported.py."""

    def enter(kind: R) -> R:
        records[en] = kind(Names(en, fr, es), in_kernel)
        return kind

    return enter


class SpecialRule(Record):
    flags: tuple[Flag, ...] = ()  # its state, on its bearer's body
    enemy_flags: tuple[Flag, ...] = ()  # likewise, for those that it sets on enemies
    lasting = False  # it says what a unit is, so an effect cannot give it
    own_kind_only = False  # a character needs it to join a unit that has it (R10.12)
    tests_each_turn = False  # whether it overrides `start_of_turn`
    forces_panic = False  # whether it sets `Behaviour.must_test_for_panic`
    is_credited = False  # whether the narration names it beside a roll that it changes
    given_to: tuple[str, ...] = ()  # the kinds of troops that have it without listing it

    def set_up(self, nature: Nature) -> None:
        """Its bearer is fielded. This is for a lasting rule."""

    def after_result(self, table: Table, end: RoundEnd) -> frozenset[str]:
        """Step 2 is over for a body in which someone has it, or may be given it. Gives the body's flags."""
        return end.flags

    def start_of_turn(self, table: Table, turn: TurnStart) -> frozenset[str]:
        """Likewise, as the body's own turn begins in combat. Its flags have lapsed by then."""
        return turn.flags

    def after_shame(self, table: Table, who: str, flags: frozenset[str]) -> frozenset[str]:
        """Likewise, when the body has fled, or its side has refused a challenge."""
        return flags

    def narrate(self, kind: str, data: Json) -> Line | None:
        """The text of an event that it told."""
        return None
