"""A scenario holds a full value and what is lost of it. A player thinks of what is left."""

from fracas.service.drafts.draft import Draft, Part, Place

_MOST_DIGITS = 9


def _whole(value: object) -> int | None:
    text = str(value).strip()
    return int(text) if text.isdecimal() and len(text) <= _MOST_DIGITS else None


def what_is_left(draft: Draft, part: Part, key: str) -> str | None:
    """None unless the table gives a loss. It is blank while the full value is not a number."""
    lost = _whole(part.values.get(draft.rules.gauges.get(key, "")))
    if lost is None:
        return None
    full = _whole(part.values.get(key))
    return "" if full is None else str(max(0, full - lost))


def type_what_is_left(draft: Draft, place: Place, typed: str) -> None:
    """`place` is that of the full value, which stays as it is."""
    full, left = _whole(draft.part(place.table).values.get(place.key)), _whole(typed)
    if full is not None and left is not None:
        draft.type(Place(place.table, draft.rules.gauges[place.key]), [], str(max(0, full - left)))
