"""An import's notes are kept as text, in the language of that day. This gives them in the one in force."""

import re
from functools import cache, lru_cache, partial
from typing import NamedTuple

from fracas.core.language import Translator, _, in_each_language, language, listed
from fracas.core.system import System

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SHORTEST = 7  # letters in a row. A message with fewer could be anybody's words


class _Message(NamedTuple):
    """One of our own, in another language."""

    longest: str  # of its fixed parts, to look for before its pattern is compiled
    text: str
    wanted: str  # in the language in force


def retranslated(rules: System, note: str) -> str:
    """What Fracas did not write stays as it is, and so does any place that comes first, like `Knights: `."""
    return _retranslated(rules, language(), note, True) if note.endswith(".") else note


@lru_cache(1000)
def _retranslated(rules: System, code: str, note: str, is_sentence: bool) -> str:
    for longest, text, wanted in _messages(rules, code):
        if longest in note and text.endswith(".") == is_sentence:
            pattern = "(.+?)".join(map(re.escape, _PLACEHOLDER.split(text)[::2]))
            if found := re.fullmatch(f"(|.*?: ){pattern}", note):
                values = zip(_PLACEHOLDER.findall(text), found.groups()[1:], strict=True)
                return found[1] + wanted.format(**{name: _value(rules, code, each) for name, each in values})
    return note


def _value(rules: System, code: str, value: str) -> str:
    """It may be a list of phrases, or of the game's terms in quotes."""
    if re.fullmatch(r'"[^"]*"((,| \w+) "[^"]*")*', value):
        keywords = _keywords(rules, code)
        return listed([f'"{keywords.get(word, word)}"' for word in re.findall('"([^"]*)"', value)])
    return "; ".join(_retranslated(rules, code, each, False) for each in value.split("; "))


@cache
def _keywords(rules: System, code: str) -> dict[str, str]:
    terms = in_each_language(rules.display.keywords)
    terms["en"] = {key: key for key in terms["en"]}  # in English, a note quotes a scenario's own word
    return {word: terms[code][key] for words in terms.values() for key, word in words.items()}


@cache
def _messages(rules: System, code: str) -> list[_Message]:
    """The longest first, since one may begin as another does."""
    found = []
    for translator in (Translator(rules.folder / "locale"), _):
        for message in translator.messages():
            forms = in_each_language(partial(translator.unfilled, message))
            for text in sorted(set(forms.values()) - {forms[code]}):
                longest = max(_PLACEHOLDER.split(text)[::2], key=len)
                if len(longest) >= _SHORTEST:
                    found.append(_Message(longest, text, forms[code]))
    return sorted(found, key=lambda each: -len(each.text))
