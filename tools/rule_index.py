"""Writes docs/rules.md from the rules.toml of each system."""

from itertools import groupby
from pathlib import Path

from fracas.core.language import speaking
from fracas.reading.rule_index import RuleLine, look_up

PAGE = Path(__file__).parent.parent / "docs" / "rules.md"
INTRODUCTION = """\
# Rule index

The narration, the source and this manual cite rules by number. Each number has a line here, in our own
words, that says what Fracas does. The numbers are ours, and not those of any book.

```console
$ fracas rule R13.2             # one rule
$ fracas rule R13 --lang fr     # a whole section, in French
```

The lines are kept in each system's `rules.toml`, with their French and Spanish, which are model-written.
Change them there, and run `python tools/rule_index.py` to write this page again.
"""
TABLE = "\n| Rule | Says |\n|---|---|\n"


def page() -> str:
    with speaking("en"):
        lines = look_up(None)
    systems = groupby(lines, key=lambda line: line.system)
    return INTRODUCTION + "".join(_system(name, list(own)) for name, own in systems)


def _system(name: str, lines: list[RuleLine]) -> str:
    """A number with rules beneath it is a heading, and any other is a row."""
    headings = {line.number.partition(".")[0] for line in lines if "." in line.number}
    text = f"\n## {name.capitalize()}\n" + ("" if lines[0].number in headings else TABLE)
    for line in lines:
        if line.number in headings:
            text += f"\n### {line.number}. {line.text}\n{TABLE}"
        else:
            text += f"| {line.number} | {line.text} |\n"
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
