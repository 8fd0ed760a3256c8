"""The saves, rules and odd cells of a roster's units."""

from pathlib import Path

import pytest

import fracas
from army_lists import (
    HORSE,
    MAN,
    armour,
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
    spearmen,
    stats,
    unit,
)

LISTS = Path(__file__).parents[1] / "faults" / "lists"


def first_of(name):
    return fracas.import_army(LISTS / name)["units"][0]


def guard(cell, *gear):
    return only(unit("Guard", models("Guard", 10, profile("Guard", f"{MAN} {cell}")), *gear))


def test_a_mounts_plus_two_includes_its_barding():
    riders = first_of("barding.ros")
    # R7.2: heavy armour 5+, shield 4+, mounted 3+, barding 2+.
    assert (riders["type"], sorted(riders["gear"])) == ("cavalry", ["barding", "heavy armour", "shield"])
    assert not {"save", "rules", "scaly_skin", "effects"} & (riders.keys() | riders["mount"].keys())
    assert "save:" not in notes(riders)


def test_without_barding_it_is_a_thick_skin():
    boar = pick("Boar", profile("Boar", f"{HORSE} +2"))
    riders = only(unit("Boar Riders", models("Boar Rider", 5, profile("Boar Rider", MAN)), boar))
    assert riders["mount"]["rules"] == ["thick-skinned"]


@pytest.mark.parametrize(
    ("cell", "gear", "save", "shown"),
    [
        ("4+", ["Light Armour"], 4, ("4+", "6+")),
        ("6+", ["Heavy Armour", "Shield"], None, ("6+", "4+")),
        ("4+", ["Light Armour", "Shield"], None, ("4+", "5+")),  # the list counts the parry
        ("5+", [], 5, ("5+", "no save")),
        ("3+", [], None, ("3+", "no save")),  # better than any armour, and nothing gives it
    ],
)
def test_both_saves_are_shown_when_they_differ(cell, gear, save, shown):
    table = guard(cell, *map(pick, gear))
    [note] = [each for each in table["notes"] if each.startswith("save:")]
    assert (table.get("save"), [each in note for each in shown]) == (save, [True, True])


def test_a_save_that_agrees_with_the_gear_needs_no_note():
    assert "save:" not in notes(guard("4+", pick("Heavy Armour"), pick("Shield")))


def test_both_saves_of_a_spreadsheet_are_shown():
    [table] = read("Name,M,WS,BS,S,T,W,I,A,Ld,Save,Gear\nGuard,4,3,3,3,3,1,3,1,7,3+,heavy armour")["units"]
    assert (table["save"], "3+" in notes(table), "5+" in notes(table)) == (3, True, True)


def test_a_heros_stray_cell_gives_no_save():
    captain = only(hero("Captain", profile("Captain", "4 5 5 4 4 2 5 3 8 3+(1+)")))
    assert ("save" in captain, "3+" in notes(captain)) == (False, True)


def test_armour_whose_cell_is_a_bare_figure():
    assert guard("7", pick("Drake Armour", armour("Drake Armour", "5")))["gear"] == ["heavy armour"]


def test_a_scaly_skin_without_a_figure_is_worked_out_from_the_save():
    table = guard("5+", rule("Piel escamosa"), pick("Escudo"))
    assert (table["scaly_skin"], table["gear"], table.get("save")) == (6, ["shield"], None)


def test_poison_for_missiles_is_not_used_in_melee():
    lizard = first_of("missile-poison.ros")
    assert ("rules" in lizard, "for its missiles" in notes(lizard)) == (False, True)
    assert only(spearmen("Adders", rule("Poisoned Attacks")))["rules"] == ["poisoned attacks"]


def test_daemons_are_daemonic_though_the_list_does_not_say_so():
    daemons = first_of("daemons.ros")
    assert (daemons["rules"], "taken to be daemonic" in notes(daemons)) == (["daemonic"], True)


@pytest.mark.parametrize(
    "name", ["Halberd (two-handed)", "(Guard only) Halberd", "Poleaxe (Halberd)", "Halberd [GUARD]"]
)
def test_a_weapon_named_with_a_bracket(name):
    assert guard("-", pick(name))["weapon"] == "halberd"


@pytest.mark.parametrize(
    "name", ["Frenzy (Guard)", "(Guard) Frenzy", "Blood Rage (Frenzy)", "Frenzy [GUARD]"]
)
def test_a_rule_named_with_a_bracket(name):
    assert guard("-", rule(name))["rules"] == ["frenzy"]


def test_a_weapons_rule_listed_for_the_force_is_neither_given_nor_noted():
    [levy] = read(roster(force(spearmen(), rule("Armour Piercing"))))["units"]
    assert ("rules" in levy, "Armour Piercing" in notes(levy)) == (False, False)


def test_hidden_profiles_are_ignored():
    table = first_of("hidden-profile.ros")
    assert (table["profile"], table.get("gear")) == (stats(MAN), None)


def test_a_long_name_is_shortened_and_kept_in_a_note():
    pikes = first_of("long-name.ros")
    assert (pikes["name"], pikes["models"]) == ("Hired Pikes", 10)
    assert "any army of the north" in notes(pikes)
    assert only(spearmen("Levy " * 30))["name"] == ("Levy " * 20).rstrip() + "…"


def test_special_attacks_have_a_stated_stand_in(cli):
    path = LISTS / "special-attacks.ros"
    assert first_of(path.name)["profile"]["A"] == "D6"
    odds = cli("charge", f"{path}:Giant", f"{path}:Militia", "--rounds", 1, "--json").json
    assert any('"Special"' in each and "D6 stands in" in each for each in odds["assumptions"])


def test_a_unit_is_kept_while_it_has_toughness_and_wounds():
    idol = only(unit("Idol", profile("Idol", "- - - 5 6 4 - 2 10")))
    assert idol["profile"] == stats("0 0 - 5 6 4 0 2 10")
    assert "0 is assumed" in notes(idol)
