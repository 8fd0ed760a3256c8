"""Lengths, dice and saves, as players write them: `"10 cm"`, `"D3+1"`, `"4+"`."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import BeforeValidator, Field

from fracas.core.errors import InputError
from fracas.core.scenario.spelling import fold, shown
from fracas.systems.regiment.measures import CM_TO_THE_INCH, Dice
from fracas.systems.regiment.phrasebook import _

MOST_ATTACKS = 30

_LENGTH = re.compile(r"""([+-]?\d+(?:[.,]\d+)?)\s*(?:(cm)|"|″|”|''|in|inch|inches|ps|pas|pulgadas?)?""")
_NOTHING = ("-", "–", "—")


def _inches(value: object) -> object:
    if not isinstance(value, str):
        return value
    if not (found := _LENGTH.fullmatch(value.strip().lower())):
        raise InputError(_('must be a length such as 4 or "10 cm", not {value}', value=shown(value)))
    return float(found[1].replace(",", ".")) / (CM_TO_THE_INCH if found[2] else 1)


def _movement(value: object) -> object:
    """Lists in centimetres round each Movement (3 inches is 8 cm), so this rounds it back."""
    inches = _inches(_characteristic(value))
    return round(inches) if isinstance(inches, float) and "cm" in str(value).lower() else inches


def _characteristic(value: object) -> object:
    """A dash is no ability. R2.2."""
    return 0 if isinstance(value, str) and value.strip() in _NOTHING else value


def _amount(value: object) -> int | str:
    value = _characteristic(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    written = "".join(str(value).upper().split())
    dice = Dice.of(int(written) if re.fullmatch(r"-?\d{1,6}", written) else written)
    if dice.number + dice.plus < 0 or dice.most > MOST_ATTACKS:
        raise InputError(_("must be from 0 to {most}, not {value}", most=MOST_ATTACKS, value=shown(value)))
    return str(dice) if dice.number else dice.plus


def amount_or(words: Iterable[str], spellings: Mapping[str, str]) -> BeforeValidator:
    """Reads a number, dice, or one of some words."""
    known = {fold(each): word for word in words for each in (word, *spellings[word].split(","))}
    return BeforeValidator(lambda value: known.get(fold(str(value))) or _amount(value))


def _save(value: object) -> object:
    return value.strip().removesuffix("+").removesuffix("+").strip() if isinstance(value, str) else value


Coordinate = Annotated[
    float, Field(ge=-10_000, le=10_000), BeforeValidator(_inches, json_schema_input_type=float | str)
]
Length = Annotated[
    float, Field(ge=0, le=10_000), BeforeValidator(_inches, json_schema_input_type=float | str)
]
Movement = Annotated[
    float, Field(ge=0, le=40), BeforeValidator(_movement, json_schema_input_type=float | str)
]
Characteristic = Annotated[
    int, Field(ge=0, le=10), BeforeValidator(_characteristic, json_schema_input_type=int | str)
]
Amount = Annotated[int | str, BeforeValidator(_amount)]
Armour = Annotated[int, Field(ge=-3, le=7), BeforeValidator(_save, json_schema_input_type=int | str)]
Save = Annotated[int, Field(ge=2, le=6), BeforeValidator(_save, json_schema_input_type=int | str)]
Position = Annotated[list[Coordinate], Field(min_length=2, max_length=2)]
