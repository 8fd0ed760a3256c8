"""The base of every scenario model, and the kinds of value that they share."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.spelling import find, fold, printable, shown, suggestion

MOST_COMBATANTS = 100  # a side


def _plain_text(text: str) -> str:
    text = " ".join(text.split())
    if not text:
        raise InputError(_("must not be blank"))
    if printable(text) != text:
        raise InputError(_("must not hold control characters"))
    return text


Name = Annotated[str, Field(max_length=100), AfterValidator(_plain_text)]
Points = Annotated[float, Field(ge=0, le=1_000_000)]
# Shown beside the odds: what an import assumed or left out.
Notes = Annotated[list[Annotated[str, Field(max_length=1000)]], Field(max_length=100)]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    # Other words for this model's keys and values, separated by commas. Subclasses add to them.
    spellings: ClassVar[dict[str, str]] = {"name": "nom, nombre", "points": "puntos, pts", "notes": "notas"}
    # Sub-tables whose keys may also be written directly in this one.
    open_tables: ClassVar[tuple[str, ...]] = ()
    # Whether its name is unique in a scenario, so that a change can start with it.
    unique_name: ClassVar[bool] = True


class ScenarioModel(Model):
    spellings: ClassVar[dict[str, str]] = {
        "system": "système, sistema",
        "title": "titre, título",
        "options": "opciones",
        "side": "sides, camp, bando",
    }
    open_tables = ("options",)

    system: str
    title: Name | None = None
    rounds_fought: Annotated[int, Field(ge=0, le=100_000)] = 0


def check_sides(sides: list[Any]) -> list[Any]:
    if len(sides) != 2:
        raise InputError(_("a fight needs exactly two sides, not {count}", count=len(sides)))
    return sides


def check_unique(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise InputError(_("the name {name} is used twice; names must differ", name=shown(name)))
        seen.add(fold(name))


def named(name: str, names: Iterable[str]) -> str:
    """The name that a scenario or a player refers to."""
    names = list(names)
    if (found := find(name, names)) is None:
        raise InputError(_("nobody here is called {name}.", name=shown(name)) + " " + suggestion(name, names))
    return found


def noted(combatants: Iterable[Any]) -> list[str]:
    """Their notes, as lines to show beside the odds."""
    return [f"{each.name}: {printable(note)}" for each in combatants for note in each.notes]
