"""An import's notes follow the page's language."""

from itertools import permutations

import pytest

import fracas
from fracas.core.language import LANGUAGES, speaking
from fracas.service.drafts.notes import retranslated
from fracas.systems import system_named

REGIMENT = system_named("regiment")
ROWS = b"Name,M,WS,BS,S,T,W,I,A,Ld,Equipment,Colour\nAa,4,3,3,3,3,1,3,1,7,halberd; spear; Zzz,green\n"


def notes_in(code):
    with speaking(code):
        return fracas.import_army(ROWS)["units"][0]["notes"]


@pytest.mark.parametrize(("then", "now"), list(permutations(LANGUAGES, 2)))
def test_they_read_as_if_the_list_had_been_imported_today(then, now):
    assert len(notes_in(then)) >= 3
    with speaking(now):
        assert [retranslated(REGIMENT, f"Aa: {each}") for each in notes_in(then)] == [
            f"Aa: {each}" for each in notes_in(now)
        ]


@pytest.mark.parametrize("note", ["Painted last winter.", "Light armour", "a {brace}: left out."])
def test_the_users_own_words_stay(note):
    with speaking("fr"):
        assert retranslated(REGIMENT, note) == note
