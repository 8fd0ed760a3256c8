"""What a list says of one unit, once it is known which profile is whose."""

from dataclasses import dataclass, field

from fracas.core.events import Json
from fracas.core.plugins.importer import Entry
from fracas.systems.regiment.importing.stats import Stats


@dataclass
class Draft:
    name: str
    trooper: Stats  # or a chariot's body
    models: int = 1
    army: str = ""
    categories: list[str] = field(default_factory=list)
    champion: Stats | None = None
    mount: Stats | None = None
    mount_count: int | None = None
    crew: Stats | None = None
    crew_count: int | None = None
    machine: Stats | None = None  # that the troopers serve
    handlers: Stats | None = None  # who drive the troopers, and are not among them
    on_monster: bool = False  # its crew or handlers, whom it may shelter
    command: list[str] = field(default_factory=list)
    character: bool = False
    items: list[Entry] = field(default_factory=list)  # gear, magic items and any other upgrade
    rules: list[str] = field(default_factory=list)
    mount_rules: list[str] = field(default_factory=list)
    rule_texts: dict[str, str] = field(default_factory=dict)  # by the rule's name
    given: Json = field(default_factory=dict)  # keys that the list states outright
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # notes that deserve a warning too
