"""Reads an action as a player types it, in any of the three languages. An option's id is such a text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from fracas.core.errors import IllegalAction, InputError
from fracas.core.language import LANGUAGES, language
from fracas.core.scenario.spelling import find, fold, shown, suggestion
from fracas.systems.firefight.geometry.distances import read_point
from fracas.systems.firefight.geometry.terrain import Obstacle
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.rules import effects, movement
from fracas.systems.firefight.rules.actions import AT_RANDOM, Action, is_legal
from fracas.systems.firefight.setup import Fighter, Item
from fracas.systems.firefight.state import MutableState, Target
from fracas.systems.firefight.tactics import targets
from fracas.systems.firefight.tactics.survey import survey

T = TypeVar("T")

# Each action's spellings in English, French and Spanish. The first of each is the one that is suggested.
_VERBS = {
    "attack at random": "attack at random, shoot at random; attaquer au hasard, tirer au hasard; "
    "atacar al azar, disparar al azar",
    "attack": "attack, shoot at, shoot, strike; attaquer, tirer sur, frapper; atacar a, atacar, disparar a",
    "throw": "throw; lancer; lanzar",
    "use": "use; utiliser; usar",
    "move": "move, go; aller, se déplacer; ir, moverse, mover",
    "step": "step; un pas, pas; un paso, paso",
    "stand": "stand up, stand; se relever; levantarse",
    "take cover": "take cover, cover; se mettre à couvert, couvert; cubrirse",
    "hold": "hold; garder; guardar",
    "wait": "wait; attendre; esperar",
    "pass": "pass; passer; pasar",
    "flee": "flee; fuir; huir",
    "surrender": "surrender; se rendre; rendirse",
    "drop out": "drop out; abandonner; abandonar",
    "line up": "line up the guns, line up; aligner le tir, aligner; alinear el tiro, alinear",
    "evade": "evade; éviter les tirs, éviter; evadir los disparos, evadir",
    "mend": "mend, repair; réparer; reparar",
    "boost shields": "boost shields, boost the shields, boost; renforcer les boucliers, renforcer; "
    "reforzar los escudos, reforzar",
}
_WAYS = {
    "towards": "towards, toward, vers, hacia",
    "away from": "away from, away, loin de, lejos de",
    "behind": "behind, derrière, detrás de, tras",
    "to": "to, en, à",
}
_WITH = {"with", "avec", "con"}
_AT = {"at", "on", "sur", "a", "en", "sobre"}


class Command(NamedTuple):
    action: Action
    way: str = ""  # of a move or step: to a point, or towards, away from or behind its target


def walk(fight: MutableState, fighter: Fighter, kind: str, way: str, target: Fighter | Obstacle) -> Command:
    length, here = fighter.speed if kind == "move" else fight.rules.step, fight.at[fighter.place]
    if way == "away from":
        to = movement.away_from(fight, fighter, fight.spot(target, here), length)
    elif isinstance(target, Fighter):
        to, way = targets.approach(fight, fighter, target, length), "towards"
    elif way == "behind":
        threat = fight.nearest_first(fighter, 1 - fighter.side)[0]
        to = movement.behind(fight, fighter, target, fight.at[threat.place], length)
    else:
        to, way = fight.terrain.towards(here, target.nearest(here), length, fight.terrain.margin), "towards"
    return Command(Action(kind, target, None, to), way)


def read_command(fight: MutableState, fighter: Fighter, text: str) -> Command:
    """Raises InputError if it makes no sense. Whether the rules allow it is for `actions.check`."""
    verb, words = _opening(text.split(), _VERBS)
    if verb is None and ":" in text:
        name, _colon, text = text.rpartition(":")
        _check_is_acting(fight, fighter, _one(name, {each.name: each for each in fight.setup.fighters}))
        verb, words = _opening(text.split(), _VERBS)
    if verb is None and read_point(text):
        verb = "move"
    if verb in ("move", "step"):
        return _read_walk(fight, fighter, verb, words)
    if verb in ("attack", "throw", "use"):
        return Command(_read_aimed(fight, fighter, verb, words))
    if verb is None or words:
        own = (each.split("; ")[LANGUAGES.index(language())].split(",")[0] for each in _VERBS.values())
        raise InputError(
            _("{value} is not an action.", value=shown(text.strip())) + " " + suggestion(text, own)
        )
    return Command(_at_random(fight, fighter) if verb == AT_RANDOM.kind else Action(verb))


def _at_random(fight: MutableState, fighter: Fighter) -> Action:
    seen = survey(fight, fighter)
    if not (seen.shots and (plan := targets.offensive(fight, fighter, seen))):
        raise IllegalAction(_("{who} has no safe shot at an enemy that it can hurt", who=fighter.name))
    return AT_RANDOM if len(seen.shots) > 1 else plan


def _check_is_acting(fight: MutableState, acting: Fighter, named: Fighter) -> None:
    if named is acting:
        return
    if not (actions := fight.actions[named.place]):
        raise IllegalAction(_("{who} has no action left", who=named.name))
    if actions < fight.phase:
        values = {"who": named.name, "phase": fight.phase, "actions": actions}
        raise IllegalAction(_("{who} cannot act in phase {phase}, with only {actions} left", **values))
    raise IllegalAction(_("it is for {who} to act, hold or wait", who=acting.name))


def _opening(words: list[str], phrases: Mapping[str, str]) -> tuple[str | None, list[str]]:
    """The meaning of the phrase that the words start with, and the words after it."""
    for meaning, spellings in phrases.items():
        for phrase in map(str.split, re.split("[,;]", spellings)):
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


def _things(fight: MutableState) -> dict[str, Fighter | Obstacle]:
    things: list[Fighter | Obstacle] = [*fight.setup.fighters, *fight.setup.obstacles]
    return {each.name: each for each in things}


def _read_walk(fight: MutableState, fighter: Fighter, kind: str, words: list[str]) -> Command:
    way, words = _opening(words, _WAYS)
    if point := read_point(" ".join(words)):
        return Command(Action(kind, None, None, fight.terrain.on_grid(point)), "to")
    if not words:
        raise InputError(_("say where: X,Y, or towards, away from or behind a name"))
    return walk(fight, fighter, kind, way or "towards", _one(" ".join(words), _things(fight)))


def _read_aimed(fight: MutableState, fighter: Fighter, verb: str, words: list[str]) -> Action:
    """`attack TARGET with WEAPON`, `throw WEAPON at TARGET` or `use ITEM on TARGET`."""
    weapons = effects.weapons(fight, fighter) if fight.mans(fighter, "gunner") else ()
    suitable = [each for each in weapons if each.thrown or each.blast is not None or verb == "attack"]
    worn = [each for each in fighter.devices if not each.takes_action]
    items: Sequence[Item] = [*fight.devices(fighter), *worn] if verb == "use" else suitable
    if not items:
        raise IllegalAction(_("{who} has nothing to do that with", who=fighter.name))
    problems = []
    # A name may itself hold "with" or "at", so every reading is tried.
    for item_name, target in _readings(verb, words):
        try:
            named = [_one(item_name, {each.name: each for each in items})] if item_name else items
            owner = fight.setup.fighters[named[0].owner]
            aimed_at = _target(fight, owner, verb, target)
        except InputError as problem:
            problems.append(problem)
            continue
        actions = [Action("use" if verb == "use" else "attack", aimed_at, each) for each in named]
        return next((action for action in actions if is_legal(fight, fighter, action)), actions[0])
    raise problems[0]


def _readings(verb: str, words: list[str]) -> Iterator[tuple[str, str]]:
    """The item's name and the target's, either of which may be left out."""
    for number, word in enumerate(words):
        before, after = " ".join(words[:number]), " ".join(words[number + 1 :])
        if fold(word) in (_WITH if verb == "attack" else _AT):
            yield (after, before) if verb == "attack" else (before, after)
    yield ("", " ".join(words)) if verb == "attack" else (" ".join(words), "")


def _target(fight: MutableState, fighter: Fighter, verb: str, text: str) -> Target:
    things, enemies = _things(fight), fight.living(1 - fighter.side)
    if not text:
        return fighter if verb == "use" else _one("", {each.name: each for each in enemies})
    if not find(text, things) and (point := read_point(text)):
        return fight.terrain.on_grid(point)
    return _one(text, things)
