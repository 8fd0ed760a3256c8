"""The special rules of the rulebook."""

import sys

from fracas.core.events import Json, Line
from fracas.core.table import Table, merged
from fracas.systems.regiment.hooks import (
    FEAR,
    TERROR,
    Behaviour,
    Blow,
    Charged,
    Defeat,
    Flag,
    Names,
    Nature,
    RoundEnd,
    Situation,
    SpecialRule,
    credit,
)
from fracas.systems.regiment.measures import lowest_two, test_roll_text
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.special_rules.registry import special_rule


@special_rule("always strikes first", "frappe toujours en premier", "siempre ataca primero", in_kernel=True)
class AlwaysStrikesFirst(SpecialRule):
    """Strikes before chargers, even with a great weapon. R4.4."""

    spellings = "strikes first"

    def strike(self, blow: Blow) -> None:
        blow.strikes_first = True


@special_rule("strikes last", "frappe en dernier", "ataca en último lugar", in_kernel=True)
class StrikesLast(SpecialRule):
    """Strikes with the great weapons, unless it is charging. R4.3."""

    spellings, in_lists = "always strikes last", "siempre ataca último"

    def strike(self, blow: Blow) -> None:
        blow.strikes_last = True


@special_rule("shambling", "titubant", "tambaleante", in_kernel=True)
class Shambling(SpecialRule):
    """Strikes after everyone, even when charging, as zombies do. R4.5."""

    spellings, in_lists = "zombie, zombies", "braindead"

    def strike(self, blow: Blow) -> None:
        blow.strikes_after_all = True


@special_rule("armour piercing", "perforant", "poder de penetración", in_kernel=True)
class ArmourPiercing(SpecialRule):
    """Worsens the enemy's armour save by 1. R7.5."""

    spellings = "armor piercing"

    def strike(self, blow: Blow) -> None:
        blow.piercing += 1


@special_rule("ignores armour", "ignore les armures", "ignora la armadura", in_kernel=True)
class IgnoresArmour(SpecialRule):
    """Allows no armour save, though a ward still works. R7.7."""

    spellings = "ignores armor, no armour save"

    def strike(self, blow: Blow) -> None:
        blow.allows_armour = False


@special_rule("poisoned attacks", "attaques empoisonnées", "ataques envenenados", in_kernel=True)
class PoisonedAttacks(SpecialRule):
    """A 6 to hit, even a re-rolled one, wounds with no roll. Chariots are immune. R12.1."""

    spellings = "poison, poisoned"

    def strike(self, blow: Blow) -> None:
        blow.keywords.add("poisoned")
        blow.sixes_wound = not blow.target.is_chariot


@special_rule("immune to poison", "immunisé au poison", "inmune al veneno", in_kernel=True)
class ImmuneToPoison(SpecialRule):
    """Poisoned attacks are plain attacks to it. R12.1."""

    in_lists = "immune to poisoned attacks, inmune a ataques envenenados"

    def struck(self, blow: Blow) -> None:
        blow.sixes_wound = False


@special_rule("killing blow", "coup fatal", "golpe letal", in_kernel=True)
class KillingBlow(SpecialRule):
    """A 6 to wound slays a man-sized model or rider, and only a ward stops it. R12.2."""

    def strike(self, blow: Blow) -> None:
        blow.sixes_slay = blow.target.is_man_sized


@special_rule("immune to killing blow", "immunisé au coup fatal", "inmune al golpe letal", in_kernel=True)
class ImmuneToKillingBlow(SpecialRule):
    """Killing blows are plain wounds to it. R12.2."""

    def struck(self, blow: Blow) -> None:
        blow.sixes_slay = False


@special_rule("flaming attacks", "attaques enflammées", "ataques flamígeros", in_kernel=True)
class FlamingAttacks(SpecialRule):
    """One wound ends the victim's regeneration for good. R7.9."""

    spellings = "flaming"

    def strike(self, blow: Blow) -> None:
        blow.keywords.add("flaming")
        blow.stops_healing = True


@special_rule("flammable", "inflammable", "inflamable", in_kernel=True)
class Flammable(SpecialRule):
    """Takes double wounds from flaming attacks. R8.7."""

    def struck(self, blow: Blow) -> None:
        blow.doubled = "flaming" in blow.keywords


@special_rule("regeneration", "régénération", "regeneración", in_kernel=True)
class Regeneration(SpecialRule):
    """Heals each wound of the round on 4+ before the result, but not a killing blow. R7.8."""

    spellings = "regenerate"

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.heals_on = min(4, behaviour.heals_on)


@special_rule("thick-skinned", "peau épaisse", "piel gruesa", in_kernel=True)
class ThickSkinned(SpecialRule):
    """A cavalry mount with it adds 2 to the armour save, in place of 1. R7.2."""

    in_lists = "thick skin, pellejo duro"
    lasting = True

    def set_up(self, nature: Nature) -> None:
        nature.mount_armour = 2


