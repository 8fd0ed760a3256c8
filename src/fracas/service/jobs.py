"""The long work: odds, advice and luck. Each job takes a `progress`, which may raise to call it off.

Those that yield take only plain data, so that a host can run them elsewhere and show each result as it comes.
"""

import time
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, TypedDict

from fracas.analysis.advice.adviser import HINT_SAMPLES, Adviser, before_the_fight, plans_of
from fracas.analysis.advice.best_odds import odds_of
from fracas.analysis.advice.comparison import Advice
from fracas.analysis.advice.luck import Chance, Luck, Swing, luck_report
from fracas.analysis.odds import Progress, compute_odds
from fracas.analysis.result import Odds, error_of
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.position import Position, start_of
from fracas.reading.scenarios import from_mapping
from fracas.referee.history import history, position_of
from fracas.referee.referee import Referee
from fracas.wording.advice import what_happened

_ESTIMATE = 200  # fights
_ENOUGH = 4000  # for the usual precision, in most fights
_FOR_A_POINT = 2000  # of a curve
_FOR_NOW = 1000  # the latest point of a fight's line
_MOST_POINTS = 48
_PATIENCE = 15  # seconds
_QUICK = 1.0  # seconds of work


class Source(TypedDict, total=False):
    """What is weighed: one or the other."""

    scenario: Json
    record: Json


class OddsOptions(TypedDict, total=False):
    rounds: int | None
    method: str
    best: bool
    samples: int | None
    seed: int | None


class ChancePoint(NamedTuple):
    """The first side's chance to win, after so many entries of the journal."""

    position: int
    round: int
    chance: Chance
    cause: str


class _TooSlow(Exception):
    pass


def _position(source: Source) -> Position:
    if "record" in source:
        return position_of(Referee.from_record(source["record"]))
    return start_of(from_mapping(source["scenario"]))


def odds(progress: Progress, source: Source, options: OddsOptions) -> Iterator[Odds]:
    yield odds_of(_position(source), progress=progress, **options)


def odds_if_quick(progress: Progress, source: Source, options: OddsOptions) -> Iterator[Odds | None]:
    """The same odds, or None as soon as they prove to be long work."""
    try:
        yield from odds(_impatient(progress, _QUICK, spared=()), source, options)
    except _TooSlow:
        yield None


def _affordable(samples: int, since: float, most: int, seconds: float = _PATIENCE) -> int:
    """How many fights can be sampled in time, if so many have been since then. A round number."""
    rate = samples / max(time.monotonic() - since, 1e-6)
    return max(_ESTIMATE, min(most, int(round(rate * seconds, -2))))


