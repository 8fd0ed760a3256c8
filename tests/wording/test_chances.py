import pytest

import fracas
from fracas.core.language import speaking
from fracas.wording.chances import chance_in, middle, percent
from helpers import gamebook


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        (1e-30, "<0.1%"),
        (0.0004, "<0.1%"),
        (0.001, "0.1%"),
        (0.6149, "61.5%"),
        (0.9996, ">99.9%"),
        (1.0, ">99.9%"),
    ],
)
def test_only_a_certainty_prints_as_0_or_100(chance, text):
    assert percent(chance) == text


def test_a_sampled_chance_shows_its_interval_even_at_the_ends():
    odds = fracas.odds(gamebook([(8, 2)], [(8, 2)]), method="sampled", samples=100)
    assert [chance_in(odds, chance) for chance in (0, 0.5, 1)] == ["<3.7%", "50.0% ±9.7", ">96.3%"]


def test_french_has_a_decimal_comma():
    with speaking("fr"):
        assert percent(0.6149) == "61,5 %"


def test_the_middle_of_a_spread():
    assert middle({1: 0.04, 2: 0.5, 3: 0.42, 9: 0.04}) == (2, 3)
