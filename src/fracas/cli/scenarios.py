"""The commands that help to write a scenario."""

from collections.abc import Sequence
from typing import Any, Union

from pydantic import TypeAdapter

from fracas.cli import output, sources
from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.checked import game_of
from fracas.core.scenario.spelling import printable, shown, suggestion
from fracas.reading import scenarios
from fracas.systems import system_named, system_names


def examples(name: str | None, as_json: bool) -> None:
    replays = scenarios.replays()
    bundled = scenarios.examples() | replays
    if name is not None:
        if name not in bundled:
            raise InputError(
                _("there is no example called {name}.", name=shown(name)) + " " + suggestion(name, bundled)
            )
        if as_json and name not in replays:
            output.print_json(scenarios.load(bundled[name]).to_dict())
        else:
            output.write(bundled[name].read_text(encoding="utf-8"), None)
        return
    loaded = {name: scenarios.load(path) for name, path in scenarios.examples().items()}
    rows = [(name, scenario.system, scenario.title) for name, scenario in loaded.items()]
    records = {name: sources.saved_fight(str(path)).record for name, path in replays.items()}
    told = [(name, record["system"], record["title"]) for name, record in records.items()]
    if as_json:
        keys, lists = ("name", "system", "title"), {"examples": rows, "replays": told}
        output.print_json(
            {kind: [dict(zip(keys, row, strict=True)) for row in lists[kind]] for kind in lists}
        )
        return
    output.console().print(output.table([_("Name"), _("Game"), _("Title")], rows + told))
    print("\n" + _("Try: {command}", command=f"fracas odds {rows[0][0]}"))
    for replay, _system, _title in told:
        print(_("Try: {command}", command=f"fracas replay {replay}"))


def new(system: str, out: str | None) -> None:
    output.write((system_named(system).folder / "starter.toml").read_text(encoding="utf-8"), out)


def check(name: str, changes: Sequence[str], as_json: bool) -> None:
    scenario = sources.scenario(name, changes)
    game = game_of(scenario)
    sides = {
        side: [each.name for each in game.combatants if each.side == n] for n, side in enumerate(game.sides)
    }
    if as_json:
        output.print_json(
            {
                "system": scenario.system,
                "title": scenario.title,
                "sides": sides,
                "assumptions": game.assumptions(),
            }
        )
        return
    print(_("{file} is a sound {system} scenario.", file=printable(name), system=scenario.system))
    for side, names in sides.items():
        print(f"  {side}: {', '.join(names)}")
    for note in game.assumptions():
        print(note)


def schema(system: str | None) -> None:
    models = tuple(system_named(name).model for name in ([system] if system else system_names()))
    either: Any = Union[models]  # noqa: UP007 (built from a tuple)
    output.print_json(
        {"$schema": "https://json-schema.org/draft/2020-12/schema"} | TypeAdapter(either).json_schema()
    )
