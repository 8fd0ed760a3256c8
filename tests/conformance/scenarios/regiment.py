"""Random regiment scenarios, which mix troop types, weapons, special rules, heroes and positions."""

from functools import cache
from typing import get_args

from hypothesis import assume
from hypothesis import strategies as st

import fracas
from fracas.analysis.exact.solver import ExactSolver
from fracas.analysis.exact.table import OverBudget
from fracas.core.position import start_of
from fracas.systems.regiment.packs import library
from fracas.systems.regiment.scenario.vocabulary import RuleName, WeaponName
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from systems.regiment.effects.armoury import EXAMPLES

_HORSE = {"M": 8, "WS": 3, "S": 3, "I": 3, "A": 1}
_REACTIONS = ["stand and shoot", "stand and shoot", "hold", "flee", "counter-charge"]
_MISSILES = ["handgun", None, "blowpipe", "throwing axe", {"range": 12, "shots": "D3"}]
_OWN_KIND = [name for name, record in SPECIAL_RULES.items() if record.own_kind_only]
_EFFECTS = [
    {"result": 1},
    {"S": 1, "when": "charging"},
    {"reroll": ["wounds", "saves", "break tests"], "when": "first round"},
    {"multiple_wounds": "D3"},
    {"I": 1, "to_hit": 1, "whole_unit": True},
    {"ward": 5, "flee": 1, "pursue": -1},
    {"rules": ["hatred"], "whole_unit": True},
]


_KEYWORDS = ["orc", "elf", "dwarf", "knight", "peasant", "large target", "daemon"]


@cache
def _items():
    """The effects of each entry of the packs that has any."""
    entries = [entry for name in library.shipped_names() for entry in library.shipped(name).entries()]
    return [
        [{"name": each["name"]} | effect for effect in each["effects"]]
        for each in entries
        if each.get("effects")
    ]


def _effects(rich):
    plain = _some(_EFFECTS, 1)
    return (
        st.one_of(plain, st.sampled_from(list(EXAMPLES.values())), st.sampled_from(_items()))
        if rich
        else plain
    )


def _some(values, most):
    return st.lists(st.sampled_from(values), max_size=most, unique_by=repr)


@st.composite
def _fighters(draw, name, most_wounds, attacks, mounted, rich):
    stat = st.integers(2, 5)
    profile = {key: draw(stat) for key in ("WS", "S", "T", "I")}
    profile |= {"M": 4, "W": draw(st.integers(1, most_wounds)), "A": draw(st.sampled_from(attacks))}
    barred = ("two hand weapons", "pike") if mounted else ("lance",)
    return {
        "name": name,
        "profile": profile | {"Ld": draw(st.integers(4, 9))},
        "weapon": draw(st.sampled_from([each for each in get_args(WeaponName) if each not in barred])),
        "gear": draw(_some(["light armour", "shield"], 2)),
        "rules": draw(_some(get_args(RuleName), 3)),
        "keywords": draw(_some(_KEYWORDS, 1)),
        "effects": draw(_effects(rich)),
        "tactics": {
            "pursue": draw(st.sampled_from(["always", "never"])),
            "redress": draw(st.sampled_from(["lap", "expand", "none"])),
            "challenge": draw(st.sampled_from(["issue", "accept", "refuse"])),
            "attack": draw(st.sampled_from(["troopers", "characters"])),
        },
    }


