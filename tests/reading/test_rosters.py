import json

import pytest

import fracas
from army_lists import (
    HORSE,
    MAN,
    SPANISH,
    as_json,
    cost,
    force,
    hero,
    models,
    node,
    notes,
    only,
    pick,
    profile,
    read,
    roster,
    roster_tree,
    rule,
    spearmen,
    stats,
    unit,
    weapon,
    zipped,
)


def test_a_regiment_with_its_command_gear_and_points():
    levy = only(spearmen("Levy", cost(2, " Casting Dice"), rule("Stubborn "), customName="Old Guard"))
    assert {key: value for key, value in levy.items() if key != "notes"} == {
        "name": "Levy",
        "models": 20,
        "left_out": ["Rag of Omens"],
        "type": "infantry",
        "profile": stats(MAN),
        "weapon": "spear",
        "gear": ["shield", "light armour"],
        "command": ["champion", "standard"],
        "champion": {"profile": stats("4 4 3 3 3 1 3 2 7")},
        "rules": ["stubborn"],
        "points": 175,
    }
    assert all(each in notes(levy) for each in ("Old Guard", "Rag of Omens", '"spear" is assumed', "base: "))


FORMS = {
    "rosz": lambda: zipped({"__MACOSX/._a.ros": b"\0\5", "Watch #1, [mine].ros": roster(spearmen("Levée"))}),
    "json": lambda: json.dumps({"roster": as_json(roster_tree(spearmen("Levée")))}),
    "utf-16": lambda: roster(spearmen("Levée")).decode().encode("utf-16"),
    "windows-1252": lambda: roster(spearmen("Levée")).decode().encode("cp1252"),
    "indented": lambda: b"\xef\xbb\xbf\r\n" + roster(spearmen("Levée")).replace(b"><", b">\r\n  <"),
    "decimals": lambda: roster(spearmen("Levée")).replace(b'"120"', b'"120.0"').replace(b'"20"', b'"20.0"'),
    "armor": lambda: roster(spearmen("Levée")).replace(b"Light Armour", b" LIGHT  ARMOR"),
    "no groups": lambda: roster(spearmen("Levée")).replace(b" group=", b" other="),
    "renamed": lambda: roster(spearmen("Levée"), game_name="Our club's rules"),
    "another data set": lambda: roster(spearmen("Levée"), game="1", game_name="Warhammer Fantasy 6th ed"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_roster_reads_alike(form):
    assert read(FORMS[form]()) == read(roster(spearmen("Levée")))


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("1", "Siege of Stars 2"),
        ("1", "Warhammer 40,000 6th Edition"),
        ("779f-c127-a94a-bf00", "WFB 6 and 7"),
    ],
)
def test_another_game_is_refused_by_name_though_its_columns_are_the_same(game, name):
    with pytest.raises(fracas.InputError, match=name):
        read(roster(spearmen(), game=game, game_name=name))


@pytest.mark.parametrize(
    "parts",
    [
        [profile("Horse", HORSE), profile("Outrider", MAN), models("Outrider", 5)],
        [profile("Horse", HORSE), models("Outrider", 5, profile("Outrider", MAN))],
        [models("Outrider", 5, profile("Outrider", MAN)), pick("Nag", profile("Strider", HORSE))],
        [profile("Outrider", MAN), profile("Wolf", HORSE.replace("0", "3")), models("Wolf rider", 5)],
    ],
)
def test_a_mount_is_found_wherever_it_hangs(parts):
    riders = only(unit("Wolf Outriders", *parts, pick("Spears", weapon("Spears (Infantry)"))))
    assert (riders["models"], riders["type"], riders["weapon"]) == (5, "cavalry", "spear")
    assert (riders["profile"], riders["mount"]["profile"]["M"]) == (stats(MAN), 8)


def test_a_profile_that_is_neither_trooper_nor_mount_is_named_and_its_gear_stays_its_own():
    mob = only(
        unit(
            "Slingers",
            profile("Brute", "4 3 2 3 3 1 3 1 7"),
            profile("Slinger", MAN),
            models("Slingers", 12),
            pick("Whirlers", profile("Whirler", "2D6 Special _ 5 3 1 3 D6 10"), rule("Frenzy")),
            pick("Overseer", profile("Overseer", "4 4 3 4 4 1 2 1 8"), pick("Heavy Armour")),
        )
    )
    assert (mob["models"], mob["profile"]) == (12, stats(MAN))
    assert not {"mount", "champion", "gear", "rules"} & mob.keys()
    assert all(name in notes(mob) for name in ("Brute", "Whirlers", "Overseer"))


