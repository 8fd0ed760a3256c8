"""Reads CSV text or an xlsx workbook as grids of text."""

import csv
import io
import re
import warnings
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.spelling import printable, shown
from fracas.reading.archives import MOST_ELEMENTS, elements
from fracas.reading.files import plain, too_many

MOST_ROWS = 10_000
MOST_COLUMNS = 200
UNSAVED_FORMULA = "=…"


class Grid(NamedTuple):
    sheet: str
    rows: list[tuple[int, list[str]]]  # those that hold anything, each with its number
    fault: str = ""  # why it stops short


def _cell(text: str) -> str:
    # A spreadsheet keeps a value as text by writing ="4+" or '4+.
    text = re.sub(r"""\A="(.*)"\Z|\A'(?=[-+=@\d])""", r"\1", plain(text).strip())
    return printable(" ".join(re.sub(r"\s*\n\s*", ", ", text[:2000]).split()))


def _add(grid: Grid, number: int, cells: list[str]) -> None:
    while cells and not cells[-1].strip():
        cells.pop()
    if len(cells) > MOST_COLUMNS or (cells and len(grid.rows) >= MOST_ROWS):
        raise _too_large()
    cells = [_cell(cell) if cell else "" for cell in cells]
    if not all(re.fullmatch(r"|:?[-=]{2,}:?|:-:?|-:", cell) for cell in cells):
        grid.rows.append((number, cells))


def _too_large() -> InputError:
    return InputError(
        _(
            "it is larger than the limit of {rows} rows and {columns} columns",
            rows=MOST_ROWS,
            columns=MOST_COLUMNS,
        )
    )


def csv_grids(text: str) -> Iterator[Grid]:
    """The text as each separator would part it."""
    text = re.sub(r"\A\s*\"?sep=.\"?(?=\n)", "", text)
    for separator in ",;\t|":
        if separator not in text:
            continue
        # Spaces that align a column would otherwise be an error after a closing quote.
        lines = re.sub(rf'" +(?=[{separator}\n]|\Z)', '"', text).split("\n")
        grid, start = Grid("", []), 1
        reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
        try:
            for cells in reader:
                if reader.line_num > start and any(_swallows_rows(cell, separator) for cell in cells):
                    raise csv.Error
                _add(grid, start, cells)
                start = reader.line_num + 1
        except csv.Error:
            grid = grid._replace(fault=_("line {line} opens a quote that is not closed", line=start))
        except InputError as error:
            grid = grid._replace(fault=str(error))
        yield grid


def _swallows_rows(cell: str, separator: str) -> bool:
    """Whether a quoted cell runs on over what are plainly further rows, with figures in them."""
    return any(re.search(rf"[{separator}] *\d+ *([{separator}]|$)", line) for line in cell.split("\n")[1:])


def workbook_grids(content: bytes, files: Mapping[str, bytes], left_out: list[str]) -> list[Grid]:
    """One grid a sheet. `files` is the workbook unzipped."""
    from openpyxl import load_workbook

    room = 2 * MOST_ELEMENTS
    for part in files.values():
        if re.match(rb"[\s\0\xef\xbb\xbf\xff\xfe]*<", part) and b"vml" not in part[:200]:
            last = deque(enumerate(elements(part, 2 * MOST_ELEMENTS), 1), maxlen=1)
            if (room := room - last[0][0]) < 0:
                raise too_many(2 * MOST_ELEMENTS)
    grids = []
    try:
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                load_workbook(io.BytesIO(content), read_only=True, data_only=saved, keep_links=False)
                for saved in (True, False)
            )
            for sheet, written in zip(values.worksheets, formulas.worksheets, strict=True):
                if sheet.sheet_state == "visible":
                    grids.append(_sheet(sheet, written))
                else:
                    left_out.append(_("The hidden sheet {name} is left out.", name=shown(sheet.title)))
    except InputError:
        raise
    except Exception as error:  # openpyxl meets a damaged file with errors of every kind
        raise InputError(_("it is a damaged workbook ({cause})", cause=printable(str(error)[:100]))) from None
    return grids


def _sheet(values: Any, formulas: Any) -> Grid:
    grid = Grid(printable(values.title), [])
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs write these wrongly
    rows = zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
    room = 4 * MOST_ROWS * MOST_COLUMNS
    for number, (row, written) in enumerate(islice(rows, 2**20), 1):
        if (room := room - len(row)) < 0:
            raise _too_large()
        if row:
            _add(grid, number, list(map(_written, row, written)))
    return grid


def _written(cell: Any, formula: object) -> str:
    if cell.value is None:
        # A formula whose result is empty text is saved with the type of text.
        return UNSAVED_FORMULA if formula is not None and cell.data_type == "n" else ""
    if isinstance(cell.value, float):
        # A fourth decimal place keeps 1.125 from looking like a number in thousands.
        return str(int(cell.value)) if cell.value.is_integer() else f"{cell.value:.4f}"
    return str(cell.value)
