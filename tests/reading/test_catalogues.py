from pathlib import Path
from xml.etree.ElementTree import SubElement

import pytest

import fracas
from army_lists import (
    MAN,
    SIXTH,
    catalogue,
    cost,
    entry,
    limits,
    link,
    node,
    notes,
    profile,
    read,
    stats,
    xml,
    zipped,
)
from fracas.reading.armies import read_army


def always(kind, field, value, *more):
    return node("modifier", *more, type=kind, field=field, value=value)


SYSTEM = catalogue(
    shared=[entry("Halberd", *limits(1, 1), id="halberd"), profile("Human", MAN, id="human")],
    tag="gameSystem",
    id=SIXTH,
)
WARDENS = entry(
    "Wardens",
    link(
        "Human",
        "human",
        always("increment", "id-WS", 1),
        always("set", "id-S", 9, node("condition", type="atLeast")),
        tag="infoLink",
        type="profile",
    ),
    entry("Warden", *limits(10, 30), *limits(most=-1), cost(7), type="model"),
    link("Halberds", "halberd"),
    entry("Shield", *limits(most=1), cost(1)),
    entry("Blessing", *limits(1, 1), node("rule", name="Terror"), hidden="true"),
    node(
        "selectionEntryGroup",
        *limits(1, 1),
        entry("Light Armour"),
        entry("Heavy Armour", always("increment", "pts", 2, node("repeat")), cost(0), id="heavy"),
        name="Armour",
        defaultSelectionEntryId="heavy",
    ),
    node(
        "selectionEntryGroup",
        entry("Bailiff", profile("Bailiff", "4 5 3 3 3 1 3 2 7")),
        entry("Musician"),
        name="Command",
    ),
    type="unit",
    id="wardens",
)
CATALOGUE = catalogue(link("Wardens", "wardens"), link("Hirelings", "elsewhere"), shared=[WARDENS])


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game.gstz").write_bytes(zipped({"game.gst": SYSTEM}))
    (tmp_path / "broken.gst").write_bytes(b"<")
    (tmp_path / "march.catz").write_bytes(zipped({"march.cat": CATALOGUE}))
    return tmp_path / "march.catz"


def test_a_unit_comes_at_its_least_size_with_what_is_compulsory_or_the_default(path):
    army = fracas.import_army(path)
    [wardens] = army["units"]
    assert (wardens["models"], wardens["points"], wardens["profile"]) == (10, 90, stats("4 4 3 3 3 1 3 1 7"))
    assert (wardens["weapon"], wardens["gear"]) == ("halberd", ["heavy armour"])
    assert not {"command", "champion", "rules"} & wardens.keys()
    assert all(
        each in notes(wardens) for each in ("the most is 30", "Bailiff; Musician", "Shield; Light Armour")
    )
    assert "Hirelings" in army["warnings"][0]


def test_an_upload_brings_its_game_system_with_it(path):
    assert read_army(CATALOGUE, "march.cat", [b"junk", SYSTEM]).to_dict() == fracas.import_army(path)


def test_a_scenario_buys_the_champion_that_is_on_offer(path):
    units = [{"from": f"{path}:Wardens", "models": 20, "command": "champion"}, {"from": str(path)}]
    sides = [{"name": name, "unit": [unit]} for name, unit in zip("AB", units, strict=True)]
    contact = [{"unit": "Wardens", "against": "Wardens 2"}]
    [bought], [plain] = (
        side["unit"]
        for side in fracas.load({"system": "regiment", "side": sides, "contact": contact}).to_dict()["side"]
    )
    assert (bought["champion"]["profile"]["WS"], bought["points"], plain.get("champion")) == (5, 160, None)
    assert ("least allowed" in notes(bought), "least allowed" in notes(plain)) == (False, True)


def test_without_its_game_system_gear_is_known_by_the_name_of_its_link():
    militia = entry(
        "Militia", profile("Man", MAN), entry("Militia", *limits(5), cost(4)), link("Flails", "x", *limits(1))
    )
    [unit] = read(catalogue(militia))["units"]
    assert (unit["models"], unit["weapon"]) == (5, "flail")
    assert ".gst" in notes(unit)


def test_a_library_beside_it_lends_its_units(path):
    library = catalogue(shared=[entry("Hirelings", profile("Hireling", MAN), id="elsewhere")], id="library")
    (path.parent / "library.cat").write_bytes(library)
    path.write_bytes(
        catalogue(link("Hirelings", "elsewhere"), link("Extras", "library", tag="catalogueLink"))
    )
    assert [unit["name"] for unit in fracas.import_army(path)["units"]] == ["Hirelings"]


