"""Opens zip files and XML within limits."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import printable
from fracas.reading.files import MOST_BYTES, MOST_DEPTH, too_deep, too_many

MOST_ZIPPED_FILES = 1000
MOST_ELEMENTS = 300_000
_LONGEST_ELEMENT = 1_000_000


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\3\4", b"PK\5\6"))


def unzip(content: bytes) -> dict[str, bytes]:
    """Each file by its name, without the folders and the clutter that a Mac adds."""
    if content.count(b"PK\1\2") > MOST_ZIPPED_FILES:
        raise InputError(_("it holds more than the limit of {limit} files", limit=MOST_ZIPPED_FILES))
    files, room = {}, MOST_BYTES
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.infolist():
                if member.filename.endswith("/") or re.search(
                    r"(^|/)(__MACOSX/|\._|\.DS_Store)", member.filename
                ):
                    continue
                # The other methods unpack whole blocks, whatever size is asked for.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError(f"compression method {member.compress_type}")
                with archive.open(member) as file:
                    files[member.filename] = file.read(room + 1)
                if (room := room - len(files[member.filename])) < 0:
                    break
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        OSError,
        OverflowError,
    ) as error:
        raise InputError(_("it is a zip file that cannot be opened ({cause})", cause=_short(error))) from None
    if room < 0:
        raise InputError(
            _("unzipped, it is larger than the limit of {limit} MB", limit=MOST_BYTES // 1_000_000)
        )
    return files


def _short(error: Exception) -> str:
    return printable(str(error)[:100])


class _Widening(io.BytesIO):
    """Gives more at each read, since the parser starts a token again whenever a read cuts it short."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(min(max(self.tell(), 2**14), 2**21))


def elements(source: str | bytes, most: int = MOST_ELEMENTS) -> Iterator[Element]:
    """Each element as it opens, without its namespace. It is whole once the iterator is spent."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import XMLParser, iterparse

    content = source.encode("utf-8", "replace") if isinstance(source, str) else source
    if content.count(b"=") > 10 * most:
        raise too_many(10 * most)
    if re.search(rb"<[^<]{%d}" % _LONGEST_ELEMENT, content):
        raise InputError(_("one of its elements is larger than the limit of 1 MB"))
    # Text is decoded already, whatever encoding it declares.
    parser = XMLParser(
        target=TreeBuilder(), encoding="utf-8" if isinstance(source, str) else None, forbid_dtd=True
    )
    depth = count = 0
    try:
        for event, element in iterparse(_Widening(content), ("start", "end"), parser):
            if event == "end":
                depth -= 1
                continue
            depth, count = depth + 1, count + 1
            if depth > MOST_DEPTH:
                raise too_deep()
            if count > most:
                raise too_many(most)
            element.tag = element.tag.rpartition("}")[2]
            yield element
    except DefusedXmlException:
        raise InputError(_("it declares XML entities or a DOCTYPE, which are refused")) from None
    except InputError:
        raise
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(_("it is not valid XML ({cause})", cause=_short(error))) from None


def read_xml(text: str) -> Element:
    root, *_rest = elements(text.lstrip())
    return root
