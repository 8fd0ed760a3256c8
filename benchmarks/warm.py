"""Fracas beside its baselines, in one warm process. Times are of the processor, the best of a few runs."""

import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path
from time import process_time

import baselines

import fracas
from fracas.analysis.parallel import using_cores

CASES = Path(__file__).parent.parent / "tests" / "cases"
DUELS = 2_000_000


def forget():
    """Empties every cache of rules and dice. A scenario that has just been loaded has none of its own."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("fracas.systems.", "fracas.analysis.", "fracas.core.dice")):
            for thing in vars(module).values():
                if hasattr(thing, "cache_clear"):
                    thing.cache_clear()


def timed(work):
    began = process_time()
    result = work()
    return process_time() - began, result


def ours(case, runs, **how):
    times = []
    for _run in range(runs + 1):  # the first loads the kernel
        scenario = fracas.load(CASES / f"{case}.toml")
        forget()
        times.append(timed(lambda: fracas.odds(scenario, **how).to_dict()))  # noqa: B023
    seconds, odds = min(times[1:], key=lambda each: each[0])
    assert odds["method"] == how.get("method", "exact")
    return seconds, next(iter(odds["wins"].values()))


def rows():
    peer = f"icepool {version('icepool')}"
    for case, baseline, runs, tolerance in (
        ("gamebook-large-3v3", partial(baselines.melee, (10, 8, 9), (9, 9, 8), 12), 1, 0.02),
        ("gamebook-2v2", partial(baselines.melee, (10, 8), (9, 9), 12), 15, 1e-9),
        ("regiment-blocks", baselines.blocks, 15, 1e-6),
    ):
        # The middle one of several turns, since a machine's pace may change between one and the next.
        turns = [(timed(baseline), ours(case, 10)) for _run in range(runs)]
        (slow, expected), (fast, found) = sorted(turns, key=lambda each: each[0][0] / each[1][0])[runs // 2]
        assert abs(found - expected) < tolerance, (case, found, expected)
        yield f"`{case}`, exact", f"{peer}, {slow:.2f} s", f"{fast * 1000:.1f} ms", f"{slow / fast:,.0f}"
    slow, expected = min(timed(partial(baselines.duels, DUELS // 40)) for _run in range(5))
    with using_cores(1):
        fast, found = ours("gamebook-duel", 5, method="sampled", samples=DUELS)
    assert abs(found - expected) < 0.005
    theirs, mine = DUELS / 40 / slow, DUELS / fast
    loop = f"a Python loop, {round(theirs, -3):,.0f} fights/s"
    yield (
        "`gamebook-duel`, sampled on one core",
        loop,
        f"{mine / 1e6:.1f} million fights/s",
        f"{mine / theirs:.0f}",
    )


if __name__ == "__main__":
    for row in rows():
        print("|", " | ".join(row), "|", flush=True)
