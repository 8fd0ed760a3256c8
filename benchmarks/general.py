"""The general path beside an earlier release's, in processor time. Each run is a new process."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean, geometric_mean

ROOT = Path(__file__).parent.parent
RELEASE = "6b79234"
SEEDS = 3
OWN = ROOT / "benchmarks" / "fights"
FIGHTS = ("heros-challenge", "battle-line", "depot-raid", OWN / "flank.toml")
PARTLY_SOLVED = (OWN / "three-combats.toml", OWN / "last-stand.toml")
ONE_RUN = """
import json, os, sys, time, fracas
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
scenario = fracas.load(sys.argv[1])
began = time.process_time()
odds = fracas.odds(scenario, seed=int(sys.argv[2]))
print(json.dumps([time.process_time() - began, odds.samples, 100 * odds.error]))
"""


def once(source, fight, seed):
    environment = os.environ | {"PYTHONPATH": str(source), "FRACAS_CORES": "1"}
    command = [sys.executable, "-c", ONE_RUN, str(fight), str(seed)]
    return json.loads(subprocess.check_output(command, env=environment))


def side_by_side(release, fight):
    """Both share one core all the while, so that a change in the machine's pace falls on both alike."""
    with ThreadPoolExecutor(1) as pool:
        then, now = pool.submit(lambda: [once(release, fight, seed) for seed in range(SEEDS)]), []
        while len(now) < SEEDS or not then.done():
            now.append(once(ROOT / "src", fight, len(now)))
    return then.result(), now


def cell(runs):
    seconds, fights, points = map(fmean, zip(*runs, strict=True))
    return f"{seconds:.2f} s, {round(fights, -2):,.0f} fights, ±{points:.2f}"


def cost(runs):
    """The time to reach an interval of 1 point, since its width falls with the root of the work."""
    return fmean(seconds * points**2 for seconds, _fights, points in runs)


def compared(release, fight):
    then, now = side_by_side(release, fight)
    print(f"| `{Path(fight).name}` | {cell(then)} | {cell(now)} | {cost(then) / cost(now):.1f} |", flush=True)
    return cost(then) / cost(now)


def main():
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as release:
        release.extractall(folder, filter="data")
        mean = geometric_mean([compared(Path(folder) / "src", fight) for fight in FIGHTS])
        print(f"| Geometric mean of those four | | | {mean:.1f} |", flush=True)
        for fight in PARTLY_SOLVED:
            compared(Path(folder) / "src", fight)


if __name__ == "__main__":
    main()
