"""A saved fight as a Markdown report."""

import re

from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.core.scenario.spelling import printable
from fracas.wording.narration import saved_lines
from fracas.wording.standings import standings


def _plain(text: str) -> str:
    """Escapes whatever could make markup, a link or HTML of a user's name."""
    text = re.sub(r"[\\`*_\[\]<>|#&~!$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", printable(text))
    return re.sub(r"^(\d*)([-+.)])(?=\s)", r"\1\\\2", text)


def report(words: Words, record: Json) -> str:
    parts = [f"# {_plain(record['title'])}\n"]
    for text, rule, tone in saved_lines(words, record["events"]):
        line = _plain(text) + (f" ({rule})" if rule else "")
        forms = {"heading": "\n## {}\n", "section": "\n**{}**\n", "result": "\n**{}**", "ruling": "- *{}*"}
        parts.append(forms.get(tone, "- {}").format(line))
    if not record["state"]["finished"]:
        parts.append("\n" + _("The fight is not over."))
    headings, rows = standings(words, record["state"])
    parts += [
        "",
        *(
            f"| {' | '.join(row)} |"
            for row in [map(_plain, headings), ["---"] * len(headings), *(map(_plain, row) for row in rows)]
        ),
    ]
    return re.sub("\n{3,}", "\n\n", "\n".join(parts)) + "\n"
