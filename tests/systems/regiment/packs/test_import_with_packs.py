"""An invented army's roster, read with an invented pack."""

import json
import tomllib

import pytest

import fracas
from army_lists import (
    HORSE,
    MAN,
    armour,
    force,
    hero,
    models,
    node,
    notes,
    pick,
    profile,
    roster,
    rule,
    unit,
)

DEFINITIVE = "0d13-7737-ea86-4662"
PACK = tomllib.loads("""
pack = "Marchlands"
armies = ["Marchlands"]

[[unit]]
except = ["Bog Ogre"]
keywords = ["human"]
items = ["Marcher's Pace"]

[[unit]]
named = ["Zealot"]
is = ["troops", "on foot"]
rules = ["stubborn"]
without = ["Marcher's Pace"]

[[unit]]
with = ["Oak Rune"]
keywords = ["#runed"]

[[mount]]
named = ["Elk"]
rules = ["thick-skinned"]
items = ["Antlers"]

[[item]]
name = "Marcher's Pace"
effects = [{ flee = 1 }]

[[item]]
name = "Antlers"
effects = [{ when = "charging", S = 1 }]

[[item]]
name = "Bill Hook"
also = ["Podadera", "Bil Hook"]
effects = [{ when = "charging", S = 1 }]

[[item]]
name = "Bill Hook"
only = ["definitive"]
effects = [{ when = "first round", S = 1 }]

[[item]]
name = "Oak Rune"
stacks = true
magic_weapon = true
effects = [{ A = 1 }]

[[item]]
name = "Ash Rune"
effects = [{ ward = 6 }]

[[item]]
name = "Ash Rune"
count = 2
effects = [{ ward = 5 }]

[[item]]
name = "Old Blood"
in_profile = ["definitive rosters"]
profile = { W = 1 }
effects = [{ WS = 2 }, { when = "charging", I = 1 }]

[[item]]
name = "Otter Cloak"
effects = [{ save = 1 }]

[[item]]
name = "Reed Bow"
missile = "short bow"

[[item]]
name = "Fen Lantern"
rules = ["fear"]
left_out = "it also dazzles"

[irrelevant]
magic = ["Bog Charm", "Hedge Magic Level #"]

[left_out]
"needs a table" = ["Mad Dance"]
""")
CAPTAIN = "4 5 5 4 4 2 5 3 8"


def imported(*selections, **game):
    return fracas.import_army(roster(*selections, **game), packs=PACK)["units"]


def levy(*more, name="Levy", cells=MAN):
    return unit(name, models(name, 10, profile(name, cells)), *more)


def one(*more, **keys):
    return imported(levy(*more, **keys))[0]


def captain(*more, **game):
    return imported(hero("Captain", profile("Captain", CAPTAIN), *more), **game)[0]


def effects(member, name):
    return [
        {key: each[key] for key in each.keys() - {"name"}}
        for each in member.get("effects", ())
        if each["name"] == name
    ]


def test_a_unit_has_what_its_army_has_though_the_list_does_not_say_so():
    table = one()
    assert (table["keywords"], table["items"], table["left_out"]) == (["human"], ["Marcher's Pace"], [])
    assert effects(table, "Marcher's Pace") == [{"flee": 1}]
    assert "keywords" not in one(name="Bog Ogres")


def test_a_row_picks_units_by_name_and_kind_and_can_take_away():
    zealots = one(name="Fen Zealots")
    assert (zealots["rules"], "items" in zealots, "effects" in zealots) == (["stubborn"], False, False)
    assert "rules" not in imported(hero("Zealot", profile("Zealot", CAPTAIN)))[0]


def test_a_mount_is_known_by_its_name_and_has_an_item_once():
    riders = one(pick("Elk", profile("Elk", HORSE), rule("Antlers"), group="Mounts"))
    assert (riders["mount"]["rules"], effects(riders, "Antlers")) == (["thick-skinned"], [])
    assert effects(riders["mount"], "Antlers") == [{"when": "charging", "S": 1}]


