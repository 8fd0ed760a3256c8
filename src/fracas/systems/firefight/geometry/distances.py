"""F2. Distances in metres, planetary units and space units, and the one scale that a fight is mapped in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from fracas.core.errors import InputError
from fracas.core.scenario.spelling import fold, shown
from fracas.systems.firefight.phrasebook import _

Point = tuple[float, float]
Written = float | str  # metres, or a number with "pu" or "su"

FARTHEST = 1e9

_SPELLINGS = {
    "m": ", m, metre, metres, meter, meters, metro, metros",
    "pu": "pu, up, planetary unit, planetary units, unité planétaire, unités planétaires, "
    "unidad planetaria, unidades planetarias",
    "su": "su, us, ue, space unit, space units, unité spatiale, unités spatiales, "
    "unidad espacial, unidades espaciales",
}
_UNITS = {fold(word): unit for unit, words in _SPELLINGS.items() for word in words.split(",")}
# A comma before three digits could be a decimal mark or a thousands mark, so it is not read.
_WRITTEN = re.compile(r"([-+]?[0-9]+(?:\.[0-9]+|,(?![0-9]{3}\b)[0-9]+)?(?:e[-+]?[0-9]+)?)\s*(\D*)")
_NUMBER = r"[-+]?[0-9]{1,10}(?:\.[0-9]{1,20})?"


def read_length(value: object) -> tuple[float, str]:
    match = _WRITTEN.fullmatch(str(value).strip().replace("−", "-"))
    if not match or fold(match[2]) not in _UNITS:
        raise InputError(
            _('must be metres, or a distance such as "3 pu" or "2 su", not {value}', value=shown(value))
        )
    number = float(match[1].replace(",", "."))
    if abs(number) > FARTHEST:
        raise InputError(_("{value} is too far", value=shown(value)))
    return number, _UNITS[fold(match[2])]


def _write(number: float, unit: str) -> Written:
    return number if unit == "m" else f"{number:.15g} {unit}"


def _tidied(value: object) -> Written:
    return _write(*read_length(value))


def _not_negative(value: Written) -> Written:
    if read_length(value)[0] < 0:
        raise InputError(_("cannot be negative"))
    return value


Offset = Annotated[Written, BeforeValidator(_tidied)]
Distance = Annotated[Offset, AfterValidator(_not_negative)]
Position = Annotated[list[Offset], Field(min_length=2, max_length=2)]
Extent = Annotated[list[Distance], Field(min_length=2, max_length=2)]


@dataclass(frozen=True)
class Scale:
    """A fight is mapped in the only unit that its scenario uses, or else in metres."""

    unit: str
    metres_in: dict[str, float | None]

    @classmethod
    def of(cls, distances: Iterable[Written], planetary: float | None, space: float | None) -> "Scale":
        used = sorted({unit for number, unit in map(read_length, distances) if number})
        sizes = {"m": 1.0, "pu": planetary, "su": space}
        for unit, option in (("pu", "planetary_unit"), ("su", "space_unit")):
            if len(used) > 1 and unit in used and not sizes[unit]:
                raise InputError(
                    _(
                        "this scenario mixes units ({units}; a bare number is metres), and the game gives "
                        "no size for {unit}. State it in metres, as options.{option}",
                        units=", ".join(used),
                        unit=unit,
                        option=option,
                    )
                )
        return cls(used[0] if len(used) == 1 else "m", sizes)

    @property
    def knows_metres(self) -> bool:
        return bool(self.metres_in[self.unit])

    @property
    def decimals(self) -> int:
        """Moves end on a grid this fine, so that those which end alike give the same state."""
        return 2 if self.unit == "m" else 4

    def length(self, written: Written) -> float:
        """A house rule's default metres count for nothing on a map whose unit has no size."""
        number, unit = read_length(written)
        if unit == self.unit:
            return number
        size, own = self.metres_in[unit], self.metres_in[self.unit]
        return number * size / own if size and own else 0.0

    def point(self, written: list[Written]) -> Point:
        return self.length(written[0]), self.length(written[1])

    def written(self, length: float) -> Written:
        return _write(length, self.unit)


def read_point(text: str) -> Point | None:
    """`3,4`, `3 4` or `[3, 4]`, in the unit of the map. With decimal commas, `3,5; 4`."""
    text = text.strip(" []()").replace("−", "-")
    match = re.fullmatch(
        rf"({_NUMBER})\s*[,;\s]\s*({_NUMBER})", text.replace(",", ".") if ";" in text else text
    )
    if not match or max(abs(float(match[1])), abs(float(match[2]))) > FARTHEST:
        return None
    return float(match[1]) + 0.0, float(match[2]) + 0.0


def point_id(point: Point) -> str:
    return ",".join(f"{each:.6f}".rstrip("0").rstrip(".") for each in point)
