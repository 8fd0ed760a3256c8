"""The game's own words, in the language in force."""

from fracas.core.events import Json
from fracas.core.language import language, short_number
from fracas.systems.firefight.phrasebook import _


def term(word: str) -> str:
    return {
        "life": _("life"),
        "armour": _("armour"),
        "standing": _("standing"),
        "dead": _("dead"),
        "destroyed": _("destroyed"),
        "fled": _("fled"),
        "surrendered": _("surrendered"),
        "taken_out": _("taken out"),
        "all_down": _("no opponent is left"),
        "routed": _("the other side has fled"),
        "gave_up": _("the other side has surrendered"),
        "pilot": _("pilot"),
        "gunner": _("gunner"),
        "engineer": _("engineer"),
        "both_lost": _("nobody is left on either side"),
        "protection_holds": _("no weapon that is left gets through its targets' protection"),
        "shields_hold": _("shields recharge as fast as any weapon can wear them down"),
        "repairs_hold": _("repairs undo all the damage that a turn can do"),
        "no_weapons": _("nobody has a weapon left to use"),
        "no_shot": _("nobody has a safe shot, or a way to get one"),
        "die": _("die"),
        "result": _("result"),
        "damage": _("damage"),
        "easy": _("easy"),
        "normal": _("normal"),
        "hard": _("hard"),
        "roll": _("the roll"),
        "failure": _("failure"),
        "mixed": _("mixed"),
        "success": _("success"),
    }.get(word, word)


def circumstances() -> dict[str, str]:
    return {
        "point_blank": _("point blank"),
        "unaware": _("target unaware"),
        "high_aim": _("aim well above defence"),
        "low_aim": _("aim well below defence"),
        "cover": _("target in cover"),
        "target_moved": _("target on the move"),
        "attacker_moved": _("attacker moved or dodged"),
        "large": _("large target"),
        "small": _("small target"),
        "evading": _("target evading"),
        "lined_up": _("lined up by the pilot"),
    }


def targeting() -> dict[str, str]:
    return {
        "spread": _("spread at random"),
        "best shot": _("the best shot"),
        "most dangerous": _("the most dangerous"),
        "weakest": _("the weakest"),
        "nearest": _("the nearest"),
    }


def tasks() -> dict[str, str]:
    return {
        "line up": _("line up the guns"),
        "evade": _("evade"),
        "mend": _("mend what is knocked out"),
        "boost shields": _("boost the shields"),
    }


def scatter_ways() -> list[str]:
    """By the face of the die."""
    left = [_("long"), _("long and left"), _("short and left")]
    return [*left, _("short"), _("short and right"), _("long and right")]


def reasons(attack: Json) -> str:
    """Why an attack takes the die that it does."""
    names = circumstances()
    steps = [f"{names[name]} {step:+}".replace(" -", " −") for name, step in attack["circumstances"].items()]
    return ", ".join(steps) or _("nothing helps or hinders")


def point(at: list[float]) -> str:
    return (", " if language() == "en" else "; ").join(short_number(round(each, 1) + 0.0) for each in at)


def aimed(attack: Json) -> Json:
    """An attack's data, ready to go into a sentence."""
    return attack | {
        "target": attack["target"] or point(attack["at"]),
        "distance": f"{short_number(attack['distance'])} {attack['unit']}",
        "die": term(attack["die"]),
        "reasons": reasons(attack),
    }
