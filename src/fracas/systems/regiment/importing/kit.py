"""Sorts a unit's upgrades and special rules into what the rules of the fight know, and what is left out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from fracas.core.events import Json
from fracas.core.plugins.importer import Entry
from fracas.core.scenario.spelling import fold, shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.glossary import quoted
from fracas.systems.regiment.importing.stats import dice_in
from fracas.systems.regiment.packs.library import Packs
from fracas.systems.regiment.packs.names import key_of
from fracas.systems.regiment.packs.pack import verdict
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.pack_entries import find
from fracas.systems.regiment.scenario.pack_model import ABOUT_AN_ENTRY

_SUITS = {6: "light armour", 5: "heavy armour", 4: "full plate armour"}
_SHORTEST_PROPER_NAME = 8  # letters
_FIGURE = r"[ :(+]*([0-9]?d[36](?:\+[0-9])?|[0-9]{1,2}) ?(?:\+|sv)?\)?"
_AIMED = ("hatred", "fear", "terror")  # a remark after one of these names its object
_KINDS = ("undead", "daemonic", "shambling", "flying")  # in a remark, these are what the rule is about
_GRADED = {
    key: re.compile(rf"(?:{names}){_FIGURE}|([1-6])\+ (?:{names})")
    for key, names in {
        "scaly_skin": "scaly skin|piel escamosa|peau ecailleuse",
        "ward": "ward|ward save|(?:tirada de )?salvacion especial|tse|sauvegarde invulnerable",
        "save": "save|armou?r save|salvacion|salvacion por armadura|tsa|sauvegarde",
        "regeneration": "regeneration|regeneracion",
        "impact_hits": "impact hits|impactos por carga|touches d impact",
        "multiple_wounds": "multiple wounds|heridas multiples|blessures multiples",
        "unit_strength": "unit strength|potencia de unidad|puissance d unite",
    }.items()
}


@dataclass
class Kit:
    packs: Packs | None = None
    found: list[tuple[Json, int]] = field(default_factory=list)  # the packs' entries, and how many of each
    irrelevant: list[str] = field(default_factory=list)
    gear: list[str] = field(default_factory=list)
    magic_weapon: tuple[str, str] | None = None  # its name, and the weapon that it counts as
    rules: list[str] = field(default_factory=list)
    mount_rules: list[str] = field(default_factory=list)  # listed for the unit, and marked as its mount's
    missile_rules: list[str] = field(default_factory=list)
    scaly: str = ""  # the name of a scaly skin that has no figure
    graded: Json = field(default_factory=dict)  # rules with a figure, by a unit's key
    effects: list[Json] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def assume(self, key: str, why: str) -> None:
        """The key comes first, to say what to set instead, and so that the note goes once that is done."""
        self.notes.append(f"{key}: {why}")

    def _read_as(self, name: str, word: str) -> None:
        self.notes.append(_("{name} is read as {value}.", name=shown(name), value=quoted(word)))

    def _in_part(self, name: str, note: str) -> None:
        self.left_out.append(name)
        self.notes.append(note)

    def _counts_as(self, name: str, gear: str) -> None:
        self._in_part(
            name, _("{name} counts as {gear}, without its own powers.", name=name, gear=quoted(gear))
        )

    def _find(self, name: str, copies: int) -> tuple[Json, int] | None:
        """With no army, a plain or short word such as "spear" or "horn" has only the rulebook's sense."""
        is_plain = words.gear_in(name)[1] or words.look_up(name, words.RULES) or words.SCALY_SKIN(name)
        is_plain = is_plain or len(key_of(name)) < _SHORTEST_PROPER_NAME
        return find(self.packs.own if is_plain else self.packs, name, copies) if self.packs else None

    def verdict(self, name: str, copies: int = 1) -> str | None:
        """What the packs make of a name, if they know it. One that is applied in part counts as applied."""
        if not (found := self._find(name, copies)):
            return None
        gives = found[0].keys() - (ABOUT_AN_ENTRY - {"items", "without"})
        return "applied" if gives else verdict(found[0])

    def add_known(self, name: str, copies: int = 1) -> bool:
        """Whether a pack knows the name, which it then sorts."""
        if not self.packs or not (found := self._find(name, copies)):
            return False
        if not find(self.packs.own, name, copies) and (
            armies := self.packs.meanings_elsewhere(found[0]["name"], found[1])
        ):
            self.assume(
                "army", _("{name} is taken to be that of {army}.", name=shown(name), army=armies[0][0])
            )
        if (sort := self.verdict(name, copies)) == "applied":
            self.found.append(found)
        else:
            (self.irrelevant if sort == "irrelevant" else self.left_out).append(name)
        return True

    def add_names(self, names: Iterable[str]) -> None:
        """Those that only a pack could explain."""
        self.left_out.extend([name for name in names if not self.add_known(name)])

    def beside(self) -> "Kit":
        """An empty one for a mount or a champion, which reports to the same lists."""
        return Kit(self.packs, irrelevant=self.irrelevant, left_out=self.left_out, notes=self.notes)

    def add_rule(self, name: str, text: str = "") -> None:
        """A bracket may say whose rule it is, or narrow it: "Frenzy (Zealots)", but "Hatred (Giants)"."""
        if self.add_known(name) or self._add_graded(name):
            return
        if words.SCALY_SKIN(words.bare(name)):
            self.scaly = name
            return
        head, _colon, whose = re.sub(r"\([^()]*\)", "", name).partition(":")
        remark = " ".join(re.findall(r"\(([^()]*)\)", name))
        rule, plain = words.look_up(head, words.RULES), not remark
        if rule is None:
            rule, plain = words.misspelt_rule(head), False
        if rule is None and (rule := _rule_in_brackets(name)):
            remark = ""
        if rule is None:
            is_type = words.LIGHT_CHARIOT(name) or words.look_up(name, words.TYPES) in ("chariot", "swarm")
            self.left_out.extend([] if is_type else [name])
        elif rule in _AIMED and (remark or whose.strip()) and not words.MOUNTS(remark):
            self.left_out.append(name)
        elif words.MOUNT(remark) and not words.RIDERS(remark):
            self.mount_rules.append(rule)
        elif words.SHOOTING(remark, whose) or (rule == "poisoned attacks" and _is_for_shooting(text)):
            self.missile_rules.append(rule)
            self.notes.append(_("{name} is for its missiles.", name=name))
        elif words.CONDITION(remark) and (rule, remark) != ("killing blow", "6+"):
            self.left_out.append(name)
        else:
            self.rules.append(rule)
            if not plain:
                self._read_as(name, rule)

    def _add_graded(self, name: str) -> bool:
        for key, pattern in _GRADED.items():
            if found := pattern.fullmatch(fold(name)):
                figure = found[1] or found[2]
                if figure.isdigit() or key in ("impact_hits", "multiple_wounds"):
                    self._grade(key, dice_in(figure) or int(figure))
                    return True
        return False

    def _grade(self, key: str, figure: int | str) -> None:
        """Of two saves of one kind the better stands; they are never added."""
        is_save = key in ("scaly_skin", "ward", "save", "regeneration")
        self.graded[key] = min(figure, self.graded.get(key, figure)) if is_save else figure

    def add_item(self, item: Entry) -> None:
        """The rules that an item carries describe the item, so they are not given to the unit."""
        named, whole = words.gear_in(item.name)
        if (name := self._name_in_packs(item, whole)) and self.verdict(name, item.number) != "left_out":
            self.add_known(name, item.number)
        elif name and not whole:
            self._add_magic(item)  # for the weapon or the armour that it is
        elif name:
            self.add_known(name, item.number)
            self.gear += named
        else:
            self._add_by_its_words(item, named, whole)

    def is_in_packs(self, item: Entry) -> bool:
        return self.verdict(self._name_in_packs(item, words.gear_in(item.name)[1]) or "") == "applied"

    def _name_in_packs(self, item: Entry, is_plain_gear: bool) -> str | None:
        """Its own, or else that of the rule or the profile which describes it."""
        described = [] if is_plain_gear else [*item.rules, *(each.name for each in item.profiles)]
        alike = (each for each in described if _is_about(each, item.name))
        return next((each for each in (item.name, *alike) if self.verdict(each, item.number)), None)

    def _add_by_its_words(self, item: Entry, named: list[str], whole: bool) -> None:
        shelves = [each for each in words.remarks(item.name) if words.MAGIC(each)]
        if shelves := [each for each in shelves if words.WEAPON(each) or words.ARMOUR(each)]:
            self._add_magic(replace(item, group=shelves[0]))
        elif named in ([], ["hand weapon"]) and (remarked := _gear_in_brackets(item.name)):
            self.gear += remarked
            self._read_as(item.name, remarked[0])
            self._add_beyond(item, remarked)
        elif whole or self._add_graded(item.name):
            self.gear += named
            if whole and "(" in item.name:
                self._read_as(item.name, named[0])
            self._add_beyond(item, named)
        elif words.MAGIC(item.group):
            self._add_magic(item)
        elif not self._add_described(item, named) and not (
            words.WRAPPER(words.bare(item.name)) and not item.rules
        ):
            armed = words.WEAPON(item.group, *(each.kind for each in item.profiles)) or words.MISSILE(
                item.name
            )
            own = [] if armed else [rule for rule in item.rules if words.likeness(rule, item.name) < 0.8]
            for rule in own:
                self.add_rule(rule, item.rule_texts.get(rule, ""))
            if not (words.WRAPPER(words.bare(item.name)) and own == item.rules):
                self.add_rule(item.name, item.rule_texts.get(item.name, ""))

    def _add_beyond(self, item: Entry, gear: list[str]) -> None:
        """Plain gear may carry a rule that is not its usual one."""
        for rule in item.rules:
            is_usual = words.GEAR_RULE(rule) or set(gear) & set(words.gear_in(rule)[0])
            if self.verdict(rule) == "applied" or not (is_usual or _is_about(rule, item.name)):
                self.add_rule(rule, item.rule_texts.get(rule, ""))

    def _add_described(self, item: Entry, named: list[str]) -> bool:
        """An item with a name of its own may carry the profile of a common one."""
        profiles = [each for each in item.profiles if not words.MISSILE(item.name)]
        described = [gear for each in profiles for gear in words.gear_in(each.name)[0]]
        if described and not named:
            self._read_as(item.name, described[0])
        self.gear += named + described
        if named and not described:
            self._add_rest(item.name)
        elif described and any(_is_about(rule, item.name) for rule in item.rules):
            self._counts_as(item.name, described[0])
        if named or described:
            self._add_beyond(item, named + described)
        if not named and not described and self._add_armour(item, magic=False):
            return True
        return bool(named or described)

    def _add_rest(self, name: str) -> None:
        """Of a name such as "Bow and Hand Weapon", what is not plain gear."""
        rest = [each for each in words.pieces_of(name) if not words.look_up(each, words.GEAR)]
        if not all([self.add_known(each) for each in rest]):  # noqa: C419 (each must be added)
            self.left_out.append(name)

    def _add_armour(self, item: Entry, magic: bool) -> bool:
        cells = [next(iter(each.cells.values()), "") for each in item.profiles if words.ARMOUR(each.kind)]
        saves = [save for cell in cells if (save := _save_in(cell, item.name))]
        if words.SHIELD(item.name) and (magic or cells):
            counts_as = "magic shield" if magic else "shield"
        elif words.BARDED(item.name) and cells:
            counts_as = "barding"
        elif saves and saves[0] in _SUITS and (magic or words.ARMOUR(item.name)):
            counts_as = _SUITS[saves[0]]
        elif saves:
            self._grade("save", saves[0])
            if magic:
                self._in_part(item.name, _("{name} gives its save, without its own powers.", name=item.name))
            return True
        else:
            return False
        self.gear.append(counts_as)
        self._counts_as(item.name, counts_as)
        return True

    def _add_magic(self, item: Entry) -> None:
        shelf = item.group.rpartition("::")[2]
        if (
            words.MAGIC(item.group)
            and words.WEAPON(shelf)
            and not words.MISSILE(item.name, shelf)
            and not words.ARMOUR(shelf)
        ):
            kinds = (words.look_up(word, words.GEAR) for word in fold(item.name).split())
            counts_as = next((kind for kind in kinds if kind in words.WEAPONS), "hand weapon")
            self.magic_weapon = (item.name, counts_as)
            self._counts_as(item.name, counts_as)
        elif not self._add_armour(item, words.MAGIC(item.group)) and not words.WRAPPER(words.bare(item.name)):
            self.left_out.append(item.name)


