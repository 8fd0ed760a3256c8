"""A row of characteristics, and the many ways in which lists write a cell."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.plugins.importer import BLANKS, ListProfile
from fracas.core.scenario.spelling import fold, shown
from fracas.systems.regiment.importing.glossary import CHARACTERISTICS, SPANISH_HEADINGS, STATS
from fracas.systems.regiment.measures import CM_TO_THE_INCH
from fracas.systems.regiment.phrasebook import _

_PLAIN = re.compile(r"([0-9]{1,3})(?:[.,]0+)?")
# A base value and then a bonus, a condition or a footnote; or a slip such as ".3".
_QUALIFIED = re.compile(r"\.?([0-9]{1,2}) ?(?:\*+|\(.*\)\*?|\+ ?[0-9]\*?|/[0-9]+)?")
_DICE = re.compile(r"(?:([0-9]{1,2})\+)?([0-9]{0,2})D([36])([+-][0-9]{1,2})?")
_LENGTH = re.compile(r"""([0-9]{1,3}(?:[.,][0-9]{1,4})?) ?(cm|"|″|”|''|in|inches|ps|pas)?""")


@dataclass(frozen=True, eq=False)
class Stats:
    name: str
    cells: Mapping[str, str]  # by a scenario's keys; none is blank
    in_cm: bool = False

    @classmethod
    def of(cls, profile: ListProfile) -> "Stats | None":
        """None for the profile of anything but a model."""
        cells = {key: cell for heading, cell in profile.cells.items() if (key := STATS.get(fold(heading)))}
        if sum(key in cells for key in CHARACTERISTICS) < 7:
            return None
        in_cm = bool(SPANISH_HEADINGS.intersection(map(fold, profile.cells)))
        return cls(profile.name, {key: cell for key, cell in cells.items() if cell not in BLANKS}, in_cm)

    def has(self, *keys: str) -> bool:
        return all(key in self.cells for key in keys)

    def number(self, key: str) -> int | None:
        cell = self.cells.get(key, "")
        found = _PLAIN.fullmatch(cell) or _QUALIFIED.fullmatch(cell)
        return int(found[1]) if found else None

    def save(self, key: str) -> int | None:
        """The first of conditional saves. A bonus such as +1 is no save, and nor is 7."""
        found = re.match(r"([1-6])(?:\+|$| )", self.cells.get(key, ""))
        return int(found[1]) if found else None

    def profile(self, notes: list[str], keys: tuple[str, ...] = CHARACTERISTICS) -> Json:
        """As a scenario writes it. A cell that takes any reading is told in `notes`."""
        profile: Json = {}
        for key in keys:
            if (cell := self.cells.get(key)) is None:
                continue
            value, plain = self._movement(cell) if key == "M" else self._characteristic(key, cell)
            if value is None and key != "BS":
                raise InputError(_("its {key} is {cell}, which is not a number", key=key, cell=shown(cell)))
            if value is not None:
                profile[key] = value
            if value is not None and not plain:
                notes.append(
                    _(
                        "{name} has {key} {cell} in the list, read as {value}.",
                        name=self.name,
                        key=key,
                        cell=shown(cell),
                        value=value,
                    )
                )
        return profile

    def _characteristic(self, key: str, cell: str) -> tuple[int | str | None, bool]:
        if key == "A" and (rolled := dice_in(cell)):
            return rolled, True
        return self.number(key), bool(_PLAIN.fullmatch(cell))

    def _movement(self, cell: str) -> tuple[float | None, bool]:
        """In inches. A random Movement is its mean."""
        in_cm, length = self.in_cm, _LENGTH.fullmatch(cell.lower())
        if length:
            value = float(length[1].replace(",", "."))
            in_cm = length[2] == "cm" if length[2] else in_cm
        elif rolled := _DICE.fullmatch(dice_in(cell) or ""):
            value = int(rolled[2] or 1) * (int(rolled[3]) + 1) / 2 + int(rolled[4] or 0)
        elif (base := self.number("M")) is not None:
            value = base
        else:
            return None, False
        value = round(value / CM_TO_THE_INCH) if in_cm else value
        return int(value) if value == int(value) else value, bool(length)


def dice_in(cell: str) -> str | None:
    """Dice as a scenario writes them."""
    if not (found := _DICE.fullmatch("".join(cell.upper().split()))):
        return None
    plus = int(found[1] or 0) + int(found[4] or 0)
    return f"{'' if found[2] == '1' else found[2]}D{found[3]}" + (f"{plus:+}" if plus else "")


def base_in(cell: str) -> int | list[int] | None:
    """The first of the sizes that a cell allows."""
    if not (
        found := re.match(
            r"([0-9]{2,3}) ?(?:mm)? ?(?:[x×*] ?([0-9]{2,3}) ?(?:mm)?)?(?:$|[ ,;/(])", cell.lower()
        )
    ):
        return None
    width, depth = int(found[1]), int(found[2] or found[1])
    return (
        None
        if not 10 <= min(width, depth) <= max(width, depth) <= 300
        else width
        if width == depth
        else [width, depth]
    )
