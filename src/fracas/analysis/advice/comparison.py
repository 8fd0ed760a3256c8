"""The options of one choice side by side: which is best, which cannot be told apart, and what differs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import hypot
from typing import Literal, NamedTuple

from fracas.analysis.result import Odds, Play, error_of, mean_of
from fracas.core.events import Event, Json
from fracas.core.prompt import Prompt

TIE = 1e-9  # exact chances that differ by less differ by rounding

_NEAR = 0.01  # within this of the best, a player may well choose on other grounds
_NOTICEABLE = 0.004  # as a chance, or as a share of a combatant's full measure
_NOTICEABLE_LOSS = 0.1  # means are shown to a tenth
_MOST_DIFFERENCES = 4


class OptionOdds(NamedTuple):
    option: str
    odds: Odds


class Difference(NamedTuple):
    """A combatant's chance of a fate, or else the mean that is left of its measure, by option."""

    who: str
    fate: str | None
    values: dict[str, float]


def contenders(odds: Sequence[Odds], side: str, caution: float = 1.0) -> list[int]:
    """The places of the best option and of those that cannot be told from it, best first."""
    ranked = sorted(range(len(odds)), key=lambda place: -odds[place].wins[side])
    top = odds[ranked[0]]
    return [
        place
        for place in ranked
        if top.wins[side] - odds[place].wins[side]
        <= TIE + caution * hypot(*(error_of(each, each.wins[side]) for each in (top, odds[place])))
    ]


@dataclass(frozen=True)
class Advice:
    prompt: Prompt
    when: Literal["now", "later", "before"]  # "later" if dice come first; "before" the fight
    options: tuple[OptionOdds, ...]
    notes: tuple[str, ...]
    stakes: tuple[str, ...] = ()
    # For a later choice: how often it is the first, and the case that was weighed.
    share: float | None = None
    remaining: dict[str, int] = field(default_factory=dict)
    events: tuple[Event, ...] = ()

    @property
    def side(self) -> str:
        return self.prompt.side or ""

    @property
    def play(self) -> Play:
        return self.options[0].odds.play

    @property
    def level(self) -> list[OptionOdds]:
        """Those that tie for the best chance to win, or are too close to call."""
        return [self.options[place] for place in contenders([o.odds for o in self.options], self.side)]

    @property
    def too_close(self) -> bool:
        return len(self.level) > 1 and any(each.odds.samples for each in self.level)

    @property
    def best(self) -> str:
        """The likeliest to win. Among level options, one that fares better, or else the tactic's."""
        level = [each.option for each in self.level]
        return self.fares_better or next((each for each in level if each == self.prompt.default), level[0])

    @property
    def fares_better(self) -> str | None:
        """The one level option, if any, whose balance of losses is plainly the best."""
        worths = sorted((self._worth(odds), option) for option, odds in self.level)
        if len(worths) < 2:
            return None
        (second, second_error), (first, first_error) = worths[-2][0], worths[-1][0]
        return worths[-1][1] if first - second > _NOTICEABLE + hypot(first_error, second_error) else None

    def _worth(self, odds: Odds) -> tuple[float, float]:
        """The shares left of one's own combatants less those of the enemy's, and its margin of error."""
        worth = error = 0.0
        for who, each in odds.combatants.items():
            mean, margin = _figure(odds, who, None)
            worth += (mean if each.side == self.side else -mean) / (each.full or 1)
            error += margin / (each.full or 1)
        return worth, error

    @property
    def differences(self) -> list[Difference]:
        """What is at stake, and what else sets apart the options that are about as likely to win."""
        everyone = self.options[0].odds.combatants
        shown = [
            (who, fate)
            for who, each in everyone.items()
            for fate in self.stakes
            if each.side == self.side
            and (who == self.prompt.who or self.prompt.who not in everyone)
            and any(fate in o.odds.combatants[who].fates for o in self.options)
        ]
        top, level = max(each.odds.wins[self.side] for each in self.options), self.level
        near = [o.odds for o in self.options if o in level or top - o.odds.wins[self.side] < _NEAR]
        gaps = {
            (who, fate): self._gap(near, who, fate)
            for who in everyone
            for fate in (None, *sorted({f for odds in near for f in odds.combatants[who].fates}))
            if fate != "standing" and (who, fate) not in shown
        }
        widest = sorted(gaps, key=gaps.__getitem__, reverse=True)[:_MOST_DIFFERENCES]
        figures: list[tuple[str, str | None]] = [*shown]
        figures += [figure for figure in gaps if figure in widest and gaps[figure] > _NOTICEABLE]
        return [
            Difference(who, fate, {each.option: _figure(each.odds, who, fate)[0] for each in self.options})
            for who, fate in figures
        ]

    def _gap(self, odds: Sequence[Odds], who: str, fate: str | None) -> float:
        figures = sorted(_figure(each, who, fate) for each in odds)
        (low, low_error), (high, high_error) = figures[0], figures[-1]
        if high - low <= max(low_error + high_error, 0 if fate else _NOTICEABLE_LOSS):
            return 0.0
        return (high - low) / (1 if fate else odds[0].combatants[who].full or 1)

    def to_dict(self) -> Json:
        view: Json = {"when": self.when, "prompt": self.prompt.to_dict(), "play": self.play}
        if self.when == "later":
            events = [event.to_dict() for event in self.events]
            view["supposing"] = {"share": self.share, "remaining": self.remaining, "events": events}
        return view | {
            "best": self.best,
            "level": [each.option for each in self.level],
            "too_close": self.too_close,
            "options": [
                {
                    "option": option,
                    "win": odds.wins[self.side],
                    "interval": list(odds.interval(odds.wins[self.side])),
                    "odds": odds.to_dict(),
                }
                for option, odds in self.options
            ],
            "differences": [each._asdict() for each in self.differences],
            "assumptions": list(self.notes),
        }


def _figure(odds: Odds, who: str, fate: str | None) -> tuple[float, float]:
    """The chance of a fate, or else the mean that is left, with its margin of error."""
    if fate is None:
        mean, error = mean_of(odds, odds.combatants[who].remaining)
        return mean or 0.0, error or 0.0
    chance = odds.combatants[who].fates.get(fate, 0.0)
    return chance, error_of(odds, chance)
