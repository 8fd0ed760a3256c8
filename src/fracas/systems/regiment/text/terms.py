"""The regiment game's words for things, in the language in force."""

import re

from fracas.core.language import short_number
from fracas.systems.regiment.measures import CM_TO_THE_INCH
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.weapons import WEAPONS


def called(label: str) -> str:
    """A label such as "Knights (mount)" is the same in every saved fight, and translated only to be shown."""
    if not (found := re.fullmatch(r"(.+) \((champion|mount|crew|beasts|mixed)\)", label)):
        return label
    roles = {"champion": _("champion"), "mount": _("mount"), "crew": _("crew"), "beasts": _("beasts")}
    roles["mixed"] = _("second kind")
    return f"{found[1]} ({roles[found[2]]})"


def length(inches: float, unit: str) -> str:
    if unit == "cm":
        return _("{length} cm", length=short_number(inches * CM_TO_THE_INCH))
    return _('{length}"', length=short_number(inches))


def faces() -> dict[str, str]:
    return {"front": _("front"), "right": _("right flank"), "rear": _("rear"), "left": _("left flank")}


def weapons() -> dict[str, str]:
    return {name: record.names.shown() for name, record in WEAPONS.items()}


def score_items() -> dict[str, str]:
    return {
        "wounds": _("wounds"),
        "overkill": _("overkill"),
        "ranks": _("ranks"),
        "outnumber": _("outnumbering"),
        "standard": _("standard"),
        "high_ground": _("high ground"),
        "flank": _("flank"),
        "rear": _("rear"),
        "other": _("other bonuses"),
    }


def tests() -> dict[str, str]:
    return {
        "break test": _("break test"),
        "panic test": _("panic test"),
        "restraint test": _("restraint test"),
        "fear test": _("fear test"),
        "terror test": _("terror test"),
        "instability test": _("instability test"),
        "stupidity test": _("stupidity test"),
        "reaction test": _("monster reaction test"),
        "Leadership test": _("Leadership test"),
        "characteristic test": _("characteristic test"),
    }


def reactions() -> dict[str, str]:
    return {
        "hold": _("hold"),
        "flee": _("flee"),
        "stand and shoot": _("stand and shoot"),
        "counter-charge": _("counter-charge"),
    }


def terms() -> dict[str, str]:
    return {
        **faces(),
        **weapons(),
        **score_items(),
        **tests(),
        **reactions(),
        "models": _("Models"),
        "width": _("Frontage"),
        "standing": _("standing"),
        "fled": _("fled"),
        "run_down": _("run down"),
        "wiped_out": _("wiped out"),
        "off_table": _("off the table"),
        "field_held": _("no enemy who fought is left standing"),
        "both_stand": _("both sides still stand, and no units are locked"),
        "both_gone": _("no unit that fought is left standing"),
        "no_charge": _("no charge is made"),
        "shots": _("shots"),
        "to_shoot": _("to hit with a shot"),
        "stalemate": _("nobody can be hurt or broken"),
        "still_fighting": _("still locked in combat"),
        "attacks": _("attacks"),
        "to_hit": _("to hit"),
        "to_wound": _("to wound"),
        "save": _("armour save"),
        "no challenge": _("no challenge"),
        "refuse": _("refuse"),
        "pursue": _("pursue"),
        "restrain": _("try to hold back"),
        "none": _("keep formation"),
        "lap": _("lap round"),
    }
