"""The odds of a fight, as programs and people receive them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import sqrt
from typing import Any, Literal

from fracas.core.events import Json
from fracas.core.game import Ending, Game
from fracas.core.kernel import Totals

Z95 = 1.959963984540054
FEWEST_EVENED = 64  # fights. Even dice gain nothing among fewer

STILL_FIGHTING = Ending(None, "still_fighting")
STALEMATE = Ending(None, "stalemate")
TOO_LONG = Ending(None, "too_long")

ShareDone = Callable[[float], None]  # is told how much of a solver's work is done, from 0 to 1

# How the side in question chooses: as its scenario says, as well as can be, or by the best tactics found.
Play = Literal["tactics", "optimal", "best_tactics"]


def wilson(chance: float, samples: float) -> tuple[float, float]:
    """The 95% interval of a sampled chance. Unlike the textbook one, it has a width even at 0 and 1."""
    weight = Z95**2 / samples
    middle = (chance + weight / 2) / (1 + weight)
    half = Z95 * sqrt(max(0.0, chance * (1 - chance)) / samples + weight / (4 * samples)) / (1 + weight)
    return max(0.0, min(chance, middle - half)), min(1.0, max(chance, middle + half))


def student(freedom: float) -> float:
    """What stands for Z95 when a variance is only estimated: Student's t, by Cornish and Fisher's series."""
    if freedom < 2:
        return 12.71  # where the series falls short
    z = Z95
    return z + (z**3 + z) / 4 / freedom + (5 * z**5 + 16 * z**3 + 3 * z) / 96 / freedom**2


def samples_behind(chance: float, samples: float, variance: float | None) -> float:
    """How many separate fights would give a chance as precisely. Even dice are never worse than those."""
    return max(samples, chance * (1 - chance) / variance) if variance else samples


@dataclass(frozen=True)
class Prospects:
    """What may become of one combatant."""

    side: str
    measure: str
    full: int
    fates: dict[str, float]
    remaining: dict[int, float]


@dataclass(frozen=True)
class Length:
    mean: float | None  # of the fights that end
    spread: dict[int, float]  # the chance that the fight ends after just so many rounds
    limit: int | None


@dataclass(frozen=True)
class EncounterOdds:
    name: str
    reached: float
    lost: float  # the chance that the run ends there


@dataclass(frozen=True)
class Odds:
    system: str
    method: Literal["exact", "sampled"]
    error: float
    wins: dict[str, float]
    undecided: float
    reasons: dict[str, float]  # why it is undecided
    combatants: dict[str, Prospects]
    rounds: Length
    samples: int | None = None
    seed: int | None = None
    assumptions: list[str] = field(default_factory=list)
    details: Json = field(default_factory=dict)  # the system's own figures
    play: Play = "tactics"
    encounters: list[EncounterOdds] | None = None  # of an adventure
    # For each rolled score, such as Hero.skill: the chance to win with each value, and its share.
    by_score: dict[str, dict[int, float]] = field(default_factory=dict)
    _score_shares: dict[str, dict[int, float]] = field(default_factory=dict, repr=False)
    # Of sampled figures, by their values. Equal figures share the greater variance, but the wins keep theirs.
    _variances: dict[float, float] = field(default_factory=dict, repr=False)
    _win_variances: dict[float, float] = field(default_factory=dict, repr=False)

    def interval(self, chance: float) -> tuple[float, float]:
        """The bounds of one of these chances: 95% sure if sampled, and certain if exact."""
        if self.samples:
            return wilson(chance, worth(self, chance))
        return max(0.0, chance - self.error), min(1.0, chance + self.error)

    def to_dict(self) -> Json:
        """What `fracas odds --json` prints."""
        view: Json = {"system": self.system, "method": self.method, "error": self.error}
        length: Json = {"mean": self.rounds.mean}
        if self.samples:
            intervals = {side: list(self.interval(chance)) for side, chance in self.wins.items()}
            view |= {"samples": self.samples, "seed": self.seed, "intervals": intervals}
            length["error"] = mean_of(self, self.rounds.spread)[1]
        if self.encounters is not None:
            view["encounters"] = [vars(each) for each in self.encounters]
        if self.by_score:
            view["by_score"] = {score: _by_text(values) for score, values in self.by_score.items()}
        if self.by_score and self.samples:
            view["by_score_intervals"] = {
                score: {
                    str(value): list(wilson(chance, samples_with(self, score, value)))
                    for value, chance in values.items()
                }
                for score, values in self.by_score.items()
            }
        return view | {
            "wins": self.wins,
            "undecided": self.undecided,
            "reasons": self.reasons,
            "combatants": {
                name: vars(each) | {"remaining": _by_text(each.remaining)}
                for name, each in self.combatants.items()
            },
            "rounds": length | {"spread": _by_text(self.rounds.spread), "limit": self.rounds.limit},
            "play": self.play,
            "details": self.details,
            "assumptions": self.assumptions,
        }


def worth(odds: Odds, chance: float, share: float = 1) -> float:
    """The separate fights that one of its chances is worth; 0 if it is exact.

    For a chance that is taken among only some of the fights, `share` says what part of them those are.
    """
    if not odds.samples:
        return 0
    fights = max(1, round(odds.samples * share))
    if fights < FEWEST_EVENED:
        return fights
    of_wins = odds._win_variances.get(chance) if fights == odds.samples else None
    return samples_behind(chance, fights, of_wins or odds._variances.get(chance))


def error_of(odds: Odds, chance: float) -> float:
    """The longer arm of the interval of one of its chances; 0 if it is exact."""
    return half_width(chance, worth(odds, chance))


def mean_of(odds: Odds, spread: dict[int, float]) -> tuple[float | None, float | None]:
    """The mean of one of its spreads, and its 95% half-width if it was sampled."""
    mean, error = mean_and_error(spread, odds.samples)
    if mean is not None and error and mean in odds._variances:
        return mean, min(error, Z95 * sqrt(odds._variances[mean]))
    return mean, error


def samples_with(odds: Odds, score: str, value: int) -> float:
    """The worth of the chance to win with that value of a rolled score."""
    return worth(odds, odds.by_score[score][value], odds._score_shares[score][value])


def _by_text(spread: dict[int, float]) -> dict[str, float]:
    return {str(value): chance for value, chance in spread.items()}


def mean_and_error(spread: dict[int, float], samples: int | None) -> tuple[float | None, float | None]:
    """The mean of a spread, which may cover only some fights, and its 95% half-width if it was sampled."""
    share = sum(spread.values())
    if not share:
        return None, None
    mean = sum(value * chance for value, chance in spread.items()) / share
    if not samples:
        return mean, None
    variance = sum((value - mean) ** 2 * chance for value, chance in spread.items()) / share
    freedom = max(1.0, share * samples - 1)
    variance = max(variance, 1 / (freedom + 1))  # if all agree, the next fight may yet differ by one
    return mean, student(freedom) * sqrt(variance / freedom)


def add_ending(totals: Totals, game: Game[Any], state: Any, ending: Ending, weight: float) -> None:
    """Counts the fights that end in this state. Their length is for the caller to count."""
    totals.endings[ending.winner, ending.reason] += weight
    standings = totals.standings
    for who, (fate, remaining) in enumerate(game.standing(state)[: len(game.combatants)]):
        standings[who, fate, remaining] += weight
    for key in game.tallies_at_end(state, ending):
        totals.tallies[key] += weight
    for side, has_dead in enumerate(game.deaths(state)):
        totals.tallies["anyone_dies", side] += weight * has_dead


def summarise(system: str, game: Game[Any], totals: Totals, rounds: int | None, seed: int | None) -> Odds:
    """`seed` is None for exact odds."""
    return replace(bare_odds(system, game, totals, rounds, seed), assumptions=game.assumptions())


def bare_odds(system: str, game: Game[Any], totals: Totals, rounds: int | None, seed: int | None) -> Odds:
    """Without their assumptions."""
    whole = totals.weight

    def shares(weights: dict[Any, float]) -> dict[Any, float]:
        return {key: weight / whole for key, weight in weights.items() if weight}

    def chances(weights: dict[Any, float]) -> dict[Any, float]:
        return {key: min(1.0, share) for key, share in shares(weights).items()}

    wins: defaultdict[int, float] = defaultdict(float)
    reasons: defaultdict[str, float] = defaultdict(float)
    for (winner, reason), weight in totals.endings.items():
        if winner is None:
            reasons[reason] += weight
        else:
            wins[winner] += weight
    fates: list[defaultdict[str, float]] = [defaultdict(float) for _each in game.combatants]
    remaining: list[defaultdict[int, float]] = [defaultdict(float) for _each in game.combatants]
    for (who, fate, left), weight in sorted(totals.standings.items(), key=lambda item: item[0][2]):
        fates[who][fate] += weight
        remaining[who][left] += weight

    samples = None if seed is None else round(whole)
    winning = [wins[side] / whole for side in (0, 1)]
    lengths = chances(dict(sorted(totals.lengths.items())))
    run = game.report_run(shares(totals.tallies))
    scores, encounters = run.get("by_score", {}), run.get("encounters")
    odds = Odds(
        system=system,
        method="sampled" if samples else "exact",
        error=max(half_width(chance, samples) for chance in winning) if samples else totals.unexplored,
        wins=dict(zip(game.sides, winning, strict=True)),
        undecided=min(1.0, sum(reasons.values()) / whole),
        reasons=chances(reasons),
        combatants={
            each.name: Prospects(
                game.sides[each.side], each.measure, each.full, chances(fates[who]), chances(remaining[who])
            )
            for who, each in enumerate(game.combatants)
        },
        rounds=Length(mean_and_error(lengths, samples)[0], lengths, rounds),
        samples=samples,
        seed=seed,
        details=game.report(shares(totals.tallies), shares(totals.first_round)),
        encounters=None if encounters is None else [EncounterOdds(*each) for each in encounters],
        by_score={
            name: {value: each[0] for value, each in values.items()} for name, values in scores.items()
        },
        _score_shares={
            name: {value: each[1] for value, each in values.items()} for name, values in scores.items()
        },
    )
    for number, side in enumerate(game.sides):
        if ("anyone_dies", number) in totals.tallies:
            chance = min(1.0, totals.tallies["anyone_dies", number] / whole)
            odds.details.setdefault("anyone_dies", {})[side] = {"chance": chance}
    return with_intervals(odds)


def with_intervals(odds: Odds) -> Odds:
    """Writes out the intervals that its details hold."""
    for figure in odds.details.get("anyone_dies", {}).values():
        figure["interval"] = list(odds.interval(figure["chance"]))
    return odds


def half_width(chance: float, samples: float | None) -> float:
    """The longer arm of a sampled chance's interval; 0 for an exact chance."""
    low, high = wilson(chance, samples) if samples else (chance, chance)
    return max(chance - low, high - chance)
