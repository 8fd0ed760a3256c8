"""Phased science-fiction combat, for characters and ships. docs/firefight.md numbers the rules."""

from pathlib import Path

from fracas.core.scenario.model import MOST_COMBATANTS
from fracas.core.system import System
from fracas.systems.firefight.adventures import FirefightAdventures
from fracas.systems.firefight.display import FirefightDisplay
from fracas.systems.firefight.game import Firefight
from fracas.systems.firefight.scenario.base import GAUGES, PASSING_KEYS
from fracas.systems.firefight.scenario.importing import FirefightImporter
from fracas.systems.firefight.scenario.model import FirefightScenario
from fracas.systems.firefight.text.words import FirefightWords

SYSTEM = System(
    name="firefight",
    model=FirefightScenario,
    game=Firefight,
    words=FirefightWords(),
    display=FirefightDisplay(),
    folder=Path(__file__).parent,
    members="fighter",
    importer=FirefightImporter,
    adventures=FirefightAdventures,
    gauges=GAUGES,
    passing_keys=PASSING_KEYS,
    copies_key="count",
    stakes=dict.fromkeys(("dodge", "spend_protection"), ("dead", "destroyed")),
    surviving_fates=frozenset({"standing", "fled", "surrendered", "taken_out"}),
    format_1_options={"default_tactics": "simple"},
    largest_die=MOST_COMBATANTS,  # a face for each enemy
)
