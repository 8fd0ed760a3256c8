"""Reads CSV text or an xlsx workbook as grids of text."""

import csv
import io
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice, repeat
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import printable, shown
from fracas.reading.archives import MOST_ELEMENTS, elements
from fracas.reading.files import plain, too_many

MOST_ROWS = 10_000
MOST_COLUMNS = 200
_MOST_CELLS = 4 * MOST_ROWS * MOST_COLUMNS
UNSAVED_FORMULA = "=…"


class Grid(NamedTuple):
    sheet: str
    rows: list[tuple[int, list[str]]]  # those that hold anything, each with its number
    fault: str = ""  # why it stops short
    is_too_large: bool = False


def _cell(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text[:2000]
    # A spreadsheet keeps a value as text by writing ="4+" or '4+.
    text = re.sub(r"""\A="(.*)"\Z|\A'(?=[-+=@\d])""", r"\1", plain(text).strip())
    return printable(" ".join(re.sub(r"\s*\n\s*", ", ", text[:2000]).split()))


def _add(grid: Grid, number: int, cells: list[str]) -> None:
    """A row that is too wide is kept in part, so that its headings still show the text to be a table."""
    while cells and not cells[-1].strip():
        cells.pop()
    if cells and len(grid.rows) >= MOST_ROWS:
        raise _too_many_rows()
    kept = [_cell(cell) if cell else "" for cell in cells[:MOST_COLUMNS]]
    if not all(re.fullmatch(r"|:?[-=]{2,}:?|:-:?|-:", cell) for cell in kept):
        grid.rows.append((number, kept))
    if len(cells) > MOST_COLUMNS:
        raise InputError(
            _(
                "row {number} has {count} columns; the limit is {limit}",
                number=number,
                count=len(cells),
                limit=MOST_COLUMNS,
            )
        )


def _too_many_rows() -> InputError:
    return InputError(_("it has more than the limit of {limit} rows", limit=MOST_ROWS))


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
            grid = grid._replace(fault=str(error), is_too_large=True)
        yield grid


def _swallows_rows(cell: str, separator: str) -> bool:
    """Whether a quoted cell runs on over what are plainly further rows, with figures in them."""
    return any(re.search(rf"[{separator}] *\d+ *([{separator}]|$)", line) for line in cell.split("\n")[1:])


def workbook_grids(content: bytes, files: Mapping[str, bytes], left_out: list[str]) -> list[Grid]:
    """One grid a sheet. `files` is the workbook unzipped."""
    for part in _visible_sheets(files):
        _check_rows(part)

    from openpyxl import load_workbook

    room = 2 * MOST_ELEMENTS
    for part in files.values():
        if re.match(rb"[\s\0\xef\xbb\xbf\xff\xfe]*<", part) and b"vml" not in part[:200]:
            next(elements(part, 2 * MOST_ELEMENTS))  # entities are declared before it, and refused
            if (room := room - part.count(b"<") + part.count(b"</")) < 0:
                raise too_many(2 * MOST_ELEMENTS)
    grids = []
    try:
        with warnings.catch_warnings(action="ignore"):
            opened = partial(load_workbook, read_only=True, keep_links=False)
            values = opened(io.BytesIO(content), data_only=True)
            # Formulas take a second reading of the whole workbook.
            has_formulas = any(re.search(rb"[<:]\0?f\0?[\s/>]", part) for part in files.values())
            formulas = opened(io.BytesIO(content)) if has_formulas else None
            for sheet in values.worksheets:
                if sheet.sheet_state == "visible":
                    grids.append(_sheet(sheet, formulas[sheet.title] if formulas else None))
                else:
                    left_out.append(_("The hidden sheet {name} is left out.", name=shown(sheet.title)))
    except InputError:
        raise
    except Exception as error:  # openpyxl meets a damaged file with errors of every kind
        raise InputError(_("it is a damaged workbook ({cause})", cause=printable(str(error)[:100]))) from None
    return grids


def _visible_sheets(files: Mapping[str, bytes]) -> Iterator[bytes]:
    book, links = files.get("xl/workbook.xml"), files.get("xl/_rels/workbook.xml.rels")
    if not book or not links:
        return
    targets = {link.get("Id"): link.get("Target", "") for link in elements(links)}
    for sheet in elements(book):
        if sheet.tag == "sheet" and sheet.get("state", "visible") == "visible":
            link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
            yield files.get("xl/" + targets.get(link, "").removeprefix("/xl/"), b"")


def _check_rows(sheet: bytes) -> None:
    """Refuses a long sheet before it is parsed, which takes seconds.

    A row with two different values is surely not blank. `_add` counts the others.
    """
    rows = re.finditer(rb"<row\b[^<]*+(?:<(?!/?row\b)[^<]*+)*+", sheet)
    filled = (row for row in rows if len(set(re.findall(rb"<[vt](?: [^<>]*)?>([^<\s]+)", row[0]))) > 1)
    if next(islice(filled, MOST_ROWS, None), None):
        raise _too_many_rows()


def _sheet(values: Any, formulas: Any) -> Grid:
    grid = Grid(printable(values.title), [])
    for sheet in filter(None, (values, formulas)):
        sheet.reset_dimensions()  # some programs write these wrongly
    unwritten = repeat(repeat(None))
    rows = zip(
        values.iter_rows(), formulas.iter_rows(values_only=True) if formulas else unwritten, strict=False
    )
    room = _MOST_CELLS
    for number, (row, written) in enumerate(islice(rows, 2**20), 1):
        if (room := room - len(row)) < 0:
            raise InputError(
                _(
                    "a sheet spans more than the limit of {limit} cells, blank ones included",
                    limit=_MOST_CELLS,
                )
            )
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
