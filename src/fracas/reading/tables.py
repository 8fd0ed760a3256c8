"""Finds the table of combatants in a grid: its headings, its system and its rows."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.plugins.army import check_size, importer_of
from fracas.core.plugins.importer import BLANKS, Muster, Path, Row
from fracas.core.scenario.normalise import number_of
from fracas.core.scenario.spelling import fold, shown
from fracas.core.system import System
from fracas.reading.spreadsheets import MOST_COLUMNS, UNSAVED_FORMULA, Grid

NAME, POINTS = ("name",), ("points",)
_ABOVE_HEADINGS = 50  # rows of titles and remarks
_TOTAL = re.compile(r"(grand |sub ?|sous )?(total|totals|totaux|totales|sum|somme|suma)\b")


class Table(NamedTuple):
    rules: System
    grid: Grid
    start: int  # the index of its headings
    columns: list[Path | None]
    turned: bool = False  # a combatant is a column

    @property
    def known(self) -> int:
        return sum(column is not None for column in self.columns)

    @property
    def may_be_askew(self) -> bool:
        """Pasting often loses the blank heading above the names, so that they fall under the next."""
        below = self.grid.rows[self.start + 1 : self.start + 2]
        nameless = NAME not in self.columns and not self.grid.fault
        return nameless and not any(cells[0].isdigit() for _number, cells in below)


class Headings:
    """Tells each system's headings from other rows."""

    def __init__(self, systems: Sequence[System]) -> None:
        self._systems = systems
        self._importers = {rules.name: importer_of(rules) for rules in systems}
        self._column = cache(self._look_up)

    def _look_up(self, system: str, heading: str) -> Path | None:
        # A unit of measure or a mark may follow, as in "M (cm)" or "Points:".
        bare = re.sub(r"[(\[][^()\[\]]*[)\]]|[:*?]", " ", heading).strip(" #") or heading
        return self._importers[system].column(bare) if len(heading) < 60 else None

    def columns(self, rules: System, cells: list[str]) -> list[Path | None] | None:
        if sum(cell[:1].isdigit() for cell in cells) > 1:
            return None
        columns = [self._column(rules.name, cell) for cell in cells]
        if columns.count(NAME) > 1:
            # "Nombre" is a name in Spanish and a number in French; "Monster" may head a yes or a no.
            names = [n for n, column in enumerate(columns) if column == NAME]
            names.sort(key=lambda n: fold(cells[n]) not in ("name", "nom"))
            for n in names[1:]:
                if fold(cells[n]) not in ("name", "nom"):
                    french = fold(cells[n]) == "nombre"
                    columns[n] = self._column(rules.name, "effectif") if french else None
        known = len(set(columns) - {None})
        return columns if known >= 6 or (known >= 2 and 3 * known > sum(map(bool, cells))) else None

    def find(self, grids: Sequence[Grid]) -> Table | None:
        """The best reading of any of these grids."""
        found = self._find(grids, turned=False)
        if found and found.known > 2:
            return found
        turned = self._find([_turned(grid) for grid in grids if len(grid.rows) <= MOST_COLUMNS], turned=True)
        return turned if turned and turned.known > 2 else found

    def _find(self, grids: Sequence[Grid], turned: bool) -> Table | None:
        tables = []
        for grid in grids:
            for rules in self._systems:
                rows = enumerate(grid.rows[: 1 if turned else _ABOVE_HEADINGS])
                heads = [
                    Table(rules, grid, n, columns, turned)
                    for n, (_line, cells) in rows
                    if (columns := self.columns(rules, cells))
                ]
                # A title may hold a heading or two; a later table may have more than the first.
                most = max((each.known for each in heads), default=0)
                tables += [each for each in heads if each.known >= min(most, max(3, most / 2))][:1]
        return max(tables, key=lambda table: table.known, default=None)

    def read(self, table: Table) -> Muster:
        if table.grid.fault:
            raise InputError(table.grid.fault)
        muster, importer = Muster(), self._importers[table.rules.name]
        rows: list[Row] = []
        headings: list[str] = []
        columns: list[Path | None] = []
        unknown: dict[str, None] = {}
        for number, cells in table.grid.rows[: table.start]:
            if sum(cell.isdigit() for cell in cells) > 1:
                muster.leave_out(_place(table, number), _("it stands above the headings"))
        for number, cells in table.grid.rows[table.start :]:
            place, filled = _place(table, number), [cell for cell in cells if cell]
            if not any(map(str.isdigit, cells)) and (again := self.columns(table.rules, cells)):
                headings, columns = cells, _checked(place, cells, again)
            elif not headings:
                headings, columns = cells, _checked(place, cells, table.columns)
            elif len(filled) == 1 or _TOTAL.match(fold(filled[0])):
                muster.leave_out(f"{shown(filled[0])} ({place})", _("it looks like a title or a total"))
            elif fault := _fault(headings, columns, cells):
                muster.leave_out(f"{shown(filled[0])} ({place})", fault)
            else:
                known = {
                    column: cell for column, cell in zip(columns, cells, strict=False) if column and cell
                }
                others = [
                    (heading or _("column {number}", number=n), cell)
                    for n, (heading, column, cell) in enumerate(
                        zip(headings, columns, cells, strict=False), 1
                    )
                    if cell and not column
                ]
                unknown |= dict.fromkeys(heading for heading, _cell in others)
                written = {
                    column: heading for column, heading in zip(columns, headings, strict=True) if column
                }
                rows.append(_priced(Row(place, known, written, others), muster))
                check_size(len(rows))
        read = importer.from_rows(rows)
        if unknown:
            names = ", ".join(map(shown, unknown))
            muster.warnings.insert(
                0, _("These columns are not understood, and are left out: {names}.", names=names)
            )
        return Muster(read.recruits, muster.warnings + read.warnings)


