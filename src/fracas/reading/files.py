"""Reads a user's file as text, and that text as TOML or JSON."""

import json
import os
import re
import tomllib
from math import inf
from pathlib import Path
from typing import Any

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import printable, shown

MOST_BYTES = 50_000_000
MOST_TYPED = 2_000_000  # characters of TOML, CSV or pasted text, which are slower to read
MOST_VALUES = 2_000_000  # in JSON
MOST_IN_SCENARIO = 100_000  # values, in a scenario or an army file
MOST_DEPTH = 100

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]

# A comment, a string (even one left open), or a bare word and whether it stands as a key.
_TOML_WORD = re.compile(
    r"#.*|'''[\s\S]*?(?:'{3,5}|\Z)|'[^'\n]*+'?|"
    r'"""(?:\\[\s\S]?|[^\\])*?(?:"{3,5}|\Z)|"(?:\\.?|[^"\\\n])*+"?|'
    r"[\w-]++(?=[ \t]*+(?P<equals>[=.\]])?)"
)


def is_file(name: str | Path) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 (never raises)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise InputError(_("there is no such file")) from None
    except (OSError, ValueError) as error:
        raise InputError(_("it cannot be read ({cause})", cause=getattr(error, "strerror", error))) from None
    check_length(content, MOST_BYTES)
    return content


def check_length(content: bytes | str, limit: int) -> None:
    if len(content) > limit:
        raise InputError(_("it is larger than the limit of {limit} MB", limit=limit // 1_000_000))


def too_deep() -> InputError:
    return InputError(_("it is nested deeper than the limit of {limit} levels", limit=MOST_DEPTH))


def too_many(limit: int) -> InputError:
    return InputError(_("it holds more than the limit of {limit} values", limit=limit))


def check_nesting(data: object, most: int = MOST_VALUES) -> None:
    """Done before anything recurses into a user's data, which may even hold itself."""
    level, count = [data], 0
    for _depth in range(MOST_DEPTH + 1):
        inner: list[object] = []
        for each in level:
            if isinstance(each, dict | list | tuple):
                inner.extend(each.values() if isinstance(each, dict) else each)
                if count + len(inner) > most:
                    raise too_many(most)
        if not inner:
            return
        level, count = inner, count + len(inner)
    raise too_deep()


def decode(content: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, which covers our three languages."""
    from charset_normalizer import from_bytes

    # The library's own ranking is a guess on a line or a table of figures. A wrong reading is always longer.
    readings = map(str, from_bytes(content, cp_isolation=_ENCODINGS, threshold=inf))
    if not (texts := [text for text in readings if not re.search("[\0\ufffe]", text)]):
        raise InputError(_("it is not a text file"))
    return plain(min(texts, key=lambda text: len(text.encode())))


def plain(text: str) -> str:
    """Without what an editor or a web page adds unseen: line endings, odd spaces, marks and a code fence."""
    text = re.sub("[\ufeff\u200b\u2060\xad]", "", re.sub(r"\r\n?", "\n", text))
    text = re.sub("[\xa0\u2000-\u200a\u202f]", " ", text)
    text = re.sub("[０-９]", lambda digit: str(int(digit[0])), text)
    # Blanking a fence keeps the numbers of the lines.
    text = re.sub(r"\A(\s*)```\w*$", r"\1", text, flags=re.MULTILINE)
    return text.rstrip().removesuffix("```") if text.rstrip().endswith("\n```") else text


def is_json(text: str) -> bool:
    return bool(re.match(r"\s*(\{|//|\[\s*\{)", text))


def parse(text: str) -> Any:
    """JSON if it starts as JSON does, and else TOML."""
    text = plain(text)
    if not text.strip():
        raise InputError(_("it is empty"))
    try:
        data = _json(text) if is_json(text) else _toml(text)
    except json.JSONDecodeError as error:
        raise _broken("JSON", text, error.lineno, error.msg, error.colno) from None
    except tomllib.TOMLDecodeError as error:
        cause, _at, where = str(error).partition(" (at ")
        line = re.search(r"line (\d+)", where)
        raise _broken("TOML", text, int(line[1]) if line else text.rstrip().count("\n") + 1, cause) from None
    except RecursionError:
        raise too_deep() from None
    except InputError:
        raise
    except ValueError:
        raise InputError(_("it holds a number with too many digits")) from None
    check_nesting(data)
    return data


def _json(text: str) -> Any:
    if sum(map(text.count, ",[{")) > MOST_VALUES:
        raise too_many(MOST_VALUES)
    return json.loads(text, object_pairs_hook=_without_repeats)


def _toml(text: str) -> Any:
    check_length(text, MOST_TYPED)
    # The time that tomllib takes grows with the square of a dotted key's length.
    part = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
    if re.search(rf"(?m)(?:^|[\[{{,])(?:{part}){{{MOST_DEPTH}}}", text):
        raise too_deep()
    return tomllib.loads(text if text.isascii() else _TOML_WORD.sub(_quoted, text))


def _quoted(word: re.Match[str]) -> str:
    """TOML wants quotes round a key with an accent, which French and Spanish keys often have."""
    return f'"{word[0]}"' if word["equals"] and not word[0].isascii() else word[0]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(_("{key} is given twice", key=shown(key)))
        table[key] = value
    return table


def _broken(form: str, text: str, line: int, cause: str, column: int = 0) -> InputError:
    source = text.split("\n")[line - 1 : line] or [""]
    message = _(
        "line {line} is not valid {form} ({cause}): {source}",
        line=line,
        form=form,
        cause=printable(cause),
        source=printable(source[0][max(0, column - 60) :].strip()[:80]),
    )
    if re.search("[“”«»]|= *[‘’]", source[0]):
        message += "\n" + _('Use straight quotes, as in "Captain".')
    elif (
        form == "JSON"
        and re.match(r"[]}]|/[/*]", source[0][column - 1 :])
        and cause.startswith(("Exp", "Ill"))
    ):
        message += "\n" + _("JSON allows no comments, and no comma after a last item.")
    elif form == "TOML" and re.search(r"=\s*(?!true|false)[^\W\d]", source[0]):
        message += "\n" + _('Words need quotes, as in name = "Captain".')
    return InputError(message)
