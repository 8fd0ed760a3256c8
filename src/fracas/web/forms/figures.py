"""The numbers of a draft that can be varied, and what sets two drafts apart."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.web.forms.draft import Draft, Part, Place
from fracas.web.forms.slots import Slot

_MOST_VALUES = 25
_MOST_DIFFERENCES = 6


class Number(NamedTuple):
    place: Place
    owner: str
    label: str
    around: tuple[int, int]  # a range worth looking at

    @property
    def title(self) -> str:
        return _("{a}: {b}", a=self.owner, b=self.label)


def _owner(part: Part) -> str:
    if not part.parent or not part.slot:
        return _("The fight")
    own = part.name or part.slot.label
    is_inner = part.parent.parent and part.parent.parent.parent
    return f"{_owner(part.parent)}, {own}" if is_inner else own


def numbers(draft: Draft) -> Iterator[Number]:
    for part in draft.parts():
        line = part.line
        for key, slot in part.sheet.slots.items():
            if slot.kind != "number" or not (key in part.values or slot in line):
                continue
            try:
                now = round(float(part.values.get(key) or slot.default or 0))
            except (ValueError, OverflowError):
                continue
            reach = max(3, abs(now) // 3)
            low = max(now - reach, min(0, now) if slot.least is None else int(slot.least))
            high = now + reach if slot.most is None else min(now + reach, int(slot.most))
            yield Number(Place(part.id, key), _owner(part), slot.label, (low, high))


def values_between(low: object, high: object) -> list[int]:
    """Every whole number, or an even selection of them."""
    try:
        first, last = sorted(int(str(each).strip()[:9]) for each in (low, high))
    except ValueError:
        raise InputError(_("Give a whole number for each end of the range.")) from None
    stride = max(1, -(-(last - first) // (_MOST_VALUES - 1)))
    return [*range(first, last, stride), last]


def differences(old: Draft, new: Draft) -> list[str]:
    before, after = ({each.id: each for each in draft.parts()} for draft in (old, new))
    found = [
        f"− {_owner(p)}" for n, p in before.items() if n not in after and p.parent and p.parent.id in after
    ]
    for number, part in after.items():
        if number not in before:
            found += [f"+ {_owner(part)}"] * bool(part.parent and part.parent.id in before)
            continue
        for key, slot in part.sheet.slots.items():
            was, now = (_text(slot, each.values.get(key, "")) for each in (before[number], part))
            if was != now and not slot.model and key not in ("name", "title"):
                found.append(
                    f"{_owner(part)}, {slot.label}" + ("" if "{" in was + now else f" {was} → {now}")
                )
    return found[:_MOST_DIFFERENCES] + ["…"] * (len(found) > _MOST_DIFFERENCES)


def stat_line(part: Part) -> list[str]:
    line = part.line
    return [
        f"{slot.label}\xa0{_text(slot, part.values[slot.key])}" for slot in line if slot.key in part.values
    ]


def summary(draft: Draft, part: Part) -> Iterator[str]:
    """What a combatant has beyond its stat line."""
    line = part.line
    for key, slot in part.sheet.slots.items():
        value = part.values.get(key)
        if not value or key == "name" or slot in line:
            continue
        if slot.model:
            yield from (each.name or slot.label for each in draft.inside(part, slot))
        elif value == slot.default:
            continue
        elif slot.kind == "several" or (slot.kind == "choice" and "." not in key and value is not True):
            yield _text(slot, value)
        elif isinstance(value, dict):
            yield f"{slot.label} {draft.part(value['id']).name}"
        elif value is True or slot.is_mapping:
            yield slot.label
        elif slot.kind not in ("pair", "rows"):
            yield (
                f"{slot.label}\xa0{_text(slot, value)}"
                if slot.kind == "number"
                else _("{a}: {b}", a=slot.label, b=_text(slot, value))
            )


def _text(slot: Slot, value: Any) -> str:
    value = slot.default if value == "" else value
    if isinstance(value, list):
        return ", ".join(_text(Slot("", "", "text", choices=slot.choices), each) for each in value) or "—"
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if value is None or value == {}:
        return "—"
    plain = f"{value:.15g}" if isinstance(value, float) else str(value).strip()
    return next((label for each, label in slot.choices if each == value), plain)
