"""The charts: what a die needs to hit, to wound and to save."""

from fracas.systems.regiment.measures import CERTAIN, IMPOSSIBLE


def need_to_hit(attacker: int, defender: int, bonus: int = 0) -> int:
    """3+ with the higher Weapon Skill, 5+ against more than double, and otherwise 4+. R5.1, R5.2."""
    if not defender:
        return CERTAIN
    need = 3 if attacker > defender else 5 if defender > 2 * attacker else 4
    return _on_a_die(need - bonus)


def need_to_wound(strength: int, toughness: int, bonus: int = 0) -> int:
    """4+, and one worse for each point of Toughness over Strength. Four over cannot be wounded. R6.2."""
    if not strength or toughness - strength >= 4:
        return IMPOSSIBLE
    return _on_a_die(_on_a_die(4 + toughness - strength) - bonus)


def need_to_save(armour: int, strength: int, piercing: int = 0) -> int:
    """Each point of Strength over 3 worsens the save by one, and a 1 always fails. R7.5, R7.6."""
    if armour >= IMPOSSIBLE:
        return IMPOSSIBLE
    return min(IMPOSSIBLE, max(2, armour + max(0, strength - 3) + piercing))


def capped(characteristic: int) -> int:
    """A characteristic runs from 0 to 10. R2.1."""
    return min(10, max(0, characteristic))


def _on_a_die(need: int) -> int:
    return min(6, max(2, need))