def _priced(row: Row, muster: Muster) -> Row:
    """A fight does not depend on points, so a combatant is not lost for a cost that cannot be read."""
    if (text := row.cells.get(POINTS, "")) in BLANKS:
        return row
    try:
        if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", number_of(text)):
            raise InputError(_("must be a number, not {value}", value=shown(text)))
    except InputError as error:
        muster.leave_out(f"{row.label}: {row.headings[POINTS]}", error)
        cells = {path: cell for path, cell in row.cells.items() if path != POINTS}
        return row._replace(cells=cells, others=[*row.others, (row.headings[POINTS], text)])
    return row


def _turned(grid: Grid) -> Grid:
    columns = zip_longest(*(cells for _number, cells in grid.rows), fillvalue="")
    return grid._replace(rows=[(n, list(cells)) for n, cells in enumerate(columns, 1) if any(cells)])


def _place(table: Table, number: int) -> str:
    place = _("column {number}", number=number) if table.turned else _("row {number}", number=number)
    return f"{table.grid.sheet}, {place}" if table.grid.sheet else place


def _checked(place: str, headings: list[str], columns: list[Path | None]) -> list[Path | None]:
    for n, column in enumerate(columns):
        if column and (first := columns.index(column)) < n:
            both = _(
                "the headings {one} and {other} mean the same",
                one=shown(headings[first]),
                other=shown(headings[n]),
            )
            raise InputError(f"{place}: {both}")
    # Tables of profiles often leave the heading of the names blank, or put the army's name there.
    first = next(n for n, column in enumerate(columns) if column)
    return [NAME if n == first - 1 and NAME not in columns else each for n, each in enumerate(columns)]


def _fault(headings: list[str], columns: list[Path | None], cells: list[str]) -> str:
    if len(cells) > len(headings):
        return _("it has more cells than there are headings; a cell that holds the separator needs quotes")
    for heading, column, cell in zip(headings, columns, cells, strict=False):
        if column and cell == UNSAVED_FORMULA:
            return _(
                "{heading} is a formula with no saved result; open the workbook and save it",
                heading=shown(heading),
            )
    return ""