@special_rule("hatred", "haine", "odio", in_kernel=True)
class Hatred(SpecialRule):
    """Re-rolls its misses in its first round, and must pursue. R12.3."""

    minds_first_round = True

    def strike(self, blow: Blow) -> None:
        if blow.situation.first_round:
            blow.rerolls.add("hits")

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.must_pursue = True


@special_rule("frenzy", "frénésie", "furia asesina", in_kernel=True)
class Frenzy(SpecialRule):
    """+1 Attack, immune to psychology, and must pursue and overrun, until its first defeat. R12.4, R12.5."""

    flags = (Flag("frenzy_lost", Names("Frenzy lost", "Frénésie perdue", "Furia asesina perdida")),)

    def strike(self, blow: Blow) -> None:
        if "frenzy_lost" not in blow.situation.flags:
            blow.extra_attacks += 1

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        if "frenzy_lost" not in situation.flags:
            behaviour.must_pursue = behaviour.must_overrun = True
            behaviour.ignore_psychology()

    def after_result(self, table: Table, end: RoundEnd) -> frozenset[str]:
        if not end.lost or end.keeps_fury:
            return end.flags
        if end.alive and "frenzy_lost" not in end.flags:
            table.tell("frenzy_lost", who=end.who)
        return end.flags | {"frenzy_lost"}

    def narrate(self, kind: str, data: Json) -> Line | None:
        return (
            Line(_("{who}: beaten, and frenzied no more.", **data), "R12.5")
            if kind == "frenzy_lost"
            else None
        )


@special_rule("fear", "peur", "miedo", in_kernel=True)
class Fear(SpecialRule):
    """A beaten enemy that it outnumbers breaks with no roll. It ignores fear itself. R14.5, R15.3."""

    spellings, in_lists = "causes fear, cause fear", "causa miedo, causan miedo"

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.causes = max(FEAR, behaviour.causes)
        behaviour.ignores = max(FEAR, behaviour.ignores)


@special_rule("terror", "terreur", "terror", in_kernel=True)
class Terror(SpecialRule):
    """As fear, and feared by those who cause fear. A unit that it runs into tests once, or flees. R15.4."""

    spellings, in_lists = "causes terror, cause terror", "causa terror"
    enemy_flags = (
        Flag(
            "terror_tested",
            Names("Has tested for terror", "A fait son test de terreur", "Ya chequeó por terror"),
        ),
    )

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.causes = behaviour.ignores = TERROR
        behaviour.instead_of_fear_test = self.terrify

    def terrify(self, charged: Charged) -> bool | None:
        if charged.ignores >= FEAR or "terror_tested" in charged.flags:
            return None
        charged.set_flag("terror_tested")
        return not charged.passes("terror test")


