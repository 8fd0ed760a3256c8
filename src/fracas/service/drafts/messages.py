"""Errors and notes, which name a file's keys, in the words of the form."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from fracas.core.language import _, language
from fracas.core.scenario.model import Model
from fracas.core.system import System
from fracas.service.drafts.fields import Field, Form, form_of
from fracas.service.drafts.notes import retranslated

_KEY = r"[A-Za-z]\w*(?:\.[A-Za-z]\w*)*"
_SETTING = rf'(?P<key>{_KEY})(?: = (?P<value>"[^"]*"(?: / "[^"]*")*|true))?'
_IN_PROSE = re.compile(rf'"[^"]*"|(?<![\w.]){_SETTING}')
_IN_CODE = re.compile(rf'(?P<word>"[^"]*")|{_SETTING}')
_TWO_BOXES = re.compile(r"\['?([^',]*)'?, '([^']*)'\]")  # as Python prints a pair
_PLACEHOLDER = re.compile(r"\\\{(\w+)\\\}")
_OF_CODE = ("key", "keys", "needed", "word")
_UNSHOWN = ("profile", "options")  # tables whose keys a form shows among their parent's


def in_form_words(rules: System, text: str, form: Form | None = None) -> str:
    """`form` is that of the table which the text is about, since keys differ in meaning between tables."""
    wording = _Wording(rules, form)
    return "\n".join(wording.line(retranslated(rules, line)) for line in text.split("\n"))


class _Wording:
    def __init__(self, rules: System, form: Form | None) -> None:
        self._rules = rules
        self._fields = _fields(rules, language()) | (_by_key(form) if form else {})

    def line(self, text: str, starts_with_a_key: bool = False) -> str:
        """It may start with places, as in `Knights: weapon: …`."""
        for pattern, template in _templates(self._rules, language()):
            if found := pattern.fullmatch(text):
                values = {
                    name: _IN_CODE.sub(self._code, value) if name in _OF_CODE else value
                    for name, value in found.groupdict().items()
                }
                return self._prose(template.format(**values))
        place, colon, rest = text.partition(": ")
        if not colon:
            return self._prose(text)
        key, _space, which = place.rstrip().partition(" ")  # French has a space before its colon
        if key in _UNSHOWN:
            return self.line(rest, starts_with_a_key=True)
        is_key = key in self._fields and (starts_with_a_key or key[0].islower())  # or it may be a name
        if is_key and (not which or which[0] == '"' or which.isdecimal()):
            return _("{a}: {b}", a=f"{self._fields[key].label} {which}".strip(), b=self.line(rest))
        return self._prose(place) + colon + self.line(rest)

    def _prose(self, text: str) -> str:
        """Only what cannot be a plain word is taken for a key."""

        def worded(found: re.Match[str]) -> str:
            is_code = found["key"] and (found["value"] or {"_", "."} & set(found["key"]))
            return self._code(found) if is_code else found[0]

        return _IN_PROSE.sub(worded, _TWO_BOXES.sub(r'"\1", "\2"', text))

    def _code(self, found: re.Match[str]) -> str:
        if not found["key"]:
            word = found[0].strip('"')
            return _quoted(self._rules.display.keywords().get(word, word))
        if not (field := self._fields.get(found["key"]) or self._fields.get(found["key"].rpartition(".")[2])):
            return found[0]
        if found["value"] in (None, "true"):
            return _quoted(field.label)
        values = (dict(field.choices).get(each, each) for each in re.findall('"([^"]*)"', found["value"]))
        return _quoted(_("{a}: {b}", a=field.label, b=" / ".join(values)))


def _quoted(label: str) -> str:
    return _("“{label}”", label=label)


def _by_key(form: Form) -> dict[str, Field]:
    """A dotted key also goes by each of its endings that no other key has."""
    endings = [
        (key.split(".", steps)[-1], field)
        for key, field in form.fields.items()
        for steps in range(1, key.count(".") + 1)
    ]
    counts = Counter(ending for ending, _field in endings)
    return {ending: field for ending, field in endings if counts[ending] == 1} | form.fields


@cache
def _fields(rules: System, _language: str) -> dict[str, Field]:
    """Of every table. A combatant's win, since most messages are about one."""

    def forms(model: type[Model], seen: set[type[Model]]) -> Iterator[Form]:
        seen.add(model)
        yield (form := form_of(rules, model))
        for field in form.fields.values():
            if field.model and field.model not in seen:
                yield from forms(field.model, seen)

    root, side, *others = forms(rules.model, set())
    return {key: field for form in (root, side, *reversed(others)) for key, field in _by_key(form).items()}


def _of_encounters(rules: System) -> dict[str, str]:
    """Their form has a box for each score, in the place of the keys `pass`, `fail` and `change`."""
    outcomes = (_("{key} needs {other}", key=key, other="test") for key in ("pass", "fail"))
    reworded = dict.fromkeys(outcomes, _("an outcome needs a test to pass or fail")) | {
        _("{key} needs {other}", key="who", other="test / change"): _(
            "naming whom it falls on needs a test, a gain or a loss"
        ),
        _("{key} carries on from one encounter to the next; alter it with change", key="{key}"): _(
            "{key} carries on from one encounter to the next; alter it with a gain or a loss", key="{key}"
        ),
    }
    for score in rules.adventures.tests if rules.adventures else ():
        old = _("test: {name} has no {score}", name="{name}", score=score)
        label = rules.display.keywords().get(score, score)
        for each in (old, old.removeprefix("test: ")):  # a form takes that for the message's place
            reworded[each] = _("{name} has no {score} to test", name="{name}", score=label)
    return reworded


@cache
def _templates(rules: System, _language: str) -> list[tuple[re.Pattern[str], str]]:
    blank = (
        message
        for value in ("None", '""')
        for message in (
            _("must be a whole number, not {value}", value=value),
            _("must be a number, not {value}", value=value),
            _("must be text in quotes, not {value}", value=value),
            _("must be a list, not {value}", value=value),
        )
    )
    reworded = (
        dict.fromkeys(blank, _("is missing")) | _of_encounters(rules) | dict(rules.display.rewordings())
    )
    return [
        (re.compile(_PLACEHOLDER.sub(r"(?P<\1>[^:]+?)", re.escape(old))), new)
        for old, new in reworded.items()
    ]
