"""A scenario as a short text that a link can carry. What comes back is read as any stranger's file is."""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.checked import Scenario
from fracas.reading.files import parse
from fracas.reading.scenarios import from_mapping

MOST_LETTERS = 8000  # messengers and mail cut longer links
_MOST_BYTES = 200_000  # once unpacked


def pack(scenario: Scenario) -> str:
    text = json.dumps(scenario.to_dict(), separators=(",", ":"), ensure_ascii=False).encode()
    code = urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    if len(code) > MOST_LETTERS or len(text) > _MOST_BYTES:
        raise InputError(_("This scenario is too large for a link. Download it, and send the file."))
    return code


def unpack(code: str) -> Scenario:
    if len(code) > MOST_LETTERS:
        raise InputError(_("That link is longer than the limit of {count} characters.", count=MOST_LETTERS))
    unpacker, broken = (
        zlib.decompressobj(),
        InputError(_("That link is damaged or cut short. Ask for it again.")),
    )
    try:
        text = unpacker.decompress(urlsafe_b64decode(code + "=="), _MOST_BYTES).decode()
    except (ValueError, zlib.error):
        raise broken from None
    if not unpacker.eof:
        raise broken
    return from_mapping(parse(text))
