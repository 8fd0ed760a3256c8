import pytest

import fracas
from army_lists import HORSE, MAN, notes, read, stats, workbook

ROWS = [
    ["Name", "Models", "M", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Weapon", "Gear", "Command", "Points"],
    ["Levée", 20, 4, 3, 3, 3, 3, 1, 3, 1, 7, "spear", "light armour, shield", "standard", 140.5],
    ["Brutes", 3, 6, 3, 2, 4, 4, 3, 2, 3, 7, "great weapon", "", "", 1250],
]


def csv(rows=ROWS, separator=","):
    return "".join(
        separator.join(f'"{c}"' if separator in str(c) else str(c) for c in row) + "\n" for row in rows
    )


def plain(army):
    return [
        {key: value for key, value in unit.items() if key != "notes" and value != []}
        for unit in army["units"]
    ]


def test_a_table_of_units():
    army = read(csv())
    assert army["warnings"] == []
    assert plain(army) == [
        {"name": "Levée", "models": 20, "type": "infantry", "profile": stats(MAN), "weapon": "spear",
         "gear": ["light armour", "shield"], "command": ["standard"], "points": 140.5},
        {"name": "Brutes", "models": 3, "type": "ogre", "profile": stats("6 3 2 4 4 3 2 3 7"),
         "weapon": "great weapon", "points": 1250},
    ]  # fmt: skip


FRENCH = "Nom;Nombre;M;CC;CT;F;E;PV;I;A;Cd;Arme;Armure;Bouclier;Étendard;Coût\n"
SPANISH = "unidad,miniaturas,M,HA,HP,F,R,H,I,A,L,arma,equipo,mando,puntos\n"
VARIANTS = {
    "bom and crlf": lambda: "\ufeff" + csv().replace("\n", "\r\n"),
    "utf-16 and tabs": lambda: csv(separator="\t").encode("utf-16"),
    "windows-1252": lambda: csv().encode("cp1252"),
    "decimal commas": lambda: (
        "sep=;\n" + csv(separator=";").replace("140.5", "140,5").replace("1250", "1 250")
    ),
    "title and blank rows": lambda: csv([["My army", "Points"], [], [""] * 15, ROWS[0], [], *ROWS[1:]]),
    "case and spaces": lambda: csv([[f" {c.upper()} " for c in ROWS[0]], *ROWS[1:]]).replace(
        "armour", "ARMOR"
    ),
    "quoted numbers": lambda: "\n".join(", ".join(f'"{c}" ' for c in row) for row in ROWS),
    "markdown": lambda: csv([["", *row, ""] for row in (ROWS[0], ["---"] * 15, *ROWS[1:])], "|"),
    "repeated headings": lambda: csv([*ROWS[:2], ROWS[0], ROWS[2]]),
    "unheaded names": lambda: csv().removeprefix("Name"),
    "turned": lambda: csv(zip(*ROWS, strict=True)),
    "xlsx": lambda: workbook(Army=[["My army"], [], *ROWS]),
    "xlsx of text": lambda: workbook(
        Core=[[str(c) for c in row] for row in ROWS[:2]], Rare=[ROWS[0], ROWS[2]]
    ),
    "french": lambda: (
        FRENCH
        + "Levée;20;4;3;3;3;3;1;3;1;7;lance;légère;oui;x;140,5\n"
        + "Brutes;3;6;3;2;4;4;3;2;3;7;arme lourde;;non;;1250"
    ),
    "spanish": lambda: (
        SPANISH
        + "Levée,20,10,3,3,3,3,1,3,1,7,lanza,armadura ligera y escudo,estandarte,140.5\n"
        + "Brutes,3,15,3,2,4,4,3,2,3,7,arma a dos manos,-,-,1250 pts"
    ),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_ordinary_variants_read_alike(variant):
    army = read(VARIANTS[variant]())
    assert (plain(army), army["warnings"]) == (plain(read(csv())), [])


@pytest.mark.parametrize(
    ("heading", "cell", "inches", "note"),
    [
        ("M", "8", 3, "centimetres"),
        ("M", "4", 4, "as inches"),
        ("M (in)", "8", 8, ""),
        ("M (cm)", "5", 2, ""),
        ("M", "10 cm", 4, ""),
    ],
)
def test_spanish_movement_is_never_guessed_in_silence(heading, cell, inches, note):
    [unit] = read(f"Nombre;{heading};HA;HP;F;R;H;I;A;L\nEnano;{cell};4;3;3;4;1;2;1;9")["units"]
    assert unit["profile"]["M"] == inches
    assert note in notes(unit) if note else "Movement" not in notes(unit)


@pytest.mark.parametrize(
    ("old", "new", "kept", "warning"),
    [
        ("Levée,20", "Levée,many", ["Brutes"], '"Levée" (row 2) is left out: models: must be a whole number'),
        ("20,4,3", "20,4,33", ["Brutes"], "WS: must be at most 10"),
        ("140.5", "140,5", ["Brutes"], "more cells than there are headings"),
        ("1250", '"1,250"', ["Levée", "Brutes"], '"1,250" is ambiguous: write 1250 or 1.2500'),
        ("1250\n", "1250\nTotal,23\n", ["Levée", "Brutes"], "a title or a total"),
        ("Command", "Banner colour", ["Levée", "Brutes"], '"Banner colour"'),
    ],
)
def test_what_cannot_be_read_is_named(old, new, kept, warning):
    army = read(csv().replace(old, new))
    assert [unit["name"] for unit in army["units"]] == kept
    assert warning in " ".join(army["warnings"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (csv().replace("Gear", "Strength"), '"S" and "Strength" mean the same'),
        (csv().replace('shield"', "shield"), "line 2 opens a quote"),
        (csv(ROWS[:1]), "nobody who could fight"),
        ("date,price\n1,2", "not an army list"),
        (b"\xd0\xcf\x11\xe0", "as CSV, or as xlsx"),
    ],
    ids=range(5),
)
def test_a_table_that_makes_no_sense_is_refused_with_its_cause(content, message):
    with pytest.raises(fracas.InputError, match=message):
        read(content)


def test_a_formula_with_no_saved_result_is_not_taken_for_a_blank():
    army = read(workbook(Army=[*ROWS[:2], ["Brutes", "=1+2", *ROWS[2][2:]]], Notes=[["paint them"]]))
    assert [unit["name"] for unit in army["units"]] == ["Levée"]
    assert ["Notes" in army["warnings"][0], "formula" in army["warnings"][1]] == [True, True]


def test_columns_for_a_mount_a_save_and_what_is_not_modelled():
    headings = "Unit,Qty,M,WS,BS,S,T,W,I,A,Ld,Mount,Mount M,Mount WS,Mount S,Mount I,Mount A,"
    headings += "Sv,Equipment,Special rules,Width"
    [unit] = read(
        f"{headings}\nKnights,6,4,4,3,3,3,1,3,1,8,Horse,8,3,3,3,1,2+,lance/shield/horn,Fear and Frenzy;Vow,3"
    )["units"]
    assert unit["mount"] == {"name": "Horse", "profile": {"M": 8, "WS": 3, "S": 3, "I": 3, "A": 1}}
    assert (unit["save"], unit["weapon"], unit["rules"], unit["width"]) == (2, "lance", ["fear", "frenzy"], 3)
    assert "Left out: horn; Vow." in unit["notes"]


def test_the_headings_tell_the_game():
    [orc] = read("Nom;Habileté;Endurance;Antre\nOrque;7;8;grotte")["fighters"]
    assert orc == {"name": "Orque", "skill": 7, "stamina": 8, "notes": ["Left out: Antre: grotte."]}
    army = read(
        "name,initiative,defense,life,weapon,weapon aim,weapon damage,weapon range\nScout,6,8,4,Rifle,8,3,50"
    )
    assert (army["system"], army["fighters"][0]["defence"]) == ("firefight", 8)
    assert army["fighters"][0]["weapon"] == [{"name": "Rifle", "aim": 8, "damage": 3, "range": 50}]


OGRE, IMPS = [("BOG OGRE", 8, 9)], [("First IMP", 5, 4), ("Second IMP", 6, 3)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("BOG OGRE SKILL 8 STAMINA 9", OGRE),
        ("BOG OGRE Skill 8 Stamina 9", OGRE),
        ("BOG OGRE | SKILL 8 | STAMINA 9 |", OGRE),
        ("BOG OGRE\nSKILL 8\nSTAMINA 9", OGRE),
        ("BOG OGRE DESTREZA 8 RESISTENCIA 9", OGRE),
        ("BOG OGRE HABlLETE\xa0: 8 ENDURANCE: 9", OGRE),
        (
            "12\nLose 2 STAMINA, and reduce your SKILL by 1. "
            "BOG OGRE SKILL 8 STAMINA 9 If you win, turn to 40.",
            OGRE,
        ),
        ("First IMP SKILL 5 STAMINA 4\nSecond IMP SKILL 6 STAMINA 3", IMPS),
        ("SKILL STAMINA First IMP 5 4 Second IMP 6 3 Fight 1 at a time, then turn to 45.", IMPS),
        ("SKILL\tSTAMINA\nFirst IMP\t5\t4\nSecond IMP\t6\t3", IMPS),
        ("SKILL STAMINA\nFirst IMP 5 4\nLost IMP 7\nSecond IMP 6 3\n\n245\nYou wake.", IMPS),
        ("HABILITÉ ENDURANCE 1er RAT 5 4 2e RAT 6 3", [("1er RAT", 5, 4), ("2e RAT", 6, 3)]),
        ("SKILL STAMINA RAT 1 5 4 RAT 2 6 3", [("RAT 1", 5, 4), ("RAT 2", 6, 3)]),
        ("Il bondit ! CHIEN-LOUP D'ÉBÈNE HABILETÉ : 7 ENDURANCE : 6", [("CHIEN-LOUP D'ÉBÈNE", 7, 6)]),
        ("RAT SKILL 5 STAMINA 4 RAT SKILL 6 STAMINA 3", [("RAT", 5, 4), ("RAT 2", 6, 3)]),
    ],
)
def test_a_pasted_gamebook_stat_block(text, expected):
    assert [(each["name"], each["skill"], each["stamina"]) for each in read(text)["fighters"]] == expected


def test_a_stat_block_warns_of_what_it_does_not_read():
    army = read("GOULE HABILETÉ : 20 ENDURANCE : 30 Sa morsure coûte 4 points.\nRAT HABILETÉ : 5")
    assert all(
        each in " ".join(army["warnings"]) for each in ("Lone Wolf", "Sa morsure", '"RAT" is left out')
    )


@pytest.mark.parametrize(
    "text",
    [
        f"Levy {MAN}",
        f"M WS BS S T W I A Ld\nLevy {MAN}",
        f"M WS BS S T W I A Ld Levy {MAN}",
        "Levy\n" + "\n".join(f"M WS BS S T W I A Ld {MAN}".split()),
        "Levy," + MAN.replace(" ", ","),
        "Levy M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7",
        "Levy: Ld 7, M 4, WS 3, BS 3, S 3, T 3, W 1, I 3, A 1",
        "Levy M4 CC3 CT3 F3 E3 PV1 I3 A1 Cd7",
        "M HA HP F R H I A L\nLevy 10 3 3 3 3 1 3 1 7",
    ],
)
def test_a_pasted_profile_line(text):
    [unit] = read(text)["units"]
    assert (unit["name"], unit["profile"]) == ("Levy", stats(MAN))
    assert "models: the list gives none" in notes(unit)


def test_a_pasted_entry_with_its_champion_mount_and_equipment():
    text = f"6 Knights {MAN}\nChampion 4 3 3 3 3 1 3 2 7\nWarhorse {HORSE}\n"
    text += "Equipment: lance, shield\nPeasant 4 3 3 3 1 3 1 7"
    army = read(text)
    [unit] = army["units"]
    assert (unit["name"], unit["models"], unit["weapon"], unit["gear"]) == ("Knights", 6, "lance", ["shield"])
    assert (unit["champion"]["profile"]["A"], unit["mount"]["profile"]) == (2, stats(HORSE))
    assert army["warnings"] == ['"Peasant" (line 5) is left out: it has 8 figures, where 9 are needed']