@special_rule("immune to fear", "immunisé à la peur", "inmune al miedo", in_kernel=True)
class ImmuneToFear(SpecialRule):
    """Ignores fear, and treats terror as fear. R15.3."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.ignores = max(FEAR, behaviour.ignores)


@special_rule("immune to panic", "immunisé à la panique", "inmune al pánico", in_kernel=True)
class ImmuneToPanic(SpecialRule):
    """Takes no panic test. R16.6."""

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.panics = False


@special_rule("immune to psychology", "immunisé à la psychologie", "inmune a psicología", in_kernel=True)
class ImmuneToPsychology(SpecialRule):
    """Ignores fear, terror and panic, but still takes break tests. R14.10, R16.6."""

    in_lists = "inmune a la psicología, inmunes a psicología"

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.ignore_psychology()


@special_rule("stubborn", "tenace", "tozudez", in_kernel=True)
class Stubborn(SpecialRule):
    """Takes break tests on its own Leadership with no margin, if that is better. R14.3."""

    spellings = "tozudo"

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.ignores_margin = "stubborn"

    def narrate(self, kind: str, data: Json) -> Line | None:
        if kind != "stubborn":
            return None
        return Line(_("{who}: stubborn, so the margin does not count.", **data), "R14.3")


@special_rule("unbreakable", "indémoralisable", "inmune a desmoralización", in_kernel=True)
class Unbreakable(SpecialRule):
    """Never breaks, and is immune to psychology. R14.4."""

    in_lists = "inmune a la desmoralización, indesmoralizable"
    own_kind_only = True

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.never_breaks = "unbreakable"
        behaviour.ignore_psychology()

    def narrate(self, kind: str, data: Json) -> Line | None:
        return Line(_("{who}: unbreakable, so no test.", **data), "R14.4") if kind == "unbreakable" else None


@special_rule("cold-blooded", "sang-froid", "sangre fría", in_kernel=True)
class ColdBlooded(SpecialRule):
    """Takes Leadership tests on the lowest two of three dice. R14.7."""

    spellings = "cold blood"

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.test_dice = 3


@special_rule("undead", "mort-vivant", "no muerto", in_kernel=True)
class Undead(SpecialRule):
    """Causes fear, and is immune to psychology. In place of a break test it loses as many wounds as the
    margin, or one fewer near the battle standard. R14.8."""

    spellings, in_lists = "inestable", "no muertos, morts-vivants, undead construct"
    lasting = own_kind_only = True

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.causes = max(FEAR, behaviour.causes)
        behaviour.ignore_psychology()
        behaviour.instead_of_break_test = self.crumble
        behaviour.may_shoot = False  # it only holds (A3.4)

    @staticmethod
    def crumble(table: Table, defeat: Defeat) -> int:
        margin, sheltered = defeat.margin, defeat.near_battle_standard
        wounds = defeat.wounds(margin - 1 if sheltered else margin)
        told = {"who": defeat.who, "margin": margin, **credit(defeat.effects)}
        table.tell("crumbles", **told, battle_standard=sheltered, wounds=wounds)
        return wounds

    def narrate(self, kind: str, data: Json) -> Line | None:
        if kind != "crumbles":
            return None
        text = _.plural(
            "{who}: undead, so {n} wound crumbles away.",
            "{who}: undead, so {n} wounds crumble away.",
            data["wounds"],
            who=data["who"],
        )
        return Line(
            f"{text} {_('The battle standard saves one.')}" if data["battle_standard"] else text, "R14.8"
        )


@special_rule("daemonic", "démoniaque", "demoníaco", in_kernel=True)
class Daemonic(SpecialRule):
    """Causes fear, and is immune to psychology. In place of a break test it rolls 2D6: over its Leadership it
    vanishes, and otherwise it loses a wound for each point that it would have failed by. R14.9."""

    spellings = "demonic, daemonic instability, instabilité démoniaque, inestabilidad demoníaca"
    lasting = own_kind_only = True

    def strike(self, blow: Blow) -> None:
        blow.keywords.add("magical")

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.causes = max(FEAR, behaviour.causes)
        behaviour.ignore_psychology()
        behaviour.instead_of_break_test = self.test_instability

    @staticmethod
    @merged
    def test_instability(table: Table, defeat: Defeat) -> int:
        total = lowest_two(table, defeat.test_dice, "instability test", defeat.who)
        wounds, banished = defeat.wounds(total + defeat.margin - defeat.Ld), total > defeat.Ld
        told = {"who": defeat.who, "total": total, "Ld": defeat.Ld, "margin": defeat.margin}
        told |= credit(defeat.effects)
        table.tell("instability", **told, wounds=wounds, banished=banished, cold=defeat.test_dice > 2)
        return sys.maxsize if banished else wounds

    def narrate(self, kind: str, data: Json) -> Line | None:
        if kind != "instability":
            return None
        told = {
            "who": data["who"],
            "rolled": test_roll_text(data),
            "Ld": data["Ld"],
            "margin": data["margin"],
        }
        if data["banished"]:
            text = _("{who}, instability test: {rolled}, over Ld {Ld}. The whole unit vanishes.", **told)
            return Line(text, "R14.9", "grave")
        text = _.plural(
            "{who}, instability test (Ld {Ld} − {margin}): {rolled}, {n} wound.",
            "{who}, instability test (Ld {Ld} − {margin}): {rolled}, {n} wounds.",
            data["wounds"],
            **told,
        )
        return Line(text, "R14.9")


@special_rule("skirmishers", "tirailleurs", "hostigadores", in_kernel=True)
class Skirmishers(SpecialRule):
    """Has no rank bonus and cancels none, and forms up to face the first charge. R3.9, R13.3, R13.4."""

    spellings = "skirmish, skirmisher"
    lasting = True
    given_to = ("unit of flyers",)

    def set_up(self, nature: Nature) -> None:
        nature.forms_up = True

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.counts_ranks = behaviour.cancels_ranks = False


@special_rule("fast cavalry", "cavalerie légère", "caballería rápida", in_kernel=True)
class FastCavalry(SpecialRule):
    """Has no rank bonus. Light chariots are fast cavalry. R13.3."""

    lasting = True
    given_to = ("light chariot",)

    def behave(self, behaviour: Behaviour, situation: Situation) -> None:
        behaviour.counts_ranks = False


@special_rule("flying", "vol", "volar", in_kernel=True)
class Flying(SpecialRule):
    """Flees and pursues on three dice, and no obstacle or high ground helps against it. R3.10, R17.1."""

    spellings = "fly"
    in_lists = "flying unit, flyer, flying cavalry, unidad voladora, caballería voladora, vuelo"
    lasting = True
    given_to = ("unit of flyers", "flying mount")

    def set_up(self, nature: Nature) -> None:
        nature.airborne = True
