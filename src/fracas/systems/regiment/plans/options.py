"""What a player settles before the fight: each unit's frontage, and whether to charge or be charged."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

from fracas.core.events import Json
from fracas.core.prompt import Prompt
from fracas.core.scenario.spelling import find
from fracas.core.system import Plan
from fracas.systems.regiment.game import Regiments
from fracas.systems.regiment.plans.frontages import usual_widths
from fracas.systems.regiment.scenario.model import RegimentScenario


def plans(scenario: RegimentScenario, side: int) -> list[Plan]:
    units = [unit for each in scenario.side for unit in each.unit]
    if scenario.rounds_fought or any(unit.placed or unit.fought for unit in units):
        return []
    game = Regiments(scenario)
    data = scenario.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    return [*_charges(game, data, side), *_frontages(game, data, side)]


def _charges(game: Regiments, data: Json, side: int) -> Iterator[Plan]:
    """Only front to front: a charge into a flank has no mirror image."""
    sides = {each.name: each.side for each in game.combatants}
    for number, contact in enumerate(game.scenario.contact):
        if contact.face not in (None, "front") or (contact.round or 1) > 1:
            continue
        pair = [find(name, sides) or name for name in (contact.unit, contact.against)]
        own, enemy = pair if sides[pair[0]] == side else pair[::-1]
        how = "declared" if contact.declared else "charged"
        given = "neither" if not getattr(contact, how) else "charge" if pair[0] == own else "be charged"
        scenarios = {}
        for option, (unit, against) in {"charge": (own, enemy), "be charged": (enemy, own)}.items():
            scenarios[option] = turned = deepcopy(data)
            turned["contact"][number] |= {"unit": unit, "against": against, how: True}
            if contact.declared:  # the other unit has a move of its own
                turned["contact"][number].pop("distance", None)
            turned.pop("turn", None)
        scenarios[given] = data
        asked = Prompt("choice", "charge", own, side=game.sides[side], data={"enemy": enemy})
        yield Plan(replace(asked, options=tuple(scenarios), default=given), scenarios)


def _frontages(game: Regiments, data: Json, side: int) -> Iterator[Plan]:
    board, armies = game.start, game.field.armies
    engaged = board.in_play()
    formations = dict(zip((each.name for each in game.combatants), game.formations(), strict=True))
    bodies = {each.name: armies.parts_of(number)[0].body for number, each in enumerate(game.combatants)}
    for place, unit in enumerate(game.scenario.side[side].unit):
        body, models = bodies[unit.name], unit.models - unit.casualties
        if body not in engaged or unit.joins or models < 2:
            continue
        given = formations[unit.name]["width"]
        scenarios = {}
        for width in sorted({given, *(min(each, models) for each in usual_widths(unit))}):
            scenarios[str(width)] = changed = deepcopy(data)
            changed["side"][side]["unit"][place]["width"] = width
        if len(scenarios) > 1:  # a handful of models may have only one frontage worth trying
            asked = Prompt("choice", "frontage", unit.name, side=game.sides[side])
            yield Plan(replace(asked, options=tuple(scenarios), default=str(given)), scenarios)
