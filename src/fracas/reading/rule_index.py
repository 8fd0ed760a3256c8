"""The rule index: a line for each number that the narration, the source or the manual cites."""

import difflib
import re
import tomllib
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.language import _, language
from fracas.core.scenario.spelling import shown
from fracas.systems import system_named, system_names

_SUGGESTIONS = 3


class RuleLine(NamedTuple):
    system: str
    number: str
    text: str


def look_up(number: str | None) -> list[RuleLine]:
    """One rule, a section's heading with its rules, or every line for None, in the language in force."""
    lines = [
        RuleLine(name, each, texts.get(language(), texts["en"]))
        for name in system_names()
        for each, texts in _rules_in(system_named(name).folder).items()
    ]
    if number is None:
        return lines
    meant = _meant(number, list(dict.fromkeys(line.number for line in lines)))
    return [line for line in lines if line.number == meant or line.number.startswith(meant + ".")]


@cache
def _rules_in(folder: Path) -> dict[str, dict[str, str]]:
    path = folder / "rules.toml"
    if not path.exists():
        return {}
    rules = tomllib.loads(path.read_text(encoding="utf-8"))
    return {number: rules[number] for number in sorted(rules, key=_natural)}


def _natural(number: str) -> tuple[str, list[int]]:
    """Sorts R2 before R10, and R13.9 before R13.10."""
    return _letters(number), [int(part) for part in re.findall("[0-9]+", number)]


def _letters(number: str) -> str:
    return number.rstrip("0123456789.")


def _figures(number: str) -> str:
    return number.lstrip(ascii_uppercase)


def _meant(typed: str, known: list[str]) -> str:
    """The known number that was typed, in any case and spacing, and with or without its letter."""
    wanted = "".join(typed.split()).upper().replace(",", ".").strip("().")
    matches = [number for number in known if wanted in (number, _figures(number))]
    if len(matches) == 1:
        return matches[0]
    if matches:
        cause = _("several rules have the number {number}.", number=shown(typed))
    else:
        cause = _("there is no rule {number}.", number=shown(typed))
    if offered := matches or _nearest(wanted, known):
        raise InputError(cause + " " + _("Did you mean {word}?", word=", ".join(offered)))
    sections = ", ".join(number for number in known if "." not in number)
    raise InputError(cause + " " + _("Choose from: {words}.", words=sections))


def _nearest(wanted: str, known: list[str]) -> list[str]:
    """Its neighbours in its own section, or among its letter's sections; else those spelt most like it."""
    if found := re.fullmatch(r"([A-Z]*[0-9]+\.|[A-Z]+)([0-9]{1,9})", wanted):
        stem, last = found[1], int(found[2])
        sibling = re.compile(f"[A-Z]*{re.escape(stem)}([0-9]+)")
        gaps = {each: abs(int(match[1]) - last) for each in known if (match := sibling.fullmatch(each))}
        if gaps:
            return sorted(gaps, key=gaps.__getitem__)[:_SUGGESTIONS]
    return difflib.get_close_matches(wanted[:100], known, n=_SUGGESTIONS)
