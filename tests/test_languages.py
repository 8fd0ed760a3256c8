from string import Formatter

import pytest

import messages

CATALOGUES = [(folder, language) for folder in messages.folders() for language in messages.LANGUAGES]
pytestmark = pytest.mark.parametrize(
    ("folder", "language"),
    CATALOGUES,
    ids=[f"{folder.parent.name}-{language}" for folder, language in CATALOGUES],
)


def fields(message):
    return {
        name for form in messages.forms(message) for _text, name, *_rest in Formatter().parse(form) if name
    }


def test_no_message_is_lacking_or_left_over(folder, language):
    assert messages.missing(folder, language) == []
    assert set(messages.read(folder, language)) == set(messages.messages_for(folder))


def test_a_translation_has_the_values_of_its_message(folder, language):
    for message, translation in messages.read(folder, language).items():
        assert fields(translation) == fields(message), message
