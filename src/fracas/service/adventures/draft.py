"""An adventure as it stands in a form. The forms of its party and its enemies are those of a fight."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from fracas.core.adventure.model import DEAD, adventure_model
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _, language
from fracas.core.plugins.display import Layout
from fracas.core.scenario.model import Model
from fracas.core.scenario.spelling import fold
from fracas.core.system import System
from fracas.reading.scenarios import from_mapping
from fracas.service.adventures.sheet import member_form
from fracas.service.drafts.draft import Checked, Draft, Part, Place
from fracas.service.drafts.fields import Field, Form, form_of

_OUTCOMES = ("pass", "fail")


def draft_of(source: Json) -> Draft:
    """Of a fight or of an adventure."""
    return AdventureDraft.of(source) if "encounter" in source else Draft.of(source)


def in_full(draft: Draft) -> Draft:
    """The store reads every draft as a fight's, which leaves an adventure's encounters out of sight."""
    return AdventureDraft(draft.data) if "encounter" in draft.data else draft


class AdventureDraft(Draft):
    def __init__(self, data: Json) -> None:
        super().__init__(data)
        self._forms = _forms(self.rules, language())
        self.root = Part(data, self._forms[""])
        self._linking: Part | None = None

    @classmethod
    def of(cls, source: Json) -> "AdventureDraft":
        if source.get("encounters_done") or "set_aside" in source:
            raise InputError(_("An adventure that is under way has no form. Open its saved fight instead."))
        draft = cls({"system": source["system"], "_id": 0, "_last": 0, "encounter": []})
        draft._fill(draft.root, source | {"encounter": list(map(_with_flags, source["encounter"]))})
        draft._link(draft.root)
        return draft

    def inside(self, part: Part, field: Field) -> list[Part]:
        if field.key not in self._forms:
            return super().inside(part, field)
        return [Part(each, self._forms[field.key], part, field) for each in part.values.get(field.key, ())]

    def encounters(self) -> list[Part]:
        return self.inside(self.root, self.root.form.fields["encounter"])

    def party(self) -> list[Part]:
        return self.members(self.sides()[0])

    def members(self, side: Part | None = None) -> list[Part]:
        """With no side, the enemies of every encounter too."""
        groups = [side] if side else [*self.encounters(), *self.sides()]
        return [each for group in groups for each in Draft.members(self, group)]

    def _near(self, part: Part) -> list[Part]:
        """Those whom a table may name: the party, and the enemies of its own encounter."""
        while part.parent and part.parent.parent:
            part = part.parent
        names = fold(part.name), fold(part.values.get("survivors", ""))
        own = [each for each in self.encounters() if fold(each.name) in names]
        return self.party() + [enemy for each in own for enemy in self.members(each)]

    def offered(self, part: Part, field: Field) -> list[Part]:
        if field.names_a_side:
            return self.sides()
        near = self.party() if part.form is self._forms["encounter"] else self._near(part)
        return [each for each in near if each.id != part.id]

    def named_by(self, field: Field) -> list[Part]:
        return (
            self._near(self._linking) if self._linking and not field.names_a_side else super().named_by(field)
        )

    def _link(self, top: Part) -> None:
        """Enemies of different encounters may share a name."""
        for part in [top] if top.parent else [*self.sides(), *self.encounters()]:
            self._linking = part
            super()._link(part)
        self._linking = None

    def type(self, place: Place, at: list[int], typed: str) -> None:
        """What an encounter says of a member of the party follows him through a change of name."""
        member = next((each for each in self.party() if Place(each.id, "name") == place), None)
        if member and sum(fold(each.name) == fold(member.name) for each in self.party()) == 1:
            for override in self.parts():
                if override.form is self._forms["party"] and fold(override.name) == fold(member.name):
                    override.values["name"] = typed
        super().type(place, at, typed)

    def add(self, place: Place, source: Json | None = None) -> Place:
        if source is None and place.key == "party":
            source = {"name": self.party()[0].name} if self.party() else {}
        if source is None and place.key == "encounter":
            added = super().add(place, {})
            super().add(Place(added.table, self.rules.members))
            return added
        return super().add(place, source)

    def move(self, table: int, by: int) -> None:
        """Puts an encounter so many places later."""
        listed, part = self.data["encounter"], self.part(table)
        if part.values in listed:
            place = listed.index(part.values)
            listed.insert(max(0, place + by), listed.pop(place))

    def written(self, part: Part | None = None, **how: bool) -> Json:
        table = super().written(part, **how)
        if part is None:
            table["encounter"] = list(map(_without_flags, table.get("encounter", ())))
        return table

    def checked(self) -> Checked:
        try:
            return Checked(from_mapping(self.written()), [])
        except InputError as error:
            return Checked(None, self.placed(error))


def _with_flags(encounter: Json) -> Json:
    """A form has a box to tick for an outcome that is death."""
    return encounter | {f"{key}_{DEAD}": True for key in _OUTCOMES if encounter.get(key) == DEAD}


def _without_flags(encounter: Json) -> Json:
    deadly = [key for key in _OUTCOMES if encounter.pop(f"{key}_{DEAD}", False)]
    return encounter | dict.fromkeys(deadly, DEAD)


@cache
def _forms(rules: System, _language: str) -> dict[str, Form]:
    """By the key that lists their tables."""
    fight = form_of(rules, rules.model)
    setting = [each for key, each in fight.fields.items() if key not in ("title", "side", "rounds_fought")]
    listing = form_of(rules, adventure_model(rules)).fields["encounter"]
    assert listing.model
    root = (
        fight.fields["title"],
        fight.fields["side"],
        Field("opposition", _("Name of the enemy’s side"), "text"),
        *setting,
        replace(listing, label=_("Encounter")),
    )
    member = member_form(rules)
    overrides = (
        each if key == "name" else _inherited(each)
        for key, each in member.fields.items()
        if key not in (*rules.gauges, *rules.gauges.values())
    )
    return {
        "": _form(root, fight.layout._replace(shown="")),
        "encounter": _encounter_form(rules, listing.model, setting),
        "party": _form(overrides, Layout(groups=member.layout.groups)),
    }


def _form(fields: Iterable[Field], layout: Layout) -> Form:
    return Form({each.key: each for each in fields}, layout)


def _inherited(field: Field) -> Field:
    """Left blank, it keeps the value that it has elsewhere, so "no" must be told from blank."""
    if field.kind == "flag":
        field = replace(field, kind="choice", choices=((True, _("yes")), (False, _("no"))))
    return replace(field, required=False, default=None)


def _encounter_form(rules: System, model: type[Model], setting: list[Field]) -> Form:
    own = form_of(rules, model).fields
    side, change = form_of(rules, rules.model).fields["side"].model, own["change"].model
    assert side
    assert change
    gains = form_of(rules, change).fields

    def changes(key: str, label: str) -> list[Field]:
        return [
            Field(f"{key}.{score}", _("{a}: {b}", a=label, b=gain.label), "text")
            for score, gain in gains.items()
        ]

    tests = [replace(own["test"], label=_("Test"))] if "test" in own else []
    for key, label in (("pass", _("If passed")), ("fail", _("If failed"))) if tests else ():
        tests += [*changes(key, label), Field(f"{key}_{DEAD}", _("{a}: {b}", a=label, b=_("death")), "flag")]
    gained = [*changes("change", _("Gain or loss")), Field("who", _("Falls only on"), "name")]
    ways = ("go on", _("the adventure goes on")), ("lose", _("the adventure is lost"))
    absent = Field("without", _("Sits out the fight"), "name")
    around = [
        replace(own["rest"], label=_("A rest comes first")),
        replace(own["on_escape"], label=_("After an escape"), choices=ways),
        replace(own["survivors"], label=_("Joined by the survivors of")),
        replace(absent, kind="rows", parts=(absent,)),
        replace(own["party"], label=_("For this encounter only")),
    ]
    usual = (fight := form_of(rules, rules.model)).listed(fight.layout.shown)
    groups = {_("The fight"): setting, _("Test"): tests, _("Gain or loss"): gained, _("The party"): around}
    return _form(
        (
            own["name"],
            replace(form_of(rules, side).fields[rules.members], required=False),
            *map(_inherited, setting),
            *tests,
            *gained,
            *around,
        ),
        Layout(
            shown=" ".join([rules.members, *(each.key for each in usual if each.model)]),
            groups={heading: " ".join(each.key for each in fields) for heading, fields in groups.items()},
        ),
    )
