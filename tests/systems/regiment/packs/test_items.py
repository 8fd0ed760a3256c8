"""A unit's `items`, users' packs, and what a scenario's own keys do to a list's unit."""

import json
import pickle
import subprocess
import sys

import pytest

import fracas
from army_lists import MAN, models, notes, pick, profile, roster, stats, unit

PACK = """
pack = "House rules"

[[item]]
name = "Bill Hook"
effects = [{ when = "charging", S = 1 }]

[[item]]
name = "Grim Flag"
effects = [{ whole_unit = true, result = 1 }]

[[item]]
name = "Thorn Mail"
gear = ["heavy armour"]
rules = ["fear"]
tactics = { challenge = "issue" }

[[item]]
name = "Oak Rune"
stacks = true
magic_weapon = true
effects = [{ A = 1 }]

[[item]]
name = "Otter Cloak"
effects = [{ save = 1 }]

[[item]]
name = "Gore"
effects = [{ impact_hits = 1 }]

[irrelevant]
magic = ["Bog Charm"]

[left_out]
"needs a table" = ["Mad Dance"]
"""
HOOK = {"when": "charging", "S": 1}
LEVY = {"models": 10, "width": 5, **stats(MAN)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pack.toml").write_text(PACK)
    gear = map(pick, ("Bill Hook", "Grim Flag", "Thorn Mail", "Otter Cloak", "Gore"))
    (tmp_path / "army.ros").write_bytes(roster(unit("Levy", models("Levy", 10, profile("Levy", MAN)), *gear)))
    return tmp_path


def fight(own):
    sides = [
        {"name": name, "unit": [{"name": name, **keys}]} for name, keys in (("Red", own), ("Blue", LEVY))
    ]
    return {
        "system": "regiment",
        "side": sides,
        "contact": [{"unit": "Red", "against": "Blue", "charged": True}],
    }


def load(own, *changes):
    return fracas.load(fight(own), packs="pack.toml", changes=changes)


def red(scenario):
    return scenario.to_dict()["side"][0]["unit"][0]


def chance(scenario):
    return fracas.odds(scenario, rounds=1).wins["Red"]


def named(table):
    return [each.get("name") for each in table.get("effects", ())]


def test_items_give_the_odds_of_the_unit_written_out_in_full():
    short = load(LEVY | {"items": ["bill hooks", "Grim Flag", "Oak Rune x2", "Bog Charm"]})
    full = load(LEVY | {"A": 3, "effects": [HOOK, {"result": 1}]})
    assert chance(short) == pytest.approx(chance(full))
    assert chance(short) > chance(load(LEVY))
    assert red(short)["items"] == ["Bill Hook", "Grim Flag", "Oak Rune ×2"]


def test_a_shipped_item_needs_no_pack_and_no_army():
    table = red(fracas.load(fight(LEVY | {"items": ["Espada de batalla"]})))
    assert (table["items"], table["magic_weapon"], table["effects"][0]["A"]) == (["Sword of Battle"], True, 1)


def test_a_users_entry_overrides_every_spelling_of_a_shipped_one():
    pack = {"pack": "Mine", "item": [{"name": "Sword of Battle", "effects": [{"A": 2}]}]}
    table = red(fracas.load(fight(LEVY | {"items": ["Espada de batalla"]}), packs=[pack]))
    assert table["effects"] == [{"name": "Sword of Battle", "A": 2}]


def test_an_unknown_item_is_an_error_that_suggests_a_known_one():
    with pytest.raises(fracas.InputError, match=r'unit "Red".*items.*"Grim Flagg".*Did you mean "Grim Flag"'):
        load(LEVY | {"items": ["Grim Flagg"]})


def test_a_name_that_armies_disagree_on_needs_the_army():
    def pack(army, bonus):
        return {"pack": army, "armies": [army], "item": [{"name": "Elm Rune", "effects": [{"S": bonus}]}]}

    packs, own = [pack("North", 1), pack("South", 2)], LEVY | {"items": ["Elm Rune"]}
    assert red(fracas.load(fight(own | {"army": "North"}), packs=packs))["effects"][0]["S"] == 1
    with pytest.raises(fracas.InputError, match=r'depends on the army.*"South", "North"'):
        fracas.load(fight(own), packs=packs)


def test_what_is_left_out_comes_first_beside_the_odds():
    scenario = fight(LEVY | {"notes": ["Painted red."]})
    scenario["side"][1]["unit"][0]["items"] = ["Mad Dance"]
    odds = fracas.odds(fracas.load(scenario, packs="pack.toml"), rounds=1)
    assert list(odds.assumptions[:2]) == ["Blue: Left out: Mad Dance.", "Red: Painted red."]


def test_taking_an_item_away_undoes_all_that_it_gave():
    own = LEVY | {
        "gear": ["light armour"],
        "weapon": "spear",
        "items": ["Thorn Mail", "Oak Rune", "Mad Dance"],
    }
    armed, bare = red(load(own)), red(load(own, "Red.items=[]"))
    assert (armed["gear"], armed["weapon"], armed["tactics"]) == (
        ["heavy armour"],
        "hand weapon",
        {"challenge": "issue"},
    )
    assert (bare["gear"], bare["weapon"]) == (["light armour"], "spear")
    assert not any(bare.get(key) for key in ("rules", "effects", "magic_weapon", "tactics", "left_out"))


def test_an_item_is_given_once_however_often_the_scenario_is_read():
    scenario = load(LEVY | {"items": ["Oak Rune", "Oak Rune"]})
    assert fracas.load(scenario.to_dict()).to_dict() == scenario.to_dict()
    assert red(pickle.loads(pickle.dumps(scenario)))["effects"] == [{"name": "Oak Rune ×2", "A": 1}] * 2


def test_an_effect_of_the_items_name_stands_for_it():
    table = red(load(LEVY | {"items": ["Bill Hook"], "effects": [{"name": "Bill hook", "S": 2}]}))
    assert (table["effects"], "stands for Bill Hook" in notes(table)) == (
        [{"name": "Bill hook", "S": 2}],
        True,
    )


def test_a_saved_fight_keeps_the_effects_that_it_began_with(cli, folder):
    (folder / "fight.json").write_text(json.dumps(fight(LEVY | {"items": ["Bill Hook"]})))
    assert cli("play", "fight.json", "--pack", "pack.toml", "--seed", 1, "--rounds", 1).code == 0
    told = cli("replay", 1).out
    (folder / "pack.toml").write_text(PACK.replace("S = 1", "S = 5"))
    for packs in ((), ("--pack=pack.toml",)):
        assert cli("replay", 1, *packs).out == told
        saved = cli("export", 1, *packs).json["scenario"]
        assert saved["side"][0]["unit"][0]["effects"] == [{"name": "Bill Hook", **HOOK}]


@pytest.mark.parametrize(
    ("own", "gone"),
    [
        ({"effects": [HOOK]}, "Bill Hook"),
        ({"effects": [{"name": "Bill hooks", "to_wound": 1}]}, "Bill Hook"),
        ({"effects": [{"name": "Banner", "result": 1}]}, "Grim Flag"),
        ({"impact_hits": 1}, "Gore"),
        ({"save": 4}, "Otter Cloak"),
    ],
)
def test_a_scenario_that_completed_a_unit_by_hand_does_not_count_it_twice(own, gone):
    table = red(load({"from": "army.ros:Levy", **own}))
    assert {"Bill Hook", "Grim Flag", "Gore", "Otter Cloak"} - set(named(table)) == {gone}
    assert f"taken to stand for {gone};" in notes(table)


def test_an_effect_that_stands_for_nothing_is_added_and_a_note_says_so():
    table = red(load({"from": "army.ros:Levy", "effects": [{"name": "Spell", "T": 1}], "rules": ["hatred"]}))
    assert (len(table["effects"]), table["rules"]) == (5, ["hatred", "fear"])
    assert "It also has Bill Hook, Grim Flag" in notes(table)


def test_a_scenario_that_lists_the_items_has_both():
    table = red(load({"from": "army.ros:Levy", "items": ["Bill Hook"], "effects": [HOOK]}))
    assert (named(table), table.get("rules", [])) == (["Bill Hook", None], [])
    assert "so it lacks Grim Flag" in notes(table)


def test_setting_the_effects_tells_which_items_have_lost_theirs():
    table = red(load(LEVY | {"items": ["Bill Hook"]}, "Red.effects=[]"))
    assert (table["effects"], "had from Bill Hook" in notes(table)) == ([], True)


def test_check_counts_the_names_of_a_pack(cli):
    found = cli("check", "pack.toml", "--json").json
    assert [found[key] for key in ("pack", "applied", "irrelevant", "left_out")] == ["House rules", 6, 1, 1]
    assert "sound pack" in cli("check", "pack.toml").out


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (
            '[[item]]\nname = "Pike"\nefects = []',
            'item "Pike": unknown key "efects". Did you mean "effects"?',
        ),
        ('[[item]]\nname = "Pike"\neffects = [{ S = 99 }]', "must be at most 10"),
        ('[[item]]\nname = "Pike"', "it does nothing"),
        ('[[item]]\nname = "bill-hooks"\nrules = ["fear"]', "two entries for one name"),
        ('[[item]]\nname = "Bog Charm"\nrules = ["fear"]', "two entries for one name"),
        ('[[unit]]\nitems = ["Grim Flagg"]', 'Did you mean "Grim Flag"?'),
        ('[[unit]]\narmy = "skavn"', 'Did you mean "skaven"?'),
        ('[[item]]\nname = "Pike"\nonly = ["clasic"]\nrules = ["fear"]', 'Did you mean "classic"?'),
        ("[[item]", "not valid TOML"),
    ],
)
def test_a_fault_in_a_pack_is_named(cli, folder, more, cause):
    (folder / "pack.toml").write_text(f"{PACK}\n{more}")
    for command in (("check", "pack.toml"), ("import", "army.ros", "--pack", "pack.toml")):
        run = cli(*command)
        assert (run.code, "pack.toml" in run.err, cause in run.err) == (2, True, True), run.err


def test_a_pack_in_french(folder):
    item = 'nom = "Serpe"\naussi = ["Vouge"]\neffets = [{ F = 1 }]\nrègles = ["peur"]'
    text = f'paquet = "Maison"\n[[objet]]\n{item}'
    (folder / "pack.toml").write_text(text, encoding="cp1252")
    table = red(load(LEVY | {"objets": ["Vouge"]}))
    assert (table["effects"], table["rules"]) == ([{"name": "Serpe", "S": 1}], ["fear"])


def test_a_fight_with_no_items_reads_no_pack():
    code = (
        "import sys, fracas;"
        "fracas.load('shield-wall'); assert 'fracas.systems.regiment.packs.library' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
