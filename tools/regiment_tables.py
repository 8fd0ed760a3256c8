"""Rewrites the tables of weapons and special rules in docs/regiment.md from their records."""

import re
from collections.abc import Iterable
from pathlib import Path

from fracas.systems.regiment.hooks import Record
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.weapons import WEAPONS

PAGE = Path(__file__).parent.parent / "docs" / "regiment.md"


def table(heading: str, records: Iterable[Record]) -> str:
    rows = [f"| {heading} | French | Spanish | What it does |", "|---|---|---|---|"]
    for record in records:
        line = " ".join((type(record).__doc__ or "").split())
        rows.append(f"| `{record.names.en}` | {record.names.fr} | {record.names.es} | {line} |")
    return "\n".join(rows) + "\n"


def rewritten(page: str) -> str:
    for heading, records in (("Weapon", WEAPONS), ("Special rule", SPECIAL_RULES)):
        before, after = re.split(rf"^\| {heading} \| French .*\n(?:\|.*\n)*", page, flags=re.MULTILINE)
        page = before + table(heading, records.values()) + after
    return page


if __name__ == "__main__":
    PAGE.write_text(rewritten(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
