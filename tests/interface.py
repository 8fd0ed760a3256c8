"""Describes what programs can see of Fracas, through nothing but its public interface.

`python tests/interface.py`, run with a release, prints the fixture that later releases are held to.
"""

import contextlib
import inspect
import io
import json
import os
import re
import tempfile
from pathlib import Path

import fracas
from fracas.cli import main
from serving import Server

EXAMPLES = ("landing-party", "starship-duel", "ambush", "corvette-duel", "heros-challenge", "shield-wall")
ARMY = "name,models,M,WS,BS,S,T,W,I,A,Ld,points\nSpears,10,4,3,3,3,3,1,3,1,7,60\n"
QUICK = "--rounds 1 --method sampled --samples 20"
COMMANDS = [
    *(f"odds {name} {QUICK}" for name in EXAMPLES),
    *(f"play {name} --auto --seed 1 --rounds 3" for name in EXAMPLES),
    "play cave-drake --auto --seed 1",
    "play cave-drake --dice=",
    "odds cave-drake --best --rounds 2",
    "advise landing-party --method sampled --samples 20",
    "duel 8/4 8/4",
    "sweep cave-drake --vary Hero.skill=9..10 --rounds 1",
    "import army.csv",
    "charge army.csv:Spears army.csv:Spears --rounds 1",
    "tournament army.csv army.csv --rounds 1",
    "check cave-drake",
    "examples",
    "fights",
    "replay 7",
    "export 7",
    "luck 7",
    "resume 8 --dice=",
]


def printed(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        code = main(list(arguments))
    assert code == 0, (arguments, err.getvalue())
    return out.getvalue()


def flags():
    commands = re.findall(r"^  ([a-z]+)  ", printed("--help").partition("Commands:")[2], re.MULTILINE)
    return {
        name: sorted(set(re.findall(r"(?<![\w-])--[a-z-]+", printed(*name.split()[1:], "--help"))))
        for name in ("fracas", *(f"fracas {command}" for command in commands))
    }


def parameters(function):
    """Each with the way it is passed, and a positional one with its place."""
    return [
        f"{place if each.kind != each.KEYWORD_ONLY else '*'} {each.name}"
        + ("" if each.default is each.empty else f"={each.default!r}")
        for place, each in enumerate(inspect.signature(function).parameters.values())
    ]


def python_names():
    scenario = fracas.load("cave-drake")
    fight, odds = fracas.Fight(scenario), fracas.odds(scenario, 1)
    objects = {
        "fracas": fracas,
        "Scenario": scenario,
        "Fight": fight,
        "Prompt": fight.pending,
        "Event": fight.events[0],
        "Odds": odds,
        "Odds.rounds": odds.rounds,
        "Odds.combatants": odds.combatants["Hero"],
    }
    found = {"Fight()": parameters(fracas.Fight)}
    for label, owner in objects.items():
        found[label] = [name for name in dir(owner) if not name.startswith("_") and not hasattr((), name)]
        for name in found[label]:
            if inspect.isroutine(member := getattr(owner, name)):
                found[f"{label}.{name}()"] = parameters(member)
    return found


def gather_keys(value, path, found):
    """The keys that every object at a path has. Events go by their kind, and figures are not keys."""
    if isinstance(value, list):
        for item in value:
            is_event = isinstance(item, dict) and set(item) == {"kind", "data"}
            gather_keys(item, f"event {item['kind']}" if is_event else f"{path}[]", found)
    elif isinstance(value, dict) and not path.endswith((".fates", ".reasons")):
        keys = {key for key in value if not re.fullmatch("-?[0-9]+", key)}
        found[path] = sorted(keys.intersection(found.get(path, keys)))
        for key in keys:
            gather_keys(value[key], f"{path}.{key}", found)


def json_keys(folder):
    """Needs an empty store, since the commands name fights by their numbers."""
    (folder / "army.csv").write_text(ARMY)
    found = {}
    with contextlib.chdir(folder):
        for command in COMMANDS:
            gather_keys(json.loads(printed(*command.split(), "--json")), command, found)
    return found


def scenario_keys():
    """By where they stand in a file, since the names of the models are not promised."""

    def walk(schema, path, definitions):
        if "$ref" in schema and path.count(".") > 6:
            return  # effects nest without end
        schema = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
        values = [*schema.get("properties", ()), *schema.get("enum", ())]
        if values:
            found[path] = sorted({*found.get(path, ()), *map(str, values)})
        for key, inner in schema.get("properties", {}).items():
            walk(inner, f"{path}.{key}", definitions)
        for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
            walk(inner, path, definitions)

    found = {}
    for system in ("gamebook", "firefight", "regiment"):
        schema = json.loads(printed("schema", system))
        walk(schema, system, schema["$defs"])
    return found


def routes(server):
    found = {
        f"{method.upper()} {path}": sorted(each["name"] for each in operation.get("parameters", ()))
        for path, methods in server.http.get("/api/openapi.json").json()["paths"].items()
        for method, operation in methods.items()
    }
    duel = fracas.load("cave-drake").to_dict()
    fight = server.http.post("/api/fights?seed=1", json=duel).json()
    gather_keys(fight, "a fight", found)
    gather_keys(server.http.post("/api/odds?rounds=1", json=duel).json(), "odds", found)
    gather_keys(server.http.get("/api/fights").json(), "the fights", found)
    gather_keys(server.http.get("/api/fights/0").json(), "a refusal", found)
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch)) as running:
        os.environ.update(FRACAS_HOME=f"{scratch}/commands", FRACAS_LANG="en")
        described = {
            "flags": flags(),
            "python": python_names(),
            "json": json_keys(Path(scratch)),
            "scenarios": scenario_keys(),
            "routes": routes(running),
        }
    rows = (
        f' "{part}": {{\n'
        + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(each.items()))
        for part, each in described.items()
    )
    print("{\n" + "\n },\n".join(rows) + "\n }\n}")
