"""Reads Army Builder's text, where a row has a count, a type, saves and a cost around its profile."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from fracas.core.plugins.army import check_size
from fracas.core.plugins.importer import BLANKS, Muster, Path, Row
from fracas.core.scenario.spelling import fold, shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.phrasebook import _

Column = Callable[[str], Path | None]

NAME, MODELS, TYPE, POINTS = ("name",), ("models",), ("type",), ("points",)
_SAVES = (("save",), ("ward",))
_PROFILE = [("profile", key) for key in words.CHARACTERISTICS]
# Anywhere else, some of these are ordinary words or other keys.
_SHORT_HEADINGS: dict[str, Path] = {
    "##": MODELS,
    "st": ("profile", "S"),
    "to": ("profile", "T"),
    "wo": ("profile", "W"),
    "in": ("profile", "I"),
    "at": ("profile", "A"),
    "wsv": ("ward",),
}
_SHORT_TYPES = {
    "in": "infantry",
    "ca": "cavalry",
    "ch": "chariot",
    "mo": "monster",
    "mi": "ogre",
    "wb": "beast",
    "sw": "swarm",
    "wm": "war machine",
}
_CELL = r"(?:[0-9][^\s]{0,7}|[dD][36][^\s]{0,3}|[-–—*])"
_TITLE = re.compile(r"(.{1,100}?) ?\( ?([0-9]{1,4}) ?#? ?, ?([0-9][0-9.]{0,8}) ?pts?\)")
_LONGEST_LINE = 1000


@dataclass
class _Unit:
    place: str
    cells: dict[Path, str]
    title: re.Match[str] | None  # the line above it, with the models and the points of the whole unit
    gear: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    others: list[tuple[str, str]] = field(default_factory=list)


class _Headings:
    def __init__(self, labels: list[str], paths: list[Path | None]) -> None:
        self.labels, self.paths = labels, paths
        first = paths.index(_PROFILE[0])
        self._leading = [path for path in paths[:first] if path in (MODELS, TYPE)]
        self._trailing = list(zip(labels, paths, strict=True))[first + len(_PROFILE) :]
        leading = "".join(
            "([0-9]{1,4}) " if path == MODELS else r"(?:(\D{1,20}?) )?" for path in self._leading
        )
        self._row = re.compile(
            rf"(.{{1,100}}?) {leading}((?:{_CELL} ){{9}})((?:\S+ ){{0,{len(self._trailing)}}})"
        )

    @classmethod
    def of(cls, line: str, column: Column) -> "_Headings | None":
        labels = line.split()
        if not len(_PROFILE) + 2 <= len(labels) <= 25 or re.search("[0-9]", line):
            return None
        paths = [_SHORT_HEADINGS.get(fold(label)) or column(label) for label in labels]
        first = paths.index(_PROFILE[0]) if _PROFILE[0] in paths else 0
        sound = paths[first : first + len(_PROFILE)] == _PROFILE and MODELS in paths[1:first]
        return cls(labels, paths) if sound else None

    def unit(self, line: str, place: str, title: re.Match[str] | None) -> _Unit | None:
        if not (found := self._row.fullmatch(line + " ")):
            return None
        name, *leading, profile, trailing = found.groups()
        cells: dict[Path, str] = {NAME: name}
        cells |= {path: cell for path, cell in zip(self._leading, leading, strict=True) if path and cell}
        cells.update(zip(_PROFILE, profile.split(), strict=True))
        unit = _Unit(place, cells, title)
        if kind := _SHORT_TYPES.get(fold(cells.get(TYPE, ""))):
            unit.cells[TYPE] = kind
        self._fill(unit, trailing.split())
        return unit

    def _fill(self, unit: _Unit, cells: list[str]) -> None:
        """A blank cell leaves no trace in text, so those of a short row are told by their form."""
        columns = self._trailing
        if len(cells) < len(columns):
            costed = bool(cells) and columns[-1][1] == POINTS and re.fullmatch(r"[\d.,\[\]]+", cells[-1])
            before = cells[:-1] if costed else cells
            columns = columns[: len(before)] + (columns[-1:] if costed else [])
            if len(before) == 1 and before[0] not in BLANKS and not re.match(r"[1-7]\+", before[0]):
                columns[0] = "?", None
        for (label, path), cell in zip(columns, cells, strict=True):
            if path in _SAVES:
                unit.cells["listed", *path] = cell
            elif path:
                unit.cells[path] = cell
            else:
                unit.others.append((label, cell))


def read_rows(text: str, column: Column, muster: Muster) -> list[Row]:
    """None unless the text has headings with a count between the name and the profile."""
    units: list[_Unit] = []
    headings = title = above = None
    unread: list[str] = []
    unmatched: list[str] = []
    is_champions = False  # of the lines of gear that come next
    for number, written in enumerate(text.split("\n"), 1):
        line, place = " ".join(written.split()), _("line {number}", number=number)
        if not line.strip("-=_ "):
            continue
        if found := _Headings.of(line, column):
            headings, above = found, None
        elif not headings or len(line) > _LONGEST_LINE:
            unread.append(line)
        elif heading := _TITLE.fullmatch(line):
            title, above = heading, None
        elif unit := headings.unit(line, place, title):
            is_champions = bool(above and _is_champion(unit, above))
            if above and (is_champions or _is_mount(unit, above)):
                _join(above, unit, "champion" if is_champions else "mount")
            else:
                units.append(above := unit)
                title = None
                check_size(len(units))
        elif len(re.findall(r"(?<!\S)[0-9]", line)) >= 7:
            unmatched.append(f"{shown(line)} ({place})")
            above = None
        elif not (above and _add_line(above, line, is_champions)):
            unread.append(line)
    if not units or not headings:
        return []
    for row in unmatched:
        muster.leave_out(row, _("its figures do not match the headings"))
    if unread:
        muster.warnings.append(
            _("This text is not understood, and is left out: {text}", text="; ".join(map(shown, unread[:20])))
        )
    labels = {path: label for path, label in zip(headings.paths, headings.labels, strict=True) if path}
    return [_row(unit, labels) for unit in units]


def _figure(unit: _Unit, key: str) -> int:
    found = re.match("[0-9]+", unit.cells["profile", key])
    return int(found[0]) if found else 0


def _is_champion(unit: _Unit, above: _Unit) -> bool:
    """One model under a unit, who is called so or has the troopers' profile with one Attack more."""
    if unit.cells[MODELS] != "1" or above.cells[MODELS] == "1" or ("champion", "profile", "A") in above.cells:
        return False
    gains = {key: _figure(unit, key) - _figure(above, key) for key in words.CHARACTERISTICS}
    changed = {key: gain for key, gain in gains.items() if gain}
    return changed in ({"A": 1}, {"BS": 1}) or (words.CHAMPION(unit.cells[NAME]) and not gains["W"])


