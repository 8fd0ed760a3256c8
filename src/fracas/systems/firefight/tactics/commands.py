"""Reads an action as a player types it, in any of the three languages. An option's id is such a text."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from fracas.core.errors import IllegalAction, InputError
from fracas.core.scenario.spelling import find, fold, shown, suggestion
from fracas.systems.firefight.geometry.terrain import Obstacle
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.rules import movement
from fracas.systems.firefight.rules.actions import Action, is_legal
from fracas.systems.firefight.setup import Fighter, Item
from fracas.systems.firefight.state import Mark, Scene
from fracas.systems.firefight.tactics import targets

T = TypeVar("T")

_VERBS = {
    "attack": "attack, shoot at, shoot, strike, attaquer, tirer sur, frapper, atacar a, atacar, disparar a",
    "throw": "throw, lancer, lanzar",
    "use": "use, utiliser, usar",
    "move": "move, go, aller, se déplacer, ir, moverse, mover",
    "step": "step, un pas, pas, un paso, paso",
    "stand": "stand up, stand, se relever, levantarse",
    "take cover": "take cover, cover, se mettre à couvert, couvert, cubrirse",
    "hold": "hold, garder, guardar",
    "wait": "wait, attendre, esperar",
    "pass": "pass, passer, pasar",
}
_WAYS = {
    "towards": "towards, toward, vers, hacia",
    "away from": "away from, away, loin de, lejos de",
    "behind": "behind, derrière, detrás de, tras",
    "to": "to, en, à",
}
_WITH = {"with", "avec", "con"}
_AT = {"at", "on", "sur", "a", "en", "sobre"}


class Order(NamedTuple):
    action: Action
    way: str = ""  # of a move or step: to a point, or towards, away from or behind its mark


def heading(scene: Scene, fighter: Fighter, kind: str, way: str, mark: Fighter | Obstacle) -> Order:
    length, here = fighter.speed if kind == "move" else scene.rules.step, scene.at[fighter.place]
    if way == "away from":
        to = movement.away_from(scene, fighter, scene.spot(mark, here), length)
    elif isinstance(mark, Fighter):
        to, way = targets.approach(scene, fighter, mark, length), "towards"
    elif way == "behind":
        threat = targets.by_distance(scene, fighter, scene.living(1 - fighter.side))[0]
        to = movement.behind(scene, fighter, mark, scene.at[threat.place], length)
    else:
        to, way = (
            scene.terrain.towards(here, mark.nearest(here), length, scene.terrain.margin),
            "towards",
        )
    return Order(Action(kind, mark, None, to), way)


def read_order(scene: Scene, fighter: Fighter, text: str) -> Order:
    """Raises InputError if it makes no sense. Whether the rules allow it is for `actions.check`."""
    verb, words = _opening(text.split(), _VERBS)
    if verb is None and ":" in text:
        name, _colon, text = text.rpartition(":")
        _check_is_acting(scene, fighter, _one(name, {each.name: each for each in scene.setup.fighters}))
        verb, words = _opening(text.split(), _VERBS)
    if verb is None and movement.read_point(text):
        verb = "move"
    if verb in ("move", "step"):
        return _read_walk(scene, fighter, verb, words)
    if verb in ("attack", "throw", "use"):
        return Order(_read_aimed(scene, fighter, verb, words))
    if verb is None or words:
        raise InputError(
            _("{value} is not an action.", value=shown(text.strip())) + " " + suggestion(text, _VERBS)
        )
    return Order(Action(verb))


def _check_is_acting(scene: Scene, acting: Fighter, named: Fighter) -> None:
    if named is acting:
        return
    if not (actions := scene.actions[named.place]):
        raise IllegalAction(_("{who} has no action left", who=named.name))
    if actions < scene.phase:
        text = _(
            "{who} cannot act in phase {phase}, with only {actions} left",
            who=named.name,
            phase=scene.phase,
            actions=actions,
        )
        raise IllegalAction(text)
    raise IllegalAction(_("it is for {who} to act, hold or wait", who=acting.name))


def _opening(words: list[str], phrases: Mapping[str, str]) -> tuple[str | None, list[str]]:
    """The meaning of the phrase that the words start with, and the words after it."""
    for meaning, spellings in phrases.items():
        for phrase in map(str.split, spellings.split(",")):
            if list(map(fold, words[: len(phrase)])) == list(map(fold, phrase)):
                return meaning, words[len(phrase) :]
    return None, words


def _one(text: str, known: Mapping[str, T]) -> T:
    """What a name stands for. Any part of it will do, if no other name has that part."""
    partly = [name for name in known if fold(text) in fold(name)]
    if found := find(text, known) or (partly[0] if len(partly) == 1 else None):
        return known[found]
    if partly:
        raise InputError(_("say which: {names}", names=", ".join(partly)))
    raise InputError(
        _("{name} names nothing that will do here.", name=shown(text)) + " " + suggestion(text, known)
    )


def _things(scene: Scene) -> dict[str, Fighter | Obstacle]:
    things: list[Fighter | Obstacle] = [*scene.setup.fighters, *scene.setup.obstacles]
    return {each.name: each for each in things}


def _read_walk(scene: Scene, fighter: Fighter, kind: str, words: list[str]) -> Order:
    way, words = _opening(words, _WAYS)
    if point := movement.read_point(" ".join(words)):
        return Order(Action(kind, None, None, scene.terrain.on_grid(point)), "to")
    if not words:
        raise InputError(_("say where: X,Y, or towards, away from or behind a name"))
    return heading(scene, fighter, kind, way or "towards", _one(" ".join(words), _things(scene)))


def _read_aimed(scene: Scene, fighter: Fighter, verb: str, words: list[str]) -> Action:
    """`attack TARGET with WEAPON`, `throw WEAPON at TARGET` or `use ITEM on TARGET`."""
    weapons = scene.stats(fighter).weapons
    items = (
        fighter.devices if verb == "use" else [each for each in weapons if each.thrown or verb == "attack"]
    )
    if not items:
        raise IllegalAction(_("{who} has nothing to do that with", who=fighter.name))
    problems = []
    # A name may itself hold "with" or "at", so every reading is tried.
    for item_name, target in _readings(verb, words):
        try:
            named: Iterable[Item] = (
                [_one(item_name, {each.name: each for each in items})] if item_name else items
            )
            actions = [
                Action("use" if verb == "use" else "attack", _mark(scene, fighter, verb, target), each)
                for each in named
            ]
        except InputError as problem:
            problems.append(problem)
            continue
        return next((action for action in actions if is_legal(scene, fighter, action)), actions[0])
    raise problems[0]


def _readings(verb: str, words: list[str]) -> Iterator[tuple[str, str]]:
    """The item's name and the target's, either of which may be left out."""
    for number, word in enumerate(words):
        before, after = " ".join(words[:number]), " ".join(words[number + 1 :])
        if fold(word) in (_WITH if verb == "attack" else _AT):
            yield (after, before) if verb == "attack" else (before, after)
    yield ("", " ".join(words)) if verb == "attack" else (" ".join(words), "")


def _mark(scene: Scene, fighter: Fighter, verb: str, text: str) -> Mark:
    things, enemies = _things(scene), scene.living(1 - fighter.side)
    if not text:
        return fighter if verb == "use" else _one("", {each.name: each for each in enemies})
    if not find(text, things) and (point := movement.read_point(text)):
        return scene.terrain.on_grid(point)
    return _one(text, things)
