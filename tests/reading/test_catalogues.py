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