@pytest.mark.parametrize(
    "name",
    ["BILL HOOKS", "Billhook", "Bil Hook", "Podadera", "The Bill Hook (Magic Weapon)", "Bill Hook (Levy)"],
)
def test_the_spellings_of_a_name(name):
    table = one(pick(name))
    assert (table["items"][0], table["left_out"]) == ("Bill Hook", [])


@pytest.mark.parametrize("name", ["Bill Hock", "Bill Hook (against giants)", "Great Bill Hook"])
def test_a_name_is_never_guessed(name):
    table = one(pick(name))
    assert (effects(table, "Bill Hook"), table["left_out"]) == ([], [name])


def test_one_name_means_another_thing_in_another_data_set():
    [table] = imported(levy(pick("Podadera")), game=DEFINITIVE)
    assert effects(table, "Bill Hook") == [{"when": "first round", "S": 1}]


def test_each_name_is_applied_irrelevant_or_left_out():
    names = (
        "Bill Hook",
        "Bog Charm (one use)",
        "Hedge Magic Level 3",
        "Mad Dance",
        "Fen Lantern",
        "Sea Legs",
    )
    table = one(*map(pick, names))
    assert sorted(table["left_out"]) == ["Fen Lantern", "Mad Dance", "Sea Legs"]
    assert (table["rules"], table["notes"][0].startswith("Left out: ")) == (["fear"], True)
    assert "Bog Charm" not in notes(table)


def test_a_rule_that_is_hung_on_plain_gear_is_not_lost():
    table = one(pick("Great Weapon", rule("Strikes Last"), rule("Bill Hook"), rule("Rusty Edge")))
    assert (table["weapon"], table["left_out"], "rules" in table) == ("great weapon", ["Rusty Edge"], False)
    assert "Bill Hook" in table["items"]


@pytest.mark.parametrize(
    "runes",
    [
        [pick("Oak Rune", number=3)],
        [pick("Oak Rune")] * 3,
        [pick("Oak Rune x3")],
        [pick("2 Oak Runes"), pick("Oak Rune")],
    ],
)
def test_runes_stack(runes):
    table = captain(pick("Great Weapon"), *runes)
    assert effects(table, "Oak Rune ×3") == [{"A": 1}] * 3
    assert (table["weapon"], table["magic_weapon"], "#runed" in table["keywords"]) == (
        "hand weapon",
        True,
        True,
    )


@pytest.mark.parametrize(("number", "ward"), [(1, 6), (2, 5), (3, 5)])
def test_runes_that_do_not_simply_add(number, ward):
    table = captain(pick("Ash Rune", number=number))
    assert [each["ward"] for each in table["effects"] if "ward" in each] == [ward]


def test_a_bonus_that_the_list_has_put_into_the_profile_is_not_given_again():
    plain, included = captain(pick("Old Blood")), captain(pick("Old Blood"), game=DEFINITIVE)
    charging = {"when": "charging", "I": 1}
    assert (plain["profile"]["W"], effects(plain, "Old Blood")) == (3, [{"WS": 2}, charging])
    assert (included["profile"]["W"], effects(included, "Old Blood")) == (2, [charging])


@pytest.mark.parametrize(("cell", "save", "bonus"), [("-", None, 1), ("5+", None, 1), ("4+", 4, 0)])
def test_nor_is_one_that_it_has_put_into_the_save(cell, save, bonus):
    # Light armour and the cloak make 5+. A better cell is the whole save.
    table = one(pick("Light Armour"), pick("Otter Cloak", armour("Otter Cloak", "6+")), cells=f"{MAN} {cell}")
    assert (table.get("save"), effects(table, "Otter Cloak")) == (save, [{"save": 1}] * bonus)
    assert table["gear"] == ["light armour"]


