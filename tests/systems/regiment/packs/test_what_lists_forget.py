"""Invented units under the names that the shipped packs know."""

import pytest

from army_lists import HORSE, MAN, force, hero, models, notes, only, pick, profile, rule, unit
from fracas.systems.regiment.importing.saves import armour_save

CAPTAIN = "4 5 5 4 4 2 5 3 8"


def troops(name, army, *more):
    return only(force(unit(name, models(name, 10, profile(name, MAN)), *more), army=army))


def captain(name, army, *more):
    return only(force(hero(name, profile(name, CAPTAIN), *more), army=army))


def cart(name, *more):
    return only(unit(name, profile(name, "7 - - 5 5 3 - - -"), profile("Crew", "- 3 3 3 - - 3 1 7"), *more))


@pytest.mark.parametrize(("more", "count"), [((), 2), ((pick("Extra Wolf"),), 3)])
def test_ordinary_steeds_draw_a_chariot_whose_list_forgets_its_beasts(more, count):
    chariot = cart("Fen Chariot", *more)
    assert chariot["mount"] == {"profile": {"M": 7, "WS": 3, "S": 3, "I": 3, "A": 1}, "count": count}
    assert chariot["left_out"] == ["its mount's own profile"]


def test_a_wagon_may_have_no_beasts():
    assert "mount" not in cart("Crank Wagon")


def test_horsemen_whose_list_forgets_their_horses_are_cavalry():
    riders = troops("Fen Horsemen", "Marchlands")
    assert (riders["type"], riders["left_out"]) == ("cavalry", ["its mount's own profile"])
    assert "on foot" not in notes(riders)


@pytest.mark.parametrize("name", ["Striganos", "Guardia del Osario", "Bandadas de murciélagos"])
def test_the_living_servants_of_vampires_are_not_undead(name):
    assert "undead" not in troops(name, "Condes Vampiro").get("rules", ())


def test_armour_adds_to_a_scaly_skin_that_the_list_does_not_name():
    lord = captain("Viejaestirpe", "Hombres Lagarto", pick("Armadura ligera"), pick("Escudo"))
    assert armour_save(lord, lord.get("effects", ()), lord["rules"]) == 3


@pytest.mark.parametrize(("army", "moment"), [("Reinos del Caos", "attacked"), ("Chaos", "start of round")])
def test_two_gems_with_like_names_keep_their_own_effects(army, moment):
    gem = "Beguiling Gem" if army == "Chaos" else "Gema de la seducción"
    assert captain("Captain", army, pick(gem))["effects"][0]["on"] == moment


def test_a_cult_has_no_detachments():
    assert "Detachment" in troops("Levy", "Empire", rule("Detachment"))["items"]
    assert "Detachment" not in troops("Levy", "Empire", rule("Detachment"), rule("Cult"))["items"]


def test_mastiffs_are_beasts():
    assert troops("Mastines", "Elfos Oscuros")["type"] == "beast"


@pytest.mark.parametrize(
    ("army", "steed", "barding"),
    [("Bretonnia", "Bretonnian Warhorse", "Barding"), ("High Elves", "Steed", "Ithilmar Barding")],
)
def test_some_barding_does_not_slow_a_steed(army, steed, barding):
    knights = troops("Knights", army, pick(steed, profile(steed, HORSE)), pick(barding))
    assert "unslowed by barding" in (*knights.get("rules", ()), *knights["mount"].get("rules", ()))
