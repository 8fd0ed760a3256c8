"""The special effects of F5: their keys, their names and their values. `rules/effects.py` applies them."""

from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from fracas.systems.firefight.geometry.distances import Distance, Offset, Scale
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.scenario.base import Amount, Bonus, Count, Named, Several
from fracas.systems.firefight.scenario.options import Small


class Condition(Named):
    """The effects that can last."""

    spellings: ClassVar[dict[str, str]] = {
        "piercing": "perforant, perforante",
        "bypass_shields": "ignore les boucliers, ignora escudos",
        "damage_each_turn": "dommages par tour, daño por turno",
        "aim_bonus": "bonus de visée, bono de puntería",
        "defence_bonus": "defense bonus, bonus de défense, bono de defensa",
        "dodge_bonus": "bonus d'esquive, bono de esquiva",
        "range_bonus": "bonus de portée, bono de alcance",
        "turns": "tours, turnos",
    }
    unique_name = False

    piercing: Amount = 0
    bypass_shields: bool = False
    damage_each_turn: Amount = 0
    aim_bonus: Bonus = 0
    defence_bonus: Bonus = 0
    dodge_bonus: Bonus = 0
    range_bonus: Offset = 0
    turns: Several = 1


class Item(Condition):
    """What weapons, equipment and special actions have in common."""

    spellings: ClassVar[dict[str, str]] = {"stun": "étourdit, aturde", "repair": "réparation, reparación"}

    stun: Small = 0
    repair: Amount = 0
    shield_recharge: Amount = 0
    range: Distance | None = None
    uses: Count | None = None
    used: Amount = 0


class Effects(NamedTuple):
    """The special effects of an item or a condition, with their lengths in the map's unit."""

    piercing: int = 0
    bypass_shields: bool = False
    stun: int = 0
    damage_each_turn: int = 0
    repair: int = 0
    shield_recharge: int = 0
    aim_bonus: int = 0
    defence_bonus: int = 0
    dodge_bonus: int = 0
    range_bonus: float = 0.0
    turns: int = 1

    @classmethod
    def of(cls, sheet: Condition, scale: Scale) -> "Effects":
        given = {key: getattr(sheet, key) for key in cls._fields if hasattr(sheet, key)}
        given["range_bonus"] = scale.length(sheet.range_bonus)
        return cls(**given)

    @classmethod
    def together(cls, several: Iterable["Effects"]) -> "Effects":
        columns = dict(zip(cls._fields, zip(cls(), *several, strict=True), strict=True))
        totals: dict[str, Any] = {key: sum(values) for key, values in columns.items()}
        return cls(**totals | {key: max(columns[key]) for key in ("bypass_shields", "turns")})

    def given(self) -> dict[str, Any]:
        """Those that differ from their default."""
        return {key: value for key, value in self._asdict().items() if value != self._field_defaults[key]}

    def lasting(self) -> "Effects | None":
        """What is left once those that act at once are done."""
        rest = self._replace(stun=0, repair=0, shield_recharge=0)
        return None if rest == Effects(turns=self.turns) else rest


NO_EFFECTS = Effects()


def labels() -> dict[str, str]:
    return {
        "piercing": _("Piercing"),
        "bypass_shields": _("Ignores shields"),
        "stun": _("Stun, in actions"),
        "damage_each_turn": _("Damage each turn"),
        "repair": _("Repair"),
        "aim_bonus": _("Aim bonus"),
        "defence_bonus": _("Defence bonus"),
        "dodge_bonus": _("Dodge bonus"),
        "range_bonus": _("Range bonus"),
        "turns": _("Lasts, in turns"),
    }