def estimate_then_odds(
    progress: Progress, source: Source, options: OddsOptions
) -> Iterator[tuple[Odds, bool]]:
    """Each with whether it is the last word. A fight that is slow to sample gets fewer samples."""
    position, samples = _position(source), 0
    for size in (_ESTIMATE // 10, _ESTIMATE, 3 * _ESTIMATE):
        since = time.monotonic()
        name, rounds = position.rules.name, options.get("rounds")
        estimate = compute_odds(name, position.game_state, rounds, "sampled", size, None, progress)
        samples = _affordable(size, since, 5 * _ENOUGH)
        if not options.get("best"):
            yield estimate, False
        if size >= _ESTIMATE and not 5 * _ESTIMATE <= samples < 5 * _ENOUGH:
            break  # the last word will soon follow, or else will be little better than the next estimate
    last_word = options | {"samples": None if samples >= _ENOUGH else samples}
    yield odds_of(position, progress=progress, **last_word), True


def curve(progress: Progress, scenarios: Sequence[Json], options: OddsOptions) -> Iterator[Odds | str]:
    """The odds of each, or what is wrong with it."""
    samples = _FOR_A_POINT
    for scenario in scenarios:
        since = time.monotonic()
        try:
            position = _position({"scenario": scenario})
            yield (found := odds_of(position, progress=progress, **options | {"samples": samples}))
        except InputError as error:
            yield str(error)
        else:
            samples = _affordable(found.samples or samples, since, _FOR_A_POINT, _PATIENCE / 3)


def advice(
    progress: Progress | None,
    position: Position,
    side: int | None,
    about: str | None,
    method: str,
    samples: int | None,
    seed: int | None,
) -> list[Advice]:
    """The side's next choice, and its plans before the fight. With no side, the pending choice leads."""
    found = Adviser().advise(
        position, (side or 0,), method, samples, seed, progress, any_side_now=side is None, about=about
    )
    if position.scenario and (open_plans := plans_of(position, side or 0, about)):
        found += before_the_fight(position.scenario, open_plans, method, samples, seed, progress)
    return found


def luck(
    progress: Progress | None,
    referee: Referee,
    side: int,
    samples: int | None = None,
    seed: int | None = None,
) -> Luck:
    return luck_report(referee.rules.name, *history(referee), side, samples, seed, progress)


def plans(progress: Progress, scenario: Json) -> Iterator[Advice]:
    """What either side can still decide before the fight."""
    position = _position({"scenario": scenario})
    assert position.scenario
    for plan in (*plans_of(position, 0), *plans_of(position, 1)):
        yield from before_the_fight(position.scenario, [plan], samples=HINT_SAMPLES, progress=progress)


def _impatient(
    progress: Progress, seconds: float, spared: Collection[str] = ("sampled", "options")
) -> Progress:
    """Calls off work that keeps the table waiting, unless it is of a kind that is `spared`."""
    deadline = time.process_time() + seconds

    def watch(work: str, share: float) -> None:
        progress(work, share)
        if work not in spared and time.process_time() > deadline:
            raise _TooSlow

    return watch


def pending_advice(progress: Progress, record: Json) -> Iterator[tuple[Advice, bool]]:
    """A first estimate of each option at the pending choice, then the last word."""
    position = _position({"record": record})._replace(scenario=None)

    def advise(method: str, samples: int, watch: Progress) -> Advice:
        return Adviser().advise(position, (0, 1), method, samples, None, watch, any_side_now=True)[0]

    since = time.monotonic()
    yield advise("sampled", _ESTIMATE // 2, progress), False
    samples = _affordable(_ESTIMATE // 2, since, HINT_SAMPLES)
    try:
        yield advise("auto", samples, _impatient(progress, 2)), True
    except _TooSlow:
        yield advise("sampled", samples, progress), True


def chance_line(progress: Progress, record: Json, known: Collection[int]) -> Iterator[ChancePoint]:
    """The latest point, roughly and then well; then an even selection of those that are not `known`."""
    referee = Referee.from_record(record)
    start, moments = history(referee)
    last = len(referee.journal)
    first = last - len(moments)

    def weighed(position: int, samples: int, may_be_exact: bool) -> ChancePoint:
        moment = moments[position - first - 1] if position > first else None
        method, watch = "auto" if may_be_exact else "sampled", _impatient(progress, 1.5)
        try:
            odds = compute_odds(
                referee.rules.name, moment.after if moment else start, None, method, samples, None, watch
            )
        except _TooSlow:
            return weighed(position, samples, False)
        won = odds.wins[referee.sides[0]]
        chance = Chance(won, error_of(odds, won))
        if not moment:
            return ChancePoint(position, moments[0].round if moments else referee.state["round"], chance, "")
        cause = what_happened(referee.rules.words, Swing(moment, chance, chance))
        return ChancePoint(position, moment.round, chance, " → ".join(cause))

    if last not in known and not referee.state["finished"]:
        yield weighed(last, _ESTIMATE, False)
    yield (point := weighed(last, _FOR_NOW, True))
    stride = 2 ** (len(moments) // _MOST_POINTS).bit_length()
    wanted = [each for each in range(first, last, stride) if each not in known]
    # An earlier point has no fewer states, so once one is sampled the rest are too.
    for position in reversed(wanted):
        yield (point := weighed(position, max(_ESTIMATE, _FOR_NOW // len(wanted)), not point.chance.error))
