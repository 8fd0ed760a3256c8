import json
from pathlib import Path

import pytest

import fracas
from army_lists import MAN, catalogue, entry, link, profile, read, workbook
from fracas.reading.armies import read_army
from fracas.reading.axes import read_axis
from fracas.reading.files import decode

ROOT = Path(__file__).parents[2]
OBSTACLES = ROOT / "tests/faults/fights/hundred-obstacles.json"
HEADINGS = ["Name", "M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"]
LEVY = ["Levy", 4, 3, 3, 3, 3, 1, 3, 1, 7]


def csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def widened(columns):
    return [[*HEADINGS, *(f"x{n}" for n in range(columns - 10))], [*LEVY, *[1] * (columns - 10)]]


@pytest.mark.parametrize("written", [csv, lambda rows: workbook(Army=rows)])
def test_a_sheet_has_200_columns_at_most(written):
    assert read(written(widened(200)))["units"][0]["name"] == "Levy"
    with pytest.raises(fracas.InputError, match="row 1 has 201 columns; the limit is 200"):
        read(written(widened(201)))


def test_a_wide_table_without_headings_is_told_the_limit_too():
    with pytest.raises(fracas.InputError, match="201 columns; the limit is 200"):
        read(csv([["Levy", *[3] * 200]]))


def test_a_long_sheet_is_refused_before_it_is_parsed(monkeypatch):
    rows = [HEADINGS[:3], *[LEVY[:3]] * 10_000]
    book = workbook(Army=rows)
    monkeypatch.delattr("openpyxl.load_workbook")
    for content in (book, csv(rows)):
        with pytest.raises(fracas.InputError, match="limit of 10000 rows"):
            read(content)


@pytest.mark.parametrize("last", [1_000_001, 10**12, 10**40])
def test_a_long_range_is_told_the_limit(last):
    with pytest.raises(fracas.InputError, match=f"{last} fights; the limit is 1000000"):
        read_axis(f"Hero.stamina=1..{last}")


def test_check_applies_the_limit_of_50_obstacles(cli, tmp_path):
    run = cli("check", OBSTACLES)
    assert (run.code, "obstacle: has 100 items; the limit is 50" in run.err) == (2, True)
    data = json.loads(OBSTACLES.read_text())
    (tmp_path / "fifty.json").write_text(json.dumps(data | {"obstacle": data["obstacle"][:50]}))
    assert cli("check", tmp_path / "fifty.json").code == 0
    assert "50 obstacles" in (ROOT / "docs/firefight-scenarios.md").read_text(encoding="utf-8")


def test_a_long_line_is_told_the_limit():
    with pytest.raises(fracas.InputError, match="limit of 50000 characters"):
        read("Levy 4 3 3 3 3 1 3 1 7 " * 2200)


def test_a_librarys_own_libraries_are_found_in_any_order():
    deep = catalogue(shared=[entry("Hirelings", profile("Hireling", MAN), id="far")], id="deep")
    near = catalogue(link("Deep", "deep", tag="catalogueLink"), id="near")
    own = catalogue(link("Hirelings", "far"), link("Near", "near", tag="catalogueLink"))
    for beside in ([deep, near], [near, deep]):
        assert [each["name"] for each in read_army(own, beside=beside).members] == ["Hirelings"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "name", ["Élfe", "Dragón", "L’Ogre", "Cœur", "Garde – élite", "1º TRASGO", "Ogre™", "CRÉÉE", "ÉPÉE—X"]
)
@pytest.mark.parametrize(
    "text", ["{} SKILL 8 STAMINA 9", "{} 4 3 3 3 3 1 3 1 7", "Nom;M;CC\n{};4;3\n" + ";;\n" * 30]
)
def test_short_text_is_decoded(encoding, name, text):
    assert decode(text.format(name).encode(encoding)) == text.format(name)
