"""The numbers of a draft that can be varied, and what sets two drafts apart."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.service.drafts.draft import Draft, Part, Place
from fracas.service.drafts.fields import Field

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
    if not part.parent or not part.field:
        return _("The fight")
    own = part.name or part.field.label
    is_inner = part.parent.parent and part.parent.parent.parent
    return f"{_owner(part.parent)}, {own}" if is_inner else own


def numbers(draft: Draft) -> Iterator[Number]:
    for part in draft.parts():
        line = part.line
        for key, field in part.form.fields.items():
            if field.kind != "number" or not (key in part.values or field in line):
                continue
            try:
                now = round(float(part.values.get(key) or field.default or 0))
            except (ValueError, OverflowError):
                continue
            reach = max(3, abs(now) // 3)
            low = max(now - reach, min(0, now) if field.least is None else int(field.least))
            high = now + reach if field.most is None else min(now + reach, int(field.most))
            yield Number(Place(part.id, key), _owner(part), field.label, (low, high))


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
        for key, field in part.form.fields.items():
            was, now = (_text(field, each.values.get(key, "")) for each in (before[number], part))
            if (
                was != now
                and not field.model
                and key not in ("name", "title", *part.form.layout.hidden.split())
            ):
                found.append(
                    f"{_owner(part)}, {field.label}" + ("" if "{" in was + now else f" {was} → {now}")
                )
    return found[:_MOST_DIFFERENCES] + ["…"] * (len(found) > _MOST_DIFFERENCES)


def stat_line(part: Part) -> list[str]:
    line = part.line
    return [
        f"{field.label}\xa0{_text(field, part.values[field.key])}"
        for field in line
        if field.key in part.values
    ]


def warnings_of(part: Part) -> list[str]:
    return [row[0] for row in part.values.get(part.form.layout.warning, ()) if row[0]]


def summary(draft: Draft, part: Part, fields: Iterable[Field] | None = None) -> list[str]:
    """What a combatant has beyond its stat line, or in some of its fields."""
    return list(dict.fromkeys(_summary(draft, part, fields or part.form.fields.values())))


def _summary(draft: Draft, part: Part, fields: Iterable[Field]) -> Iterator[str]:
    line, layout = part.line, part.form.layout
    for field in fields:
        value = part.values.get(key := field.key)
        if not value or key in ("name", layout.warning, *layout.hidden.split()) or field in line:
            continue
        if field.model:
            yield from (each.name or field.label for each in draft.inside(part, field))
        elif key in layout.names_itself.split():
            yield from (row[0] for row in value if row[0])
        elif value == field.default:
            continue
        elif field.kind == "several" or (field.kind == "choice" and "." not in key and value is not True):
            yield _text(field, value)
        elif isinstance(value, dict):
            yield f"{field.label} {draft.part(value['id']).name}"
        elif value is True or field.is_mapping or key == "notes":
            yield field.label
        elif field.kind not in ("pair", "rows"):
            yield (
                f"{field.label}\xa0{_text(field, value)}"
                if field.kind == "number"
                else _("{a}: {b}", a=field.label, b=_text(field, value))
            )


def _text(field: Field, value: Any) -> str:
    value = field.default if value == "" else value
    if isinstance(value, list):
        return ", ".join(_text(Field("", "", "text", choices=field.choices), each) for each in value) or "—"
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if value is None or value == {}:
        return "—"
    plain = f"{value:.15g}" if isinstance(value, float) else str(value).strip()
    return next((label for each, label in field.choices if each == value), plain)
