"""What a pack may say. Whatever it gives a unit is checked by the unit's own keys."""

from collections.abc import Mapping
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, create_model, model_validator

from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.plugins.packs import UserPack, using_packs
from fracas.core.scenario.model import Model, Name
from fracas.core.scenario.normalise import normalise
from fracas.core.scenario.spelling import shown, suggestion, unknown_value
from fracas.core.scenario.validate import validate
from fracas.systems.regiment.packs.library import Packs, army_names, is_known, pack_for, shipped_names
from fracas.systems.regiment.packs.names import key_of
from fracas.systems.regiment.packs.pack import DATA_SETS, Bearer, Pack, precedence
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario import vocabulary
from fracas.systems.regiment.scenario.units import Champion, Crew, Mixed, Mount, Unit
from fracas.systems.regiment.scenario.vocabulary import TroopType

Spelling = Annotated[str, Field(min_length=1, max_length=300)]
Names = Annotated[list[Spelling], Field(max_length=2000)]
Kind = Literal["character", "troops", "mounted", "on foot", TroopType]
Bonus = Annotated[int, Field(ge=-10, le=100)]

# A unit's own identity, and where and how it stands, are no pack's to give.
_NOT_GIVEN = {
    *("name", "profile", "champion", "mount", "crew", "mixed", "models", "points", "notes", "joins", "file"),
    *("army", "items", "applied", "left_out", "at", "facing", "near", "placed", "afraid", "lapping"),
    *("casualties", "wounds_taken", "champion_wounds", "mount_wounds", "first_round", "won_last_round"),
    *("fought", "burnt", "using", "trophies", "fate", "spent", "under", "mixed_wounds", "parent"),
}
# The keys of an item or a row that say whom it is for and how it is given, and not what it gives.
ABOUT_AN_ENTRY = {
    *("name", "also", "only", "named", "except", "category", "with", "is", "army", "count", "stacks"),
    *("items", "without", "in_profile", "irrelevant", "left_out"),
}


def _keys_of(member: type[Model]) -> type[Model]:
    """The keys of a unit, or of its mount, that a pack may give, in all their spellings."""
    fields: dict[str, Any] = {
        key: (field.annotation, field) for key, field in member.model_fields.items() if key not in _NOT_GIVEN
    }
    model: type[Model] = create_model(f"Given{member.__name__}", __base__=Model, **fields)
    model.spellings = {
        word: others
        for base in reversed(member.__mro__)
        for word, others in vars(base).get("spellings", {}).items()
    }
    return model


def _list_of(kind: Any) -> Any:
    return kind, Field(default_factory=list)


if TYPE_CHECKING:
    _UnitKeys = Model
    _MountKeys = Model
    _ChampionKeys = Model
    _CrewKeys = Model
    _MixedKeys = Model

    class _RowKeys(Model): ...

else:  # `except`, `with` and `is` are keys that no class body can name
    _MountKeys, _ChampionKeys, _CrewKeys, _MixedKeys = map(_keys_of, (Mount, Champion, Crew, Mixed))
    _UnitKeys = create_model("_UnitKeys", __base__=_keys_of(Unit), **{"except": _list_of(Names)})
    _RowKeys = create_model(
        "_RowKeys", __base__=Model, **{"with": _list_of(Names), "is": _list_of(list[Kind])}
    )


class ProfileBonus(Model):
    """Added to the list's own figures, where a dash counts as 0."""

    spellings: ClassVar[dict[str, str]] = vocabulary.CHARACTERISTICS

    M: Bonus = 0
    BS: Bonus = 0
    T: Bonus = 0
    W: Bonus = 0


class Entry(_UnitKeys):
    """Whom it is for, and what it gives."""

    spellings: ClassVar[dict[str, str]] = {
        "only": "seulement, solo",
        "named": "nommé, llamado",
        "except": "sauf, excepto",
        "category": "catégorie, categoría",
        "items": "objets, objetos",
        "without": "sans, sin",
    }

    only: Names = Field(default_factory=list)
    named: Names = Field(default_factory=list)
    category: Names = Field(default_factory=list)
    profile: ProfileBonus | None = None
    mount: _MountKeys | None = None
    champion: _ChampionKeys | None = None
    crew: _CrewKeys | None = None
    mixed: _MixedKeys | None = None
    items: Names = Field(default_factory=list)
    without: Names = Field(default_factory=list)