@st.composite
def _unit(draw, name, most_models, attacks, heroes, rich):
    """A unit, and any character who joins it."""
    kind = draw(st.sampled_from(["foot"] * 4 + ["horse"] + ["ogre", "chariot", "dragon"] * heroes))
    unit = draw(
        _fighters(name, 1 if kind in ("foot", "horse") else 2, attacks, kind not in ("foot", "ogre"), rich)
    )
    models = draw(st.integers(1, most_models if kind == "foot" else min(4, most_models)))
    unit |= {"models": models, "width": draw(st.integers(1, min(6, models)))}
    unit |= {"command": draw(_some(["standard", "musician"] + ["champion"] * heroes, 3))}
    unit |= dict.fromkeys(draw(_some(["afraid", "high_ground", "defends_obstacle"], 1)), True)
    single = {"models": 1, "width": 1, "command": []}
    unit |= {
        "foot": {"base": draw(st.sampled_from([20, 25]))},
        "horse": {"mount": _HORSE},
        "ogre": {"type": "ogre"},
        "chariot": single | {"type": "chariot", "mount": _HORSE},
        "dragon": single | {"mount": _HORSE | {"T": 4, "W": 2, "Ld": 7, "rules": ["terror"]}},
    }[kind]
    if rich and kind in ("foot", "ogre") and models > 1 and draw(st.integers(0, 3)) == 3:
        second = draw(_fighters("Handlers", 1, attacks, False, rich))
        unit["mixed"] = {key: second[key] for key in ("profile", "weapon", "effects")} | {
            "models": models // 2
        }
    if not heroes or kind == "dragon" or draw(st.booleans()):
        return [unit]
    mounted = kind != "chariot" and draw(st.integers(0, 3)) == 3
    hero = draw(_fighters(f"Hero of {name}", 2, attacks, mounted, rich)) | (
        {"mount": _HORSE} if mounted else {}
    )
    hero["rules"] += [rule for rule in _OWN_KIND if rule in unit["rules"]]
    hero |= draw(st.sampled_from([{}, {}, {"rank": "second"}, {"rank": "rear"}]))
    offices = draw(_some(["general", "battle_standard"], 1)) if name in "AX" else []
    return [unit, hero | {"joins": name} | dict.fromkeys(offices, True)]


def _declare(draw, contacts, units, rich):
    """Some of the charges are only declared, at units that may shoot, flee or have detachments."""
    for contact in contacts:
        if draw(st.integers(0, 3)) < 3:
            contact |= {"charged": False, "declared": True} | draw(st.sampled_from([{}, {"distance": 3}]))
    for unit in units:
        unit["profile"]["BS"] = draw(st.sampled_from([4, 1]))
        unit["tactics"]["reaction"] = draw(st.sampled_from(_REACTIONS))
        if missile := draw(st.sampled_from(_MISSILES if rich else ["bow", None])):
            unit["missile"] = missile
        if "near" in unit and draw(st.booleans()):
            unit |= {"parent": min(unit["near"]), "near": dict.fromkeys(unit["near"], 2)}


@st.composite
def _scenarios(draw, most_units, most_models, attacks, heroes, rich=True):
    names = [letters[: draw(st.integers(1, most_units))] for letters in ("ABC", "XYZ")]
    sides = [[draw(_unit(name, most_models, attacks, heroes, rich)) for name in side] for side in names]
    first = draw(st.permutations(["A", "X"]))
    contacts = [{"unit": first[0], "against": first[1], "charged": draw(st.booleans())}]
    faces = st.sampled_from(["front", "left", "right", "rear"])
    contacts[0]["face"] = draw(faces) if draw(st.booleans()) else "front"
    mapped = most_units > 2 and draw(st.booleans())
    for side, (friend, enemy) in enumerate(("AX", "XA")):
        for number, (unit, *_hero) in enumerate(sides[side][1:]):
            part = draw(st.sampled_from(["joins in", "arrives", "near", "behind"]))
            contact = {"unit": unit["name"], "against": enemy, "face": draw(faces), "charged": True}
            if part in ("joins in", "arrives"):
                contacts.append(contact | ({"round": 2} if part == "arrives" else {}))
            elif part == "behind" and mapped:
                unit["at"] = [6 * number, (16 * side - 8) * (1 + number / 4)]
            else:
                unit["near"] = {friend: draw(st.integers(1, 8))}
    # Small fights are solved exactly, which would take long with several charges to play.
    if (most_units > 2 or len(contacts) == 1) and draw(st.booleans()):
        _declare(draw, contacts, [unit for units in sides for unit, *_hero in units], rich)
    scenario = {
        "system": "regiment",
        "options": {"insane_courage": draw(st.booleans())},
        "side": [
            {"name": name, "unit": [each for unit in units for each in unit]}
            for name, units in zip(("Blue", "Red"), sides, strict=True)
        ],
        "contact": contacts,
    }
    if mapped:
        sides[0][0][0]["at"] = [0, 0]
        scenario["edges"] = [[-16, -18], [16, 18]]
        scenario["terrain"] = [
            {"outline": [[-12, 9], [-4, 12]]},
            {"outline": [[-12, -12], [0, -6]], "kind": "difficult"},
        ]
    try:
        fracas.load(scenario)
    except fracas.InputError:
        assume(False)  # such as units that overlap
    return scenario


