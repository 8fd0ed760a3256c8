"""The close-combat phase of Warhammer, 6th edition."""

from pathlib import Path

from fracas.core.plugins.importer import Importer
from fracas.core.scenario.model import Model
from fracas.core.system import System
from fracas.systems.regiment.adventures import RegimentAdventures
from fracas.systems.regiment.display import RegimentDisplay
from fracas.systems.regiment.game import Regiments
from fracas.systems.regiment.plans import planner, plans
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.special_rules import passing_flags
from fracas.systems.regiment.text.words import RegimentWords


def _importer(member: type[Model]) -> Importer:
    from fracas.systems.regiment.importing import RegimentImporter

    return RegimentImporter(member)


SYSTEM = System(
    name="regiment",
    model=RegimentScenario,
    game=Regiments,
    words=RegimentWords(RegimentDisplay()),
    display=RegimentDisplay(),
    folder=Path(__file__).parent,
    members="unit",
    importer=_importer,
    adventures=RegimentAdventures,
    gauges={"models": "casualties"},
    passing_keys=frozenset(
        {"at", "facing", "near", "placed", "joins", "file", "afraid", "high_ground", "defends_obstacle"}
        | {"first_round", "won_last_round", "fought", "burnt", "using", "lapping", "trophies", "fate"}
        | {"rank", "parent"}
        | passing_flags()
    ),
    surviving_fates=frozenset({"standing", "fled"}),
    plans=plans,
    planner=planner,
)
