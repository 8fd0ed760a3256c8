"""Invented units under the names that the shipped packs know."""

import pytest

import fracas
from army_lists import (
    HORSE,
    MAN,
    force,
    hero,
    models,
    notes,
    only,
    pick,
    profile,
    read,
    roster,
    rule,
    stats,
    unit,
)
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
    assert chariot["left_out"] == [f"the profile of the mount of {chariot['name']}"]


def test_a_wagon_may_have_no_beasts():
    assert "mount" not in cart("Crank Wagon")


def test_horsemen_whose_list_forgets_their_horses_are_cavalry():
    riders = troops("Fen Horsemen", "Marchlands")
    assert (riders["type"], riders["left_out"]) == (
        "cavalry",
        [f"the profile of the mount of {riders['name']}"],
    )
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


@pytest.mark.parametrize(
    ("name", "army"), [("Saurus Warriors", "Lizardmen"), ("Heavy Cavalry", "Dogs of War")]
)
def test_troops_have_the_shields_that_their_list_forgets(name, army):
    assert troops(name, army)["gear"] == ["shield"]


@pytest.mark.parametrize(
    ("name", "steed", "is_barded"),
    [
        ("Paladin", "Bretonnian Warhorse", True),
        ("Paladin", "Royal Pegasus", False),
        ("Damsel", "Bretonnian Warhorse", False),
    ],
)
def test_only_a_knights_warhorse_is_barded_unasked(name, steed, is_barded):
    rider = captain(name, "Bretonnia", pick(steed, profile(steed, HORSE)))
    assert ("barding" in rider.get("gear", ())) == is_barded


def test_a_banner_counts_under_a_heading_that_has_no_effect():
    assert "War Banner" in troops("Levy", "Empire", pick("Magic Banner", pick("War Banner")))["items"]


def odds_against_a_levy(*units):
    levy = {"name": "Levy", "models": 10, **stats(MAN)}
    scenario = {
        "system": "regiment",
        "side": [{"name": "Red", "unit": list(units)}, {"name": "Blue", "unit": [levy]}],
        "contact": [{"unit": "Levy", "against": units[0]["name"]}],
    }
    return fracas.odds(fracas.load(scenario), rounds=2).wins


def test_a_pegasus_with_blank_cells_fights_as_one_that_has_them():
    def knights(steed, cells):
        riders = unit(
            "Jinetes", models("Jinetes", 3, profile("Jinete", MAN)), pick(steed, profile(steed, cells))
        )
        return read(roster(force(riders, army="Bretonia"), game="5e75-a17b-a3f4-ab3b"))["units"][0]

    whole = odds_against_a_levy(knights("Pegaso", "8 3 0 4 - - 4 2 -"))
    for cells in ("8 3 0 4 - - - - -", "8 3 0 4 - - - 2 -"):
        assert odds_against_a_levy(knights("Pegaso Bretoniano", cells)) == pytest.approx(whole)


def test_marianna_crumbles_only_when_she_is_alone():
    plain = {"name": "Marianna", "character": True, "models": 1, **stats(CAPTAIN)}
    unstable = plain | {"army": "Mercenarios", "items": ["Inestable"]}
    assert odds_against_a_levy(unstable) == pytest.approx(
        odds_against_a_levy(plain | {"rules": ["crumbles"]})
    )
    guard, joins = {"name": "Guard", "models": 14, **stats(MAN)}, {"joins": "Guard"}
    assert odds_against_a_levy(guard, unstable | joins) == pytest.approx(
        odds_against_a_levy(guard, plain | joins)
    )


@pytest.mark.parametrize(("keywords", "rules"), [([], []), (["#astray"], ["stupidity"])])
def test_thanquols_bodyguard_is_stupid_only_away_from_him(keywords, rules):
    plain = {"name": "Destripahuesos IV", "models": 1, **stats(CAPTAIN)}
    listed = plain | {"army": "Skaven", "items": ["Estupidez"], "keywords": keywords}
    assert odds_against_a_levy(listed) == pytest.approx(odds_against_a_levy(plain | {"rules": rules}))


@pytest.mark.parametrize(("army", "faces"), [("Dogs of War", [3]), ("Orcs and Goblins", [3, 4])])
def test_a_hired_giant_picks_up_less_often(army, faces):
    effects = troops("Giant", army, rule("Giant Special Attacks"))["effects"]
    [turn] = [each for each in effects if each.get("on") == "its turn to strike"]
    [picks_up] = [each for each in turn["then"][-1]["table"] if each["name"] == "Pick Up and..."]
    assert picks_up["faces"] == faces
