"""A firefight's set-up, which never changes: the house rules, and each fighter with what it carries."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.scenario.spelling import find, shown
from fracas.systems.firefight.geometry.distances import Point, Scale
from fracas.systems.firefight.geometry.terrain import Obstacle, Terrain
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.scenario import model
from fracas.systems.firefight.scenario.options import Options


class Effects(NamedTuple):
    """F5. The special effects of a weapon, a piece of equipment or a special action."""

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
    def of(cls, sheet: model.Condition, scale: Scale) -> "Effects":
        given = {key: getattr(sheet, key) for key in cls._fields if hasattr(sheet, key)}
        given["range_bonus"] = scale.length(sheet.range_bonus)
        return cls(**given)

    @classmethod
    def together(cls, several: Iterable["Effects"]) -> "Effects":
        columns = dict(zip(cls._fields, zip(cls(), *several, strict=True), strict=True))
        totals: dict[str, Any] = {key: sum(values) for key, values in columns.items()}
        return cls(**totals | {key: max(columns[key]) for key in ("bypass_shields", "turns")})

    def lasting(self) -> "Effects | None":
        """What is left once those that act at once are done."""
        rest = self._replace(stun=0, repair=0, shield_recharge=0)
        return None if rest == Effects(turns=self.turns) else rest


NO_EFFECTS = Effects()


class Condition(NamedTuple):
    """Effects that lie on a fighter. Their `turns` count down."""

    name: str
    effects: Effects


@dataclass(frozen=True, eq=False, slots=True)
class Item:
    slot: int  # among all that its fighter carries: weapons, then equipment, then special actions
    name: str
    range: float
    uses: int | None
    effects: Effects
    thrown: bool


@dataclass(frozen=True, eq=False, slots=True)
class Device(Item):
    """A piece of equipment, or a special action."""

    target: str
    takes_action: bool


@dataclass(frozen=True, eq=False, slots=True)
class Weapon(Item):
    aim: int  # total aim
    damage: int
    burst: int
    melee: bool
    blast: float | None
    beats: float = 0  # it can hurt whatever has less protection than this


class Stats(NamedTuple):
    """A fighter's figures, with its working equipment and its conditions counted in."""

    defence: int
    dodge: int
    weapons: tuple[Weapon, ...]
    repair: int  # each turn
    shield_recharge: int


class Tactics(NamedTuple):
    dodge: str
    spend_protection: str
    use: str


class HouseRules:
    """The options, with their distances on the fight's map."""

    def __init__(self, options: Options, scale: Scale) -> None:
        self.options, self.scale, self.unit = options, scale, scale.unit
        self.step, self.reach = scale.length(options.step), scale.length(options.reach)
        self.scatter = {
            "mixed": scale.length(options.scatter_mixed),
            "failure": scale.length(options.scatter_failure),
        }
        self.dice = {"easy": options.easy, "normal": options.normal, "hard": options.hard}
        self.steps: dict[str, int] = options.circumstances.model_dump()
        self.aim_margin, self.graze, self.wound_actions = (
            options.aim_margin,
            options.graze,
            options.wound_actions,
        )
        self.summed = options.burst_damage == "summed"
        self.overflow = options.structure_damage == "overflow"


