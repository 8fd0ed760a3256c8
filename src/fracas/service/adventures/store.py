"""Adventures' drafts, which lie in the store among those of fights."""

from collections.abc import Iterator
from contextlib import contextmanager

from fracas.core.language import _
from fracas.service.adventures.draft import AdventureDraft
from fracas.service.drafts.store import DraftStore, SavedDraft
from fracas.service.errors import NotFound


class AdventureDrafts(DraftStore):
    def __init__(self, drafts: DraftStore) -> None:
        super().__init__(drafts._path.parent)

    def open(self, number: int) -> SavedDraft:
        return _as_adventure(super().open(number))

    @contextmanager
    def editing(self, number: int) -> Iterator[SavedDraft]:
        with super().editing(number) as saved:
            yield _as_adventure(saved)


def _as_adventure(saved: SavedDraft) -> SavedDraft:
    if "encounter" not in saved.draft.data:
        raise NotFound(_("There is no such page."))
    saved.draft = AdventureDraft(saved.draft.data)
    return saved
