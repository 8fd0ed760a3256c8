"""A task is one fight of a sweep, a tournament or a plan. Being plain data, it runs anywhere."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fracas.analysis.advice.best_odds import odds_of
from fracas.analysis.batch.scoring import Effort, score
from fracas.analysis.odds import Progress, unwatched
from fracas.analysis.parallel import using_cores
from fracas.analysis.result import mean_of, worth
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _, speaking
from fracas.core.plugins.packs import UserPack, using_packs
from fracas.core.position import start_of, with_edits
from fracas.core.scenario.changes import Change
from fracas.core.scenario.checked import Scenario
from fracas.systems import system_named


class Request(NamedTuple):
    """What is asked of every task. They share the seed, so each equals the odds of its own scenario."""

    rounds: int | None = None
    method: str = "auto"
    best: bool = False
    samples: int | None = None
    seed: int | None = None


class Task(NamedTuple):
    scenario: Json
    changes: tuple[Change, ...] = ()
    effort: Effort | None = None  # if given, its figures are victory points


@cache
def release() -> str:
    """Tells this code from any other, so that figures of different rules are never mixed."""
    digest, package = hashlib.sha256(), Path(__file__).parents[2]
    for path in sorted([*package.rglob("*.py"), *package.rglob("packs/*.toml")], key=lambda path: path.parts):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def scenario_of(task: Task) -> Scenario:
    rules = system_named(task.scenario["system"])
    if task.effort:
        rules = replace(rules, game=rules.planner().scored)
    return with_edits(rules, task.scenario, task.changes)


def run_task(task: Task, request: Request, progress: Progress = unwatched) -> Json:
    """Its figures, or else the reason under `failure`."""

    def tell(work: str, share: float) -> None:
        try:
            progress(work, share)
        except Exception as error:
            raise _CalledOff(error) from None

    try:
        return _figures(task, request, tell)
    except _CalledOff as stop:
        raise stop.args[0] from None
    except InputError as error:
        return {"failure": str(error).replace("\n", "; ")}
    except Exception as error:  # a fault in one fight must not lose the others
        return {"failure": f"{type(error).__name__}: {error}"}


def _figures(task: Task, request: Request, progress: Progress) -> Json:
    if effort := task.effort:
        if request.samples:
            effort = effort._replace(least_samples=request.samples, most_samples=request.samples)
        return score(scenario_of(task), effort, request.rounds, request.method, request.seed or 0, progress)
    odds = odds_of(start_of(scenario_of(task)), *request, progress)
    combatants: Json = {}
    for name, each in odds.combatants.items():
        mean, margin = mean_of(odds, each.remaining)
        combatants[name] = {"remaining": mean, "error": margin or 0.0, "fates": each.fates}
    return {
        "method": odds.method,
        "error": odds.error,
        "samples": odds.samples,
        "worth": [[each, worth(odds, each)] for each in (*odds.wins.values(), odds.undecided)],
        "play": odds.play,
        "wins": odds.wins,
        "undecided": odds.undecided,
        "rounds": odds.rounds.mean,
        "combatants": combatants,
    }


class _CalledOff(BaseException):
    """Carries what a progress callback raised past the handlers that report a task's own faults."""


def run_batch(
    tasks: Sequence[Task], request: Request, language: str, expected: str, packs: Sequence[UserPack]
) -> list[Json]:
    """What a worker does."""
    with speaking(language), using_packs(packs), using_cores(1):
        if release() != expected:
            raise InputError(_("a worker runs another release of Fracas; install the same one everywhere"))
        return [run_task(task, request) for task in tasks]
