"""Scenarios that cannot be, the words that they may use, and what the odds take for granted."""

import pytest

import fracas
from systems.regiment.parade import CHARIOT, DRAGON, HORSE, charge, hero, play, table, touch, unit

A, X = unit("A"), unit("X")


@pytest.mark.parametrize(
    ("things", "cause"),
    [
        ([unit("A", width=0), X], "width: must be at least 1"),
        ([unit("A", weapon="lance"), X], "a lance cannot be used on foot"),
        ([unit("A", weapon="pike", mount=HORSE), X], "only be used on foot"),
        ([unit("A", gear=["light armour", "heavy armour"]), X], "one suit"),
        ([unit("A", gear=["barding"]), X], "needs mount"),
        ([unit("A", rules=["stuborn"]), X], 'Did you mean "stubborn"'),
        ([unit("A", A="D7"), X], "such as D3"),
        ([unit("A", M="4 feet"), X], "must be a length"),
        ([unit("A", ward=1), X], "ward: must be at least 2"),
        ([unit("A", casualties=21), X], "cannot be more than models"),
        ([unit("A", wounds_taken=21), X], "wounds_taken cannot be more than"),
        ([unit("A", mount=DRAGON), X], "models must be 1"),
        ([unit("A", mount={"M": 8}), X], "mount: lacks WS, S, I, A"),
        ([unit("A", effects=[{"name": "Sword"}]), X], "changes nothing"),
        ([unit("A", effects=[{"S": 1, "against": "Z"}]), X], 'nobody here is called "Z"'),
        ([A, X, unit("B"), charge("A", "B")], "on the same side"),
        ([A, X, charge("A", "Xx")], 'Did you mean "X"'),
        ([A, X, charge("A", "X"), charge("X", "A")], "already have a contact"),
        ([A, unit("X", fate="fled")], "neither charge nor be charged"),
        ([A, X, hero("B", "A", frenzy_lost=True)], "belongs to the unit"),
        ([unit("A", mount=HORSE | {"effects": [{"T": 1}]}), X], "belongs to the rider"),
        ([A, X, hero("B", "X")], "of his own side"),
        ([unit("A", rules=["undead"]), X, hero("B", "A")], '"undead" too'),
        ([A, X, hero("B", general=True), hero("C", general=True)], "only one general"),
        ([unit("A", near={"X": 3}), X], "same side"),
        ([unit("A", 1, **CHARIOT), unit("X", defends_obstacle=True)], "cannot charge across"),
        ([unit("A", at=[0, 0]), unit("B", at=[1, -1]), X], '"A" and "B" overlap'),
        ([unit("A", at=[0, 0]), unit("X", at=[0, -1])], "overlap"),
        ([unit("A", at=[0, 0]), unit("Y", at=[0, 2]), X], '"Y" and "X" overlap'),
        ([unit("A", at=[0, 0]), unit("X", at=[0, 2])], "2 inches apart"),
        ([unit("A", at=[0, 0]), unit("X", at=[0, 0]), charge("A", "X", "rear")], 'on the face "front"'),
        ([unit("A", at=[0, 0]), unit("X", at=[3.94, -1])], "neither has its front"),
        ([A, unit("B"), unit("C"), hero("X"), *(charge(name, "X") for name in "ABC")], "no room for"),
        ([unit("A", 5, lapping={"left": 5}), X, touch("A", "X")], "too few spare models"),
        ([unit("A", lapping={"left": 1}), unit("B"), X, touch("B", "X")], "touches no such enemy"),
    ],
)
def test_impossible_set_ups(things, cause):
    with pytest.raises(fracas.InputError, match=cause):
        table(*things)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"contact": []}, "nobody is in contact"),
        ({"edges": [[-1, -9], [9, 9]]}, "not wholly on the table"),
        ({"terrain": [{"outline": [[0, 1], [1, 2]]}]}, '"X" stands on impassable ground'),
        ({"terrain": [{"outline": [[0, 0], [9, 9], [0, 9], [9, 0]]}]}, "never cross itself"),
        ({"challenge": [{"challenger": "B", "accepter": "Y"}]}, "not in the same combat"),
    ],
)
def test_impossible_tables(keys, cause):
    with pytest.raises(fracas.InputError, match=cause):
        table(unit("A", at=[0, 0]), X, hero("B"), hero("Y", "X"), **keys)


def test_coordinates_alone_make_contacts_and_fix_the_offset():
    fight = play(unit("A", at=[0, 0]), unit("X", at=["8 cm", 0]), contact=[])
    assert (fight.dice("A: hits"), fight.dice("X: hits")) == ([1], [1])
    flank = table(unit("A", at=[0, 0]), unit("X", at=[1.97, -1], facing=270), contact=[])
    assert fracas.Fight(flank).state["contacts"] == [touch("X", "A", "right", charged=False)]


def test_a_line_of_units_is_kept_in_touch_whatever_the_order_of_its_contacts():
    things = A, unit("B"), X, unit("Y"), charge("B", "X"), charge("A", "X"), charge("B", "Y")
    assert len(play(*things).told("combat")[0]["contacts"]) >= 3


def test_french_and_spanish_keys_and_centimetres():
    perfil = {"M": "10 cm", "HA": 3, "HP": 3, "F": 3, "R": 3, "H": 1, "I": 3, "A": 1, "L": 7}
    profil = {"M": 4, "CC": 3, "CT": 3, "F": 3, "E": 3, "PV": 1, "I": 3, "A": 1, "Cd": 7}
    blue = {
        "nombre": "A",
        "miniaturas": 20,
        "frente": 5,
        "perfil": perfil,
        "arma": "Alabarda",
        "reglas": ["Odio"],
    }
    red = {"nom": "X", "figurines": 20, "largeur": 5, **profil, "équipement": ["Armure légère", "bouclier"]}
    typed = {
        "sistema": "regiment",
        "bando": [{"nombre": "Blue", "unidad": [blue]}, {"nom": "Red", "unité": [red]}],
        "contacto": [{"unidad": "A", "contra": "X", "lado": "flanco izquierdo", "carga": "sí"}],
    }
    english = table(
        unit("A", BS=3, weapon="halberd", rules=["hatred"]),
        unit("X", BS=3, gear=["light armour", "shield"]),
        charge("A", "X", "left"),
    )
    assert fracas.load(typed).to_dict() == english.to_dict()


def test_assumptions_are_shown():
    blue = unit("A", afraid=True, notes=["Its banner is left out."])
    del blue["width"]
    notes = "\n".join(fracas.odds(table(blue, X, unit("Y")), 1).assumptions)
    for note in (
        "A: Its banner is left out.",
        "it is 5 wide",
        "no enemy that it touches",
        "Y has no contact",
    ):
        assert note in notes
