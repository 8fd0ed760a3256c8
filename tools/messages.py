"""Brings each French and Spanish catalogue in step with the source, and lists what is left to translate.

A module's messages belong to the nearest `locale` folder above it.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).parent.parent / "src" / "fracas"
LANGUAGES = ("fr", "es")
HEADER = """\
# Fracas in this language. The translations are model-written.
msgid ""
msgstr ""
"Language: {language}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=2; plural={plural};\\n"

"""

Message = str | tuple[str, ...]


def folders() -> list[Path]:
    return sorted(PACKAGE.rglob("locale"))


def messages_in(module: Path) -> Iterator[Message]:
    """Babel's own extractor misses calls inside f-strings, and passes over a message that is no literal."""
    calls = [node for node in ast.walk(ast.parse(module.read_bytes())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call.func:
            case ast.Name(id="_"):
                yield ast.literal_eval(call.args[0])
            case ast.Attribute(value=ast.Name(id="_"), attr="plural"):
                yield ast.literal_eval(call.args[0]), ast.literal_eval(call.args[1])


def messages_for(folder: Path) -> list[Message]:
    found: dict[Message, None] = {}
    for module in sorted(folder.parent.rglob("*.py")):
        if next(each for each in module.parents if (each / "locale").is_dir()) == folder.parent:
            found |= dict.fromkeys(messages_in(module))
    return list(found)


def read(folder: Path, language: str) -> dict[Message, Message]:
    path = folder / f"{language}.po"
    if not path.exists():
        return {}
    with path.open("rb") as file:
        return {message.id: message.string for message in read_po(file) if message.id and not message.fuzzy}


def write(folder: Path, language: str, translations: dict[Message, Message]) -> None:
    catalogue = Catalog()
    for message in messages_for(folder):
        catalogue.add(message, translations.get(message)).flags.clear()
    with (folder / f"{language}.po").open("wb") as file:
        file.write(
            HEADER.format(language=language, plural="(n > 1)" if language == "fr" else "(n != 1)").encode()
        )
        write_po(file, catalogue, width=0, omit_header=True)


def missing(folder: Path, language: str) -> list[Message]:
    known = read(folder, language)
    return [message for message in messages_for(folder) if not all(forms(known.get(message, "")))]


def forms(message: Message) -> tuple[str, ...]:
    return (message,) if isinstance(message, str) else message


if __name__ == "__main__":
    for folder in folders():
        for language in LANGUAGES:
            write(folder, language, read(folder, language))
            for message in missing(folder, language):
                print(f"{folder.relative_to(PACKAGE)}/{language}.po lacks: {message}")
