"""Fighting Fantasy fights, in the group form of Starship Traveller. docs/gamebook.md numbers the rules."""

from pathlib import Path

from fracas.core.plugins.importer import Importer
from fracas.core.scenario.model import Model
from fracas.core.system import System
from fracas.systems.gamebook.adventures import GamebookAdventures
from fracas.systems.gamebook.display import GamebookDisplay
from fracas.systems.gamebook.game import Gamebook
from fracas.systems.gamebook.melee import Melee
from fracas.systems.gamebook.rules.rests import GAUGES
from fracas.systems.gamebook.scenario import GamebookScenario
from fracas.systems.gamebook.shootouts import PhaserDuel, ShipDuel
from fracas.systems.gamebook.words import GamebookWords


def _game(scenario: GamebookScenario) -> Gamebook:
    modes: dict[str, type[Gamebook]] = {"melee": Melee, "phasers": PhaserDuel, "ships": ShipDuel}
    return modes[scenario.options.mode](scenario)


def _importer(member: type[Model]) -> Importer:
    from fracas.systems.gamebook.importing import GamebookImporter

    return GamebookImporter(member)


SYSTEM = System(
    name="gamebook",
    model=GamebookScenario,
    game=_game,
    words=GamebookWords(),
    display=GamebookDisplay(),
    folder=Path(__file__).parent,
    members="fighter",
    gauges=GAUGES,
    passing_keys=frozenset({"opponents", "wins", "wins_in_a_row", "losses", "out", "arrives_after"}),
    surviving_fates=frozenset({"standing", "surrendered", "escaped", "stunned"}),
    played_sides=(0,),
    importer=_importer,
    adventures=GamebookAdventures,
    stakes={"leave": ("dead", "destroyed")},
)
