"""Short ways to set up and play a firefight."""

import fracas
from helpers import told

GUN = {"name": "Gun", "aim": 8, "damage": 3, "range": 40}
GRENADE = {"name": "Grenade", "aim": 8, "damage": 4, "blast": 3, "range": 40}
KNIFE = {"name": "Knife", "aim": 8, "damage": 3, "melee": True}
KIT = {"name": "Kit", "repair": 2, "uses": 1, "target": "ally"}
NEVER = dict.fromkeys(("dodge", "spend_protection", "take_cover", "hold"), "never") | {"target": "nearest"}


def gun(**keys):
    return {"weapon": [GUN | keys]}


def ship(armour, structure=0, **keys):
    return {"life": None, "armour": armour, "structure": structure, **keys}


def arena(blue=({},), red=({},), obstacles=(), **options):
    """A, B… face X, Y… across 30 m, with the normal die. A has 2 actions, and each other fighter 1."""

    def side(name, fighters, names, x):
        usual = {"defence": 7, "life": 9, "weapon": [GUN], "tactics": NEVER}
        listed = [
            {"name": letter, "initiative": 1 + (letter == "A"), "at": [x, 10 * n], **usual, **keys}
            for n, (letter, keys) in enumerate(zip(names, fighters, strict=False))
        ]
        return {"name": name, "fighter": listed}

    sides = [side("Blue", blue, "ABC", 0), side("Red", red, "XYZ", 30)]
    return fracas.load(
        {"system": "firefight", "options": options, "side": sides, "obstacle": list(obstacles)}
    )


def duel(a=(), x=(), obstacles=(), **options):
    return arena([dict(a)], [dict(x)], obstacles, **options)


def play(fight, *answers):
    """Numbers are dice. Before a die, and after the last answer, reactions are left to the tactics."""
    fight = fight if isinstance(fight, fracas.Fight) else fracas.Fight(fight, seed=0)

    def pass_over(*purposes):
        while (prompt := fight.pending) and prompt.kind == "choice" and prompt.purpose in purposes:
            fight.answer()

    for answer in answers:
        if isinstance(answer, int):
            pass_over("action", "quick", "dodge", "spend_protection")
        elif answer not in (None, "yes", "no", "keep") and not answer.startswith("spend"):
            pass_over("dodge", "spend_protection")
        fight.answer(answer)
    if answers and isinstance(answers[-1], int):
        pass_over("spend_protection")
    return fight


def of(fight, name, *keys):
    values = tuple(fight.state["combatants"][name][key] for key in keys)
    return values if len(keys) > 1 else values[0]


def wall(at, size, **keys):
    return {"name": "Wall", "kind": "wall", "at": at, "size": size, **keys}


def attackers(fight):
    return "".join(each["who"] for each in told(fight, "attack"))
