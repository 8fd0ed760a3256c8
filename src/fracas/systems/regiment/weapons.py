"""R8.3 and R8.5. The weapons."""

from fracas.systems.regiment.hooks import Blow, Rule
from fracas.systems.regiment.scenario.units import Unit


class Weapon(Rule):
    shield = True  # whether one can be used with it
    ranks = 1  # that fight, on foot

    def allows_shield(self, on_foot: bool) -> bool:
        return self.shield


class HandWeapon(Weapon):
    def struck(self, blow: Blow) -> None:
        """R7.3."""
        part, sheet = blow.target, blow.target.sheet
        if blow.target_on_foot and "shield" in sheet.gear and not sheet.magic_weapon and not part.fixed_save:
            blow.armour += 1


class TwoHandWeapons(Weapon):
    shield = False

    def strike(self, blow: Blow) -> None:
        blow.extra_attacks += blow.on_foot


class GreatWeapon(Weapon):
    shield = False

    def strike(self, blow: Blow) -> None:
        blow.S += 2
        blow.strikes_last = True


class Flail(Weapon):
    shield = False

    def strike(self, blow: Blow) -> None:
        blow.S += 2 * blow.footing.first_round


class MorningStar(Weapon):
    def strike(self, blow: Blow) -> None:
        blow.S += blow.footing.first_round


class Halberd(Weapon):
    shield = False

    def strike(self, blow: Blow) -> None:
        blow.S += 1


class Spear(Weapon):
    ranks = 2

    def strike(self, blow: Blow) -> None:
        blow.S += blow.footing.charging and not blow.on_foot


class Lance(Weapon):
    def strike(self, blow: Blow) -> None:
        blow.S += 2 * (blow.footing.charging and not blow.on_foot)


class Pike(Weapon):
    shield = False
    ranks = 4

    def strike(self, blow: Blow) -> None:
        if blow.to_front:
            blow.braced = blow.footing.first_round
            blow.S += blow.charged_by_target and (
                not blow.target_on_foot or blow.target.troop_type == "monster"
            )


class Pistol(Weapon):
    def allows_shield(self, on_foot: bool) -> bool:
        return not on_foot

    def strike(self, blow: Blow) -> None:
        """On foot it is a second hand weapon, whose extra attack is a shot in the first round (R8.5)."""
        blow.extra_attacks += blow.on_foot
        blow.one_shot = blow.on_foot and blow.footing.first_round


class PairOfPistols(Pistol):
    def strike(self, blow: Blow) -> None:
        """As one pistol, but in the first round every attack is a shot (R8.5)."""
        blow.extra_attacks += blow.on_foot
        blow.all_shots = blow.footing.first_round


class Shot(Rule):
    """Takes the place of the weapon, for the attacks that a pistol makes."""

    def strike(self, blow: Blow) -> None:
        blow.S, blow.piercing = 4, max(1, blow.piercing)


WEAPONS: dict[str, Weapon] = {
    "hand weapon": HandWeapon(),
    "two hand weapons": TwoHandWeapons(),
    "great weapon": GreatWeapon(),
    "flail": Flail(),
    "morning star": MorningStar(),
    "halberd": Halberd(),
    "spear": Spear(),
    "lance": Lance(),
    "pike": Pike(),
    "pistol": Pistol(),
    "pair of pistols": PairOfPistols(),
}


def has_shield(sheet: Unit) -> bool:
    return "shield" in sheet.gear or "magic shield" in sheet.gear


def choice_of_weapons(sheet: Unit) -> list[str]:
    """R8.1 and R8.2. Everyone has a hand weapon, but it is only offered where it could be the better one."""
    if sheet.magic_weapon:
        return [sheet.weapon]
    carried: list[str] = [sheet.weapon, *(each for each in sheet.gear if each in WEAPONS)]
    frees_shield = has_shield(sheet) and (sheet.on_foot or not WEAPONS[sheet.weapon].allows_shield(False))
    if frees_shield or sheet.weapon in ("great weapon", "pistol", "pair of pistols"):
        carried.append("hand weapon")
    return list(dict.fromkeys(carried))
