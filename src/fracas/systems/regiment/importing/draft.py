"""What a list says of one unit, once it is known which profile is whose."""

from dataclasses import dataclass, field
from typing import NamedTuple

from fracas.core.events import Json
from fracas.core.plugins.importer import Entry
from fracas.systems.regiment.importing.stats import Stats


class Origin(NamedTuple):
    """The kind of list. A table or pasted text has no data set."""

    is_built: bool = False  # by BattleScribe or New Recruit
    is_roster: bool = False
    data_set: str = ""


@dataclass
class Draft:
    name: str
    trooper: Stats  # or a chariot's body
    models: int = 1
    army: str = ""
    origin: Origin = field(default_factory=Origin)
    categories: list[str] = field(default_factory=list)
    champion: Stats | None = None
    mount: Stats | None = None
    mount_count: int | None = None
    crew: Stats | None = None
    crew_count: int | None = None
    machine: Stats | None = None  # that the troopers serve
    mixed: "Draft | None" = None  # a second kind of model, which stands behind the troopers
    on_monster: bool = False  # its crew or handlers, whom it may shelter
    command: list[str] = field(default_factory=list)
    character: bool = False
    items: list[Entry] = field(default_factory=list)  # gear, magic items and any other upgrade
    rules: list[str] = field(default_factory=list)
    mount_rules: list[str] = field(default_factory=list)
    mount_items: list[Entry] = field(default_factory=list)
    champion_items: list[Entry] = field(default_factory=list)
    bearers_gear: list[str] = field(default_factory=list)  # of its standard bearer and its musician
    army_rules: list[str] = field(default_factory=list)  # listed once for the whole army
    selections: list[str] = field(default_factory=list)  # by name, and those made for its whole army
    rule_texts: dict[str, str] = field(default_factory=dict)  # by the rule's name
    given: Json = field(default_factory=dict)  # keys that the list states outright
    unread: list[str] = field(default_factory=list)  # names that only a pack can explain
    left_out: list[str] = field(default_factory=list)
    special_attacks: str = ""  # the note that dice stand in for its Attacks
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # notes that deserve a warning too
