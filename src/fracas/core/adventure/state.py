"""Where an adventure stands, and that as a scenario and as programs see it."""

from typing import Any, NamedTuple

from fracas.core.adventure.fights import Fight
from fracas.core.adventure.setup import RUN_KEYS, Setup
from fracas.core.adventure.sheet import Party, Sheet
from fracas.core.events import Json
from fracas.core.game import Combatant, Ending


class State(NamedTuple):
    place: int  # of the encounter in hand, or of the next
    party: Party  # empty during a fight
    rolled: tuple[int, ...] = ()  # the scores so far
    survivors: tuple[tuple[int, Party], ...] = ()  # of the enemy, by the place of their encounter
    fight: Fight | None = None
    in_fight: Any = None  # the fight's own state
    end: Ending | None = None


class Shown(NamedTuple):
    combatant: Combatant
    standing: tuple[str, int]
    details: Json


def snapshot(setup: Setup, state: State) -> Json:
    """During a fight it is that fight's scenario, with the rest of the adventure beside it."""
    members, fight = setup.system.members, state.fight
    data: Json = {key: setup.data[key] for key in ("system", "title", "opposition") if key in setup.data}
    enemies = {
        place: setup.enemies(place, state.rolled) for place in range(state.place, len(setup.encounters))
    }
    if fight:
        data |= Sheet(setup.rules.snapshot(fight.game, state.in_fight, fight.data)).without(RUN_KEYS[:3])
        ours = {each["name"]: each for each in (*data["side"][0][members], *fight.absent)}
        data["side"][0][members] = [ours[name] for name in fight.names]
    else:
        data |= setup.setting | {"side": [setup.sides[0] | {members: list(state.party)}]}
    if setup.is_single:
        data["side"] += [] if fight else [setup.sides[1] | {members: list(enemies[0])}]
        return data
    left, data["encounter"] = dict(state.survivors), []
    for place, written in enumerate(setup.written):
        if place < state.place + bool(fight):
            kept = ("name", "party", "survivors", "on_escape") if place == state.place else ("name",)
            written = {key: written[key] for key in kept if key in written}
            enemies[place] = left.get(place, ())
        data["encounter"].append(written | ({members: list(enemies[place])} if enemies[place] else {}))
    data["encounters_done"] = state.place
    if fight:
        data["set_aside"] = setup.setting | {
            "party": [each for each in fight.set_aside if len(each) > 1],
            "absent": [each.name for each in fight.absent],
        }
    return data


def shown(setup: Setup, state: State) -> tuple[Json, list[Shown]]:
    """What the system shows of the whole; then the party, and any enemies that it is fighting."""
    rules, members, fight = setup.rules, setup.system.members, state.fight

    def rows(data: Json, game: Any, at: Any) -> tuple[Json, dict[str, Shown]]:
        whole, details = game.details(at)
        sheets = {each["name"]: each for side in data["side"] for each in side[members]}
        found = {}
        for each, standing, more in zip(game.combatants, game.standing(at), details, strict=True):
            sheet = sheets.get(each.name, {})
            more |= {key: sheet[key] for key in rules.shown_keys if sheet.get(key)}
            found[each.name] = Shown(each._replace(full=rules.full(each, sheet)), standing, more)
        return whole, found

    def at_rest(party: Party) -> tuple[Json, dict[str, Shown]]:
        data = rules.alone(setup.sides[0], setup.with_scores(party, max))
        return rows(data, *rules.begin(data))

    if not fight:
        whole, everyone = at_rest(state.party)
        return whole, [everyone[each.name] for each in state.party]
    whole, everyone = rows(fight.data, fight.game, state.in_fight)
    enemies = [each for each in everyone.values() if each.combatant.side]
    if fight.absent:
        everyone = at_rest(fight.absent + _comrades(setup, fight))[1] | everyone
    return whole, [*(everyone[name] for name in fight.names), *enemies]


def _comrades(setup: Setup, fight: Fight) -> Party:
    """The others, whom the table of one who is absent may name."""
    absent = [each.name for each in fight.absent]
    return tuple(each.without(setup.system.passing_keys) for each in setup.party if each.name not in absent)
