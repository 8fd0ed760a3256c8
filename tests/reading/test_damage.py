"""Whatever a reader is given, it has a result or an InputError."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas
from army_lists import (
    HORSE,
    MAN,
    as_json,
    catalogue,
    cost,
    entry,
    hero,
    limits,
    link,
    models,
    node,
    pick,
    profile,
    read,
    roster,
    roster_tree,
    rule,
    spearmen,
    unit,
    workbook,
    zipped,
)
from fracas.core.scenario.changes import read_change
from fracas.reading import archives, files
from fracas.reading.armies import read_army
from fracas.reading.charge import Party, charge_data
from fracas.reading.duel import duel
from fracas.reading.scenarios import examples, from_mapping

SELECTIONS = [
    spearmen("Levy", rule("Scaly Skin 5+"), rule("Impact hits (D3)")),
    hero(
        "Baron",
        profile("Baron", MAN),
        pick("Horse", profile("Horse", HORSE), group="Mounts"),
        pick("General"),
    ),
    unit(
        "Wain",
        profile("Wain", "- - - 5 5 4 - D6 -"),
        models("Crew", 2, profile("Crew", "- 3 3 3 - - 3 1 7 4+")),
    ),
]
TABLE = [
    [
        "Name",
        "Models",
        "M",
        "WS",
        "BS",
        "S",
        "T",
        "W",
        "I",
        "A",
        "Ld",
        "Gear",
        "Command",
        "Mount M",
        "Sv",
        "Points",
    ],
    ["Levy", 20, *map(int, MAN.split()), "spear, shield", "full", "", "5+", 120.5],
]
TEXTS = {
    "roster": roster(*SELECTIONS).decode(),
    "json roster": json.dumps({"roster": as_json(roster_tree(*SELECTIONS))}),
    "catalogue": catalogue(
        link("Levy", "a", node("modifier", type="set", field="name", value="Fyrd")),
        shared=[
            entry(
                "Levy",
                profile("Man", MAN),
                entry("Man", *limits(10, 20), cost(5), type="model"),
                link("", "b"),
                id="a",
            ),
            node(
                "selectionEntryGroup", *limits(1), entry("Spear", id="c"), id="b", defaultSelectionEntryId="c"
            ),
        ],
    ).decode(),
    "csv": "\n".join(";".join(map(str, row)) for row in TABLE),
    "csv of fighters": "name,skill,stamina,luck,tactics target,notes\nRat,5,4,3,first,bites",
    "stat blocks": "BOG OGRE SKILL 8 STAMINA 9 Turn to 4.\nHABILETÉ ENDURANCE\n1er RAT 5 4\n2e RAT 6 3",
    "profile lines": f"M WS BS S T W I A Ld\n6 Knights {MAN}\nHorse {HORSE}\nGear: lance\n"
    "Orc M4 WS3 BS3 S3 T4 W1 I2 A1 Ld7",
    "army file": json.dumps(read(roster(*SELECTIONS))),
}
SCENARIOS = [path.read_text(encoding="utf-8") for path in examples().values() if path.stat().st_size < 1500]
ODD = [
    "", " ", "0", "-1", "1e999", "nan", "9" * 5000, "²", "٣", "1,250", "D6", "99D6", "-", "\n",
    '"', ",", ";", "[]", "{}", "null", "true", "\0", "\x1b", "\ud800", "İ",
    "a", "b", "model", "name", "from", "Crew", "Champion", "x" * 300,
]  # fmt: skip


@st.composite
def damaged(draw, text):
    """Words and figures are replaced, so that the damage often gets past the parser."""
    pieces = re.findall(r"\w+|\W", text)
    words = [n for n, piece in enumerate(pieces) if piece.isalnum()]
    places = st.sampled_from(words) | st.sampled_from([n for n in words if pieces[n].isdigit()] or words)
    for _change in range(draw(st.integers(1, 4))):
        at = draw(places | st.integers(0, len(pieces) - 1))
        pieces[at] = draw(st.sampled_from(ODD) | st.sampled_from(pieces) | st.text(max_size=3))
    return "".join(pieces)


@st.composite
def flipped(draw, content):
    changed = bytearray(content)
    for _change in range(draw(st.integers(1, 4))):
        changed[draw(st.integers(0, len(content) - 1))] = draw(st.integers(0, 255))
    return bytes(changed[: draw(st.none() | st.integers(0, len(content)))])


def is_an_army_or_refused(content):
    try:
        army = read_army(content)
    except fracas.InputError as error:
        assert str(error)  # noqa: PT017
        return
    json.dumps(army.to_dict(), allow_nan=False)
    with suppress(fracas.InputError):
        fracas.Scenario(
            army.rules, charge_data(army.rules, [Party(army.members[0])], Party(army.members[-1]))
        )


@pytest.mark.parametrize("kind", TEXTS)
@settings(max_examples=60)
@given(data=st.data())
def test_damaged_text(kind, data):
    is_an_army_or_refused(data.draw(damaged(TEXTS[kind])))


BOOK = archives.unzip(workbook(Army=TABLE))
del BOOK["docProps/core.xml"]  # it holds the time, and these tests must repeat


@given(
    flipped(zipped({"a.ros": TEXTS["roster"]}))
    | flipped(zipped(BOOK))
    | flipped(TEXTS["csv"].encode("utf-16"))
)
@settings(max_examples=100)
def test_damaged_bytes(content):
    is_an_army_or_refused(content)


@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "[Content_Types].xml"]), st.data())
def test_a_damaged_part_of_a_workbook(part, data):
    text = data.draw(damaged(BOOK[part].decode()))
    is_an_army_or_refused(zipped({**BOOK, part: text.encode("utf-8", "replace")}))


@given(st.sampled_from(SCENARIOS), st.booleans(), st.data())
@settings(max_examples=100)
def test_a_damaged_scenario(text, in_json, data):
    text = json.dumps(files.parse(text)) if in_json else text
    with suppress(fracas.InputError):
        assert from_mapping(files.parse(data.draw(damaged(text)))).system


@given(damaged("10/18/9"), damaged('Hero.tactics={ target = "first" }'))
@settings(max_examples=60)
def test_damaged_arguments(scores, change):
    with suppress(fracas.InputError):
        assert duel([scores, "8/9"]).system == "gamebook"
    with suppress(fracas.InputError):
        assert read_change(change).path
        assert fracas.load("cave-drake", changes=change).system == "gamebook"


def multiplying_links():
    levels = [entry("x", *limits(1), *[link("x", f"e{n + 1}")] * 9, id=f"e{n}") for n in range(20)]
    return catalogue(link("Hydra", "e0"), shared=levels)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"a" * 50_000_001, "limit of 50 MB"),
        (lambda: zipped({"a.ros": b" " * 50_000_001}), "unzipped, it is larger"),
        (lambda: zipped({str(n): b"" for n in range(1001)}), "limit of 1000 files"),
        (lambda: "a,b\n" * 600_000, "limit of 2 MB"),
        (lambda: "name,skill,stamina\n" + "a,1,1\n" * 2001, "limit of 2000 combatants"),
        (lambda: "name,skill,stamina\n" + "a,1,1\n" * 10_001, "10000 rows"),
        (lambda: workbook(Army=[["name", "skill", "stamina", *range(200)]]), "the limit is 200"),
        (lambda: "<roster>" + "<a>" * 101, "limit of 100 levels"),
        (lambda: '{"a":' * 102 + "1" + "}" * 102, "limit of 100 levels"),
        (lambda: 'system = "gamebook"\n' + "a." * 100_000 + "a = 1", "limit of 100 levels"),
        (lambda: "[{" + '"a":1,' * 2_000_001, "limit of 2000000 values"),
        (lambda: '<roster a="' + "x" * 1_000_000 + '"/>', "limit of 1 MB"),
        (lambda: '<!DOCTYPE r [<!ENTITY a "b">]><roster name="&a;"/>', "entities"),
        (lambda: zipped({**BOOK, "xl/workbook.xml": b'<!DOCTYPE r [<!ENTITY a "b">]><r/>'}), "entities"),
        (multiplying_links, "limit of 30000 values"),
        (
            lambda: catalogue(link("Loop", "a"), shared=[entry("x", *limits(1), link("x", "a"), id="a")]),
            "circle",
        ),
    ],
    ids=range(16),
)
def test_past_a_limit_the_refusal_names_it(make, message):
    with pytest.raises(fracas.InputError, match=message):
        read(make())


def test_a_mapping_that_holds_itself_is_refused():
    scenario = {"system": "gamebook"}
    scenario["side"] = [scenario]
    with pytest.raises(fracas.InputError, match="limit of 100 levels"):
        fracas.load(scenario)
