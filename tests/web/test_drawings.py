from xml.etree import ElementTree

import pytest

import fracas
from fracas.core.language import speaking
from fracas.core.plugins.display import Area, Stroke, Token
from fracas.reading.scenarios import examples
from fracas.systems import system_named
from fracas.web.views.drawing import draw
from fracas.web.views.markup import tag
from helpers import feed, gamebook

SOLDIER = {"M": 4, "WS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}


def drawing_of(fight):
    record = fight.to_dict()
    return system_named(record["system"]).display.draw(fight.state, fight.pending, record["events"])


@pytest.mark.parametrize("name", examples())
def test_a_fight_can_be_drawn_from_its_start_to_its_end(name):
    fight, answers = fracas.Fight(fracas.load(name), seed=31), 0
    with speaking("fr"):
        while True:
            if answers % 7 == 0 or not fight.pending:
                page = ElementTree.fromstring(tag("div", "", draw(drawing_of(fight), "")))
                written = "".join(page.itertext())
                standing = (
                    who for who, each in fight.state["combatants"].items() if each["fate"] == "standing"
                )
                assert any(who in written for who in standing) or fight.state["winner"] is None
            if not fight.pending:
                break
            fight.answer()
            answers += 1


def test_a_regiment_has_a_base_for_each_model_and_touches_along_the_shorter_side():
    def side(name, models, width):
        return {"name": name, "unit": [{"name": name, "models": models, "width": width, "profile": SOLDIER}]}

    sides, contact = (
        [side("Line", 13, 6), side("Block", 8, 4)],
        {"unit": "Line", "against": "Block", "face": "left"},
    )
    shapes = drawing_of(
        fracas.Fight(fracas.load({"system": "regiment", "side": sides, "contact": [contact]}))
    ).shapes
    bases = [each for each in shapes if isinstance(each, Area) and each.kind == "base"]
    assert [sum(each.side == number for each in bases) for number in (0, 1)] == [13, 8]
    for number in (0, 1):
        footprint = next(
            e for e in shapes if isinstance(e, Area) and (e.kind, e.side) == ("footprint", number)
        )
        corners = [point for each in bases if each.side == number for point in each.outline]
        for extreme in (min, max):
            assert list(map(extreme, zip(*corners, strict=True))) == pytest.approx(
                list(map(extreme, zip(*footprint.outline, strict=True))), abs=0.02
            )
    (touch,) = (each for each in shapes if isinstance(each, Stroke))
    assert abs(complex(*touch.start) - complex(*touch.end)) == pytest.approx(40 / 25.4, abs=0.03)  # two ranks


def test_a_melee_shows_each_pair_as_soon_as_it_is_made():
    fight = fracas.Fight(gamebook([(9, 9), (9, 9)], [(8, 8), (8, 8), (8, 8)]))
    feed(fight, "", ["Z", "X"])
    shapes = drawing_of(fight).shapes
    names = {each.at: each.name for each in shapes if isinstance(each, Token)}
    assert fight.pending.purpose == "spare_enemy"
    assert {names[each.start] + names[each.end] for each in shapes if isinstance(each, Stroke)} == {
        "AZ",
        "BX",
    }
