"""The deployment that is proposed when a list gives none."""

import pytest

from battle_lists import HORSE, MAN, hero, troops
from fracas.systems import system_named

PLANNER = system_named("regiment").planner()
RIDERS = troops("Riders", 5, 120, mount=HORSE)
LEVY, GUARD = troops("Levy", 20, 100), troops("Guard", 16, 160)


def proposed(*units, alone=()):
    found = PLANNER.propose(units, alone)
    return {unit["name"]: next(iter(each.values()), None) for unit, each in zip(units, found, strict=True)}


def test_the_general_leads_the_best_unit_that_he_can_keep_up_with_and_others_spread_out():
    heroes = hero("Squire", 90), hero("Baron", 80, general=True), hero("Marshal", 70, mount=HORSE)
    found = proposed(RIDERS | {"points": 400}, LEVY, GUARD, *heroes)
    assert [found[each] for each in ("Baron", "Squire", "Marshal")] == ["Guard", "Levy", "Riders"]


@pytest.mark.parametrize(
    ("unit", "character"),
    [
        (RIDERS, hero("Baron", 80)),
        (troops("Brutes", 3, 100, type="ogre"), hero("Baron", 80)),
        (troops("Shades", 20, 100, rules=["undead"]), hero("Baron", 80)),
        (troops("Zealots", 20, 100, rules=["unbreakable"]), hero("Baron", 80)),
        (troops("Gun", 3, 100, type="war machine"), hero("Baron", 80)),
        (troops("Hawks", 3, 100, rules=["flying"]), hero("Baron", 80)),
        (troops("Scouts", 8, 50, rules=["skirmishers"]), hero("Baron", 80, mount=HORSE)),
        (LEVY, hero("Baron", 300, mount={"profile": MAN | {"W": 4}})),
    ],
)
def test_a_character_stays_out_of_a_unit_that_is_not_for_him(unit, character):
    assert proposed(unit, character)["Baron"] is None


def test_a_character_of_its_own_kind_may_join_such_a_unit():
    undead = {"rules": ["undead"]}
    assert proposed(troops("Shades", 20, 100, **undead), hero("Count", 80, **undead))["Count"] == "Shades"


def test_what_the_player_has_said_stands():
    found = proposed(
        LEVY | {"width": 7}, GUARD, hero("Baron", 80, joins="levy"), hero("Hermit", 80), alone=["Hermit"]
    )
    assert found == {"Levy": None, "Guard": 5, "Baron": None, "Hermit": None}


@pytest.mark.parametrize(
    ("unit", "width"),
    [
        (LEVY, 5),
        (troops("Mob", 36, 100), 6),
        (RIDERS, 5),
        (troops("Knights", 9, 200, mount=HORSE, rules=["lance formation"]), 3),
        (troops("Herd", 12, 90, rules=["raiders"], missile="short bow"), 5),
        (troops("Gunners", 12, 90, missile="handgun"), 10),
        (troops("Brutes", 4, 100, type="ogre"), 4),
        (troops("Brutes", 6, 100, type="ogre"), 3),
        (troops("Scouts", 8, 50, rules=["skirmishers"]), None),
        (troops("Gun", 3, 100, type="war machine"), None),
    ],
)
def test_a_frontage_suits_the_kind_of_troops(unit, width):
    assert proposed(unit) == {unit["name"]: width}


def test_a_character_widens_a_single_rank():
    assert proposed(RIDERS, hero("Marshal", 70, mount=HORSE)) == {"Riders": 6, "Marshal": "Riders"}


def test_a_detachment_takes_no_character():
    assert proposed(LEVY | {"parent": "Guard"}, hero("Baron", 80))["Baron"] is None


def test_there_is_room_in_front_for_the_command_models_and_every_character():
    brutes = troops("Brutes", 4, 100, type="ogre", command=["champion", "standard", "musician"])
    assert proposed(brutes, *(hero(name, 80, type="ogre") for name in ("Chief", "Cook")))["Brutes"] == 5


@pytest.mark.parametrize(("people", "host"), [("empire", "Levy"), ("bretonnian", None)])
def test_a_character_keeps_to_his_own_army_however_it_is_called(people, host):
    levy = LEVY | {"army": "Marches", "keywords": ["empire"]}
    assert proposed(levy, hero("Baron", 80, army="The March", keywords=[people]))["Baron"] == host