class Fighter:
    def __init__(self, place: int, side: int, sheet: model.Fighter, rules: HouseRules) -> None:
        scale, options = rules.scale, rules.options
        self.place, self.side, self.name, self.sheet = place, side, sheet.name, sheet
        self.initiative, self.size = sheet.initiative, sheet.size
        self.tactics = Tactics(**sheet.tactics.model_dump())
        self.is_structure = sheet.life is None
        self.measure = "armour" if self.is_structure else "life"
        self.full = sheet.life or sheet.armour or 0
        self.start: Point = scale.point(sheet.at)
        self.speed = scale.length(options.speed if sheet.speed is None else sheet.speed)
        # F6. The life, or the structure, at or below which it is gravely hurt.
        self.grave_at = int(
            Fraction(options.grave_damage) * sheet.structure
            if self.is_structure
            else Fraction(options.grave_wound) * self.full
        )
        self._summed = rules.summed
        self._weapons = [self._weapon(slot, each, rules) for slot, each in enumerate(sheet.weapon)]
        others = enumerate([*sheet.equipment, *sheet.special], len(sheet.weapon))
        self.always_armed = not any(
            each.uses or each.thrown for each in self._weapons
        )  # until a piece breaks
        self.devices = tuple(_device(slot, each, rules) for slot, each in others)
        self.usable = tuple(each for each in self.devices if each.takes_action)
        self.items: tuple[Item, ...] = (*self._weapons, *self.devices)
        self.pieces = self.items[: len(sheet.weapon) + len(sheet.equipment)]  # what can be knocked out
        self._stats: dict[tuple[frozenset[int], tuple[Condition, ...]], Stats] = {}
        self.fresh = self.stats(frozenset(), ())

    def _weapon(self, slot: int, sheet: model.Weapon, rules: HouseRules) -> Weapon:
        skills, scale = self.sheet.skills, rules.scale
        lobbed = sheet.blast is not None and not self.is_structure
        return Weapon(
            slot=slot,
            name=sheet.name,
            range=rules.reach if sheet.range is None else scale.length(sheet.range),
            uses=sheet.uses,
            effects=Effects.of(sheet, scale),
            aim=sheet.aim + skills.get(find(sheet.skill or "", skills) or "", 0),
            damage=sheet.damage,
            burst=sheet.burst,
            melee=sheet.melee,
            blast=None if sheet.blast is None else scale.length(sheet.blast),
            thrown=lobbed if sheet.thrown is None else sheet.thrown,
        )

    def stats(self, broken: frozenset[int], conditions: tuple[Condition, ...]) -> Stats:
        if (known := self._stats.get((broken, conditions))) is None:
            worn = [
                each.effects for each in self.devices if not each.takes_action and each.slot not in broken
            ]
            # Damage each turn in a condition burns its bearer, not those whom the bearer hits.
            felt = [each.effects._replace(damage_each_turn=0, turns=1) for each in conditions]
            bonus = Effects.together(worn + felt)
            known = self._stats[broken, conditions] = Stats(
                defence=self.sheet.defence + bonus.defence_bonus,
                dodge=self.sheet.dodge + bonus.dodge_bonus,
                weapons=tuple(self._improved(weapon, bonus) for weapon in self._weapons),
                repair=bonus.repair,
                shield_recharge=self.sheet.shield_recharge + bonus.shield_recharge,
            )
        return known

    def _improved(self, weapon: Weapon, bonus: Effects) -> Weapon:
        lent = Effects(bonus.piercing, bonus.bypass_shields, bonus.stun, bonus.damage_each_turn)
        effects = Effects.together(
            [weapon.effects, lent._replace(turns=bonus.turns if lent.damage_each_turn else 1)]
        )
        heaviest = weapon.damage * (weapon.burst if self._summed else 1)
        return replace(
            weapon,
            aim=weapon.aim + bonus.aim_bonus,
            range=weapon.range if weapon.melee else max(0.0, weapon.range + bonus.range_bonus),
            effects=NO_EFFECTS if effects == NO_EFFECTS else effects,
            beats=inf if effects.damage_each_turn else heaviest and heaviest + effects.piercing,
        )


def _device(slot: int, sheet: model.Special, rules: HouseRules) -> Device:
    return Device(
        slot=slot,
        name=sheet.name,
        range=rules.reach if sheet.range is None else rules.scale.length(sheet.range),
        uses=sheet.uses,
        effects=Effects.of(sheet, rules.scale),
        thrown=False,
        target=sheet.target,
        takes_action=not isinstance(sheet, model.Equipment) or sheet.action or sheet.uses is not None,
    )


def _obstacle(place: int, sheet: model.Obstacle, scale: Scale) -> Obstacle:
    (x, y), (width, depth) = scale.point(sheet.at), scale.point(sheet.size or [0, 0])
    low, high = (x - width / 2, y - depth / 2), (x + width / 2, y + depth / 2)
    return Obstacle(place, sheet.name, sheet.kind, low, high, sheet.armour, sheet.protection)


class Setup:
    def __init__(self, written: model.FirefightScenario) -> None:
        self.rules = rules = HouseRules(written.options, written.scale())
        self.sides = written.side[0].name, written.side[1].name
        listed = [(number, sheet) for number, side in enumerate(written.side) for sheet in side.fighter]
        self.fighters = tuple(
            Fighter(place, side, sheet, rules) for place, (side, sheet) in enumerate(listed)
        )
        self.teams = tuple(tuple(each for each in self.fighters if each.side == side) for side in (0, 1))
        self.unaware = tuple(tuple(each for each in team if each.sheet.unaware) for team in self.teams)
        self.quick = frozenset(each.place for each in self.fighters if each.sheet.quick)
        # F1. The order within a phase, by the side that goes first on equal initiative.
        self.orders = self._order(0), self._order(1)
        self.obstacles = tuple(
            _obstacle(place, each, rules.scale) for place, each in enumerate(written.obstacle)
        )
        self._terrains: dict[tuple[int | None, ...], Terrain] = {}

    def _order(self, leading: int) -> tuple[int, ...]:
        ranked = sorted(self.fighters, key=lambda each: (-each.initiative, each.side != leading))
        return tuple(each.place for each in ranked)

    def terrain(self, armours: tuple[int | None, ...]) -> Terrain:
        """The map, given what is left of each obstacle."""
        if (known := self._terrains.get(armours)) is None:
            # Only whether an obstacle stands matters to the map.
            alike = tuple(left and each.armour for each, left in zip(self.obstacles, armours, strict=True))
            standing = [each for each in self.obstacles if armours[each.place] != 0]
            known = self._terrains.get(alike) or Terrain(
                standing, self.rules.reach, self.rules.scale.decimals
            )
            self._terrains[armours] = self._terrains[alike] = known
        return known

    def check_positions(self, armours: tuple[int | None, ...]) -> None:
        for fighter in self.fighters:
            if wall := self.terrain(armours).wall_at(fighter.start):
                raise InputError(
                    _("{who} stands inside the wall {wall}", who=shown(fighter.name), wall=shown(wall.name))
                )
