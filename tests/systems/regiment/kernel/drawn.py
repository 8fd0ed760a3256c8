"""Draws units from the lists of what the kernel takes."""

from typing import get_args

from hypothesis import strategies as st

import fracas
from fracas.core.kernel import ANY
from fracas.core.scenario.checked import game_of
from fracas.systems.regiment.kernel import supported
from fracas.systems.regiment.scenario.effect_words import Denied
from fracas.systems.regiment.scenario.vocabulary import Reroll, Roll, Tests, TroopType
from fracas.systems.regiment.special_rules import SPECIAL_RULES, every_flag
from fracas.systems.regiment.weapons import WEAPONS
from systems.regiment.effects.armoury import EXAMPLES
from systems.regiment.parade import table
from systems.regiment.parade import unit as soldiers

PROFILE = {"M": 4, "WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
HORSE = {"profile": {"M": 8, "WS": 3, "S": 3, "I": 3, "A": 1}}
RULES = sorted(name for name, record in SPECIAL_RULES.items() if record.in_kernel)
ARMS = sorted(name for name, record in WEAPONS.items() if record.in_kernel)


def table_of(supported, values, fewest, most, but=""):
    """Draws from the kernel's own list. A key that it takes with any value needs its `values` here."""
    drawn = {
        key: values[key] if allowed is ANY else st.sampled_from(sorted(allowed))
        for key, allowed in supported.items()
        if key not in but.split()
    }
    keys = st.lists(st.sampled_from(sorted(drawn)), min_size=fewest, max_size=most, unique=True)
    return keys.flatmap(lambda keys: st.fixed_dictionaries({key: drawn[key] for key in keys}))


def of(*values):
    return st.sampled_from(values)


def some(values, most=2):
    return st.lists(st.sampled_from(values), unique=True, min_size=1, max_size=most)


EFFECT = dict.fromkeys(["WS", "S", "T", "I", "A", "Ld", "to_hit", "to_wound", "to_be_hit", "save"], of(1, -1))
EFFECT |= dict.fromkeys(["enemy_save", "result", "flee", "pursue"], of(1, -1)) | {
    "name": of("Charm"),
    "when": of("charging", "first round"),
    "whole_unit": of(True),
    "ward": of(5),
    "regeneration": of(5),
    "multiple_wounds": of("D3"),
    "reroll": some(get_args(Reroll)),
    "rules": some([name for name in RULES if not SPECIAL_RULES[name].lasting]),
}
EFFECT |= dict.fromkeys(
    ["W", "to_shoot", "ranks", "outnumber", "margin", "crumble", "more_impact_hits"], of(1, -1)
)
EFFECT |= dict.fromkeys(["reroll_ones", "reroll_successes"], some(get_args(Roll))) | {
    "when": of("charging", "not first round", "own turn", "won last round", "charged or flanked", "wounded")
    | of(
        "models >= 3", "US > enemy US", "ranks >= 2", "enemy W left = 1", "unit has character", "test break"
    ),
    "to": of("model", "unit", "mounts", "friends", "enemies", "enemies in contact", "attackers", "targets"),
    "only": of("not character"),
    "item": of("weapon"),
    "assumes": of("So it goes."),
    "passes": some(get_args(Tests)),
    "removes": of(["frenzy"]),
    "denies": some(get_args(Denied)),
    "wins_by": of(2),
}
# The other keys make sense only together, as these examples have them.
COMBINED = {
    name: effects
    for name, effects in EXAMPLES.items()
    if game_of(table(soldiers("A", effects=effects), soldiers("X", keywords=["orc", "elf"]))).kernel()
    and not any(each.get("on", "").startswith("charge") for each in effects)
}
COMBINED["and the rest"] = [
    {
        "on": "start of round",
        "chance": 4,
        "keywords": ["#keen"],
        "lasts": "two rounds",
        "otherwise": {"ends": ["Keen"]},
        "name": "Keen",
    },
    {
        "on": "start of round",
        "when": "#keen",
        "to": "enemy",
        "test": "Ld",
        "test_modifier": 1,
        "then": {"WS": -1},
        "uses": 1,
        "per": "round",
    },
]
ALONE = {key: allowed for key, allowed in supported.EFFECT.items() if key in EFFECT}
EFFECTS = st.tuples(table_of(ALONE, EFFECT, 1, 3)).map(list) | st.sampled_from(list(COMBINED.values()))
MEMBER = {
    "name": of("Own"),
    "rules": some(RULES),
    "effects": EFFECTS,
    "keywords": some(["orc", "elf", "knight"]),
}
MEMBER |= {"missile": of("bow")}
ARMS_OF_HIS_OWN = {
    "weapon": of("halberd"),
    "magic_weapon": of(True),
    "gear": of(["shield"]),
    "save": of(4),
    "ward": of(5),
}
OF_THE_MIXED = "models type scaly_skin items"
SWITCHES = "magic_weapon afraid high_ground defends_obstacle first_round won_last_round fought"
UNIT = dict.fromkeys([*SWITCHES.split(), *every_flag()], of(True, False)) | {
    "base": of(20, 25, 40),
    "type": of(*get_args(TroopType)),
    "weapon": of(*ARMS),
    "using": of("hand weapon"),
    "gear": some(["heavy armour", "shield", "magic shield", *ARMS], 3),
    "command": some(["standard", "musician", "champion"], 3),
    "champion": table_of(
        supported.MEMBER,
        MEMBER | ARMS_OF_HIS_OWN | {"file": of(1), "profile": of({"W": 2})},
        1,
        2,
        "count " + OF_THE_MIXED,
    ),
    "mount": table_of(
        supported.MEMBER, MEMBER, 0, 1, f"profile file count {OF_THE_MIXED} {' '.join(ARMS_OF_HIS_OWN)}"
    ).map(lambda more: HORSE | more),
    "mixed": table_of(
        supported.MEMBER,
        MEMBER | ARMS_OF_HIS_OWN | {"weapon": of("spear"), "type": of("beast"), "scaly_skin": of(5)},
        0,
        2,
        "profile models file count magic_weapon items",
    ).map(lambda more: {"models": 2, "profile": PROFILE | {"T": 2, "Ld": 9}} | more),
    **{key: MEMBER[key] for key in ("rules", "effects", "keywords", "missile")},
    "under": of([{"effects": [{"S": 1}], "lasts": "two rounds"}]),
    "spent": of({"butchery": 1}),
    "parent": of("Nobody"),
    "tactics": table_of(supported.TACTICS, {"prefer": of(["Woven Mist"])}, 1, 5),
    "notes": of(["A note"]),
    "placed": of({"at": [0, 0]}),
    **dict.fromkeys(["impact_hits", "multiple_wounds"], of(1, "D3")),
    **dict.fromkeys(["save", "scaly_skin", "ward"], of(3, 5)),
    **dict.fromkeys(["unit_strength", "points", "trophies"], of(2)),
    **dict.fromkeys(["casualties", "wounds_taken"], of(1)),
}
# These make sense only together with others, so `side_of` and the loners give them.
IN_COMPANY = "name profile models width crew character joins file general battle_standard impact_strength "
FROM_PACKS = "army items left_out applied "  # which no rule reads
OF_OTHERS = "champion_wounds mount_wounds mixed_wounds rank near"
KEYS = table_of(supported.UNIT, UNIT, 0, 4, but=IN_COMPANY + FROM_PACKS + OF_OTHERS)
OPTIONS = dict.fromkeys(["show_lengths", "flight_dice"], of("inches", "cm")) | {"insane_courage": of(True)}
OPTIONS |= {"monster_reactions": of(True)}
BEAST = PROFILE | {"M": 6, "S": 5, "T": 4, "W": 3, "A": 2}
LONERS = [
    {"character": True, "general": True, "profile": PROFILE | {"W": 2, "A": 3}},
    {"character": True, "mount": {"profile": BEAST}},
    {"character": True, "mount": {"profile": BEAST, "save": 5, "ward": 6}, "mount_wounds": 1},
    {"type": "monster", "profile": BEAST},
    {
        "type": "chariot",
        "profile": BEAST,
        "mount": {"profile": PROFILE, "count": 2},
        "crew": {"profile": PROFILE},
    },
]
MORALE = ["fear", "undead", "daemonic", "stubborn", "frenzy", "regeneration", "unbreakable", "cold-blooded"]
OF_ARMIES = [[rule] for rule in ("lance formation", "strength in numbers", "stupidity", "raiders")]
OF_ARMIES += [["blessing of the lady", "all may challenge"]]


def fight(blue, red, *contacts, **more):
    """Each side is a list of units, which need give only what is not ordinary."""
    sides = [
        {
            "name": side,
            "unit": [{"name": f"{side}{n}", "profile": PROFILE} | unit for n, unit in enumerate(units)],
        }
        for side, units in (("Blue", blue), ("Red", red))
    ]
    contacts = list(contacts or [{"unit": "Blue0", "against": "Red0"}])
    return fracas.load({"system": "regiment", "side": sides, "contact": contacts, **more})


@st.composite
def side_of(draw, side, most):
    if draw(st.integers(0, 6)) == 6:
        return [draw(st.sampled_from(LONERS))]
    profile = PROFILE | {key: draw(st.integers(2, 4)) for key in ("WS", "T", "I")}
    profile |= {"Ld": draw(st.integers(6, 9)), "A": draw(st.sampled_from([1, 1, 1, 2]))}
    unit = {"models": draw(st.integers(1, most)), "width": draw(st.integers(1, 5)), "profile": profile}
    if unit["models"] < 4:
        profile |= {"W": draw(st.integers(1, 2)), "A": draw(st.sampled_from([1, "D3"]))}
    unit |= draw(KEYS)
    if "impact_hits" in unit:
        unit["impact_strength"] = 4
    if "champion" in unit:
        unit["champion_wounds"] = draw(of(0, 1))
    if "effects" in unit and draw(st.booleans()):
        unit["effects"] = [unit["effects"][0] | {"against": "Red" if side == "Blue" else "Blue"}]
    if draw(st.integers(0, 2)) == 2:
        unit["rules"] = [draw(st.sampled_from(MORALE))]
    elif draw(st.integers(0, 2)) == 2:
        unit["rules"] = draw(st.sampled_from(OF_ARMIES))
    if unit["models"] > 4 or draw(st.integers(0, 3)) < 3:
        return [unit]
    hero = {"joins": f"{side}0", "profile": PROFILE | {"W": 2, "Ld": 9}}
    return [
        unit,
        hero
        | draw(
            st.sampled_from(
                [
                    {},
                    {"general": True},
                    {"battle_standard": True},
                    {"rules": ["fear"]},
                    {"base": 40},
                    {"file": 1},
                    {"rank": "rear", "rules": ["leads from the back"]},
                    {"rules": ["palanquin"]},
                ]
            )
        ),
    ]