_MORE_DICE = ("cold-blooded", "flying", "stupidity", "hull", "instability", "takes a panic test")
_FEW_DICE = ("first_wound", "first_hit", "butchery", "chill_blade", "slayer", "blademaster", "second_life")


@st.composite
def _tiny(draw):
    """Every total of a test, a flight and a pursuit is to be tried in turn, so those are kept few."""
    scenario = draw(_scenarios(1, 2, [1], heroes=False, rich=False))
    for side in scenario["side"]:
        unit = side["unit"][0]
        unit["rules"] = [rule for rule in unit["rules"] if rule not in _MORE_DICE]
        unit["effects"] = [effect for effect in unit["effects"] if "reroll" not in effect]
        unit["effects"] += draw(st.sampled_from([[], *(EXAMPLES[name] for name in _FEW_DICE)]))
        is_declared = "declared" in scenario["contact"][0]  # which brings tests enough
        unit["profile"]["Ld"] = 1 if is_declared else draw(st.sampled_from([1, 10]))
        unit["tactics"]["pursue"] = "always"
        if "mount" in unit:
            unit |= {"models": 1, "mount": _HORSE | {"M": 6}}
        if "mount" in unit or unit["models"] > 1:
            unit["type"] = "war machine"  # which never pursues
    return scenario


@st.composite
def _tiny_crowd(draw):
    """One more model: a hero, who may fight a challenge, a champion, or a second unit on a flank."""
    scenario, more = draw(_tiny()), draw(st.sampled_from(["unit", "hero", "champion"]))
    blue, red = (side["unit"] for side in scenario["side"])
    for unit in (blue[0], red[0]):
        unit |= {"type": "war machine", "models": 1, "width": 2}
        unit["rules"] = [rule for rule in unit["rules"] if rule not in _OWN_KIND]
    plain = {"name": "B", "profile": blue[0]["profile"]}
    if more == "unit":
        blue.append(plain | {"type": "war machine", "rules": ["unbreakable"]})
        held = scenario["contact"][0]["face"] == "left"
        scenario["contact"].append({"unit": "B", "against": "X", "face": "rear" if held else "left"})
    elif more == "hero":
        blue.append(plain | {"joins": "A"})
        red[0]["command"] = ["champion"]
    else:
        blue[0] |= {"models": 2, "command": ["champion"]}
    try:
        fracas.load(scenario)
    except fracas.InputError:
        assume(False)
    return scenario


def _is_soon_solved(scenario):
    """Now and then a few models make a fight of minutes, as when every chase has to be measured."""
    try:
        ExactSolver(start_of(fracas.load(scenario)).game_state, 4000).solve(12)
    except OverBudget:
        return False
    return True


tiny = st.one_of(_tiny(), _tiny_crowd())
small = st.one_of(_scenarios(2, 3, [1, 2], heroes=False), _scenarios(1, 3, [1], heroes=True))
small = small.filter(_is_soon_solved)
any_size = _scenarios(3, 20, [1, 2, "D3"], heroes=True)


def ruling(random, state):
    name, now = random.choice(list(state["combatants"].items()))
    foe = random.choice([other for other, each in state["combatants"].items() if each["side"] != now["side"]])
    face = random.choice(["front", "left", "right", "rear"])
    return random.choice(
        [
            f'"{name}".WS={random.randint(2, 6)}',
            f'"{name}".high_ground=true',
            f'"{name}".effects+={{S=1}}',
            f'"{name}".rules+=stubborn',
            f'"{name}".fate=fled',
            f'contact+={{unit="{name}", against="{foe}", face="{face}", charged=true}}',
            f'contact+={{unit="{name}", against="{foe}", face="{face}", declared=true}}',
        ]
    )
