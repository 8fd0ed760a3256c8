"""The referee against the exact odds, with several combatants a side, and with heroes.

Every sequence of a round's dice is tried, so each fight has only the rolls that its rules need.
"""

import pytest

import fracas
from conformance.checks import every_dice_sequence_gives_the_exact_odds
from helpers import gamebook

PROFILE = {"M": 4, "WS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
STEADY = {"rules": ["unbreakable"]}


def unit(name, models=1, stats=(), **keys):
    return {"name": name, "models": models, "width": models, "profile": PROFILE | dict(stats), **keys}


def hero(name, joins, stats=(), **keys):
    return {"name": name, "joins": joins, "profile": PROFILE | {"W": 2, "I": 5} | dict(stats), **keys}


def regiments(blue, red, *more_contacts):
    sides = [{"name": "Blue", "unit": blue}, {"name": "Red", "unit": red}]
    contacts = [{"unit": "A", "against": "X", "charged": True}, *more_contacts]
    return {"system": "regiment", "side": sides, "contact": contacts}


def firefight(blue, red):
    def side(name, x, fighters):
        gun = {"name": "Gun", "aim": 7, "damage": 2, "range": 30}
        usual = {"initiative": 1, "defence": 5, "life": 2, "weapon": [gun], "tactics": {"dodge": "never"}}
        listed = [usual | {"name": f"{name} {n}", "at": [x, 3 * n]} | keys for n, keys in enumerate(fighters)]
        return {"name": name, "fighter": listed}

    return {"system": "firefight", "side": [side("Blue", 0, blue), side("Red", 12, red)]}


FIGHTS = {
    "a melee of two a side": gamebook(
        [(9, 2), (7, 4)], [(8, 4), (8, 2, {"leader": True})], ties="pass"
    ).to_dict(),
    "a firefight of two a side": firefight(
        [{"initiative": 2}, {"life": 3}], [{"protection": 1}, {"shields": 1}]
    ),
    "a hero meets a champion's challenge": regiments(
        [unit("A", 2, **STEADY), hero("Lord", "A", {"A": 2}, tactics={"challenge": "issue"}, **STEADY)],
        [unit("X", 2, command=["champion"], tactics={"challenge": "accept"}, **STEADY)],
    ),
    "heroes strike at each other": regiments(
        [unit("A", **STEADY), hero("Lord", "A", tactics={"attack": "characters"}, **STEADY)],
        [unit("X", **STEADY), hero("Chief", "X", {"W": 1}, tactics={"challenge": "refuse"}, **STEADY)],
    ),
    "a general steadies a unit, which may flee with him": regiments(
        [unit("A", type="war machine", effects=[{"result": 4}], **STEADY)],
        [unit("X", stats={"A": 0, "Ld": 4}), hero("Chief", "X", {"A": 0, "Ld": 9}, general=True)],
    ),
    "two units a side, with charges in the rear": regiments(
        [unit("A", 2, **STEADY), unit("B", **STEADY)],
        [unit("X", 2, **STEADY), unit("Y", **STEADY)],
        {"unit": "B", "against": "X", "face": "rear", "charged": True},
        {"unit": "Y", "against": "A", "face": "rear", "charged": True},
    ),
    "a unit breaks, and its friend may panic": regiments(
        [unit("A", type="war machine", stats={"W": 2}, **STEADY), unit("B", near={"A": 3}, **STEADY)],
        [unit("X", stats={"A": 0, "W": 2}), unit("Y", near={"X": 3})],
    ),
}


@pytest.mark.parametrize("name", FIGHTS)
def test_every_dice_sequence_gives_the_exact_odds(name):
    scenario = fracas.load(FIGHTS[name])
    everyone = fracas.odds(scenario, 1).combatants.values()
    assert any(len(each.remaining) > 1 or len(each.fates) > 1 for each in everyone), "nothing can happen"
    every_dice_sequence_gives_the_exact_odds(scenario)
