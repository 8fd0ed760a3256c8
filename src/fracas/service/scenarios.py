"""The bundled examples, and the check of a scenario."""

from pathlib import Path

from fracas.core.adventure.game import Adventure
from fracas.core.errors import within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.checked import Scenario, game_of
from fracas.core.scenario.spelling import printable, shown, suggestion
from fracas.reading.files import decode, parse, read_bytes
from fracas.reading.scenarios import examples, load, locate, replays
from fracas.referee.record import checked
from fracas.service import models
from fracas.service.errors import NotFound


def read_record(name: str) -> Json:
    """An exported fight, or a bundled one."""
    with within(printable(name)):
        return checked(parse(decode(read_bytes(locate(name)))))


def example_file(name: str) -> Path:
    if name not in (bundled := examples() | replays()):
        missing = _("there is no example called {name}.", name=shown(name))
        raise NotFound(f"{missing} {suggestion(name, bundled)}")
    return bundled[name]


def list_examples() -> models.Examples:
    scenarios = {name: load(path) for name, path in examples().items()}
    records = {name: read_record(str(path)) for name, path in replays().items()}
    return models.Examples(
        examples=[models.Example(name=name, system=s.system, title=s.title) for name, s in scenarios.items()],
        replays=[models.Example(name=n, system=r["system"], title=r["title"]) for n, r in records.items()],
    )


def check(scenario: Scenario) -> models.Check:
    game = game_of(scenario)
    sides = {side: [c.name for c in game.combatants if c.side == n] for n, side in enumerate(game.sides)}
    found = {
        "system": scenario.system,
        "title": scenario.title,
        "sides": sides,
        "assumptions": game.assumptions(),
    }
    if isinstance(game, Adventure) and not game.setup.is_single:
        enemies = (
            each.name for fight in game.setup.fights.values() for each in fight.combatants if each.side
        )
        sides[game.sides[1]] = list(dict.fromkeys(enemies))
        found["encounters"] = [each.name for each in game.encounters]
    return models.Check.of(**found)
