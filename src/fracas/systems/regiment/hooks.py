"""Where weapons, special rules and effects take hold of the seven steps.

Each is a `Rule` that may change a blow that its bearer strikes, a blow struck at him, or his temper.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.state import Footing
from fracas.systems.regiment.troops import Part

FEAR, TERROR = 1, 2


@dataclass
class Blow:
    """One striker's attacks at one target, while the rules are having their say."""

    attacker: Part | None  # None for a hit that nobody strikes
    target: Part
    footing: Footing  # the attacker's
    WS: int = 0
    S: int = 0
    I: int = 0  # noqa: E741
    on_foot: bool = True
    target_on_foot: bool = True
    to_front: bool = True
    charged_by_target: bool = False

    # Order (R4.1)
    strikes_first: bool = False
    braced: bool = False
    strikes_last: bool = False
    shambles: bool = False

    # Attack
    extra_attacks: int = 0
    one_shot: bool = False  # one of the attacks is made with a pistol
    all_shots: bool = False
    to_hit: int = 0
    to_wound: int = 0
    piercing: int = 0
    over_obstacles: bool = False
    ignores_armour: bool = False
    poisoned: bool = False
    killing_blow: bool = False
    flaming: bool = False
    multiple_wounds: Dice | None = None
    rerolls: set[str] = field(default_factory=set)

    # Defence
    target_WS: int = 0
    target_T: int = 0
    armour: int = 0  # points
    ward: int = 7
    doubled: bool = False


@dataclass
class Temper:
    """How a part behaves in steps 2 to 7, and whether its wounds close."""

    causes: int = 0  # FEAR or TERROR
    ignores: int = 0  # the worst of those that it need not fear
    panics: bool = True
    stubborn: bool = False
    unbreakable: bool = False
    cold_blooded: bool = False
    in_place_of_breaking: Callable[..., Any] | None = None
    must_pursue: bool = False
    must_overrun: bool = False
    counts_ranks: bool = True
    cancels_ranks: bool = True
    regeneration: int = 7
    Ld: int = 0
    flee: int = 0
    pursue: int = 0
    rerolls: set[str] = field(default_factory=set)

    def ignore_psychology(self) -> None:
        self.ignores, self.panics = TERROR, False


class Rule:
    def strike(self, blow: Blow) -> None:
        """Its bearer attacks."""

    def struck(self, blow: Blow) -> None:
        """Its bearer is attacked. This comes after every `strike`."""

    def temper(self, temper: Temper, footing: Footing) -> None:
        """Its bearer is in a combat, or near one."""
