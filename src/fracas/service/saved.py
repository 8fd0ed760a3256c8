"""Saved fights and scenarios: telling them apart, finding, renaming and deleting them."""

from collections.abc import Iterable

from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.model import Model, Name
from fracas.core.scenario.spelling import fold
from fracas.core.scenario.validate import validate
from fracas.referee.record import renamed
from fracas.referee.store import Store
from fracas.service.drafts.store import DraftStore, SavedDraft
from fracas.service.errors import NotFound


class Renaming(Model):
    title: Name


def checked_title(typed: str) -> str:
    try:
        return validate(Renaming, {"title": typed}).title
    except InputError as error:
        with within(_("Title")):
            raise InputError(str(error).removeprefix("title: ")) from None


def _has_words(search: str, texts: Iterable[object]) -> bool:
    text = fold(" ".join(map(str, texts)))
    return all(word in text for word in fold(search).split())


def find_fights(store: Store, search: str = "") -> list[Json]:
    """Those that have every word in their number, title, game, sides or combatants."""

    def texts(fight: Json) -> list[object]:
        sides = fight.get("sides", {})
        return [
            fight["id"],
            fight.get("title", ""),
            fight.get("system", ""),
            *sides,
            *map(" ".join, sides.values()),
        ]

    return [each for each in store.summaries() if _has_words(search, texts(each))]


def find_scenarios(drafts: DraftStore, search: str = "") -> list[SavedDraft]:
    def texts(saved: SavedDraft) -> list[object]:
        draft = saved.draft
        return [draft.title(), draft.rules.name, *(each.name for each in (*draft.sides(), *draft.members()))]

    return [each for each in drafts.listed() if _has_words(search, texts(each))]


def _no_fight(number: int) -> NotFound:
    return NotFound(_("There is no fight {id}.", id=number))


def rename_fight(store: Store, number: int, title: str) -> None:
    if store.revision(number) is None:
        raise _no_fight(number)
    saved = store.open(number)
    store.save(saved, renamed(saved.record, checked_title(title)))


def delete_fight(store: Store, number: int) -> None:
    if not store.delete(number):
        raise _no_fight(number)


def restore_fight(store: Store, number: int) -> None:
    if not store.restore(number):
        raise NotFound(_("There is no deleted fight {id}.", id=number))


def rename_scenario(drafts: DraftStore, number: int, title: str) -> None:
    with drafts.editing(number) as saved:
        saved.draft.data["title"] = checked_title(title)


def list_scenario(drafts: DraftStore, number: int, is_listed: bool) -> None:
    """One that is not listed is deleted, and can be brought back for a while."""
    with drafts.editing(number) as saved:
        saved.listed = is_listed and saved.purpose is None