def test_a_champions_item_is_his_alone():
    reeve = pick(
        "Reeve", profile("Reeve", "4 3 3 3 3 1 3 2 7"), pick("Bill Hook"), pick("Flail"), group="Command"
    )
    table = one(reeve)
    assert (effects(table, "Bill Hook"), len(effects(table["champion"], "Bill Hook"))) == ([], 1)
    assert (table["weapon"], table["champion"]["weapon"], table["left_out"]) == ("hand weapon", "flail", [])


def test_a_champions_armour_replaces_the_troopers_and_he_keeps_their_shield():
    reeve = pick("Reeve", profile("Reeve", "4 3 3 3 3 1 3 2 7"), pick("Heavy Armour"), group="Command")
    table = one(reeve, pick("Light Armour"), pick("Shield"), pick("Spears"))
    assert (table["gear"], table["champion"]["gear"]) == (
        ["light armour", "shield"],
        ["shield", "heavy armour"],
    )
    assert "weapon" not in table["champion"]


def test_a_missile_weapon():
    assert one(pick("Reed Bows"))["missile"] == {"weapon": "short bow"}


def test_a_mercenary_lacks_the_rules_of_the_army_that_hires_him():
    hired = one(node("category", name="Regiment of Renown"), pick("Bill Hook"))
    assert hired["items"] == ["Bill Hook"]


def test_each_force_has_its_own_pack():
    home, allies = imported(force(levy()), force(levy(pick("Bill Hook")), army="Far Isles"))
    assert ("items" in home, "items" in allies, allies["left_out"]) == (True, False, ["Bill Hook"])
    assert 'no pack is for "Far Isles"' in notes(allies)


def test_a_spreadsheet_has_army_rules_only_if_it_names_the_army():
    text = "Name,Army,M,WS,BS,S,T,W,I,A,Ld,Items\nA,Marchlands,{0},Old Blood\nB,,{0},Old Blood"
    named, unnamed = fracas.import_army(text.format(MAN.replace(" ", ",")).encode(), packs=PACK)["units"]
    assert (named["items"], unnamed["items"]) == (["Old Blood", "Marcher's Pace"], ["Old Blood"])
    assert all(each in notes(unnamed) for each in ("no army-wide rules", "not to be in its profile yet"))


def test_a_herd_has_two_kinds_each_with_its_own_gear():
    big, small = profile("Ram", "5 4 3 3 4 1 3 1 6"), profile("Yearling", "5 3 3 3 3 1 3 1 6")
    gear = pick("Spears", group="Yearling weapons"), pick("Flails", group="Ram weapons"), pick("Shields")
    [herd] = imported(
        unit("Flock", big, small, models("Rams", 4), models("Yearlings", 12), rule("Fear"), *gear)
    )
    second = herd["mixed"]
    assert (herd["models"], herd["profile"]["T"], herd["weapon"], herd["gear"]) == (
        16,
        4,
        "flail",
        ["shield"],
    )
    assert (second["models"], second["profile"]["T"], second["weapon"]) == (12, 3, "spear")
    assert (second["gear"], second["rules"], second["keywords"]) == (["shield"], ["fear"], ["human"])


def test_a_lone_leader_among_the_models_is_the_champion():
    elder = models("Elder", 1, profile("Elder", "4 4 3 4 3 1 3 2 7"))
    table = one(elder)
    assert (table["models"], table["champion"]["profile"]["S"], "mixed" in table) == (11, 4, False)


