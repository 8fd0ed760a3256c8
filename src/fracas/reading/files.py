"""Reads a user's file as text, and that text as TOML or JSON."""

import codecs
import json
import re
import tomllib
from pathlib import Path
from typing import Any

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.spelling import printable, shown

MOST_BYTES = 50_000_000


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise InputError(_("there is no such file")) from None
    except (OSError, ValueError) as error:
        raise InputError(_("it cannot be read ({cause})", cause=getattr(error, "strerror", error))) from None
    if len(content) > MOST_BYTES:
        raise InputError(_("it is larger than the limit of {limit} MB", limit=MOST_BYTES // 1_000_000))
    return content


def decode(content: bytes) -> str:
    """UTF-8 or UTF-16, with or without a mark; else Windows-1252, which covers our three languages."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in content[:2]:
        encodings = ["utf-16-be" if content[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return re.sub(r"\r\n?", "\n", text).replace("\xa0", " ").replace("\u202f", " ")
    raise InputError(_("it is not a text file"))


def parse(text: str) -> Any:
    """JSON if it starts as JSON does, and else TOML."""
    # Text pasted from a chat or a page keeps its fence. Blanking it keeps the numbers of the lines.
    text = re.sub(r"\A(\s*)```\w*$|^```\s*\Z", r"\1", text, flags=re.MULTILINE)
    if not text.strip():
        raise InputError(_("it is empty"))
    try:
        if re.match(r"\s*(\{|//|\[\s*\{)", text):
            return json.loads(text, object_pairs_hook=_without_repeats)
        return tomllib.loads(text)
    except json.JSONDecodeError as error:
        raise _broken("JSON", text, error.lineno, error.msg) from None
    except tomllib.TOMLDecodeError as error:
        cause, _at, where = str(error).partition(" (at ")
        line = re.search(r"line (\d+)", where)
        raise _broken("TOML", text, int(line[1]) if line else text.rstrip().count("\n") + 1, cause) from None
    except RecursionError:
        raise InputError(_("it is nested too deeply")) from None
    except InputError:
        raise
    except ValueError:
        raise InputError(_("it holds a number with too many digits")) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(_("{key} is given twice", key=shown(key)))
        table[key] = value
    return table


def _broken(form: str, text: str, line: int, cause: str) -> InputError:
    source = text.split("\n")[line - 1 : line] or [""]
    message = _(
        "line {line} is not valid {form} ({cause}): {source}",
        line=line,
        form=form,
        cause=printable(cause),
        source=printable(source[0].strip()[:80]),
    )
    if re.search("[“”«»]|= *[‘’]", source[0]):
        message += "\n" + _('Use straight quotes, as in "Captain".')
    elif form == "TOML" and re.search(r"=\s*(?!true|false)[^\W\d]", source[0]):
        message += "\n" + _('Words need quotes, as in name = "Captain".')
    return InputError(message)
