"""The special rules, each in one place."""

from fracas.systems.regiment.hooks import FEAR, TERROR, Blow, Rule, Temper
from fracas.systems.regiment.instability import crumble, waver
from fracas.systems.regiment.state import Footing


class AlwaysStrikesFirst(Rule):  # R4.4
    def strike(self, blow: Blow) -> None:
        blow.strikes_first = True


class StrikesLast(Rule):  # R4.3
    def strike(self, blow: Blow) -> None:
        blow.strikes_last = True


class Shambling(Rule):  # R4.5
    def strike(self, blow: Blow) -> None:
        blow.shambles = True


class ArmourPiercing(Rule):  # R7.5
    def strike(self, blow: Blow) -> None:
        blow.piercing += 1


class IgnoresArmour(Rule):
    def strike(self, blow: Blow) -> None:
        blow.ignores_armour = True


class PoisonedAttacks(Rule):  # R12.1
    def strike(self, blow: Blow) -> None:
        blow.poisoned = not blow.target.is_chariot


class ImmuneToPoison(Rule):
    def struck(self, blow: Blow) -> None:
        blow.poisoned = False


class KillingBlow(Rule):  # R12.2
    def strike(self, blow: Blow) -> None:
        blow.killing_blow = blow.target.is_man_sized


class ImmuneToKillingBlow(Rule):
    def struck(self, blow: Blow) -> None:
        blow.killing_blow = False


class FlamingAttacks(Rule):  # R7.9, R8.7
    def strike(self, blow: Blow) -> None:
        blow.flaming = True


class Flammable(Rule):  # R8.7
    def struck(self, blow: Blow) -> None:
        blow.doubled = blow.flaming


class Regeneration(Rule):  # R7.8
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.regeneration = min(4, temper.regeneration)


class Hatred(Rule):  # R12.3
    def strike(self, blow: Blow) -> None:
        if blow.footing.first_round:
            blow.rerolls.add("hits")

    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.must_pursue = True


class Frenzy(Rule):  # R12.4, R12.5
    def strike(self, blow: Blow) -> None:
        blow.extra_attacks += not blow.footing.frenzy_lost

    def temper(self, temper: Temper, footing: Footing) -> None:
        if not footing.frenzy_lost:
            temper.must_pursue = temper.must_overrun = True
            temper.ignore_psychology()


class Fear(Rule):  # R15.3
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.causes, temper.ignores = max(FEAR, temper.causes), max(FEAR, temper.ignores)


class Terror(Rule):  # R15.3
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.causes = temper.ignores = TERROR


class ImmuneToFear(Rule):
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.ignores = max(FEAR, temper.ignores)


class ImmuneToPanic(Rule):  # R16.6
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.panics = False


class ImmuneToPsychology(Rule):  # R14.10, R16.6
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.ignore_psychology()


class Stubborn(Rule):  # R14.3
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.stubborn = True


class Unbreakable(Rule):  # R14.4
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.unbreakable = True
        temper.ignore_psychology()


class ColdBlooded(Rule):  # R14.7
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.cold_blooded = True


class Undead(Fear):  # R14.8
    def temper(self, temper: Temper, footing: Footing) -> None:
        super().temper(temper, footing)
        temper.ignore_psychology()
        temper.in_place_of_breaking = crumble


class Daemonic(Fear):  # R14.9
    def temper(self, temper: Temper, footing: Footing) -> None:
        super().temper(temper, footing)
        temper.ignore_psychology()
        temper.in_place_of_breaking = waver


class Skirmishers(Rule):  # R13.3, R13.4
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.counts_ranks = temper.cancels_ranks = False


class FastCavalry(Rule):  # R13.3
    def temper(self, temper: Temper, footing: Footing) -> None:
        temper.counts_ranks = False


class Flying(Rule):  # R3.10, R5.4; step 2 denies high ground against it, and step 5 counts it as swift
    def strike(self, blow: Blow) -> None:
        blow.over_obstacles = True


SPECIAL_RULES: dict[str, Rule] = {
    "always strikes first": AlwaysStrikesFirst(),
    "strikes last": StrikesLast(),
    "shambling": Shambling(),
    "armour piercing": ArmourPiercing(),
    "ignores armour": IgnoresArmour(),
    "poisoned attacks": PoisonedAttacks(),
    "immune to poison": ImmuneToPoison(),
    "killing blow": KillingBlow(),
    "immune to killing blow": ImmuneToKillingBlow(),
    "flaming attacks": FlamingAttacks(),
    "flammable": Flammable(),
    "regeneration": Regeneration(),
    "thick-skinned": Rule(),  # counted with the armour, when the unit is enlisted
    "hatred": Hatred(),
    "frenzy": Frenzy(),
    "fear": Fear(),
    "terror": Terror(),
    "immune to fear": ImmuneToFear(),
    "immune to panic": ImmuneToPanic(),
    "immune to psychology": ImmuneToPsychology(),
    "stubborn": Stubborn(),
    "unbreakable": Unbreakable(),
    "cold-blooded": ColdBlooded(),
    "undead": Undead(),
    "daemonic": Daemonic(),
    "skirmishers": Skirmishers(),
    "fast cavalry": FastCavalry(),
    "flying": Flying(),
}
