"""The odds of an adventure, and the table of its best tactics, as text."""

from fracas.analysis.advice.guide import Guide
from fracas.analysis.result import Odds, samples_with
from fracas.core.language import _
from fracas.core.plugins.words import Words
from fracas.wording.chances import percent, sampled_percent
from fracas.wording.narration import label


def score_name(words: Words, score: str) -> str:
    """`Hero.skill`, as a player would say it."""
    who, _dot, key = score.rpartition(".")
    return _("{score} of {who}", score=label(words, key), who=who)


def chance_with(odds: Odds, score: str, value: int) -> str:
    chance, samples = odds.by_score[score][value], samples_with(odds, score, value)
    return sampled_percent(chance, samples) if samples else percent(chance)


def guide_summary(guide: Guide) -> str:
    return _(
        "The chance to finish is {table} by this table, {best} with the best play, and {tactics} by the "
        "scenario's tactics. These are exact.",
        table=percent(guide.by_table),
        best=percent(guide.best),
        tactics=percent(guide.by_tactics),
    )


def no_guide() -> str:
    return _("There is no table to keep beside the book, since that needs exact best play, for a lone hero.")
