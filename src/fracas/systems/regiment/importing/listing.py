"""Shows a unit as an army list prints one: its models, its profiles, its equipment and its rules."""

from collections.abc import Iterator

from fracas.core.events import Json
from fracas.core.language import short_number
from fracas.systems.regiment.display import labels
from fracas.systems.regiment.importing.glossary import CHARACTERISTICS
from fracas.systems.regiment.importing.saves import NO_SAVE, armour_save
from fracas.systems.regiment.packs.names import key_of
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.items import MEMBERS, is_constant


def lines_of(unit: Json) -> list[str]:
    return _Listing(unit).lines()


class _Listing:
    def __init__(self, unit: Json) -> None:
        self.unit, self.keys, self.words = unit, labels.keys(), labels.keywords()
        self.members: Json = {key: unit[key] for key in ("champion", "mixed", "crew", "mount") if key in unit}

    def lines(self) -> list[str]:
        unit = self.unit
        rows = [
            (_("Equipment"), [*self._equipment(unit), *self._saves(unit)]),
            (self.keys["rules"], self._rules("", unit)),
            *(
                (
                    self._called(key),
                    [*self._equipment(member), *self._saves(member), *self._rules(key, member)],
                )
                for key, member in self.members.items()
            ),
        ]
        return [
            ", ".join(self._summary()),
            self._profile(unit),
            *(f"{self._profile(member)}  {self._count(key)}" for key, member in self.members.items()),
            *(_("{label}: {words}", label=label, words=", ".join(words)) for label, words in rows if words),
        ]

    def _word(self, word: str) -> str:
        return self.words.get(word, word)

    def _summary(self) -> Iterator[str]:
        unit = self.unit
        roles = [
            self.keys[key].lower() for key in ("character", "general", "battle_standard") if unit.get(key)
        ]
        yield from roles or [_.plural("{n} model", "{n} models", unit.get("models", 1))]
        yield from map(self._word, (*([unit["type"]] if "type" in unit else ()), *unit.get("command", ())))
        if "width" in unit:
            yield _("{count} wide", count=unit["width"])
        if "joins" in unit:
            yield _("in {name}", name=unit["joins"])

    def _called(self, key: str) -> str:
        return str(self.members[key].get("name") or self.keys[key])

    def _count(self, key: str) -> str:
        count = self.members[key].get("count") or self.members[key].get("models") or 1
        return f"{count} × " * (count > 1) + self._called(key)

    def _profile(self, member: Json) -> str:
        profile = member.get("profile", {})
        figures = (profile.get(key, "-") for key in CHARACTERISTICS)
        cells = (short_number(each) if isinstance(each, float) else each for each in figures)
        return " ".join(
            f"{self.keys[key]} {cell:<2}" for key, cell in zip(CHARACTERISTICS, cells, strict=True)
        )

    def _equipment(self, member: Json) -> Iterator[str]:
        if member is self.unit or "weapon" in member:
            weapon = self._word(member.get("weapon", "hand weapon"))
            yield _("{weapon} (magical)", weapon=weapon) if member.get("magic_weapon") else weapon
        yield from map(self._word, member.get("gear", ()))
        if missile := member.get("missile", {}).get("weapon"):
            yield from [self._word(missile)] * (
                missile not in (member.get("weapon"), *member.get("gear", ()))
            )

    def _saves(self, member: Json) -> Iterator[str]:
        """Those that it has at all times, so without the point for a hand weapon and shield."""
        if member is self.unit or member.keys() & {"save", "gear"}:
            save = armour_save(member, member.get("effects", ()), member.get("rules", ()))
            yield from [_("armour save {save}+", save=save)] * (save < NO_SAVE)
        constant = filter(is_constant, member.get("effects", ()))
        if wards := [each["ward"] for each in (member, *constant) if "ward" in each]:
            yield _("ward save {save}+", save=min(wards))

    def _rules(self, whose: str, member: Json) -> list[str]:
        """An item stands for the rules and the effects that it gave."""
        applied, place = self.unit.get("applied", {}), f"{whose}." if whose else ""
        items = [name for name in self.unit.get("items", ()) if whose in _holders(applied.get(name, []))]
        given = {change.removeprefix(place) for name in items for change in applied.get(name, ())}
        rules = [self._word(rule) for rule in member.get("rules", ()) if f"rules+{rule}" not in given]
        effects = [
            each.get("name") or _("an effect")
            for each in member.get("effects", ())
            if f"effects+{each.get('name')}" not in given
        ]
        figures = [
            f"{self.keys[key].lower()} {member[key]}"
            for key in ("impact_hits", "multiple_wounds")
            if key in member
        ]
        # A missile weapon is among its equipment.
        items = [
            name for name in items if key_of(name) != key_of(member.get("missile", {}).get("weapon", ""))
        ]
        return list(dict.fromkeys([*rules, *figures, *items, *effects]))


def _holders(changes: list[str]) -> set[str]:
    """The members that an item changed; the unit itself is "" here."""
    places = (change.partition(".")[0] for change in changes)
    return {place if place in MEMBERS else "" for place in places} or {""}
