from pathlib import Path

import pytest

import fracas
from army_lists import notes, read, stats

LISTS = Path(__file__).parents[1] / "faults" / "lists"
HEADINGS = "Name # Type M WS BS S T W I A Ld AS WSv Mgc Cost\n"


def plain(table):
    return {key: value for key, value in table.items() if key != "notes"}


def test_army_builder_rows_have_a_count_a_type_saves_and_a_cost():
    army = fracas.import_army(LISTS / "army-builder.txt")
    [unit] = army["units"]
    assert army["warnings"] == []
    assert (unit["name"], unit["models"], unit["type"], unit["points"]) == (
        "Halberdiers",
        20,
        "infantry",
        150,
    )
    assert (unit["profile"], unit["champion"]["profile"]["A"]) == (stats("4 3 3 3 3 1 3 1 7"), 2)
    assert (unit["weapon"], unit["gear"]) == ("halberd", ["light armour", "shield"])
    assert sorted(unit["command"]) == ["champion", "musician", "standard"]
    assert "save" not in unit  # the list's 5+ counts a shield, which a halberd leaves no hand for


def test_army_builders_short_headings_and_a_champion_known_by_his_profile():
    [unit] = fracas.import_army(LISTS / "army-builder-short.txt")["units"]
    assert (unit["name"], unit["models"], unit["points"], unit["save"]) == ("Swordsmen", 20, 160, 5)
    assert (unit["profile"], unit["champion"]["profile"]["A"]) == (stats("4 4 3 3 3 1 4 1 7"), 2)
    assert '"Duellist" is taken as its champion' in notes(unit)


def test_army_builder_mounts_heroes_and_blank_cells():
    army = read(
        HEADINGS + "Riders (5#, 130 pts)\n"
        "Riders 4 Ca 4 4 3 3 3 1 3 1 8 2+ 130\nLance; Heavy Armour; Shield\n"
        "First Rider 1 Ca 4 4 3 3 3 1 3 2 8 2+ [16]\nLance; Pistol\n"
        "Warhorse 5 - 8 3 0 3 3 1 3 1 5 [0]\n"
        "Seer 1 In 4 3 3 3 3 2 3 1 7 - 4+ 2 95\nComposition: Hero\n"
        "Levy 10 In 4 3 3 3 3 1 3 1 7 40\n"
        "Stragglers 10 In 4 3 3 3 3 1 3\n"
    )
    riders, seer, levy = army["units"]
    assert (riders["models"], riders["points"], riders["mount"]["profile"]["M"]) == (5, 130, 8)
    assert (riders["weapon"], "Pistol" in notes(riders)) == ("lance", True)
    assert (seer["ward"], seer["points"], seer["character"], "Mgc: 2" in notes(seer)) == (4, 95, True, True)
    assert (levy["models"], levy["points"], "save" in levy) == (10, 40, False)
    assert ["Stragglers" in each for each in army["warnings"]] == [True]


def test_a_sentence_glued_to_a_score():
    [wolf] = fracas.import_army(LISTS / "glued.txt")["fighters"]
    assert plain(wolf) == {"name": "LOUP", "skill": 7, "stamina": 6}
    assert "Vous fuyez." in notes(wolf)


@pytest.mark.parametrize(
    "text",
    ["IMP SKILL 7STAMINA 6If you win", "IMP SKILL 7 STAMINA 6À vous", "SKILL STAMINA\nIMP 7 6You flee"],
)
def test_other_lost_spaces(text):
    assert [plain(each) for each in read(text)["fighters"]] == [{"name": "IMP", "skill": 7, "stamina": 6}]


@pytest.mark.parametrize(
    "text",
    [
        "HYDRA SKILL 9 STAMINA 12 ATTACKS 2",
        "HYDRA SKILL 9 ATTACKS 2 STAMINA 12",
        "HYDRA SKILL 9 STAMINA 12 2 Attacks",
        "HYDRA HABILETÉ : 9 ENDURANCE : 12 ATTAQUES : 2",
        "HYDRA DESTREZA 9 RESISTENCIA 12 ATAQUES 2",
        "SKILL STAMINA ATTACKS\nHYDRA 9 12 2",
    ],
)
def test_attacks_in_a_block(text):
    assert read(text)["fighters"] == [{"name": "HYDRA", "skill": 9, "stamina": 12, "attacks": 2}]


