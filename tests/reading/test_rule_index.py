"""Every cited rule number leads to a line, in every language."""

import re
import tomllib
from dataclasses import replace

import pytest

import rule_index as tool
from fracas.core.errors import InputError
from fracas.core.language import LANGUAGES, speaking
from fracas.reading import rule_index
from fracas.reading.rule_index import look_up
from fracas.systems import system_named
from helpers import TESTS

ROOT = TESTS.parent
RULE_FILES = sorted(ROOT.glob("src/fracas/systems/*/rules.toml"))

# A bare A3 is a model's Attacks or a spreadsheet's cell, so an A number counts only with its point.
CITATION = re.compile(r"(?<![\w.])(?:[RGFV][0-9]{1,2}(?:\.[0-9]+)*|A[0-9]{1,2}(?:\.[0-9]+)+)(?!\w)")
# In French and Spanish, F4 is Strength and R3 is Toughness. Three such values in a row are a profile.
STAT = r"(?:M|WS|BS|S|T|W|I|A|Ld|CC|CT|F|E|PV|Cd|HA|HP|R|H|L)[0-9]+"
PROFILE = re.compile(rf"\b{STAT}(?: +{STAT}){{2,}}\b")


def citations(text):
    return CITATION.findall(PROFILE.sub("", text))


def numbers(typed):
    return [line.number for line in look_up(typed)]


def refusal(typed):
    with pytest.raises(InputError) as error:
        look_up(typed)
    return str(error.value)


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ('Line(text, "R13.2")', ["R13.2"]),
        ("R4 to R8. The result (R13), as in R13.10.", ["R4", "R8", "R13", "R13.10"]),
        ("R12.1-R12.3", ["R12.1", "R12.3"]),
        ("A1.2, G3, F5 and V2", ["A1.2", "G3", "F5", "V2"]),
        ("an A3 hero with S4", []),
        ("Orcs M4 WS3 BS3 S3 T4 W1 I2 A1 Ld7", []),
        ("Orcos M10 HA3 HP3 F3 R4 H1 I2 A1 L7 (R2.1)", ["R2.1"]),
        ("noqa: F401, RUF001, #F5F5F5", []),
    ],
)
def test_citations_are_told_from_characteristics(text, cited):
    assert citations(text) == cited


def test_every_citation_leads_to_a_rule():
    sources = [path for kind in ("py", "po", "toml") for path in ROOT.glob(f"src/**/*.{kind}")]
    cited = [
        (number, f"{path.relative_to(ROOT)}:{row}")
        for path in [*sources, *ROOT.glob("docs/**/*.md"), ROOT / "README.md"]
        for row, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        for number in citations(line)
    ]
    known = set(numbers(None))
    assert any(".py:" in place for _number, place in cited)
    assert [(number, place) for number, place in cited if number not in known] == []


@pytest.mark.parametrize("path", RULE_FILES, ids=lambda path: path.parent.name)
def test_each_rule_has_a_short_line_in_every_language(path):
    rules = tomllib.loads(path.read_text(encoding="utf-8"))
    for number, texts in rules.items():
        assert re.fullmatch(r"[A-Z][0-9]+(\.[0-9]+)?", number)
        assert number.partition(".")[0] in rules, f"{number} has no section"
        assert tuple(texts) == LANGUAGES, number
        assert len(set(texts.values())) == len(LANGUAGES), f"{number} is not translated"
        assert not re.search("[^\u00a0][:;?!]", texts["fr"]), f"{number} lacks a no-break space"
        for text in texts.values():
            assert re.fullmatch(r"[^\n|]+", text), number
            assert text.count(". ") <= 1, f"{number} has more than two sentences"
            assert citations(text) == citations(texts["en"]), number


def test_the_manual_has_the_same_lines():
    assert tool.PAGE.read_text(encoding="utf-8") == tool.page(), "run tools/rule_index.py"


def test_no_number_gives_every_rule_once():
    lines = look_up(None)
    assert {line.system for line in lines} == {"gamebook", "firefight", "regiment"}
    assert len({line.number for line in lines}) == len(lines)
    sections = [line.number for line in lines if re.fullmatch("R[0-9]+", line.number)]
    assert sections[:11] == [f"R{n}" for n in range(1, 12)]


@pytest.mark.parametrize("typed", ["R13.2", "r13.2", " R 13. 2 ", "13.2", "13,2", "(R13.2)", "R13.2."])
def test_a_rule_is_found_however_it_is_typed(typed):
    assert [line[:2] for line in look_up(typed)] == [("regiment", "R13.2")]


def test_a_section_gives_its_heading_and_its_rules_in_order():
    assert numbers("R13") == ["R13", *(f"R13.{n}" for n in range(1, 13))]
    assert numbers("r1") == ["R1", *(f"R1.{n}" for n in range(1, 8))]
    assert numbers("R13.1") == ["R13.1"]
    assert numbers("g3") == ["G3"]


@pytest.mark.parametrize(("code", "word"), [("en", "musician"), ("fr", "musicien"), ("es", "músico")])
def test_a_line_is_in_the_language_in_force(code, word):
    with speaking(code):
        assert word in look_up("R13.10")[0].text


def test_a_number_that_several_systems_have_needs_its_letter():
    message = refusal("3")
    assert message.startswith('several rules have the number "3".')
    assert {"F3", "G3", "R3"} <= set(citations(message))


@pytest.mark.parametrize(
    ("typed", "nearest"),
    [("R13.13", "R13.12, R13.11"), ("13.99", "R13.12"), ("G9", "G8"), ("T13.2", "R13.2")],
)
def test_an_unknown_number_is_refused_with_the_nearest(typed, nearest):
    assert refusal(typed).startswith(f'there is no rule "{typed}". Did you mean {nearest}')


@pytest.mark.parametrize("typed", ["", "frenzy", "\x1b[2J", "R" + "9" * 5000])
def test_what_is_no_number_is_refused_briefly(typed):
    message = refusal(typed)
    assert message.startswith("there is no rule")
    assert message.isprintable()
    assert len(message) < 400


def test_a_system_may_have_no_rules_or_only_english_ones(tmp_path, monkeypatch):
    (tmp_path / "joust").mkdir()
    (tmp_path / "joust" / "rules.toml").write_text('[J10]\nen = "Ten."\n[J2]\nen = "Two."\n')
    system = system_named("gamebook")
    monkeypatch.setattr(rule_index, "system_names", lambda: ["darts", "joust"])
    monkeypatch.setattr(rule_index, "system_named", lambda name: replace(system, folder=tmp_path / name))
    with speaking("fr"):
        assert look_up(None) == [("joust", "J2", "Two."), ("joust", "J10", "Ten.")]
