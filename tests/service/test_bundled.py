"""The examples and starters, with their names in French and Spanish."""

import tomllib

import pytest

from fracas.core.language import speaking
from fracas.reading.scenarios import examples, from_mapping, load
from fracas.service.bundled import translated
from fracas.systems import system_named, system_names

SYSTEMS = [system_named(name) for name in system_names()]
FILES = [*examples().values(), *(rules.folder / "starter.toml" for rules in SYSTEMS)]


def names_in(value):
    if isinstance(value, dict):
        yield from (value[key] for key in ("title", "name", "opposition") if key in value)
        yield from value.get("skills", ())
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from names_in(each)


@pytest.mark.parametrize("rules", SYSTEMS, ids=lambda rules: rules.name)
def test_the_table_holds_just_the_names_that_are_used(rules):
    table = tomllib.loads((rules.folder / "locale" / "names.toml").read_text("utf-8"))
    files = (tomllib.loads(path.read_text("utf-8")) for path in FILES if rules.folder in path.parents)
    assert set(table) == set(names_in(list(files)))
    for code in ("fr", "es"):
        assert len({each[code] for each in table.values()}) == len(table)


@pytest.mark.parametrize("code", ["fr", "es"])
def test_a_translated_scenario_is_sound_and_the_file_keeps_its_names(code):
    for path in FILES:
        with speaking(code):
            assert from_mapping(translated(path)).title != load(path).title


def test_references_follow_their_names():
    with speaking("fr"):
        data = translated(examples()["heros-challenge"])
    assert data["side"][0]["unit"][1]["joins"] == data["contact"][0]["unit"] == "Maraudeurs"


def test_english_is_as_written():
    assert all(translated(path) == tomllib.loads(path.read_text("utf-8")) for path in FILES)
