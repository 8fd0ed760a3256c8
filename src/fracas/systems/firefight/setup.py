"""A firefight's set-up, which never changes: the house rules, and each fighter with what it carries."""

from collections.abc import Container
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.errors import InputError
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import find, fold, shown
from fracas.systems.firefight.geometry.distances import Point, Scale
from fracas.systems.firefight.geometry.terrain import Obstacle, Terrain
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.scenario import model
from fracas.systems.firefight.scenario.effects import Effects
from fracas.systems.firefight.scenario.options import Options
from fracas.systems.firefight.scenario.tactics import Tactics, tactics_of

# F10. The skill of each station, as a character sheet may spell it.
_STATION_SKILLS = {
    "pilot": ("piloting", "pilotage", "pilotaje"),
    "gunner": ("gunnery", "artillerie", "artillería"),
    "engineer": ("engineering", "ingénierie", "mécanique", "ingeniería", "mecánica"),
}


class Condition(NamedTuple):
    """Effects that lie on a fighter. Their `turns` count down."""

    name: str
    effects: Effects


class Stats(NamedTuple):
    """The figures of a fighter that its equipment and its conditions can alter."""

    defence: int
    dodge: int
    repair: int  # each turn
    shield_recharge: int


@dataclass(frozen=True, eq=False)
class Item:
    owner: int  # the place of the fighter that carries it
    slot: int  # among all that its fighter carries: weapons, then equipment, then special actions
    name: str
    range: float
    uses: int | None
    effects: Effects
    thrown: bool

    def can_be_used(self, used: tuple[int, ...], broken: frozenset[int]) -> bool:
        return self.slot not in broken and used[self.slot] != self.uses


@dataclass(frozen=True, eq=False)
class Device(Item):
    """A piece of equipment, or a special action."""

    target: str
    takes_action: bool
    lasts: bool  # it leaves a condition on its target


@dataclass(frozen=True, eq=False)
class Weapon(Item):
    aim: int  # total aim
    damage: int
    burst: int
    melee: bool
    blast: float | None
    penetration: float = 0  # it can hurt whatever has less protection than this


class HouseRules:
    """The options, with their distances on the fight's map."""

    def __init__(self, options: Options, scale: Scale) -> None:
        self.options, self.scale, self.unit = options, scale, scale.unit
        self.step, self.reach = scale.length(options.step), scale.length(options.reach)
        self.dodge_to_cover = scale.length(options.dodge_to_cover)
        self.scatter = {
            "mixed": scale.length(options.scatter_mixed),
            "failure": scale.length(options.scatter_failure),
        }
        self.dice = {"easy": options.easy, "normal": options.normal, "hard": options.hard}
        self.steps: dict[str, int] = options.circumstances.model_dump()
        self.summed = options.burst_damage == "summed"
        self.overflow = options.structure_damage == "overflow"