def test_a_character_whose_only_profile_is_on_an_upgrade():
    steed = pick("Courser with Barding", profile("Courser", HORSE), group="Mounts (some only)")
    line = pick("Old Blood", profile("Old Blood", "6 8 4 5 4 2 6 3 7"), steed, pick("Lance (if mounted)"))
    thrall = only(hero("Thrall", line, pick("Battle Standard Bearer")))
    assert (thrall["profile"]["WS"], thrall["weapon"], thrall["gear"]) == (8, "lance", ["barding"])
    assert (thrall["character"], thrall["battle_standard"], thrall.get("command")) == (True, True, None)


def test_a_magic_weapon_must_be_used_and_a_common_one_has_its_power():
    items = pick("Magic Items", pick("Sword of Might"), pick("Charm of Gulls", rule("Terror")))
    captain = only(hero("Captain", profile("Captain", MAN), pick("Great Axe", weapon("Great Weapon")), items))
    assert (captain["weapon"], captain["magic_weapon"], captain["gear"]) == (
        "hand weapon",
        True,
        ["great weapon"],
    )
    assert [(each["name"], each["S"]) for each in captain["effects"]] == [("Sword of Might", 1)]
    assert "rules" not in captain
    assert "Charm of Gulls" in notes(captain)


def test_a_war_machine_is_its_crew_and_a_chariot_is_one_model():
    machine = profile("Engine", "- - - - 7 3 - - -")
    body, crew = profile("Wain", "- - - 5 5 4 - D6 -"), profile("Crew", "- 4 4 3 - - 5 1 8 4+")
    cannon, first, second, wains = read(
        roster(
            unit("Bombard", machine, profile("Crew", MAN), pick("3 Crew", pick("Light Armour"))),
            unit(
                "Bolters",
                models("Bolter", 2, models("Crew", 6, profile("Man", MAN)), models("Engine", 2, machine)),
            ),
            unit(
                "Wains",
                crew,
                profile("Ox", HORSE),
                body,
                models("Wain", 2, models("Crew", 6), pick("Scythed wheels")),
            ),
        )
    )["units"]
    assert (cannon["models"], cannon["type"], cannon["profile"]) == (3, "war machine", stats(MAN))
    assert (cannon["gear"], first["models"], second["models"]) == (["light armour"], 3, 3)
    assert (wains["models"], wains["type"], wains["profile"]) == (2, "chariot", {"S": 5, "T": 5, "W": 4})
    assert (wains["crew"]["count"], wains["save"], wains["gear"]) == (3, 4, ["scythes"])
    assert "mount: the list gives no count, so 2 is assumed" in notes(wains)


@pytest.mark.parametrize("where", [{"group": "Detachments"}, {}])
def test_detachments_nested_forces_and_repeated_names_are_all_kept(where):
    detached = pick(
        "Pickets", profile("Picket", MAN), models("Picket", 8, cost(40)), pick("Halberds"), **where
    )
    general = hero("Baron", profile("Baron", MAN), pick("General"))
    army = read(roster(force(spearmen("Levy", detached), general, force(spearmen(), general))))
    assert [(each["name"], each["models"], each["points"]) for each in army["units"]] == [
        ("Levy", 20, 175), ("Pickets", 8, 40), ("Baron", 1, 0), ("Levy 2", 20, 175), ("Baron 2", 1, 0),
    ]  # fmt: skip
    assert [each["weapon"] for each in army["units"][:2]] == ["spear", "halberd"]
    assert [each["name"] for each in army["units"] if each.get("general")] == ["Baron"]


def test_models_of_two_kinds_add_up_and_packs_get_a_warning():
    elder = models("Elder", 1, profile("Elder", "4 5 3 4 3 1 3 2 7"))
    hulk, driver = profile("Hulk", "6 3 0 5 4 3 3 3 5"), profile("Packmaster", "6 3 3 3 3 1 4 1 5")
    army = read(
        roster(
            unit("Zealots", elder, models("Zealot", 11, profile("Zealots", MAN))),
            unit(
                "Hulks",
                models("Hulk Pack", 2),
                pick("Packmaster", driver, pick("Shield")),
                pick("Hulk", hulk),
            ),
        )
    )
    zealots, hulks = army["units"]
    assert (zealots["models"], zealots["profile"]) == (12, stats(MAN))
    assert (hulks["models"], hulks["type"], hulks["profile"]["S"], hulks.get("gear")) == (2, "ogre", 5, None)
    assert [warning.split(":")[0] for warning in army["warnings"]] == ["Zealots", "Hulks"]


