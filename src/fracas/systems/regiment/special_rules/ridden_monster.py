"""What a ridden monster remembers of its rider's death. rules/riderless.py has its test."""

from fracas.systems.regiment.hooks import Behaviour, Flag, Names, Situation, SpecialRule
from fracas.systems.regiment.special_rules.registry import special_rule

TESTED = Flag(
    "monster_tested",
    Names("Riderless, and has tested", "Sans cavalier, test déjà fait", "Sin jinete, y ya chequeó"),
)
GUARDING = Flag(
    "guarding", Names("Guards its fallen rider", "Veille sur son cavalier", "Protege a su jinete caído")
)


@special_rule("ridden monster", "monstre monté", "monstruo con jinete", in_kernel=True)
class RiddenMonster(SpecialRule):
    """Every ridden monster has it. One that stays by its fallen rider is unbreakable, and never charges or
    pursues. A3.10."""

    flags = (TESTED, GUARDING)
    lasting = True
    given_to = ("ridden monster",)

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        if GUARDING.key in situation.flags:
            behaviour.never_breaks = "unbreakable"
            behaviour.ignore_psychology()
            behaviour.may_charge = behaviour.may_pursue = behaviour.may_overrun = False
