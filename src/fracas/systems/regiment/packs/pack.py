"""One pack, with its entries indexed by their spellings. scenario/pack_model.py has its keys."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from fracas.core.events import Json
from fracas.systems.regiment.packs.names import any_number, army_key, key_of, mentions

DATA_SETS = ("classic", "definitive", "mdn", "mdnr")


@dataclass(frozen=True)
class Bearer:
    """Whose name is looked up, since one name may mean several things."""

    army: str = ""  # the catalogue's name
    data_set: str = ""
    names: tuple[str, ...] = ()  # the unit's and its profiles'
    categories: tuple[str, ...] = ()

    def is_from(self, source: str) -> bool:
        return key_of(source) in (key_of(self.army), key_of(self.data_set))

    def fits(self, entry: Json) -> bool:
        """Whether each of the entry's selectors holds."""
        return (
            (not entry.get("only") or any(map(self.is_from, entry["only"])))
            and (not entry.get("named") or mentions(self.names, entry["named"]))
            and (not entry.get("category") or mentions(self.categories, entry["category"]))
            and not mentions(self.names, entry.get("except", ()))
        )


def verdict(entry: Json) -> str:
    """What is applied only in part is left out."""
    return next((key for key in ("irrelevant", "left_out") if key in entry), "applied")


def precedence(entry: Json) -> tuple[bool, bool, bool, bool, bool, int]:
    """Of the entries that fit, the most particular wins."""
    only = entry.get("only", ())
    names_a_catalogue = any(each not in DATA_SETS for each in only)
    selectors = (entry.get("named"), entry.get("category"), names_a_catalogue, only, entry.get("except"))
    named, category, catalogue, data_set, excepts = map(bool, selectors)
    return named, category, catalogue, data_set, excepts, entry.get("count", 1)


class Pack:
    def __init__(self, data: Json) -> None:
        self.data = data
        self.title: str = data["pack"]
        self.armies = {army_key(name) for name in data.get("armies", ())}

    def entries(self) -> Iterator[Json]:
        """Its items, and an entry of the same form for each name in its two tables of reasons."""
        yield from self.data.get("item", ())
        for table in ("irrelevant", "left_out"):
            for reason, names in self.data.get(table, {}).items():
                yield from ({"name": name, table: reason} for name in names)

    @cached_property
    def index(self) -> dict[str, list[Json]]:
        """By each spelling. The other meanings of a name share the spellings of its plain entry."""
        entries = list(self.entries())
        shared = {
            key_of(each["name"]): each["also"] for each in entries if "also" in each and _is_plain(each)
        }
        index: dict[str, list[Json]] = {}
        for entry in entries:
            names = (entry["name"], *entry.get("also", ()), *shared.get(key_of(entry["name"]), ()))
            for key in dict.fromkeys(map(key_of, names)):
                index.setdefault(key, []).append(entry)
        return index

    def meanings(self, name: str, count: int = 1) -> list[Json]:
        key = key_of(name)
        entries = self.index.get(key) or self.index.get(any_number(key), [])
        return [each for each in entries if each.get("count", 1) <= count]

    def find(self, name: str, bearer: Bearer, count: int = 1) -> Json | None:
        return max(filter(bearer.fits, self.meanings(name, count)), key=precedence, default=None)


def _is_plain(entry: Json) -> bool:
    return not any(precedence(entry)[:-1]) and entry.get("count", 1) == 1