def _is_about(rule: str, item: str) -> bool:
    """Whether a rule or a profile goes by the item's name, more or less."""
    own, other = key_of(words.bare(rule)), key_of(words.bare(item))
    return words.likeness(rule, item) >= 0.8 or (len(own) > 5 and own in other and not words.gear_in(rule)[0])


def _is_for_shooting(text: str) -> bool:
    return words.SHOOTING(text) and not words.CLOSE_COMBAT(text)


def _rule_in_brackets(name: str) -> str | None:
    """As in "Blood Rage (Frenzy)"."""
    rules = (words.look_up(_unhedged(each), words.RULES) for each in words.remarks(name))
    return (
        None if words.OPPOSED(name) else next((each for each in rules if each and each not in _KINDS), None)
    )


def _gear_in_brackets(name: str) -> list[str]:
    """As in "Claws (counts as two hand weapons)"."""
    found = (words.gear_in(_unhedged(each)) for each in words.remarks(name))
    return next((gear for gear, whole in found if whole), [])


def _unhedged(remark: str) -> str:
    return re.sub(
        r"^(?:(?:counts?|treated) as|as|cuentan? como|como|compte comme) (?:an? |une?a? )?", "", fold(remark)
    )


def _save_in(cell: str, name: str) -> int | None:
    """An armour's own save. A bare figure is one only for armour: beside a mount's name it is a bonus."""
    if found := re.fullmatch(r"([1-6])(\+?)", cell):
        is_save = found[2] or words.ARMOUR(words.bare(name)) or (found[1] != "1" and words.PROTECTION(name))
        return int(found[1]) if is_save else None
    suit = words.look_up(re.split(r"[.,(]", cell)[0], words.GEAR)
    return next((save for save, each in _SUITS.items() if each == suit), None)
