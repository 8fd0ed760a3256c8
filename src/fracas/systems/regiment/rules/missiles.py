"""Who in a body can shoot, with what, and what each shot needs."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from fracas.core.caching import cached, cached_property
from fracas.systems.regiment.hooks import Change, changed
from fracas.systems.regiment.rules import forming_up
from fracas.systems.regiment.rules.attacks import Needs, shot
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.circumstances import is_fact
from fracas.systems.regiment.rules.conditions import Model, Viewpoint, holds
from fracas.systems.regiment.rules.effect_rule import EffectRule, Held, changes_of
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.scenario.missiles import Missile
from fracas.systems.regiment.scenario.units import Member
from fracas.systems.regiment.troops import BoundEffect, Part, Striker

HOPELESS = 10  # as what a shot needs


@dataclass(frozen=True, eq=False)
class Shooter:
    """Those of a part who have one kind of missile weapon."""

    part: Part
    striker: Striker
    missile: Missile
    BS: int

    @cached_property
    def effects(self) -> list[BoundEffect]:
        """Those of the weapon. Its bearer's own are for his blows."""
        name = self.missile.name or "missile"
        return [BoundEffect.of(each, f"{name} {n}") for n, each in enumerate(self.missile.effects, 1)]

    @cached
    def source(self, working: tuple[BoundEffect, ...]) -> Held:
        """The weapon as an effect that makes blows, with those of its own effects whose conditions hold."""
        made_with = [each.effect.model_copy(update={"when": "always"}) for each in working]
        made_with.append(Effect().model_copy(update={"rules": self.missile.rules}))
        effect = Effect().model_copy(update={"strength": self.missile.S, "made_with": made_with})
        return Held(BoundEffect.of(effect), Model(self.part))


@cached
def shooters_of(part: Part) -> list[Shooter]:
    """A champion has his unit's weapon and skill unless he has his own. A steed's weapon is one more."""
    entry = part.entry
    members: list[Member | None] = [entry.champion if part.kind == "champion" else None, entry.crew, entry]
    kinds = [(part.strikers[0], members), *((steed, [entry.mount, *members]) for steed in part.strikers[1:])]
    if part.is_mixed or part.is_mount:
        kinds = [(part.strikers[0], [entry.mixed if part.is_mixed else entry.mount])]
    found = []
    for striker, sources in kinds:
        owners = [each for each in (sources if striker.armed else sources[:1]) if each and each.missile]
        skill = next((each.profile.BS for each in sources if each and each.profile.BS), 0)
        if owners and (missile := owners[0].missile):
            found.append(Shooter(part, striker, missile.filled(), skill))
    return found


def able_to_shoot(battle: Battle, body: int) -> dict[Shooter, int]:
    """The models of each kind in the front rank, or in the first two on a hill. A3.4."""
    rows = battle.formation(body).rows[: 1 + battle.statuses[body].high_ground]
    spaces = [part for row in rows for part in row]
    found: dict[Shooter, int] = {}
    for part in map(battle.armies.parts.__getitem__, battle.survivors(body).living):
        models = min(part.models_left(battle.wounds), spaces.count(part.index) + (part.rides in spaces))
        found |= {each: models * each.striker.count for each in shooters_of(part) if models and has_aim(each)}
    return found


def has_aim(shooter: Shooter) -> bool:
    """It takes a Ballistic Skill, unless the weapon has a roll of its own."""
    return bool(shooter.BS or any(each.effect.set and each.effect.set.hit for each in shooter.effects))


class Aim(NamedTuple):
    """All that a shot's roll to hit depends on."""

    BS: int
    modifiers: tuple[tuple[str, int], ...]
    fixed: tuple[Change, ...]

    @property
    def need(self) -> int:
        """7 less the Ballistic Skill, with every modifier. A 1 misses. A3.5."""
        usual = max(2, 7 - self.BS - sum(bonus for _why, bonus in self.modifiers))
        return min(HOPELESS, max(1, changed(usual, "hit", self.fixed)))

    @property
    def chance(self) -> float:
        return (7 - self.need) / 6 if self.need <= 6 else (HOPELESS - self.need) / 36

    def with_several_shots(self) -> "Aim":
        """They cost 1. A3.6."""
        return self._replace(modifiers=(*self.modifiers, ("several shots", -1)))


def _view(battle: Battle, shooter: Shooter, target: Part) -> Viewpoint:
    own = Model(shooter.part, battle.situation(shooter.part.body, target.body))
    return Viewpoint(battle.armies, own, Model(target), measure=partial(is_fact, battle))


def _working(shooter: Shooter, view: Viewpoint) -> tuple[BoundEffect, ...]:
    return tuple(each for each in shooter.effects if not each.effect.on and holds(each.condition, view))


def aim_at(battle: Battle, shooter: Shooter, target: Part, inches: float, *, is_charged: bool) -> Aim:
    """Shots at a charger are at -1, but for a detachment's. The other modifiers are the usual ones. A3.5."""
    missile, view = shooter.missile, _view(battle, shooter, target)
    rules = [EffectRule(Held(each, view.own), view) for each in _working(shooter, view)]
    behaviour = battle.part_behaviours(shooter.part.body, target.body)[shooter.part]
    modifiers = {
        "charge": -is_charged,
        "long range": -(inches > (missile.range or 0) / 2 and not missile.no_range_penalty),
        "small target": -forming_up.forms_up(battle, target.body),
        "large target": int("large target" in target.traits),
        "weapon": missile.to_hit + sum(rule.effect.to_shoot + rule.effect.to_hit for rule in rules),
        "effects": behaviour.to_shoot,
    }
    fixed = tuple(each for each in changes_of(rules, imposed=False) if each.figure == "hit")
    return Aim(shooter.BS, tuple((why, bonus) for why, bonus in modifiers.items() if bonus), fixed)


def needs_of(battle: Battle, shooter: Shooter, target: Part) -> Needs:
    """To wound and to save. A shield counts against a shot, whatever its bearer would fight with. A3.5."""
    source = shooter.source(_working(shooter, _view(battle, shooter, target)))
    shielded = battle.fighter(target)._replace(weapon="hand weapon")
    return shot(battle.armies, source, shooter.striker, battle.fighter(shooter.part), shielded)
