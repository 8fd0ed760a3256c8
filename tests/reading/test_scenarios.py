import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from fracas.reading.files import decode, parse
from fracas.reading.scenarios import examples, from_mapping

TEXT = """system = "gamebook"
[[side]]
name = "Équipage"
[[side.fighter]]
name = "Dr. Zoé"
skill = 10
stamina = 18
[[side]]
name = "Aliens"
[[side.fighter]]
name = "Alien"
skill = 8
stamina = 9
"""


@pytest.fixture
def load(tmp_path):
    def load(content, name="fight.toml", **how):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return fracas.load(tmp_path / name, **how).to_dict()

    return load


@pytest.mark.parametrize(
    "variant",
    [
        *(TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        f"```toml\n{TEXT}```\n",
        TEXT.replace(" = ", "\xa0=\xa0"),
        TEXT.replace("skill", "SKILL").replace('"gamebook"', '" Gamebook "'),
        TEXT.replace("skill", '"Habileté"').replace("stamina", "resistencia").replace("name", "nom"),
        TEXT.replace("18", '" 18 "').replace("= 9", "= 9.0").replace('"Alien"', '" Alien "'),
    ],
)
def test_ordinary_variants_read_alike(load, variant):
    assert load(variant) == load(TEXT)


def test_json_has_the_same_structure(load):
    assert load(json.dumps(load(TEXT)), "fight.json") == load(TEXT)


def test_options_and_tactics_may_stand_a_level_up(load):
    data = load('mode = "Phasers"\n' + TEXT + 'target = "weakest"')
    assert (data["options"], data["side"][1]["fighter"][0]["tactics"]) == (
        {"mode": "phasers"},
        {"target": "weakest"},
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "stamina = 9",
            "stamna = 9",
            'side "Aliens": fighter "Alien": unknown key "stamna". Did you mean "stamina"?',
        ),
        ("stamina = 9", 'stamina = "ten"', 'fighter "Alien": stamina: must be a whole number, not "ten"'),
        ("stamina = 9", "stamina = ten", "line 13 is not valid TOML"),
        ("stamina = 9", "stamina = 0", "stamina: must be at least 1, not 0"),
        ("stamina = 9", "stamina = 9.5", "must be a whole number, not 9.5"),
        ("stamina = 9", "stamina = true", "stamina: true makes no sense here"),
        ("stamina = 9", "stamina = 9\nEndurance = 4", "stamina is given twice"),
        ("stamina = 9", "stamina = 9\nwounds = 10", "wounds cannot be more than stamina"),
        ("stamina = 9", 'stamina = 9\ntarget = "weekest"', 'Did you mean "weakest"?'),
        ("stamina = 9", "", 'fighter "Alien": stamina: is missing'),
        ("stamina = 18", "stamina = 18\nescape_at = 2", "escape_at needs options.may_escape_after"),
        ('"Alien"', '"dr. zoe"', 'the name "dr. zoe" is used twice'),
        ('"Alien"', '"\\u001b[2J"', "control characters"),
        ('"Alien"', "“Alien”", "straight quotes"),
        ('"gamebook"', '"gamebok"', 'Did you mean "gamebook"?'),
        ('system = "gamebook"', "", "which game"),
        ('[[side]]\nname = "Aliens"', "", "exactly two sides, not 1"),
        (TEXT, "", "it is empty"),
        (TEXT, '{"system": 1, "system": 2}', "given twice"),
        (TEXT, "a = " + "[" * 5000, "limit of 100 levels"),
    ],
    ids=lambda value: value[:25],
)
def test_bad_input_names_the_file_the_place_and_the_cause(load, old, new, message):
    with pytest.raises(fracas.InputError) as refusal:
        load(TEXT.replace(old, new))
    assert "fight.toml: " in str(refusal.value)
    assert message in str(refusal.value)


def test_a_missing_file_or_example_is_named():
    with pytest.raises(fracas.InputError, match=r"nowhere\.toml: there is no such file"):
        fracas.load("nowhere.toml")
    with pytest.raises(fracas.InputError, match='Did you mean "landing-party"'):
        fracas.load("landing-partie")


def test_changes_reach_any_value(load):
    data = load(
        TEXT,
        changes=[
            '"Dr. Zoé".skill=11',
            "alien.tactics.target=weakest",
            "options.ties=pass",
            "Aliens.fighter.1.luck=3",
        ],
    )
    assert data["side"][0]["fighter"][0]["skill"] == 11
    assert data["side"][1]["fighter"][0] == {
        "name": "Alien",
        "skill": 8,
        "stamina": 9,
        "luck": 3,
        "tactics": {"target": "weakest"},
    }
    assert data["options"] == {"ties": "pass"}


@pytest.mark.parametrize(
    "change", ["Alen.skill=1", "Alien.skill.x=1", "Alien.name-=1", "side.9.name=x", "=", "Alien=3", "side=3"]
)
def test_a_bad_change_is_refused(load, change):
    with pytest.raises(fracas.InputError):
        load(TEXT, changes=[change, "Alien.skill=2"])


@settings(max_examples=300)
@given(st.sampled_from(sorted(examples().values())), st.data())
def test_a_damaged_scenario_loads_or_is_refused(path, data):
    lines = path.read_bytes().split(b"\n")
    at = data.draw(st.integers(0, len(lines) - 1))
    values = st.sampled_from(
        [b"[]", b"{}", b"[[1]]", b"-1", b"0", b"1e99", b"nan", b'"x"', b'""', b"true", b"1979-05-27", b"[{}]"]
    )
    lines[at] = data.draw(
        st.binary(max_size=6) | values.map(lambda value: lines[at].split(b"=")[0] + b"= " + value)
    )
    try:
        scenario = from_mapping(parse(decode(b"\n".join(lines))))
    except fracas.InputError:
        return
    assert fracas.load(scenario.to_dict()).to_dict() == scenario.to_dict()


def test_a_scenario_in_french_and_spanish_with_bare_accented_keys(load):
    scenario = load("""
        système = "Régiment"  # l'été = "x
        titre = "Crête. Épée = [été]"
        contact = { unité = "orcos", contre = "nains", charge = "oui" }
        [[camp]]
        nom = 'Côté nain'
        [[camp.unité]]
        nom = "Nains"
        figurines = "20,0"
        profil = { M = "8 cm", CC = 4, F = 3, E = 4, PV = 1, I = 2, A = 1, Cd = 9 }
        équipement = "Heavy Armor, bouclier"
        [[camp]]
        nom = "Orcos"
        unidad = { nombre = "Orcos", M = 10, HA = 3, F = 3, R = 4, H = 1, I = 2, A = 1, L = 7 }
    """)
    [dwarfs] = scenario["side"][0]["unit"]
    assert (scenario["title"], scenario["side"][0]["name"]) == ("Crête. Épée = [été]", "Côté nain")
    assert (dwarfs["models"], dwarfs["profile"]["M"], dwarfs["gear"]) == (20, 3, ["heavy armour", "shield"])
    doubts = [note for note in fracas.odds(fracas.load(scenario), 1).assumptions if "centimetres" in note]
    assert doubts == ['Orcos: M 10 is read as inches; for centimetres, write "10 cm".']
