"""Phased science-fiction combat, for characters and ships. docs/firefight.md numbers the rules."""

from pathlib import Path

from fracas.core.system import System
from fracas.systems.firefight.display import FirefightDisplay
from fracas.systems.firefight.game import Firefight
from fracas.systems.firefight.scenario.base import GAUGES, MOST_ITEMS, PASSING_KEYS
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
    gauges=GAUGES,
    passing_keys=PASSING_KEYS,
    stakes=dict.fromkeys(("dodge", "spend_protection"), ("dead", "destroyed")),
    largest_die=2 * MOST_ITEMS,  # one face for each of a ship's weapons and pieces of equipment
)