class Item(Entry):
    """A rule, a weapon, a banner or anything else that a list names."""

    spellings: ClassVar[dict[str, str]] = {
        "also": "aussi, también",
        "stacks": "cumulable, acumulable",
        "in_profile": "dans le profil, en el perfil",
        "irrelevant": "sans effet, irrelevante",
        "left_out": "non pris en compte, omitido",
    }

    name: Name
    also: Names = Field(default_factory=list)
    stacks: bool = False
    count: Annotated[int, Field(ge=1, le=9)] = 1
    in_profile: Names = Field(default_factory=list)
    irrelevant: Spelling | None = None
    left_out: Spelling | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        gives = self.model_fields_set - {"name", "also", "only", "named", "except", "category", "count"}
        if not gives - {"stacks", "in_profile"}:
            raise InputError(_("it does nothing; give it effects, or say why it is irrelevant or left_out"))
        if self.irrelevant and gives != {"irrelevant"}:
            raise InputError(_("what is irrelevant can give nothing"))
        return self


class Row(Entry, _RowKeys):
    """What some units of the army have, though their list does not say so."""

    spellings: ClassVar[dict[str, str]] = {
        "with": "avec, con",
        "is": "est, es",
        "army": "armée, ejército",
        "troops": "troupes, tropa",
        "mounted": "monté, montado",
        "on foot": "à pied, a pie",
    }

    army: Name | None = None


class PackFile(Model):
    spellings: ClassVar[dict[str, str]] = {
        "pack": "paquet, paquete",
        "system": "système, sistema",
        "armies": "army, armées, armée, ejércitos, ejército",
        "borrows": "emprunte, toma de",
        "unit": "units, unité, unités, unidad, unidades",
        "mount": "mounts, monture, montura",
        "item": "items, objet, objets, objeto, objetos",
        "irrelevant": Item.spellings["irrelevant"],
        "left_out": Item.spellings["left_out"],
    }

    pack: Name
    system: Literal["regiment"] = "regiment"
    armies: Names = Field(default_factory=list)
    borrows: Names = Field(default_factory=list)
    unit: Annotated[list[Row], Field(max_length=1000)] = Field(default_factory=list)
    mount: Annotated[list[Row], Field(max_length=1000)] = Field(default_factory=list)
    item: Annotated[list[Item], Field(max_length=2000)] = Field(default_factory=list)
    irrelevant: dict[Spelling, Names] = Field(default_factory=dict)
    left_out: dict[Spelling, Names] = Field(default_factory=dict)


def checked(model: type[Model], typed: Mapping[str, Any]) -> Json:
    """As a scenario would spell it."""
    valid = validate(model, normalise(model, typed))
    return valid.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def check_clashes(pack: Pack) -> None:
    """No spelling may have two entries that would serve one unit equally well."""
    for entries in pack.index.values():
        for one, other in combinations(entries[:50], 2):
            if _clash(one, other):
                names = {"one": shown(one["name"]), "other": shown(other["name"])}
                raise InputError(_("{one} and {other} are two entries for one name", **names))


def _clash(one: Json, other: Json) -> bool:
    if precedence(one) != precedence(other) or ("irrelevant" in one and "irrelevant" in other):
        return False
    if one.keys() == other.keys() == {"name", "left_out"}:
        return False
    selectors = (key for key in ("only", "named", "category") if one.get(key))
    return all({*map(key_of, one[key])} & {*map(key_of, other[key])} for key in selectors)


def check_references(pack: Pack) -> None:
    """Each army and item that it mentions must be known. A user's pack must be in force for this."""
    rows = [(kind, row) for kind in ("unit", "mount") for row in pack.data.get(kind, ())]
    for army in (*pack.data.get("borrows", ()), *(row["army"] for _kind, row in rows if "army" in row)):
        if not pack_for(army):
            raise InputError(
                _("no pack is for {army}.", army=shown(army)) + " " + suggestion(army, shipped_names())
            )
    army = next(iter(pack.data.get("armies", ())), "")
    packs = Packs(Bearer(army), anywhere=not army)
    items = [(f"item {shown(each['name'])}", each) for each in pack.data.get("item", ())]
    for place, entry in (*rows, *items):
        with within(place):
            for source in entry.get("only", ()):
                if key_of(source) not in DATA_SETS and not is_known(source):
                    raise InputError("only: " + unknown_value(source, (*DATA_SETS, *army_names())))
            for name in entry.get("items", ()):
                if not packs.knows(name):
                    raise packs.unknown(name)


def read_pack(typed: Mapping[str, Any]) -> UserPack:
    pack = UserPack("regiment", checked(PackFile, typed))
    check_clashes(pack.indexed(Pack))
    with using_packs([pack]):
        check_references(pack.indexed(Pack))
    return pack
