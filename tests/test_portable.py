"""With no Numba, NumPy, Shapely, threads or processes, as in a browser, the general path does everything."""

import json

import pytest

import fracas
from fracas.systems import system_names
from helpers import CASES, TESTS
from scripts import python

ROSTER = TESTS / "faults" / "lists" / "barding.ros"
# For each system: a case, the changes that make it small, and something to sweep over.
FIGHTS = {
    "gamebook": ("gamebook-luck.toml", [], "title=a,b,c,d,e"),
    "firefight": ("firefight-duel.toml", [], "title=a,b,c,d,e"),
    "regiment": ("regiment-blocks.toml", ["Guards.models=5", "Raiders.models=5"], "Guards.WS=2..6"),
}

SCRIPT = """
import _posixsubprocess, json, os, subprocess, sys, threading

refused = []
def refuse(*args, **kwargs):
    refused.append(args)
    raise OSError("not on this platform")

sys.modules.update(dict.fromkeys(["numba", "llvmlite", "numpy", "shapely", "platformdirs"]))
threading.Thread.start = subprocess.Popen.__init__ = refuse
os.fork = os.posix_spawn = _posixsubprocess.fork_exec = refuse

from pathlib import Path
import fracas
from fracas.analysis.advice.adviser import Adviser
from fracas.analysis.batch import runner, sweep
from fracas.analysis.sampling import sampler
from fracas.core.position import start_of
from fracas.referee.store import Saved, Store
from fracas.systems import system_named

# Every job seems long enough to share out.
sampler._WORTH_A_WORKER, sampler._FIRST_LOOK, runner._WORTH_A_POOL = 1e-9, 0, 0
found = {"roster": fracas.import_army(os.environ["ROSTER"])}
for system, (path, changes, axis) in json.loads(os.environ["FIGHTS"]).items():
    scenario = fracas.load(Path(os.environ["CASES"], path), changes=changes)
    fight = fracas.Fight(fracas.load(system_named(system).folder / "starter.toml"), seed=1)
    fight.run()
    store, saved = Store(Path(os.environ["FRACAS_HOME"])), Saved()
    store.save(saved, fight.to_dict())
    advice = Adviser().advise(start_of(scenario), samples=100)
    found[system] = {
        "list": fracas.import_army(system_named(system).folder / "starter.toml")["system"],
        "state": fracas.Fight.from_dict(store.open(saved.id).record).state,
        "exact": fracas.odds(scenario).to_dict(),
        "sampled": fracas.odds(scenario, method="sampled", samples=300).to_dict(),
        "best": fracas.odds(scenario, best=True, samples=100).to_dict(),
        "advice": [each.to_dict() for each in advice],
        "sweep": sweep.vary(scenario, axis, request=sweep.Request(rounds=1)).rows(),
    }
print(json.dumps(found | {"refused": len(refused)}))
"""


def test_every_system_works_without_them(tmp_path):
    pytest.importorskip("_posixsubprocess")
    given = {"ROSTER": str(ROSTER), "CASES": str(CASES), "FIGHTS": json.dumps(FIGHTS), "FRACAS_CORES": "2"}
    run = python(SCRIPT, tmp_path, **given)
    bare = json.loads(run.stdout)
    assert (run.stderr, bare["roster"]) == ("", fracas.import_army(ROSTER))
    assert bare["refused"], "it never tried to share out its work"
    assert set(FIGHTS) <= set(system_names())
    for system, (path, changes, _axis) in FIGHTS.items():
        scenario, found = fracas.load(CASES / path, changes=changes), bare[system]
        side, odds = scenario.sides[0], fracas.odds(scenario)
        assert (found["list"], found["state"]["finished"]) == (system, True)
        assert (found["exact"]["method"], found["exact"]["wins"]) == ("exact", pytest.approx(odds.wins))
        assert abs(found["sampled"]["wins"][side] - odds.wins[side]) < 2 * found["sampled"]["error"]
        best = fracas.odds(scenario, best=True, samples=100)
        assert (found["best"]["play"], found["best"]["wins"]) == (best.play, pytest.approx(best.wins))
        assert found["advice"][0]["best"] in found["advice"][0]["prompt"]["options"]
        assert [row.get("method") for row in found["sweep"]] == ["exact"] * 5
