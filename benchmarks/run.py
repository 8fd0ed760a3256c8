"""Prints the tables of docs/performance.md, or just those named.

They are peer, general, rosters, browser, commands and sizes.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

HERE = Path(__file__).parent
CASES = HERE.parent / "tests" / "cases"


def heading(title, *columns):
    print(f"\n### {title}\n\n|", " | ".join(columns), "|\n|" + "---|" * len(columns), flush=True)


def once(arguments):
    with tempfile.TemporaryFile() as printed:
        began = perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "fracas", *arguments], stdout=printed)
        _pid, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = perf_counter() - began, status
        if status:
            sys.exit(f"fracas {arguments} failed")
        printed.seek(0)
        return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), printed.read()


def command(*arguments, runs=3):
    """Its best time on the clock, and the memory of its largest process."""
    seconds, megabytes, _printed = min(once(arguments) for _run in range(runs))
    return f"{seconds:.2f} s | {megabytes:.0f} MB"


def odds(path, *flags, runs=2, verb="odds"):
    """A first run, which may compile, gives the method. The timed ones print what a user sees."""
    result = json.loads(once([verb, path, *flags, "--json"])[2])
    method = "exact" if result["method"] == "exact" else f"sampled, ±{100 * result['error']:.1f}"
    return f"{method} | {command(verb, path, *flags, runs=runs)}"


def resized(path, copies=None, **values):
    """With `copies`, each side is that many of its first member."""
    scenario = tomllib.loads(path.read_text(encoding="utf-8"))
    for side in scenario["side"]:
        members = side.get("fighter") or side["unit"]
        if copies:
            members[:] = [members[0] | {"name": f"{side['name']} {n}"} for n in range(copies)]
        for n, member in enumerate(members):
            member.update(values)
            if "at" in member:
                member["at"] = [member["at"][0], 2 * n]
    return scenario


def sizes():
    """Each fight at its usual size and at ten times that, with the ways in which its losses can be spread."""
    for times in (1, 10):
        models = 20 * times
        yield f"two regiments of {models}", models**2, resized(CASES / "regiment-blocks.toml", models=models)
    for name, case, fighters in (("a duel", "duel", 2), ("two a side", "2v2", 4)):
        for stamina in (20, 200):
            scenario = resized(CASES / f"gamebook-{case}.toml", stamina=stamina)
            yield f"{name}, stamina {stamina}", (stamina // 2) ** fighters, scenario
    for copies in (3, 30):
        scenario = resized(CASES / "gamebook-large-3v3.toml", copies, skill=9)
        yield f"a melee, {copies} a side", 6 ** (2 * copies), scenario
    for copies in (3, 30):
        scenario = resized(HERE / "fights" / "squads.toml", copies)
        yield f"a firefight, {copies} a side, 1,000 fights", 5 ** (2 * copies), scenario, "--samples", "1000"


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    model = next((line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine())
    return (
        f"{os.cpu_count()} cores of {model}, {platform.system()}, Python {platform.python_version()}, "
        f"Numba {version('numba')}."
    )


def apart(script):
    """In a process of its own, since a child's peak memory is never reported as less than its parent's."""
    subprocess.run([sys.executable, HERE / script], check=True)


def peer():
    heading("Beside a peer", "Work", "Baseline", "Fracas", "Times faster")
    apart("warm.py")


def general_path():
    heading("The general path", "Fight", "The earlier release", "Now", "Times less work")
    apart("general.py")


def rosters():
    heading("Armies", "Command", "Method", "Time", "Memory")
    crown, horde = (HERE / "armies" / f"{name}.toml" for name in ("crown", "horde"))
    for name, ours, theirs, *flags in (
        ("two blocks", "Billmen", "Reavers"),
        ("a character in each", "Billmen+Marshal", "Reavers+Chieftain"),
        ("two characters in each", "Billmen+Marshal+Ensign", "Reavers+Chieftain+Totem bearer"),
        ("the same, declared", "Billmen+Marshal+Ensign", "Reavers+Chieftain+Totem bearer", "--declared"),
        ("a second charger in the flank", "Billmen+Marshal", "Reavers+Chieftain", "--with", "Lancers@left"),
    ):
        found = odds(f"{crown}:{ours}", f"{horde}:{theirs}", *flags, verb="charge")
        print(f"| `fracas charge`, {name} | {found} |", flush=True)
    print(
        f"| `fracas plan`, four units and two characters a side | | {command('plan', crown, horde, runs=2)} |"
    )


def in_a_browser():
    heading("In a browser", "Work", "The static site", "`fracas serve`", "Times slower")
    apart("browser.py")


def commands():
    heading("Whole commands", "Command", "Method", "Time", "Memory")
    print(f"| `fracas --help` | | {command('--help', runs=5)} |")
    cases = [CASES / f"{name}.toml" for name in ("gamebook-duel", "regiment-blocks", "gamebook-large-3v4")]
    for path in cases + [HERE / "fights" / f"{name}.toml" for name in ("melee", "flank", "squads")]:
        print(f"| `fracas odds {path.name}` | {odds(path)} |", flush=True)


def ten_times():
    heading("Ten times the size", "Fight", "Ways to spread the losses", "Method", "Time", "Memory")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "fight.json"
        for name, ways, scenario, *flags in sizes():
            path.write_text(json.dumps(scenario))
            print(
                f"| {name} | {ways:{',' if ways < 1e9 else '.0e'}} | {odds(path, *flags, runs=1)} |",
                flush=True,
            )


def main():
    os.environ["FRACAS_LANG"] = "en"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    tables = {"peer": peer, "general": general_path, "rosters": rosters, "browser": in_a_browser}
    tables |= {"commands": commands, "sizes": ten_times}
    if not tables.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    print("Measured on", machine())
    for name in sys.argv[1:] or tables:
        tables[name]()
        print(f"\nLoad average at the end, this run included: {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