def _is_mount(unit: _Unit, above: _Unit) -> bool:
    faster = _figure(unit, "M") > _figure(above, "M")
    is_steed = words.MOUNT(unit.cells[NAME]) and faster and not _figure(unit, "BS")
    is_bought_alone = unit.cells[MODELS] != "1" and re.fullmatch(r"[\d.]+", unit.cells.get(POINTS, ""))
    return bool(is_steed and not is_bought_alone and ("mount", "name") not in above.cells)


def _join(above: _Unit, unit: _Unit, role: str) -> None:
    name = unit.cells[NAME]
    above.cells |= {(role, *path): unit.cells[path] for path in _PROFILE}
    if role == "champion":
        above.cells[MODELS] = str(int(above.cells[MODELS]) + 1)
        above.notes.append(_("The row of {name} is taken as its champion.", name=shown(name)))
    else:
        above.cells["mount", "name"] = name
        above.notes.append(_("The row of {name} is taken as its mount.", name=shown(name)))
    # A cost in square brackets is counted in the unit's already.
    costs = [each.cells.get(POINTS, "") for each in (above, unit)]
    if all(re.fullmatch(r"[0-9]{1,7}(\.[0-9]{1,2})?", cost) for cost in costs):
        above.cells[POINTS] = f"{sum(map(float, costs)):.2f}"


def _add_line(unit: _Unit, line: str, is_champions: bool) -> bool:
    """Whether the line is about the unit: its place in the army, or its gear."""
    label, colon, rest = line.partition(":")
    if fold(label) == "composition":
        if words.CHARACTER(rest.strip()) and unit.cells[MODELS] == "1":
            unit.cells["character",] = "yes"
    elif colon and ";" not in line:
        return False
    elif not is_champions:
        unit.gear += [item.strip() for item in line.split(";")]
    elif own := [item.strip() for item in line.split(";") if item.strip() not in unit.gear]:
        unit.others.append((_("its champion"), ", ".join(own)))
    return True


def _row(unit: _Unit, labels: dict[Path, str]) -> Row:
    cells = unit.cells
    if cost := unit.title[3] if unit.title else cells.get(POINTS, "").strip("[]"):
        cells[POINTS] = cost
    if unit.title and int(unit.title[2]) != int(cells[MODELS]):
        unit.notes.append(
            _(
                "Its title counts {title} models, and its rows {rows}.",
                title=unit.title[2],
                rows=cells[MODELS],
            )
        )
    for key, text in (("gear", "; ".join(unit.gear)), ("notes", " ".join(unit.notes))):
        if text:
            cells[key,] = text
    return Row(unit.place, cells, labels, unit.others)
