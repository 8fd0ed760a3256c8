"""Joins a scenario's own keys to a list's unit, without counting anything twice.

A scenario may have completed the unit by hand with what a pack now gives it. Whatever it says of its own
then stands in place of the pack's, and a note tells of that and of all that it is added to.
"""

from collections.abc import Iterator
from copy import deepcopy

from fracas.core.events import Json
from fracas.core.language import listed
from fracas.systems.regiment.importing.glossary import likeness
from fracas.systems.regiment.packs.names import counted, key_of
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.effects import MODIFIERS
from fracas.systems.regiment.scenario.items import MEMBERS, does_something, forget_what_is_gone, is_constant
from fracas.systems.regiment.special_rules import SPECIAL_RULES

# How a plain bonus could imitate a figure or a rule.
_IMITATED_BY = {
    "rank_bonus": "result",
    "outnumber": "result",
    "hit": "to_hit",
    "wound": "to_wound",
    "armour": "save",
    "damage": "multiple_wounds",
    "piercing": "enemy_save",
    "armour piercing": "enemy_save",
    "attacks": "A",
    "ranks": "A",
    "frenzy": "A",
    "lance formation": "A",
    "hatred": "hits",
    "strength in numbers": "Ld",
    "blessing of the lady": "ward",
}
_TABLES = ("multiply", "set", "at_least", "at_most", "rules", "reroll")


def reconciled(table: Json, overrides: Json, unsaid: list[str]) -> Json:
    """The overrides, with what is kept of the packs'. `unsaid` is what they gave it with no item."""
    overrides, replaced, added = deepcopy(overrides), list[str](), list[str]()
    is_aware = "items" in overrides
    for whose in ("", *MEMBERS):
        member, own = (each.get(whose) if whose else each for each in (table, overrides))
        if isinstance(member, dict) and isinstance(own, dict):
            merger = _Merger({"": unsaid} | table.get("applied", {}), whose, member, own, is_aware)
            merger.effects()
            merger.rules()
            replaced, added = replaced + merger.replaced, added + merger.added
    forget_what_is_gone(table)
    if notes := list(_notes(table, overrides, replaced, added)):
        own_notes = overrides.get("notes", [])
        overrides["notes"] = [*own_notes, *notes] if isinstance(own_notes, list) else own_notes
    return overrides


def _notes(table: Json, overrides: Json, replaced: list[str], added: list[str]) -> Iterator[str]:
    if replaced:
        names = listed(list(dict.fromkeys(replaced)))
        yield _(
            "The scenario's own keys are taken to stand for {items}; list its items to have both.",
            items=names,
        )
    if added := [each for each in dict.fromkeys(added) if each not in replaced]:
        yield _("It also has {items} from its list, on top of the scenario's own keys.", items=listed(added))
    if isinstance(own := overrides.get("items"), list):
        kept = {key_of(counted(str(each))[0]) for each in own}
        if lost := [each for each in table.get("items", ()) if key_of(counted(each)[0]) not in kept]:
            yield _(
                "The scenario's items replace those of its list, so it lacks {items}.", items=listed(lost)
            )


class _Merger:
    """For the unit itself, or for its mount or another of its members."""

    def __init__(self, applied: Json, whose: str, member: Json, own: Json, is_aware: bool) -> None:
        self.member, self.own, self.is_aware = member, own, is_aware
        place = f"{whose}." if whose else ""
        self.givers = {
            change.removeprefix(place): name
            for name, changes in applied.items()
            for change in changes
            if change.startswith((f"{place}effects+", f"{place}rules+"))
        }
        self.own_effects = [each for each in own.get("effects") or () if isinstance(each, dict)]
        self.profile = own["profile"] if isinstance(own.get("profile"), dict) else {}
        self.replaced: list[str] = []
        self.added: list[str] = []

    def effects(self) -> None:
        """An empty list of its own takes them all away, as it does any other list."""
        kept = []
        for effect in self.member.get("effects", ()):
            if not (item := self.givers.get(f"effects+{effect.get('name')}")):
                continue
            if not self.is_aware and (self.own.get("effects") == [] or self._stands_for(item, effect)):
                self.replaced.append(item)
                effect.clear()
            elif not self.is_aware:
                self._take_out_what_is_included(item, effect)
            kept += [effect] * does_something(effect)
        if "effects" in self.member:
            self.member["effects"] = list(filter(does_something, self.member["effects"]))
        if isinstance(self.own.get("effects"), list):
            self.own["effects"] = [*kept, *self.own["effects"]]

    def _stands_for(self, item: str, effect: Json) -> bool:
        if "impact_hits" in self.own and "impact_hits" in effect:
            return True
        return any(
            likeness(str(own.get("name", "")), item) > 0.8
            or (_changes(own) & _changes(effect) and ("on" in effect or _is_early(own) == _is_early(effect)))
            for own in self.own_effects
        )

    def _take_out_what_is_included(self, item: str, effect: Json) -> None:
        """Its own `save` is the whole save. Its own figure includes a bonus if it is just that much more."""
        if self.own_effects or _changes(effect) & {*self.profile, *self.own}:
            self.added.append(item)
        for key in list(effect) if is_constant(effect) else ():
            listed_figure = self.member.get("profile", {}).get(key)
            is_sum = isinstance(listed_figure, int) and self.profile.get(key) == listed_figure + effect[key]
            if is_sum or (key == "save" and "save" in self.own):
                del effect[key]
                self.replaced.append(item)

    def rules(self) -> None:
        """A rule that is given twice counts once, so the packs' are kept beside its own."""
        kept = []
        for rule in [each for each in self.member.get("rules", ()) if f"rules+{each}" in self.givers]:
            item = self.givers[f"rules+{rule}"] or SPECIAL_RULES[rule].names.shown()
            if self.is_aware:
                kept.append(rule)
            elif self.own.get("rules") == [] or self._stands_for(item, {"rules": [rule]}):
                self.member["rules"].remove(rule)
                self.replaced.append(item)
            else:
                kept.append(rule)
                is_added = "rules" in self.own or self.own_effects or _IMITATED_BY.get(rule) in self.profile
                self.added += [item] * bool(is_added and rule not in (self.own.get("rules") or ()))
        if isinstance(self.own.get("rules"), list):
            self.own["rules"] = [
                *self.own["rules"],
                *(each for each in kept if each not in self.own["rules"]),
            ]


def _changes(effect: Json) -> set[str]:
    """The figures, rolls and rules that it changes."""
    inner = (effect[key] for key in _TABLES if isinstance(effect.get(key), list | dict))
    changed = {
        *(effect.keys() & MODIFIERS).difference(_TABLES),
        *(str(key) for each in inner for key in each),
    }
    return changed | {_IMITATED_BY[each] for each in changed & _IMITATED_BY.keys()}


def _is_early(effect: Json) -> bool:
    """Whether it is for the start of a combat only."""
    return any(each in str(effect.get("when")) for each in ("charging", "first round"))