def test_another_game_is_named_by_its_id_or_by_the_system_beside_it():
    with pytest.raises(fracas.InputError, match="Warhammer Fantasy 7th ed"):
        read(catalogue(WARDENS, gameSystemId="779f-c127-a94a-bf00"))
    with pytest.raises(fracas.InputError, match="Void Raiders"):
        read_army(
            catalogue(WARDENS, gameSystemId="v"),
            beside=[catalogue(tag="gameSystem", id="v", name="Void Raiders")],
        )
    with pytest.raises(fracas.InputError, match="import a catalogue"):
        read(SYSTEM)


def test_a_minimum_may_be_scoped_by_id_or_exact():
    units = fracas.import_army(Path(__file__).parents[1] / "faults" / "lists" / "scope.cat")["units"]
    assert {each["name"]: each["models"] for each in units} == {"Parent": 10, "ById": 10, "Exactly": 10}


def test_a_librarys_own_libraries_are_followed(tmp_path):
    def lends(target):
        return link(target, target, tag="catalogueLink", importRootEntries="true")

    files = {
        "a": catalogue(entry("Hirelings", profile("Hireling", MAN), type="unit"), id="far"),
        "b": catalogue(lends("far"), id="near"),
        "march": catalogue(lends("near"), id="march"),
    }
    for name, content in files.items():
        (tmp_path / f"{name}.cat").write_bytes(content)
    assert [unit["name"] for unit in fracas.import_army(tmp_path / "march.cat")["units"]] == ["Hirelings"]


def militia(*more):
    men = entry("Man", *limits(10), type="model", id="man")
    [unit] = read(catalogue(entry("Militia", profile("Man", MAN), men, *more, type="unit")))["units"]
    return unit


@pytest.mark.parametrize(
    ("repeat", "points"),
    [
        ({"childId": "model", "value": 1}, 10),
        ({"childId": "man", "value": 5, "repeats": 3}, 6),
        ({"childId": "model", "value": 4}, 2),
        ({"childId": "model", "value": 4, "roundUp": "true"}, 3),
        ({"childId": "something else", "value": 1}, 0),
    ],
)
def test_a_modifier_repeats_as_often_as_it_says(repeat, points):
    shields = entry("Shield", *limits(1), cost(0), always("increment", "pts", 1, node("repeat", **repeat)))
    assert militia(shields)["points"] == points


@pytest.mark.parametrize(("amount", "points"), [({}, 85), ({"defaultAmount": 0}, 0)])
def test_a_default_whose_amount_is_nothing_is_not_paid_for(amount, points):
    wagon = entry("Wagon", cost(85), id="wagon", **amount)
    group = node(
        "selectionEntryGroup", *limits(most=1), wagon, name="Extras", defaultSelectionEntryId="wagon"
    )
    assert militia(group)["points"] == points


def test_a_save_that_a_modifier_leaves_on_a_bare_profile_is_not_used():
    body = profile("Cook", f"{MAN} 7", id="cook")
    own = link("Cook", "cook", always("set", "id-Sv", 3), tag="infoLink", type="profile")
    [cooks] = read(catalogue(entry("Cooks", own, entry("Cook", *limits(10), type="model")), shared=[body]))[
        "units"
    ]
    assert ("save" in cooks, "3+" in notes(cooks)) == (False, True)


def test_a_model_that_is_only_on_offer_is_taken_and_paid_for_once():
    troll = entry("Troll", profile("Troll", "6 3 1 5 4 3 1 3 4"), cost(50), type="model")
    [unit] = read(catalogue(entry("Troll", cost(50), troll, type="model")))["units"]
    assert (unit["models"], unit["points"], unit["profile"]["W"]) == (1, 50, 3)
    assert "only offers" in notes(unit)


def test_a_profile_that_its_author_forgot_to_link_is_used_with_a_note():
    root = node("catalogue", entry("Rangers", type="unit"), name="Marchlands", gameSystemId=SIXTH)
    SubElement(root, "sharedProfiles").append(profile("Ranger", MAN))
    [rangers] = read(xml(root))["units"]
    assert (rangers["profile"], "links it to no profile" in notes(rangers)) == (stats(MAN), True)
