"""Rows of figures as CSV, Parquet or xlsx. Text stays text: no cell can become a formula."""

import io
import json
from collections.abc import Callable, Sequence
from typing import Any

from fracas.core.events import Json
from fracas.core.scenario.spelling import printable

Columns = dict[str, list[Any]]

_CHANCES = ("wins.", "fates.", "undecided", "error")


def columns_of(rows: Sequence[Json]) -> Columns:
    """Each column holds one kind of value. A fate that a sound row lacks has a chance of 0."""
    names = list(dict.fromkeys(name for row in rows for name in row if name != "failure"))
    names.sort(key=lambda name: name.startswith("fates."))
    columns = {}
    for name in [*names, "failure"]:
        missing = 0.0 if name.startswith("fates.") else None
        values = [row.get(name, None if "failure" in row else missing) for row in rows]
        kinds = {type(value) for value in values if value is not None}
        if kinds == {int, float}:
            values = [None if value is None else float(value) for value in values]
        elif (
            len(kinds) > 1
            or kinds - {bool, int, float, str}
            or any(type(v) is int and abs(v) >= 2**63 for v in values)
        ):
            values = [value if value is None else as_text(value) for value in values]
        columns[name] = values
    return columns


def as_text(value: Any) -> str:
    return printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str))


def _csv_cell(value: Any) -> str:
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    guard = "'" * value.lstrip().startswith(tuple("=+-@＝＋－＠"))
    # Always quoted, so that a spreadsheet that splits at semicolons cannot start a cell inside a name.
    return '"' + guard + value.replace('"', '""') + '"'


def _csv(columns: Columns) -> bytes:
    rows = (columns, *zip(*columns.values(), strict=True))
    text = "".join(",".join(map(_csv_cell, row)) + "\r\n" for row in rows)
    # Without its mark, Excel reads UTF-8 as the local code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def _parquet(columns: Columns) -> bytes:
    from arro3.core import Array, DataType, Table
    from arro3.io import write_parquet

    types = {bool: DataType.bool(), int: DataType.int64(), float: DataType.float64(), str: DataType.string()}
    arrays: dict[str, Any] = {}
    for name, values in columns.items():
        if_empty = {"failure": str, "samples": int}.get(name, float)
        kind = next((type(value) for value in values if value is not None), if_empty)
        arrays[name] = Array(values, types[kind])
    write_parquet(Table.from_pydict(arrays), file := io.BytesIO(), compression="zstd(3)")
    return file.getvalue()


def _xlsx(columns: Columns) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    page, bold = book.create_sheet("Fracas"), Font(bold=True)

    def cell(value: Any, name: str | None = None) -> Any:
        made = WriteOnlyCell(page, value)
        if isinstance(value, str):
            made.data_type = "s"  # openpyxl would take a leading = for a formula
        if name is None:
            made.font = bold
        elif isinstance(value, float):
            made.number_format = "0.0%" if name.startswith(_CHANCES) else "0.0#"
        return made

    for number, (name, values) in enumerate(columns.items(), 1):
        width = max([len(name), *(len(value) for value in values if isinstance(value, str))])
        page.column_dimensions[get_column_letter(number)].width = min(50, max(9, width + 3))
    page.freeze_panes = "A2"
    page.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(columns['failure']) + 1}"
    page.append([cell(name) for name in columns])
    for row in zip(*columns.values(), strict=True):
        page.append(list(map(cell, row, columns)))
    book.save(file := io.BytesIO())
    return file.getvalue()


FORMATS: dict[str, Callable[[Columns], bytes]] = {"csv": _csv, "parquet": _parquet, "xlsx": _xlsx}


def sheet(rows: Sequence[Json], form: str) -> bytes:
    return FORMATS[form](columns_of(rows))
