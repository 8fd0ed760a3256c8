"""Reads profile lines pasted from a book or a forum, as the rows of a table."""

import re
from collections.abc import Callable
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.plugins.army import check_size
from fracas.core.plugins.importer import Muster, Path, Row
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.importing import army_builder
from fracas.systems.regiment.importing.glossary import CHAMPION, CHARACTERISTICS, MOUNT
from fracas.systems.regiment.phrasebook import _

Column = Callable[[str], Path | None]

_VALUE = (
    r"[0-9]{0,2}[dD][36](?:\+[0-9])?|[-–—*]|"
    r"""[0-9]{1,4}(?:\.[0-9](?![0-9.])|,[0-9](?= ?cm))?(?: ?cm|["″”])?"""
    r"""(?:\*|\+[0-9]?| ?\(\+?[0-9]{1,2}\+?\))?"""
)
_TOKEN = re.compile(
    rf"(?P<value>{_VALUE})(?![^\s|,;/.)\]])"
    r"|[^\W\d]{1,2}(?=[0-9]|-(?!\S))(?![^\s|,;/]{0,9}[^\W\d_]{3})"  # a label that touches its figure: WS3
    r"|[^\s|,;/:=]+"
)
_LEAST = 7  # figures in a row that can only be meant as a profile
_LONGEST_LINE = 50_000
_MOST_LINES = 20_000
_PROFILE = tuple(("profile", key) for key in CHARACTERISTICS)


class _Token(NamedTuple):
    text: str
    start: int
    end: int
    is_value: bool


class _Run(NamedTuple):
    """Figures in a row, with their labels if they have them; or labels alone, which are headings."""

    start: int
    end: int
    labels: list[str]
    values: list[str]


def read_lines(text: str, column: Column, muster: Muster) -> list[Row]:
    rows: list[Row] = []
    headings: list[str] = []
    loose: list[str] = []  # lines that are not used
    if text.count("\n") > _MOST_LINES:
        raise InputError(_("it has more than the limit of {limit} lines", limit=_MOST_LINES))
    if counted := army_builder.read_rows(text, column, muster):
        return counted
    for number, line in _joined(text, column):
        place, at = _("line {number}", number=number), 0
        if len(line) > _LONGEST_LINE:
            muster.leave_out(
                place, _("it is longer than the limit of {limit} characters", limit=_LONGEST_LINE)
            )
            continue
        runs = _runs(line, column)
        if not runs and not (rows and _adds_to(rows, line, column)):
            loose.append(line)
        for run in runs:
            name, at = line[at : run.start].strip(" \t|,;:=-–—*([/"), run.end
            if not run.values:
                headings = run.labels
                loose += [name] if name else []
                continue
            name = name or (loose.pop().strip(" |:*#") if loose and len(loose[-1]) <= 60 else _("Unit"))
            labels = run.labels or headings
            paths = [column(label) or () for label in labels] or list(_PROFILE)
            if len(run.values) != len(paths):
                cause = _(
                    "it has {count} figures, where {needed} are needed",
                    count=len(run.values),
                    needed=len(paths),
                )
                muster.leave_out(f"{shown(name)} ({place})", cause)
                continue
            cells = {("name",): " ".join(name.split()), **dict(zip(paths, run.values, strict=True))}
            if run is runs[-1] and (rest := line[at:].strip(" \t|,;:-–—.)]")):
                cells["gear",] = rest
            rows.append(Row(place, cells, dict(zip(paths, labels, strict=False))))
            check_size(len(rows))
    if rows and loose:
        muster.warnings.append(
            _("This text is not understood, and is left out: {text}", text="; ".join(map(shown, loose[:20])))
        )
    return rows


def _joined(text: str, column: Column) -> list[tuple[int, str]]:
    """A table copied from a page may come one cell, or one label and its figure, to a line."""
    lines: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text.replace("**", "").split("\n"), 1):
        if not (line := line.strip()) or re.fullmatch(r"[-|:= ]{3,}", line):
            continue
        tokens = _tokens(line) if len(line) < 25 else []
        alone = 0 < len(tokens) <= 2 and all(each.is_value or _is_label(each.text, column) for each in tokens)
        if alone and lines:
            lines[-1][1].append(line)
        else:
            lines.append((number, [line]))
    return [(number, " ".join(pieces)) for number, pieces in lines]


def _tokens(line: str) -> list[_Token]:
    return [_Token(each[0], *each.span(), each.lastgroup == "value") for each in _TOKEN.finditer(line)]


def _is_label(word: str, column: Column) -> bool:
    path = column(word) if len(word) < 15 else None
    return bool(
        path and (path[0] == "profile" or path in (("save",), ("ward",), ("points",), ("unit_strength",)))
    )


def _runs(line: str, column: Column) -> list[_Run]:
    tokens = _tokens(line) if len(line) >= 2 * _LEAST - 1 else []
    kinds = "".join("v" if each.is_value else "l" if _is_label(each.text, column) else "w" for each in tokens)
    runs = []
    for found in re.finditer(rf"(?:lv){{{_LEAST - 1},}}|l{{{_LEAST},}}|v{{{_LEAST},}}", kinds):
        own = list(zip(tokens[found.start() : found.end()], found[0], strict=True))
        # A dash may only part a name from its figures, or those from its gear.
        while (
            "l" not in found[0]
            and len(own) > len(_PROFILE)
            and own[-1][0].text in "-–—"
            and found.end() < len(tokens)
        ):
            own.pop()
        if "l" not in found[0] and len(own) == len(_PROFILE) + 1 and own[0][0].text in "-–—":
            del own[0]
        labels, values = ([token.text for token, kind in own if kind == wanted] for wanted in "lv")
        paths = [column(label) for label in labels]
        if len(set(paths)) == len(paths):
            runs.append(_Run(own[0][0].start, own[-1][0].end, labels, values))
        elif values:
            runs.append(
                _Run(own[0][0].start, own[-1][0].end, [], [*values, *[""] * (len(values) == len(_PROFILE))])
            )
    return runs


def _adds_to(rows: list[Row], line: str, column: Column) -> bool:
    """A line such as "Equipment: spear, shield" is about the unit whose profiles come last."""
    heading, _colon, text = line.partition(":")
    path = column(heading) if text.strip() and len(heading) < 40 else None
    if not path or path == ("name",) or "profile" in path:
        return False
    at = len(rows) - 1
    while at and _follows(rows[at]):
        at -= 1
    cells = dict(rows[at].cells)
    cells[path] = ", ".join(filter(None, (cells.get(path), text.strip(" ."))))
    rows[at] = rows[at]._replace(cells=cells)
    return True


def _follows(row: Row) -> bool:
    name = row.cells["name",]
    return CHAMPION(name) or (MOUNT(name) and row.cells.get(("profile", "BS"), "0") in ("0", "-", "–", "—"))