class Fighter:
    def __init__(
        self, place: int, side: int, sheet: model.Fighter, team: model.Side, rules: HouseRules
    ) -> None:
        scale, options = rules.scale, rules.options
        self.place, self.side, self.name, self.sheet = place, side, sheet.name, sheet
        self.initiative, self.size = sheet.initiative, sheet.size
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
        self.rules = rules
        self.own_stats = Stats(sheet.defence, sheet.dodge, 0, sheet.shield_recharge)
        self._follow(tactics_of(options.default_tactics, team.tactics, sheet.tactics))
        self.breaks_at = int(Fraction(self.tactics.break_at_life) * self.full)  # F9
        self.side_breaks_at = Fraction(self.tactics.break_at_side)
        self.weapons = tuple(
            self._weapon(slot, self.bonus_in(w.skill)) for slot, w in enumerate(sheet.weapon)
        )
        others = enumerate([*sheet.equipment, *sheet.special], len(sheet.weapon))
        self.devices = tuple(_device(place, slot, each, rules) for slot, each in others)
        self.usable = tuple(each for each in self.devices if each.takes_action)
        self.items: tuple[Item, ...] = (*self.weapons, *self.devices)
        self.pieces = self.items[: len(sheet.weapon) + len(sheet.equipment)]  # what can be knocked out
        self.may_recharge = any([sheet.shield_recharge, *(each.shield_recharge for each in sheet.equipment)])
        # F10
        self.ship: Fighter | None = None  # that it is aboard
        self.body = self  # what stands on the map for it: its ship, or else itself
        self.crew: tuple[Fighter, ...] = ()
        self.guns = self.weapons  # those that it fires, with its own aim
        self.has_blasts = any(each.blast is not None for each in self.guns)

    def _follow(self, tactics: Tactics) -> None:
        self.tactics = tactics
        self.may_break = tactics.morale != "fight on"
        self.is_cautious = tactics.take_cover != "never" or tactics.hold != "never"
        # Whether any of its tactics asks if it has yet to attack in the turn.
        self.saves_a_shot = "sparingly" in (tactics.dodge, tactics.use) or tactics.take_cover != "never"

    def board(self, ship: "Fighter", team: model.Side) -> None:
        """A gunner fires the ship's weapons with its own skill, and nobody aboard fires its own. F10."""
        self.ship = self.body = ship
        self.start, self.speed = ship.start, ship.speed
        ship.crew += (self,)
        defaults = self.rules.options.default_tactics
        self._follow(tactics_of(defaults, team.tactics, ship.sheet.tactics, self.sheet.tactics))
        ship.saves_a_shot |= self.saves_a_shot
        mans = [fold(each) for each in self.sheet.mans]
        self.guns = tuple(
            ship._weapon(slot, self.bonus_in(self.skill_for(each)))
            for slot, each in enumerate(ship.sheet.weapon)
            if "gunner" in self.sheet.station and (not mans or fold(each.name) in mans)
        )
        self.has_blasts = ship.has_blasts

    def at_station(self, station: str, able: Container["Fighter"]) -> list["Fighter"]:
        """Those who man it. A ship does for itself what nobody aboard does, as does anyone on foot. F10."""
        return [each for each in self.crew if station in each.sheet.station and each in able] or [self]

    def bonus_in(self, skill: str | None) -> int:
        return self.sheet.skills.get(find(skill or "", self.sheet.skills) or "", 0)

    def skill_at(self, station: str) -> str:
        spellings = _STATION_SKILLS[station]
        return next((each for each in spellings if find(each, self.sheet.skills)), spellings[0])

    def skill_for(self, weapon: model.Weapon) -> str | None:
        return weapon.skill or (self.skill_at("gunner") if self.ship else None)

    def _weapon(self, slot: int, skill: int) -> Weapon:
        sheet, rules, scale = self.sheet.weapon[slot], self.rules, self.rules.scale
        lobbed = sheet.blast is not None and not self.is_structure
        return Weapon(
            owner=self.place,
            slot=slot,
            name=sheet.name,
            range=rules.reach if sheet.range is None else scale.length(sheet.range),
            uses=sheet.uses,
            effects=Effects.of(sheet, scale),
            aim=sheet.aim + skill,
            damage=sheet.damage,
            burst=sheet.burst,
            melee=sheet.melee,
            blast=None if sheet.blast is None else scale.length(sheet.blast),
            thrown=lobbed if sheet.thrown is None else sheet.thrown,
        )


def _device(owner: int, slot: int, sheet: model.Special, rules: HouseRules) -> Device:
    return Device(
        owner=owner,
        slot=slot,
        name=sheet.name,
        range=rules.reach if sheet.range is None else rules.scale.length(sheet.range),
        uses=sheet.uses,
        effects=(effects := Effects.of(sheet, rules.scale)),
        lasts=effects.lasting() is not None,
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
            Fighter(place, side, sheet, written.side[side], rules)
            for place, (side, sheet) in enumerate(listed)
        )
        by_name = {each.name: each for each in self.fighters}
        for each in self.fighters:
            if each.sheet.aboard:
                each.board(by_name[named(each.sheet.aboard, by_name)], written.side[each.side])
        self.members = tuple(tuple(each for each in self.fighters if each.side == side) for side in (0, 1))
        # The part of a state's tuples that belongs to each side.
        self.places = slice(len(self.members[0])), slice(len(self.members[0]), None)
        # Those of them who stand on the map, and not aboard a ship.
        self.teams = tuple(tuple(each for each in side if not each.ship) for side in self.members)
        self.unaware = tuple(tuple(each for each in side if each.sheet.unaware) for side in self.members)
        self.recharging = tuple(tuple(each for each in side if each.may_recharge) for side in self.teams)
        self.quick = frozenset(each.place for each in self.fighters if each.sheet.quick)
        # F1. The order within a phase, by the side that goes first on equal initiative.
        self.orders = self._order(0), self._order(1)
        self.obstacles = tuple(_obstacle(n, each, rules.scale) for n, each in enumerate(written.obstacle))

    def _order(self, leading: int) -> tuple[int, ...]:
        ranked = sorted(self.fighters, key=lambda each: (-each.initiative, each.side != leading))
        return tuple(each.place for each in ranked)

    @cached
    def terrain(self, armours: tuple[int | None, ...]) -> Terrain:
        """The map, given what is left of each obstacle."""
        return self._terrain_of(tuple(each for each in self.obstacles if armours[each.place] != 0))

    @cached
    def _terrain_of(self, standing: tuple[Obstacle, ...]) -> Terrain:
        return Terrain(standing, self.rules.reach, self.rules.scale.decimals)

    def check_positions(self, armours: tuple[int | None, ...]) -> None:
        for fighter in self.teams[0] + self.teams[1]:
            if wall := self.terrain(armours).wall_at(fighter.start):
                raise InputError(
                    _("{who} stands inside the wall {wall}", who=shown(fighter.name), wall=shown(wall.name))
                )
