"""Selections that hold more than one kind of model: riders, handlers, herds, guards and crews."""

from pathlib import Path

import pytest

import fracas
from army_lists import HORSE, MAN, cost, hero, models, notes, only, pick, profile, read, roster, stats, unit
from fracas.reading.armies import read_army

LISTS = Path(__file__).parents[1] / "faults" / "lists"
WAIN, DRIVER = "- - - 5 5 4 - - -", "- 3 3 3 - - 3 1 7"


def units_of(name):
    return fracas.import_army(LISTS / name)["units"]


def sizes(units):
    return [(each["name"], each["models"]) for each in units]


def test_a_hunter_goes_on_foot_beside_his_beasts():
    tracker, cats = units_of("pets-as-mount.ros")
    assert ("mount" in tracker, tracker["joins"]) == (False, "Big Cat")
    assert (cats["models"], cats["profile"]) == (2, stats("8 4 0 4 4 2 4 3 4"))


def test_a_mount_on_the_riders_own_selection_makes_cavalry():
    [riders] = units_of("mount-on-model.ros")
    assert (riders["models"], riders["type"], riders["weapon"]) == (5, "cavalry", "lance")
    assert (riders["profile"]["WS"], riders["mount"]["profile"]["M"]) == (4, 9)


def test_a_monster_comes_with_its_handlers():
    [hydra] = units_of("monster-and-handlers.ros")
    assert (hydra["models"], hydra["type"], hydra["points"]) == (1, "monster", 220)
    assert hydra["profile"] == stats("6 4 0 5 5 6 2 5 6")
    assert (hydra["mixed"]["models"], hydra["mixed"]["profile"]) == (2, stats("6 4 4 3 3 1 5 1 8"))


def test_a_scenario_can_still_take_the_handlers_alone():
    handlers = read_army((LISTS / "monster-and-handlers.ros").read_bytes()).take("Handlers", {})
    assert (handlers["models"], handlers["profile"]["Ld"]) == (2, 8)
    assert "counts them twice" in notes(handlers)


def test_every_model_of_a_herd_or_a_pack_is_counted():
    herd, rats = units_of("herd.ros")
    assert (herd["models"], rats["models"]) == (16, 18 + 3)
    assert (rats["profile"], rats.get("gear")) == (stats("6 3 0 3 3 1 4 1 3"), None)
    assert (rats["mixed"]["models"], rats["mixed"]["gear"]) == (3, ["light armour"])
    assert "18 × Giant Rat and 3 × Packmaster" in notes(rats)


def test_a_hero_has_joined_his_bodyguard():
    warlord, guards, _militia = units_of("bodyguard.ros")
    assert (warlord["character"], warlord["joins"], warlord["profile"]["WS"]) == (True, "Bodyguards", 8)
    assert (guards["models"], guards["profile"]["WS"]) == (11, 4)


def test_he_can_be_taken_without_it(cli):
    path = LISTS / "bodyguard.ros"
    odds = cli("charge", f"{path}:Warlord", f"{path}:Militia", "--rounds", 1, "--json").json
    said = " ".join(odds["assumptions"])
    assert list(odds["combatants"]) == ["Warlord", "Militia"]
    assert ("fights alone" in said, "taken to have joined" in said) == (True, False)


def test_a_hero_rides_the_chariot_that_he_buys():
    parts = profile("Wain", WAIN), profile("Crew", DRIVER), profile("Horse", HORSE)
    wain = pick("Wain", *parts, cost(80), group="Mounts")
    baron, chariot = read(roster(hero("Baron", profile("Baron", "4 6 5 4 4 3 6 4 9"), cost(90), wain)))[
        "units"
    ]
    assert (baron["joins"], baron["profile"]["WS"], baron["points"]) == ("Wain", 6, 90)
    assert (chariot["type"], chariot["profile"]["W"], chariot["points"]) == ("chariot", 4, 80)


@pytest.mark.parametrize("listed", ["together", "one by one"])
def test_several_chariots_each_keep_their_own_crew(listed):
    def chariots(number):
        crew = pick("Crew", profile("Crew", DRIVER), number=2 * number)
        horses = pick("Horses", profile("Horse", HORSE), number=2 * number)
        return models("Chariot", number, profile("Chariot", WAIN), crew, horses)

    wains = only(unit("Chariots", *([chariots(3)] if listed == "together" else [chariots(1)] * 3)))
    assert (wains["models"], wains["crew"]["count"], wains["mount"]["count"]) == (3, 2, 2)


def test_a_crew_with_two_profiles_fights_as_the_better():
    crew = profile("Driver", DRIVER), profile("Spearman", "- 4 3 4 - - 3 1 6")
    wain = only(unit("Chariot", profile("Chariot", WAIN), *crew, profile("Horse", HORSE)))
    assert (wain["type"], wain["crew"]["count"]) == ("chariot", 2)
    assert wain["crew"]["profile"] == stats("- 4 3 4 - - 3 1 7")
    assert "Driver" in notes(wain)


def test_a_unit_bought_twice_is_two_units():
    twice = unit("Levy", profile("Levyman", MAN), models("Levyman", 20, cost(100)), number=2)
    units = read(roster(twice))["units"]
    assert (sizes(units), [each["points"] for each in units]) == ([("Levy", 10), ("Levy 2", 10)], [50, 50])


def test_heroes_hired_together_are_separate_and_answer_to_their_joint_name():
    pair = (
        models("Ash", 1, profile("Ash", "4 6 4 4 4 2 5 3 8")),
        models("Elm", 1, profile("Elm", "4 4 5 4 4 2 4 2 8")),
    )
    content = roster(unit("Ash and Elm", *pair))
    assert [(each["name"], each["profile"]["WS"]) for each in read(content)["units"]] == [
        ("Ash", 6),
        ("Elm", 4),
    ]
    assert read_army(content).recruit("Ash and Elm").table["name"] == "Ash"


def test_war_machines_bought_together_each_have_their_own_crew():
    crew = models("Crew", 6, profile("Gunner", MAN))
    machines = models("Sling", 2, profile("Sling", "- - - - 7 3 - - -"))
    units = read(roster(unit("Great Sling", models("Great Sling", 2, crew, machines, cost(90)))))["units"]
    assert sizes(units) == [("Great Sling", 3), ("Great Sling 2", 3)]
    assert [(each["type"], each["points"]) for each in units] == [("war machine", 45)] * 2


@pytest.mark.parametrize("movement", ["-", "0"])
def test_a_chariot_with_nothing_to_draw_it_has_a_stated_movement(movement):
    wain = only(unit("Wain", profile("Wain", movement + WAIN[1:]), profile("Crew", DRIVER)))
    assert (wain["type"], wain["profile"]["M"]) == ("chariot", 8)
    assert "8 stands in for it" in notes(wain)
