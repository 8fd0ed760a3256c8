"""Where special rules, weapons and effects take hold of the seven steps, and what they may see and change."""

from collections.abc import Callable
from dataclasses import dataclass, field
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

    # Attack
    extra_attacks: int = 0
    one_attack_with: "Rule | None" = None  # one of each model's attacks is made with this as well
    all_attacks_with: "Rule | None" = None
    to_hit: int = 0
    to_wound: int = 0
    piercing: int = 0
    allows_armour: bool = True
    sixes_wound: bool = False  # a 6 to hit needs no roll to wound
    sixes_slay: bool = False  # a 6 to wound slays outright
    stops_healing: bool = False
    multiple_wounds: Dice | None = None
    keywords: set[str] = field(default_factory=set)  # for the target's rules to read
    rerolls: set[str] = field(default_factory=set)

    # Defence
    target_WS: int = 0
    target_T: int = 0
    armour: int = 0  # points
    ward: int = IMPOSSIBLE
    doubled: bool = False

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


class Defeat(NamedTuple):
    """A body that would take a break test."""

    who: str
    margin: int
    Ld: int
    test_dice: int
    near_battle_standard: bool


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
    Ld: int = 0
    flee: int = 0
    pursue: int = 0
    rerolls: set[str] = field(default_factory=set)

    def ignore_psychology(self) -> None:
        self.ignores, self.panics = TERROR, False


@dataclass
class Nature:
    """What is settled when a unit is set up."""

    airborne: bool = False  # so it is swift, and neither hills nor obstacles help against it
    forms_up: bool = False  # to face its first charger
    mount_armour: int = 1  # the points that a steed gives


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
    given_to: tuple[str, ...] = ()  # the kinds of troops that have it without listing it

    def set_up(self, nature: Nature) -> None:
        """Its bearer is fielded. This is for a lasting rule."""

    def after_result(self, table: Table, end: RoundEnd) -> frozenset[str]:
        """Step 2 is over for a body in which someone has it, or may be given it. Gives the body's flags."""
        return end.flags

    def narrate(self, kind: str, data: Json) -> Line | None:
        """The text of an event that it told."""
        return None
