"""Notes and refusals, which the engine words with a file's keys, as a page shows them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from markupsafe import Markup

from fracas.core.errors import InputError
from fracas.core.system import System
from fracas.service.drafts.messages import in_form_words
from fracas.web.views.markup import sentence, tag


def list_of_notes(rules: System, notes: Iterable[str]) -> Markup:
    return tag("ul", "notes", (tag("li", "", sentence(in_form_words(rules, each))) for each in notes))


@contextmanager
def refusing_in_form_words(rules: System) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (in_form_words(rules, str(error)),)
        raise
