"""Reads pasted stat lines, such as "Scout (defence 8, life 4) has a rifle (aim 8, damage 3)"."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from fracas.core.events import Json
from fracas.core.plugins.army import check_size
from fracas.core.plugins.importer import Importer, Muster, Recruit
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import key_path
from fracas.core.scenario.spelling import fold, shown
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.scenario.model import Fighter, Weapon

# The rules' own stat lines give neither of these.
_USUAL_INITIATIVE = 4
_USUAL_RANGE = 50

_FIGURES: dict[type[Model], str] = {
    Fighter: "initiative defence life armour structure protection shields shield_recharge dodge speed points",
    Weapon: "aim damage burst range blast piercing stun uses",
}
_TOTAL_AIM = ("total aim", "visee totale", "punteria total")
_VALUE = re.compile(
    r"(?<=[^\W\d])[ \t:=]*+([-+−]?[0-9]{1,9}(?:[.,][0-9]{1,2}(?![0-9]))?(?: ?(?:m|pu|su)\b)?)(?!\w)"
)
_LABEL = re.compile(r"(?<![^\W\d_])(?:[^\W\d_]++[ _]){0,2}[^\W\d_]++\Z")
_BEFORE_FIGHTER = re.compile(r"(?:(?:and|et|y) )?(?:(?:the|les?|la|el|los|las) )?")
_BEFORE_WEAPON = re.compile(r"(?:.*\b(?:an?|une?|una) |(?:and|et|y|with|avec|con) )?")


@dataclass
class _Block:
    """Labelled figures in a row, which describe one fighter or one weapon."""

    model: type[Model]
    start: int
    end: int
    table: Json = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)

    def add_words(self, text: str) -> None:
        """Words among the figures, such as "quick" or "melee"."""
        for words in filter(None, (each.strip(" \t\n|/-–—") for each in re.split("[,;]", text))):
            path = key_path(self.model, words, or_none=True)
            if path in (("quick",), ("melee",), ("thrown",), ("bypass_shields",)):
                self.table[path[0]] = True
            else:
                self.unread.append(words)


class FirefightImporter(Importer):
    def from_text(self, text: str) -> Muster:
        muster, used = Muster(), 0
        if not re.search(r"(?i)d[eé]\u0301?fen[cs][ea][\s:=*]{0,9}[0-9]", text):
            return muster
        text = unicodedata.normalize("NFC", text.replace("*", ""))
        unread: list[str] = []
        fighter: Json | None = None
        for block in _blocks(text):
            if len(block.table) < 2:
                continue
            prose, name = _name_before(text[used : block.start], block.model)
            unread += [prose, *block.unread]
            used = block.end
            if block.model is Weapon and fighter:
                _arm(fighter, {"name": name or _("Weapon"), **block.table})
            elif "defence" in block.table and block.table.keys() & {"life", "armour"}:
                fighter = _fighter({"name": name or _("Fighter"), **block.table})
                muster.recruits.append(Recruit(fighter))
                check_size(len(muster.recruits))
            else:
                if block.model is Fighter:
                    muster.leave_out(shown(name), _("it needs a defence, and life or armour"))
                unread += [name, text[block.start : block.end]]
                fighter = None  # the weapons that follow are not those of the one before
        rest = " ".join(" ".join([*unread, text[used:]]).split()).strip(" .,;")
        doubts = []
        if muster.recruits and re.search(r"\w", rest):
            doubts.append(
                _("The text around the figures is not read, nor any rule in it: {text}", text=shown(rest))
            )
        muster.warnings += doubts
        for recruit in muster.recruits:
            if "weapon" not in recruit.table:
                recruit.table["notes"].append("weapon: " + _("the text gives none, so it cannot attack."))
            recruit.table["notes"] += doubts
            if not recruit.table["notes"]:
                del recruit.table["notes"]
        return muster


def _fighter(table: Json) -> Json:
    table["notes"] = []
    if "initiative" not in table:
        table["initiative"] = _USUAL_INITIATIVE
        table["notes"].append(
            "initiative: " + _("the text gives none, so {value} is assumed.", value=_USUAL_INITIATIVE)
        )
    return table


def _arm(fighter: Json, weapon: Json) -> None:
    if not weapon.keys() & {"range", "melee"}:
        weapon["range"] = _USUAL_RANGE
        why = _(
            "{name} has no range, so {value} m is assumed.", name=shown(weapon["name"]), value=_USUAL_RANGE
        )
        fighter["notes"].append(f"weapon: {why}")
    fighter.setdefault("weapon", []).append(weapon)


def _figures(text: str) -> Iterator[tuple[type[Model], str, str, int, int]]:
    """Each figure that has a known label: whose it is, its key, its value, and where the two lie."""
    for value in _VALUE.finditer(text):
        label = _LABEL.search(text, max(0, value.start() - 40), value.start())
        words = label[0].split(" ") if label else []
        for first in range(len(words)):
            written = " ".join(words[first:])
            if found := _key("aim" if fold(written) in _TOTAL_AIM else written):
                yield *found, value[1], value.start() - len(written), value.end()
                break


@lru_cache(maxsize=256)
def _key(label: str) -> tuple[type[Model], str] | None:
    for model, keys in _FIGURES.items():
        if (path := key_path(model, label, or_none=True)) and path[0] in keys.split():
            return model, path[0]
    return None


def _blocks(text: str) -> Iterator[_Block]:
    block = None
    for model, key, value, start, end in _figures(text):
        gap = text[block.end : start] if block else ""
        # A bracket, a full stop, or a name on a new line or before a colon starts something else.
        ends = len(gap) > 80 or re.search(r"[().:]|\n.*\w", gap)
        if not block or ends or block.model is not model or key in block.table:
            if block:
                yield _closed(block, text[block.end : start])
            block, gap = _Block(model, start, end), ""
        block.add_words(gap)
        block.table[key], block.end = value, end
    if block:
        yield _closed(block, text[block.end :])


def _closed(block: _Block, after: str) -> _Block:
    """With what is left inside its brackets."""
    if rest := re.match(r"([^()\n]{0,80})\)", after):
        block.add_words(rest[1])
        block.end += rest.end()
    return block


def _name_before(text: str, model: type[Model]) -> tuple[str, str]:
    """Parts a stretch of text into prose and the name that ends it."""
    text = re.sub(r" (?:with|avec|con)$", "", text.rstrip(" \t\n(:,|–—-"))
    clause = re.split(r"[\n,;:!?]|(?<=\w{4})\. |^\. ", text[-200:])[-1].strip(" \t-•#")
    lead = (_BEFORE_WEAPON if model is Weapon else _BEFORE_FIGHTER).match(clause)
    name = clause[lead.end() if lead else 0 :]
    if len(name.split()) > 6:
        return text, ""
    return text.removesuffix(clause), name
