"""The dice of a volley at a charger. A3.5, A3.6."""

from collections import Counter

from fracas.core.table import Table, merged, yes_or_no
from fracas.systems.regiment.measures import CERTAIN, IMPOSSIBLE, Dice
from fracas.systems.regiment.rules import attack_dice, casualties, missiles
from fracas.systems.regiment.rules.attack_dice import Harm, Passed, roll_amount
from fracas.systems.regiment.rules.attacks import Needs, automatic_hit
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.conditions import Model
from fracas.systems.regiment.rules.effect_rule import Held
from fracas.systems.regiment.rules.missiles import HOPELESS, Aim, Shooter
from fracas.systems.regiment.rules.triggers import Cause, Triggers
from fracas.systems.regiment.scenario.effect_words import OWN_BLOWS
from fracas.systems.regiment.troops import Part

_ANY_SHOTS, _ANY_NEED = range(1001), range(CERTAIN, HOPELESS + 1)
_MISFIRE = 6  # the face of a D6 that stands for it. The others count double


class Volleys(Triggers):
    """The shots of one charge step. They set off the effects of their weapon and of their target."""

    def __init__(self, table: Table, battle: Battle) -> None:
        super().__init__(table, battle)
        self._of_weapon: list[Held] = []
        self._healable: Counter[Part] = Counter()

    def shoot(self, body: int, charger: int, inches: float, *, is_charged: bool) -> None:
        """Each kind of model shoots in turn, at the first kind in the charging unit that is left."""
        battle = self.battle
        for shooter, models in missiles.able_to_shoot(battle, body).items():
            if not (battle.strength(charger) and battle.wounds[shooter.part.index]):
                continue
            target = self.armies.parts[battle.survivors(charger).living[0]]
            aim = missiles.aim_at(battle, shooter, target, inches, is_charged=is_charged)
            aim, shots, misfires = self._shots(shooter, models, aim, inches)
            self._of_weapon = [Held(each, Model(shooter.part)) for each in shooter.effects if each.effect.on]
            self._roll(shooter, models, aim, shots, target)
            if misfires:
                self._misfire(shooter, misfires)

    def _shots(self, shooter: Shooter, models: int, aim: Aim, inches: float) -> tuple[Aim, int, int]:
        """Several shots are optional: the tactic is whichever hits more. Gives any misfires too. A3.6."""
        table, missile, who = self.table, shooter.missile, shooter.striker.label
        if missile.shots == "artillery":
            return aim, *_artillery_dice(table, who, models)
        each, several = Dice.of(missile.shots), aim.with_several_shots()
        if each.most > 1 and inches <= (missile.shots_within or inches):
            mean = each.number * (each.sides + 1) / 2 + each.plus
            is_better = mean * several.chance > aim.chance
            if table.choose(is_better, yes_or_no, "several shots", shooter.part.side, who):
                return several, roll_amount(table, each, models, "shots", who), 0
        return aim, models, 0

    def _roll(self, shooter: Shooter, models: int, aim: Aim, shots: int, target: Part) -> None:
        """To hit on 7, 8 or 9 takes a 6, and then a 4, a 5 or a 6. 10 cannot be done. A3.5."""
        table, who, missile = self.table, shooter.striker.label, shooter.missile
        shots = table.figure("shots", who, shots, _ANY_SHOTS)
        need = table.figure("to_shoot", who, aim.need, _ANY_NEED)
        if table.narrating:
            told = {"who": who, "target": target.label, "weapon": missile.name or missile.weapon}
            why = {"BS": aim.BS, "modifiers": dict(aim.modifiers), "fixed": bool(aim.fixed)}
            table.tell("volley", **told, models=models, shots=shots, need=need, **why)
        if need == HOPELESS or not shots:
            return
        needs = missiles.needs_of(self.battle, shooter, target)._replace(to_hit=need, WS=0, only_sixes="")
        if need > 6:
            shots = _sixes(table, who, shots)
            needs = needs._replace(to_hit=need - 3, sixes_wound=False)
        needs = needs._replace(sixes_wound=needs.sixes_wound and need != CERTAIN)
        rider = next((p for p in self.battle.bodies[target.body].parts if p.rides == target.index), None)
        rider = rider if rider and self.battle.wounds[rider.index] else None
        if shots and (rider or needs.hull):
            self._share_hits(shooter, attack_dice.roll_to_hit(table, needs, shots, False), target, rider)
        elif shots:
            self.strike(Model(shooter.part, striker=shooter.striker), target, needs, shots, is_chained=False)

    def _share_hits(self, shooter: Shooter, hits: Passed, target: Part, rider: Part | None) -> None:
        """A hit on a ridden monster falls on its rider on a 5 or 6, and one on a chariot on a 6. A3.5."""
        for count, is_poisoned in ((hits.dice - hits.sixes, False), (hits.sixes, True)):
            on_rider = 0
            if rider and count:
                on_rider = _on_rider(self.table, rider.label, count, 6 if target.is_chariot else 5)
            for part, share in ((target, count - on_rider), (rider, on_rider)):
                if part and share:
                    needs = missiles.needs_of(self.battle, shooter, part)
                    needs = needs._replace(
                        to_hit=CERTAIN,
                        WS=0,
                        to_wound=CERTAIN if is_poisoned and needs.sixes_wound else needs.to_wound,
                        sixes_wound=False,
                    )
                    attacker = Model(shooter.part, striker=shooter.striker)
                    self.strike(attacker, part, needs, share, is_chained=False)

    def _misfire(self, shooter: Shooter, misfires: int) -> None:
        """Each puts D6 hits of the weapon's Strength on the unit that shot."""
        battle, who = self.battle, shooter.striker.label
        own = self.armies.parts[battle.survivors(shooter.part.body).living[0]]
        hits = roll_amount(self.table, Dice(1), misfires, "misfire", who)
        needs = automatic_hit(
            self.armies, who, shooter.missile.S or shooter.striker.S, None, battle.fighter(own)
        )
        self.strike(Model(shooter.part), own, needs, hits, is_chained=True)

    def listening(self, attacker: Model, target: Part, is_chained: bool = False) -> set[str]:
        own = {held.bound.effect.on or "" for held in self._of_weapon if not is_chained}
        return super().listening(attacker, target, is_chained).difference(OWN_BLOWS) | own

    def fire(self, moment: str, bearer: Model, cause: Cause, *, only_cancels: bool = False) -> bool:
        if moment not in OWN_BLOWS and moment != "kill":
            return super().fire(moment, bearer, cause, only_cancels=only_cancels)
        return self.set_off(
            [held for held in self._of_weapon if held.bound.effect.on == moment], moment, cause
        )

    def hurt(self, part: Part, harm: Harm, by: Part, needs: Needs | None) -> None:
        """Wounds beyond the last trooper reach his champion. Fire ends all healing. R7.9, R10.3."""
        battle, body, had = self.battle, self.battle.bodies[part.body], self.battle.wounds[part.index]
        loss = casualties.suffer(self.table, self.armies, battle.wounds, part, harm)
        battle.wounds = loss.wounds
        if not (loss.mortal and part.models == 1):
            self._healable[part] += had - loss.wounds[part.index] - loss.mortal
        if needs and needs.stops_healing and self._heals_on(part) < IMPOSSIBLE:
            battle.board = battle.board._replace(burnt=battle.board.burnt | {part.combatant})
        if loss.slain and part.is_chariot:
            battle.wounds = casualties.wreck(self.table, self.armies, battle.wounds, part, battle.weapons)
        if loss.excess and part is body.troopers and body.champion and battle.wounds[body.champion.index]:
            self.hurt(body.champion, Harm(loss.excess), by, needs)

    def _heals_on(self, part: Part) -> int:
        return self.battle.part_behaviour(part.index).heals_on

    def regenerate(self) -> None:
        """Once the shooting is over, a part that can heal rolls for each of its wounds. R7.8."""
        battle = self.battle
        for part, wounds in (+self._healable).items():
            need = self._heals_on(part)
            if need < IMPOSSIBLE and part.combatant in battle.board.burnt:
                self.table.tell("burnt", who=part.label)
            elif need < IMPOSSIBLE:
                healed = self.table.successes(wounds, need, "regeneration", part.label)
                self.heal(part, min(healed, part.models * part.W - battle.wounds[part.index]))
                told = {
                    "who": part.entry.name,
                    "remaining": self.armies.remaining(part.combatant, battle.wounds),
                }
                self.table.tell(
                    "regenerated", **told, part=part.label, rolled=wounds, need=need, passed=healed
                )
        self._healable.clear()


def _sixes(table: Table, who: str, shots: int) -> int:
    sixes = table.successes(shots, 6, "long shots", who)
    table.tell("long_shots", who=who, rolled=shots, passed=sixes)
    return sixes


def _on_rider(table: Table, rider: str, hits: int, need: int) -> int:
    count = table.successes(hits, need, "hits on the rider", rider)
    table.tell("hits_on_rider", who=rider, rolled=hits, need=need, passed=count)
    return count


@merged
def _artillery_dice(table: Table, who: str, models: int) -> tuple[int, int]:
    """Each model shoots 2, 4, 6, 8 or 10 times, or misfires. Gives the shots and the misfires."""
    if models > 1:
        first, rest = _artillery_dice(table, who, models // 2), _artillery_dice(table, who, (models + 1) // 2)
        return first[0] + rest[0], first[1] + rest[1]
    face = table.roll(1, "artillery dice", who)
    shots = 0 if face == _MISFIRE else 2 * face
    table.tell("artillery_dice", who=who, total=face, shots=shots)
    return shots, int(face == _MISFIRE)