@pytest.mark.parametrize(
    ("cell", "gear", "save"),
    [
        ("5+", [pick("Light Armour"), pick("Shield")], None),
        ("4+", [pick("Full Plate Armour"), pick("Shield")], None),
        ("4+", [pick("Scaly Skin (6+)", rule("Scaly Skin 6+")), pick("Shield")], None),
        ("3+(1+)", [pick("Gromril Armour"), pick("Shields")], None),
        ("7", [], None),
        ("+1", [], None),
        ("5", [], 5),
        ("2+", [pick("Light Armour")], 2),
        ("_", [pick("Armour Save:4+")], 4),
    ],
)
def test_a_save_cell_is_never_added_to_the_gear(cell, gear, save):
    guard = only(unit("Guard", models("Guard", 10, profile("Guard", f"{MAN} {cell}")), *gear))
    assert guard.get("save") == save


def test_only_the_best_suit_of_armour_is_worn():
    guard = only(spearmen("Guard", pick("Heavy Armour"), pick("Shields")))
    assert guard["gear"] == ["shield", "heavy armour"]


def test_a_rule_is_known_by_its_whole_name_and_a_weapon_keeps_its_own():
    names = ("Fear Elves", "Hatred (Giants)", "Frenzy: Wild Folk ", "Immune to Psycology ", "Ward save 5+")
    wild = only(
        spearmen("Wild Folk", *map(rule, names), pick("Handgun", weapon("Handgun"), rule("Armour Piercing")))
    )
    assert (wild["rules"], wild["ward"]) == (["frenzy", "immune to psychology"], 5)
    assert (wild["left_out"][1:], wild["missile"]) == (
        ["Fear Elves", "Hatred (Giants)"],
        {"weapon": "handgun"},
    )


def test_an_undead_army_is_taken_to_be_undead_and_says_so():
    army = force(
        spearmen("Risen"), spearmen("Thralls", rule("Alive!")), rule("Dark Winds"), army="Vampire Counts"
    )
    risen, thralls = read(roster(army))["units"]
    assert (risen["rules"], thralls.get("rules")) == (["undead"], None)
    assert "taken to be undead" in notes(risen)
    assert "Dark Winds" in notes(thralls)


def test_odd_cells_are_read_with_a_note():
    odd = only(unit("Odd", models("Odd", 3, profile("Odd", "2D6 3(4) . 4+1 4* 3 0 1d6+1 .7 - - 30 40x40"))))
    assert odd["profile"] == {"M": 7, "WS": 3, "S": 4, "T": 4, "W": 3, "I": 0, "A": "D6+1", "Ld": 7}
    assert (odd["type"], odd["base"], odd.get("unit_strength")) == ("ogre", 40, None)
    assert all(cell in notes(odd) for cell in ("2D6", "3(4)", "4+1", "4*", "30"))


def test_a_unit_that_cannot_be_read_is_named_and_the_rest_import():
    giant = unit("Colossus", profile("Colossus", "6 3 3 6 Special 5 3 3 10"))
    broken = unit("Smudge", profile("Smudge", MAN), models("Smudge", "many"))
    army = read(roster(pick("Allow heroes?"), giant, broken, unit("Ghost"), spearmen()))
    assert [each["name"] for each in army["units"]] == ["Levy"]
    assert all(name in " ".join(army["warnings"]) for name in ("Allow heroes?", "Colossus", "many", "Ghost"))


def test_a_spanish_roster():
    def modelo(name, cells):
        return profile(name, cells, SPANISH, "Modelo")

    def jinetes(lanza):
        return unit(
            "Jinetes del Alba",
            modelo("Jinete del Alba", "- 4 3 3 3 1 3 1 8 _ Caballería,Humano 2"),
            modelo("Alférez", "- 4 3 3 3 1 3 2 8"),
            profile("Armadura pesada", "5+", ["TSA"], "Armadura"),
            node("rule", name="Furia asesina"),
            pick("Jinetes del Alba", cost(144, "puntos"), pick(lanza, number=6), number=6),
            pick("Grupo de mando", pick("Músico"), *[pick("Alférez")] * (lanza == "Lanza de caballería")),
            pick("Caballo con barda", modelo("Caballo", "20 3 - 3 - _ 3 1 5 +1")),
        )

    enanos = unit("Mineros", modelo("Minero", "8 4 3 3 4 1 2 1 9"), pick("Mineros", number=10))
    army = roster(
        jinetes("Lanza de caballería"), jinetes("Lanza (caballería)"), enanos, game="5e75-a17b-a3f4-ab3b"
    )
    first, second, miners = read(army)["units"]
    assert (first["models"], first["points"], first["mount"]["profile"]["M"]) == (6, 144, 8)
    assert (first["weapon"], sorted(first["gear"]), first["rules"]) == (
        "lance",
        ["barding", "heavy armour"],
        ["frenzy"],
    )
    assert (first["profile"]["A"], first["champion"]["profile"]["A"]) == (1, 2)
    assert (second["name"], second["weapon"], second["command"]) == (
        "Jinetes del Alba 2",
        "spear",
        ["musician"],
    )
    assert (second["profile"]["A"], miners["models"], miners["profile"]["M"]) == (1, 10, 3)
