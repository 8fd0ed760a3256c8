"""The weapons, each in one record. hooks.py explains a record's attributes and hooks."""

from functools import partial

from fracas.systems.regiment.hooks import Blow, Record, Rule, register


class Weapon(Record):
    shield_on_foot = shield_mounted = True  # whether one can be used with it
    ranks = 1  # that fight, on foot
    needs_mount = needs_foot = False
    has_drawback = False  # apart from the shield, so that a hand weapon may be the better choice

    def allows_shield(self, on_foot: bool) -> bool:
        return self.shield_on_foot if on_foot else self.shield_mounted


WEAPONS: dict[str, Weapon] = {}
weapon = partial(register, WEAPONS)


@weapon("hand weapon", "arme de base", "arma de mano", in_kernel=True)
class HandWeapon(Weapon):
    """On foot with a shield, if neither of them is magical, it adds 1 to the armour save. R7.3."""

    spellings, in_lists = "hand weapons, handweapon", "armas de mano, armes de base, sword, épée, espada, HW"

    def struck(self, blow: Blow) -> None:
        own, can_parry = blow.target, blow.target_on_foot and "missile" not in blow.keywords
        if can_parry and "shield" in own.gear and not own.magic_weapon and not own.fixed_save:
            blow.parries = True


@weapon("two hand weapons", "deux armes de base", "dos armas de mano", in_kernel=True)
class TwoHandWeapons(Weapon):
    """+1 Attack, on foot only, with no shield. R8.3."""

    spellings = (
        "additional hand weapon, extra hand weapon, arme de base additionnelle, arma de mano adicional"
    )
    in_lists = "2 hand weapons, second hand weapon, two poisoned hand weapons, armas de mano adicionales, AHW"
    needs_foot = True
    shield_on_foot = shield_mounted = False

    def strike(self, blow: Blow) -> None:
        if blow.on_foot:
            blow.extra_attacks += 1


@weapon("great weapon", "arme lourde", "arma a dos manos", in_kernel=True)
class GreatWeapon(Weapon):
    """+2 Strength, with no shield. It strikes last unless charging. R8.3."""

    spellings = "great weapons"
    in_lists = (
        "great axe, great sword, greatsword, great hammer, two-handed weapon, double-handed weapon, "
        "arme à deux mains, armes lourdes, armas a dos manos, GW"
    )
    has_drawback = True
    shield_on_foot = shield_mounted = False

    def strike(self, blow: Blow) -> None:
        blow.S += 2
        blow.strikes_last = True


@weapon("flail", "fléau", "mayal", in_kernel=True)
class Flail(Weapon):
    """+2 Strength in the first round, with no shield. R8.3."""

    spellings = "flails"
    minds_first_round = True
    shield_on_foot = shield_mounted = False

    def strike(self, blow: Blow) -> None:
        if blow.situation.first_round:
            blow.S += 2


@weapon("morning star", "morgenstern", "mangual", in_kernel=True)
class MorningStar(Weapon):
    """+1 Strength in the first round. R8.3."""

    spellings = "morning stars"
    minds_first_round = True

    def strike(self, blow: Blow) -> None:
        if blow.situation.first_round:
            blow.S += 1


@weapon("halberd", "hallebarde", "alabarda", in_kernel=True)
class Halberd(Weapon):
    """+1 Strength, with no shield. R8.3."""

    spellings = "halberds"
    shield_on_foot = shield_mounted = False

    def strike(self, blow: Blow) -> None:
        blow.S += 1


@weapon("spear", "lance d'infanterie", "lanza", in_kernel=True)
class Spear(Weapon):
    """On foot it fights in two ranks. Mounted, it gives +1 Strength on the charge. R8.3."""

    # A French "lance" is a spear, but the English word wins.
    spellings, in_lists = "spears", "spear infantry, infantry spear, cavalry spear, mounted spear"
    ranks = 2

    def strike(self, blow: Blow) -> None:
        if blow.situation.charging and not blow.on_foot:
            blow.S += 1


@weapon("lance", "lance de cavalerie", "lanza de caballería", in_kernel=True)
class Lance(Weapon):
    """+2 Strength on the charge, for riders only. R8.3."""

    spellings, in_lists = "lances", "cavalry lance, lanzas de caballería, lances de cavalerie"
    needs_mount = True

    def strike(self, blow: Blow) -> None:
        if blow.situation.charging and not blow.on_foot:
            blow.S += 2


@weapon("pike", "pique", "pica", in_kernel=True)
class Pike(Weapon):
    """On foot only, with no shield. To the front it fights in four ranks, strikes before chargers in the
    first round, and has +1 Strength against charging cavalry, chariots and monsters. R8.3."""

    spellings = "pikes"
    needs_foot = True
    shield_on_foot = shield_mounted = False
    ranks = 4
    minds_first_round = True

    def strike(self, blow: Blow) -> None:
        if blow.to_front:
            blow.braced = blow.situation.first_round
            if blow.charged_by_target and (not blow.target_on_foot or blow.target.troop_type == "monster"):
                blow.S += 1


class Shot(Rule):
    """A pistol's shot is Strength 4 and armour piercing. R8.5."""

    def strike(self, blow: Blow) -> None:
        blow.S, blow.piercing, blow.has_own_strength = 4, max(1, blow.piercing), True


@weapon("pistol", "pistolet", "pistola", in_kernel=True)
class Pistol(Weapon):
    """On foot, +1 Attack with no shield, and in the first round that attack is Strength 4 and armour
    piercing. A rider gains nothing by it. R8.5."""

    minds_first_round = True
    has_drawback = True
    shield_on_foot = False

    def strike(self, blow: Blow) -> None:
        if blow.on_foot:
            blow.extra_attacks += 1
            blow.one_attack_with = Shot() if blow.situation.first_round else None


@weapon("pair of pistols", "paire de pistolets", "par de pistolas", in_kernel=True)
class PairOfPistols(Weapon):
    """On foot, +1 Attack with no shield. In the first round every attack is Strength 4 and armour piercing,
    a rider's too. R8.5."""

    spellings, in_lists = "brace of pistols, two pistols, dos pistolas", "ristra de pistolas"
    minds_first_round = True
    has_drawback = True
    shield_on_foot = False

    def strike(self, blow: Blow) -> None:
        if blow.on_foot:
            blow.extra_attacks += 1
        blow.all_attacks_with = Shot() if blow.situation.first_round else None
