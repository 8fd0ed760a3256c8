import pytest

from fracas.analysis.odds import compute_odds
from fracas.core.position import start_of
from fracas.web.views.odds import in_plain_words
from helpers import gamebook


@pytest.mark.parametrize(
    ("enemy", "sentence"),
    [
        (10, "An even fight: it could go either way."),
        (8, "Victory goes to Party about 3 times in 4."),  # one exchange, won 861 times to 310
        (1, "Victory is all but certain for Party."),
    ],
)
def test_the_odds_in_plain_words(enemy, sentence):
    assert (
        in_plain_words(compute_odds("gamebook", start_of(gamebook([(10, 2)], [(enemy, 2)])).game_state))
        == sentence
    )