@pytest.mark.parametrize(
    "text", ["It attacks\nSKILL STAMINA\nIMP 7 6", "IMP SKILL 7 STAMINA 6\nIt attacks 2 of you at a time."]
)
def test_attacks_in_prose_is_no_label(text):
    assert [plain(each) for each in read(text)["fighters"]] == [{"name": "IMP", "skill": 7, "stamina": 6}]


@pytest.mark.parametrize(
    "text",
    [
        "Tyren (défense 8, protection 1, vie 4, esquive 2)",
        "Tyren (de\u0301fense : 8 ; protection : 1 ; vie : 4 ; esquive : 2).",
        "Tyren (defence 8, protection 1, life 4, dodge 2)",
        "**Tyren**: Defense 8, Protection 1, Life 4, Dodge 2",
        "Tyren (defensa 8, protección 1, vida 4, esquiva 2)",
        "Tyren\nDefence: 8\nProtection: 1\nLife: 4\nDodge: 2\n",
    ],
)
def test_a_firefight_stat_line(text):
    army = read(text)
    [tyren] = army["fighters"]
    assert (army["system"], army["warnings"]) == ("firefight", [])
    assert plain(tyren) == {
        "name": "Tyren",
        "initiative": 4,
        "defence": 8,
        "life": 4,
        "protection": 1,
        "dodge": 2,
    }
    assert "initiative: the text gives none" in notes(tyren)


def test_a_weapon_belongs_to_the_fighter_before_it():
    army = read(
        "Mira (initiative 5, défense 7, vie 4, vif) porte un fusil "
        "(visée totale : +8, dommages 3, portée 40 m)\n"
        "Drone (defence 5, morale 3, armour 6), with a claw (aim 4, damage 2, melee) "
        "and a dart (aim 3, damage 1)\n"
        "Ghost (defence 9, dodge 2), with a gun (aim 1, damage 1)"
    )
    mira, drone = army["fighters"]
    assert (mira["initiative"], mira["quick"]) == (5, True)
    assert mira["weapon"] == [{"name": "fusil", "aim": 8, "damage": 3, "range": 40}]
    assert drone["weapon"] == [
        {"name": "claw", "aim": 4, "damage": 2, "melee": True},
        {"name": "dart", "aim": 3, "damage": 1, "range": 50},
    ]
    assert all(each in notes(drone) for each in ('"dart" has no range', "morale 3"))
    assert '"Ghost" is left out' in army["warnings"][0]


@pytest.mark.parametrize(
    ("source", "name", "advice"),
    [
        (LISTS / "text-export.txt", "text export of BattleScribe", ".ros"),
        (LISTS / "text-export-new-recruit.txt", "text export of New Recruit", ".ros"),
        (LISTS / "list.owb.json", "Old World Builder", ".ros"),
        (LISTS / "new-recruit-catalogue.json", "New Recruit's JSON", ".cat"),
        (
            b'++ Core [90 pts] ++\n20 Levy [90 pts]\nCreated with "Old World Builder"',
            "Old World Builder",
            ".ros",
        ),
        (b"Levy [90 pts]: Musician, Shield, Standard\nRiders [80 pts]: Lance", "army list in text", ".ros"),
        (b"<!DOCTYPE html>\n<html><body><h1>My army</h1></body></html>", "HTML", ".ros"),
        (b"<html><head><meta charset=utf-8></head><body>Levy<br></body></html>", "HTML", ".ros"),
    ],
)
def test_an_export_without_profiles_is_refused_by_name(source, name, advice):
    with pytest.raises(fracas.InputError) as refusal:
        fracas.import_army(source)
    assert name in str(refusal.value)
    assert advice in str(refusal.value)


def test_a_text_export_that_shows_its_profiles_is_read():
    text = (LISTS / "text-export.txt").read_text() + "\nSpearman M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7\n"
    assert [each["name"] for each in read(text)["units"]] == ["Spearman"]
