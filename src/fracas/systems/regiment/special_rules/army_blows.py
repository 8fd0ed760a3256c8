"""The special rules of the armies' books that bear on blows and on who strikes them."""

from fracas.core.events import Json, Line
from fracas.core.table import Table
from fracas.systems.regiment.hooks import (
    Behaviour,
    Blow,
    Flag,
    Names,
    Nature,
    Situation,
    SpecialRule,
    TurnStart,
)
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.special_rules.registry import special_rule


@special_rule("magical attacks", "attaques magiques", "ataques mágicos", in_kernel=True)
class MagicalAttacks(SpecialRule):
    """Its blows are magical, as are those of a magic weapon, a daemon and an ethereal. A1.1."""

    def strike(self, blow: Blow) -> None:
        blow.keywords.add("magical")


@special_rule("ethereal", "éthéré", "etéreo", in_kernel=True)
class Ethereal(MagicalAttacks):
    """Only magical blows hurt it, and its own are magical. A1.23."""

    is_credited = True
    in_lists = "etérea, etéreos"

    def struck(self, blow: Blow) -> None:
        blow.harmless |= "magical" not in blow.keywords


@special_rule("invulnerable", "invulnérable", "invulnerable", in_kernel=True)
class Invulnerable(SpecialRule):
    """No blow hurts it. An effect gives it against some blows, such as flaming ones. A1.19."""

    def struck(self, blow: Blow) -> None:
        blow.harmless = True


@special_rule("cannot attack", "ne peut pas attaquer", "no puede atacar", in_kernel=True)
class CannotAttack(SpecialRule):
    """Makes no attacks of any kind."""

    def strike(self, blow: Blow) -> None:
        blow.forbidden = True


@special_rule("no parry", "sans parade", "sin parada", in_kernel=True)
class NoParry(SpecialRule):
    """Gains nothing for a hand weapon with a shield. A1.9."""

    is_credited = True

    def struck(self, blow: Blow) -> None:
        blow.parries = False


@special_rule("strikes by initiative", "frappe à l'initiative", "ataca por iniciativa", in_kernel=True)
class StrikesByInitiative(SpecialRule):
    """Its weapon does not make it strike last. A1.19."""

    def strike(self, blow: Blow) -> None:
        blow.never_last = True


@special_rule("immune to smashing", "ne peut être fracassé", "no puede ser destrozado", in_kernel=True)
class ImmuneToSmashing(SpecialRule):
    """A wound of Strength 7 does not destroy this chariot. R9.8."""

    def struck(self, blow: Blow) -> None:
        blow.can_smash = False


@special_rule("ignores obstacles", "ignore les obstacles", "ignora los obstáculos", in_kernel=True)
class IgnoresObstacles(SpecialRule):
    """A defended obstacle does not hinder its blows. R5.4."""

    def strike(self, blow: Blow) -> None:
        blow.crosses_obstacles = True


@special_rule("hull", "coque", "casco blindado", in_kernel=True)
class Hull(SpecialRule):
    """Its Wounds are hull points. A hit takes D6 + S - 8, and a miss D6 + S - 10, with no save. A1.6."""

    lasting = True

    def set_up(self, nature: Nature) -> None:
        nature.is_machine = True

    def struck(self, blow: Blow) -> None:
        blow.hull = True
        blow.sixes_wound = blow.sixes_slay = blow.can_smash = False


@special_rule("lance formation", "formation en fer de lance", "formación en punta de lanza", in_kernel=True)
class LanceFormation(SpecialRule):
    """While it is three wide, ranks of three count, its command works from any rank, and the models on its
    edges fight when it charges. A1.2."""

    def set_up(self, nature: Nature) -> None:
        nature.wedge_width, nature.wedge_rule = 3, self.names.en


@special_rule("blessing of the lady", "bénédiction de la Dame", "bendición de la Dama", in_kernel=True)
class Blessing(SpecialRule):
    """A ward of 6+, or 5+ against Strength 5 or more, until it flees or refuses a challenge. A1.3."""

    is_credited = True
    flags = (Flag("blessing_lost", Names("Blessing lost", "Bénédiction perdue", "Bendición perdida"), True),)

    def struck(self, blow: Blow) -> None:
        if "blessing_lost" not in blow.target_flags:
            blow.ward = min(blow.ward, 5 if blow.S >= 5 else 6)

    def after_shame(self, table: Table, who: str, flags: frozenset[str]) -> frozenset[str]:
        if "blessing_lost" not in flags:
            table.tell("blessing_lost", who=who)
        return flags | {"blessing_lost"}

    def narrate(self, kind: str, data: Json) -> Line | None:
        return Line(_("{who}: the Blessing is lost.", **data), "A1.3") if kind == "blessing_lost" else None


@special_rule("stupidity", "stupidité", "estupidez", in_kernel=True)
class Stupidity(SpecialRule):
    """Tests as each of its own turns begins. Until it next passes, only half of its models fight. A3.2."""

    spellings = "stupid"
    tests_each_turn = True
    flags = (Flag("stupefied", Names("Failed its stupidity test", "Test de stupidité raté", "Atontado")),)

    def strike(self, blow: Blow) -> None:
        blow.halved = "stupefied" in blow.situation.flags

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.may_charge &= "stupefied" not in situation.flags

    def start_of_turn(self, table: Table, turn: TurnStart) -> frozenset[str]:
        if turn.charging or turn.passes("stupidity test"):  # one that charged has passed already
            return turn.flags
        table.tell("stupefied", who=turn.who)
        return turn.flags | {"stupefied"}

    def narrate(self, kind: str, data: Json) -> Line | None:
        if kind != "stupefied":
            return None
        return Line(_("{who}: stupid until the next test, so only half of them fight.", **data), "A3.2")


@special_rule("raiders", "pillards", "incursores", in_kernel=True)
class Raiders(SpecialRule):
    """Forms up to face the first charge, at least four wide. It cancels no ranks, and its own give at most
    +2. A1.26."""

    lasting = True

    def set_up(self, nature: Nature) -> None:
        nature.forms_up, nature.least_width, nature.most_ranks = True, 4, 2

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.cancels_ranks = False


@special_rule("pushed", "poussé", "empujado")
class Pushed(SpecialRule):
    """A mount with it is a chariot that stands in the ranks, so its rider may join a unit. A1.14."""

    lasting = True

    def set_up(self, nature: Nature) -> None:
        nature.stands_in_unit = True
