"""The example effects by name, and ways to read a fight's odds."""

import tomllib
from pathlib import Path

import fracas

_EXAMPLES = tomllib.loads(Path(__file__).with_name("examples.toml").read_text(encoding="utf-8"))
EXAMPLES = {name: [{"name": name} | each for each in effects] for name, effects in _EXAMPLES.items()}
# It neither strikes nor runs, so that only the enemy's blows count.
DUMMY = {"A": 0, "rules": ["unbreakable"]}


def having(*names):
    return {"effects": [effect for name in names for effect in EXAMPLES[name]]}


def left(scenario, name="X", rounds=1):
    """The chance of each number of models that a unit has left."""
    return fracas.odds(scenario, rounds, "exact").combatants[name].remaining


def mean_lost(scenario, models, name="X"):
    return sum((models - count) * chance for count, chance in left(scenario, name).items())


def chance_of(scenario, fate, name="X", rounds=1):
    return fracas.odds(scenario, rounds, "exact").combatants[name].fates.get(fate, 0)