def test_the_listing_reads_like_an_army_list_in_each_language(cli, tmp_path):
    gear = map(pick, ("Halberds", "Heavy Armour", "Otter Cloak", "Bog Charm", "Mad Dance", "Reed Bow"))
    (path := tmp_path / "army.ros").write_bytes(roster(levy(*gear, rule("Fear"))))
    (pack := tmp_path / "pack.json").write_text(json.dumps(PACK))
    lines = [each.strip() for each in cli("import", path, "--pack", pack).out.splitlines()]
    assert lines[3:9] == [
        "10 models, infantry",
        "M 4  WS 3  BS 3  S 3  T 3  W 1  I 3  A 1  Ld 7",
        "Equipment: halberd, heavy armour, short bow, armour save 4+",
        "Special rules: fear, Otter Cloak, Reed Bow, Marcher's Pace",
        "! Left out: Mad Dance.",
        "No bearing on close combat: Bog Charm.",
    ]
    assert lines[-1] == "1 entry. 1 has something left out."
    for language, words in (("fr", ("CC 3", "hallebarde", "peur")), ("es", ("HA 3", "alabarda", "miedo"))):
        shown = cli("import", path, "--pack", pack, "--lang", language).out
        assert all(each in shown for each in words)
        assert not any(
            each in "".join(shown.splitlines()[:9]) for each in ("models", "infantry", "armour", "entry")
        )


def test_a_detachment_knows_its_parent():
    guards = levy(name="Guard")
    guards.set("group", "Detachments")
    _first, parent, detachment = imported(levy(), levy(guards))
    assert (parent["name"], detachment["parent"], "parent" in parent) == ("Levy 2", "Levy 2", False)


def test_a_machines_overseer_is_a_second_kind_of_crewman():
    bully = pick("Overseer", profile("Overseer", "4 3 3 3 4 1 2 1 8"), pick("Light Armour"))
    crew = models("Crew", 3, profile("Gunner", MAN))
    [sling] = imported(unit("Great Sling", profile("Sling", "- - - - 7 3 - - -"), crew, bully))
    assert (sling["models"], sling["left_out"], "gear" in sling) == (4, [], False)
    assert (sling["mixed"]["profile"]["Ld"], sling["mixed"]["gear"]) == (8, ["light armour"])


def test_a_hired_regiments_second_hero_is_a_character_in_it():
    def named(role, name, cells):
        return pick(role, profile(name, cells), group="Command")

    command = named("Ash", "Ash", CAPTAIN), named("Standard Bearer", "Elm", "4 4 4 4 3 1 3 2 7")
    troops, elm = imported(levy(node("category", name="Regiment of Renown"), *command, pick("Halberds")))
    assert (troops["models"], troops["command"], troops["champion"]["profile"]["WS"]) == (
        9,
        ["champion", "standard"],
        5,
    )
    assert (elm["name"], elm["joins"], elm["weapon"], elm["profile"]["S"]) == ("Elm", "Levy", "halberd", 4)


def shipped(army, *selections):
    return fracas.import_army(roster(force(*selections, army=army)))["units"]


def test_knights_stand_in_a_lance():
    horse = pick("Warhorse", profile("Warhorse", HORSE), group="Mounts")
    [knights] = shipped("Bretonnia", levy(horse, rule("Knights Vow"), name="Knights of the Realm"))
    assert (knights["width"], "lance formation" in knights["rules"], knights["left_out"]) == (3, True, [])


def test_a_giant_fights_by_its_table_and_not_by_a_stand_in():
    cells = profile("Giant", "5 2 2 7 6 7 2 Special 9")
    [giant] = shipped("Orcs and Goblins", unit("Giant", cells, rule("Giant Special Attacks")))
    assert (giant["profile"]["A"], "stands in" in notes(giant)) == (0, False)
    assert any(each.get("on") == "its turn to strike" for each in giant["effects"])


def test_a_steam_tank_has_hull_points_though_its_list_gives_it_no_wounds():
    [tank] = shipped("The Empire", unit("Steam Tank", profile("Steam Tank", "- 2 3 5 - - - 0 9")))
    assert (tank["profile"]["W"], "hull" in tank["rules"]) == (25, True)


def test_the_bell_is_its_riders_mount():
    bell = pick("Screaming Bell", profile("Screaming Bell", "- 0 - 4 5 7 0 0 -"), group="Mounts")
    [seer] = shipped("Skaven", hero("Grey Seer", profile("Grey Seer", CAPTAIN), bell))
    assert (seer["mount"]["profile"]["W"], "pushed" in seer["mount"]["rules"]) == (7, True)
