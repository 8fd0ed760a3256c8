"""The special rules of the armies' books that bear on Leadership, challenges, flight and pursuit."""

from fracas.systems.regiment.hooks import TERROR, Behaviour, Nature, Situation, SpecialRule
from fracas.systems.regiment.special_rules.registry import special_rule
from fracas.systems.regiment.special_rules.rulebook import Daemonic, Undead


@special_rule("strength in numbers", "l'union fait la force", "la fuerza del número", in_kernel=True)
class StrengthInNumbers(SpecialRule):
    """Adds its rank bonus to its Leadership, up to 10. A1.12."""

    is_credited = True

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.adds_ranks = True


@special_rule("immune to terror", "immunisé à la terreur", "inmune al terror", in_kernel=True)
class ImmuneToTerror(SpecialRule):
    """Ignores both fear and terror, but still panics. R15.3."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.ignores = TERROR


@special_rule("lasting frenzy", "frénésie durable", "furia asesina permanente", in_kernel=True)
class LastingFrenzy(SpecialRule):
    """Its unit does not lose its frenzy when it is beaten."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.keeps_fury = True


@special_rule("fears the enemy", "craint l'ennemi", "teme al enemigo", in_kernel=True)
class FearsTheEnemy(SpecialRule):
    """Fears the enemy, unless it is immune to fear. An effect gives it against some enemies. A1.10."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.fears = True


@special_rule("crumbles", "s'effrite", "se desmorona", in_kernel=True)
class Crumbles(SpecialRule):
    """Loses wounds in place of a break test, as the undead do. R14.8."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.instead_of_break_test = Undead.crumble


@special_rule("instability", "instabilité", "inestabilidad", in_kernel=True)
class Instability(SpecialRule):
    """Tests for instability in place of a break test, as daemons do. R14.9."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.instead_of_break_test = Daemonic.test_instability


@special_rule("takes a panic test", "fait un test de panique", "chequea por pánico")
class TakesAPanicTest(SpecialRule):
    """Tests for panic in this round, whatever else has happened. A1.28."""

    forces_panic = True

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.must_test_for_panic = True


@special_rule("always pursues", "poursuit toujours", "siempre persigue", in_kernel=True)
class AlwaysPursues(SpecialRule):
    """Cannot hold back from a pursuit. R18.3."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.must_pursue = True


@special_rule("never pursues", "ne poursuit jamais", "nunca persigue", in_kernel=True)
class NeverPursues(SpecialRule):
    """Does not pursue, even if another rule would make it. A1.6."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.may_pursue = False


@special_rule("never overruns", "jamais de charge irrésistible", "nunca arrasa", in_kernel=True)
class NeverOverruns(SpecialRule):
    """Does not overrun, even if another rule would make it. A1.26."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.may_overrun = False


@special_rule("cannot be pursued", "ne peut être poursuivi", "no puede ser perseguido", in_kernel=True)
class CannotBePursued(SpecialRule):
    """Nobody pursues it when it flees."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.may_be_pursued = False


@special_rule("hit and run", "frappe et repli", "golpear y huir")
class HitAndRun(SpecialRule):
    """In the turn that it charges, it falls back with no test unless it wins, and it may do so if it wins. It
    is not pursued, and it rallies at once."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.falls_back = True


@special_rule("must challenge", "doit lancer un défi", "debe desafiar", in_kernel=True)
class MustChallenge(SpecialRule):
    """Issues a challenge when it can, and never refuses one. A1.23."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.must_challenge = behaviour.must_accept = True


@special_rule("never refuses challenges", "ne refuse aucun défi", "nunca rechaza un desafío", in_kernel=True)
class NeverRefusesChallenges(SpecialRule):
    """Accepts every challenge."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.must_accept = True


@special_rule("never challenges", "ne relève aucun défi", "nunca desafía", in_kernel=True)
class NeverChallenges(SpecialRule):
    """Neither issues a challenge nor accepts one."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.shuns_challenges = True


@special_rule("cannot be refused", "défi impossible à refuser", "desafío ineludible", in_kernel=True)
class CannotBeRefused(SpecialRule):
    """Its challenge must be accepted."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.binds_challenged = True


@special_rule(
    "leads from any rank", "commande depuis tout rang", "lidera desde cualquier fila", in_kernel=True
)
class LeadsFromAnyRank(SpecialRule):
    """A character with it lends his Leadership and his battle standard from any rank. A1.2."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.leads_from_any_rank = True


@special_rule("leads from the back", "commande depuis l'arrière", "lidera desde atrás", in_kernel=True)
class LeadsFromTheBack(SpecialRule):
    """Leads from any rank. If his side refuses a challenge, it picks who retires, and he still leads.
    A1.13."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.leads_from_any_rank = behaviour.hides_freely = True


@special_rule(
    "lends no leadership", "ne prête pas son commandement", "no presta su liderazgo", in_kernel=True
)
class LendsNoLeadership(SpecialRule):
    """Nobody else uses his Leadership."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.lends_leadership = False


@special_rule("ignores the general", "ignore le général", "ignora al general", in_kernel=True)
class IgnoresTheGeneral(SpecialRule):
    """Never uses the general's Leadership."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.follows_general = False


@special_rule("cannot charge", "ne peut pas charger", "no puede cargar", in_kernel=True)
class CannotCharge(SpecialRule):
    """A charge that it declares is not made."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.may_charge = False


@special_rule("cannot flee", "ne peut pas fuir", "no puede huir", in_kernel=True)
class CannotFlee(SpecialRule):
    """May not choose to flee from a charge. A3.4."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.may_flee = False


@special_rule(
    "cannot stand and shoot", "ne peut pas tenir et tirer", "no puede aguantar y disparar", in_kernel=True
)
class CannotStandAndShoot(SpecialRule):
    """May not shoot at a charger. A3.4."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.may_shoot = False


@special_rule(
    "always stands and shoots",
    "peut toujours tenir et tirer",
    "siempre puede aguantar y disparar",
    in_kernel=True,
)
class AlwaysStandsAndShoots(SpecialRule):
    """May shoot at a charger however close it starts. A1.29."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.shoots_at_any_range = True


@special_rule("palanquin", "palanquin", "palanquín", in_kernel=True)
class Palanquin(LeadsFromAnyRank):
    """Leads from any rank, and stands in the second while three models are left in front. A1.16."""

    lasting = True

    def set_up(self, nature: Nature) -> None:
        nature.rank = "second"


@special_rule("all may challenge", "tous peuvent défier", "todos pueden desafiar", in_kernel=True)
class AllMayChallenge(SpecialRule):
    """One of its troopers acts as a champion, and another takes his place when he falls. A1.4."""

    lasting = True

    def set_up(self, nature: Nature) -> None:
        nature.all_champions = True


@special_rule("unslowed by barding", "non ralenti par le caparaçon", "la barda no lo frena", in_kernel=True)
class UnslowedByBarding(SpecialRule):
    """Barding costs it no Movement, so it charges as far as it would without. R7.2."""

    lasting = True

    def set_up(self, nature: Nature) -> None:
        nature.barding_costs = 0
