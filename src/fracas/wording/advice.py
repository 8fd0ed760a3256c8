"""Advice and the luck report as text."""

from collections.abc import Sequence

from fracas.analysis.advice.comparison import TIE, Advice, Difference, OptionOdds
from fracas.analysis.advice.luck import Chance, Luck, Swing
from fracas.core.language import _, decimal, listed
from fracas.core.plugins.words import Words
from fracas.core.scenario.spelling import printable
from fracas.wording.chances import chance_in, mean_in, percent, points_up
from fracas.wording.narration import asked, option_label, term
from fracas.wording.rulings import changes_of

_LONG = 30  # an option with a longer label goes by its number
_LEAST_SWING = 0.0005  # any less would be shown as 0.0 points
_SWINGS_SHOWN = 10


def _places(advice: Advice) -> int:
    """Enough decimals, three at most, to tell the best option from the next."""
    chances = sorted((each.odds.wins[advice.side] for each in advice.options), reverse=True)
    gap = next((chances[0] - each for each in chances if chances[0] - each > TIE), 1)
    return 1 if gap > 0.001 else 2 if gap > 0.0001 else 3


def win_of(advice: Advice, each: OptionOdds) -> str:
    odds = each.odds
    chance = odds.wins[advice.side]
    if not odds.samples and (places := _places(advice)) > 1 and 0 < chance < 1 - TIE:
        least = 10.0**-places  # so that no option reads as certain, or as less likely than a worse one
        number = min(100 - least, max(least, 100 * chance))
        sign = "" if abs(number - 100 * chance) <= least / 2 else ">" if chance > 0.5 else "<"
        return sign + _("{number}%", number=decimal(number, places))
    others = [chance for side, chance in odds.wins.items() if side != advice.side]
    return chance_in(odds, odds.wins[advice.side], only_outcome=not (others[0] or odds.undecided))


def difference_heading(words: Words, advice: Advice, difference: Difference) -> str:
    if difference.fate:
        return _("{who}: {figure}", who=difference.who, figure=term(words, difference.fate))
    measure = words.term(advice.options[0].odds.combatants[difference.who].measure)
    return _("{who}: {figure}", who=difference.who, figure=_("{measure} left", measure=measure))


def difference_in(each: OptionOdds, difference: Difference) -> str:
    prospects = each.odds.combatants[difference.who]
    if difference.fate is None:
        return mean_in(each.odds, prospects.remaining)
    chance = prospects.fates.get(difference.fate, 0.0)
    return chance_in(each.odds, chance, only_outcome=len(prospects.fates) == 1)


def verdict(words: Words, advice: Advice) -> str:
    def label(option: str) -> str:
        if any(len(option_label(words, advice.prompt, each.option)) > _LONG for each in advice.level):
            return _("option {number}", number=advice.prompt.options.index(option) + 1)
        return _("“{option}”", option=option_label(words, advice.prompt, option))

    level, best = advice.level, label(advice.best)
    if len(level) == 1:
        second, first = sorted(each.odds.wins[advice.side] for each in advice.options)[-2:]
        if first - second < 0.001:
            return _("Best for winning, by less than a tenth of a point: {option}.", option=best)
        return _("Best for winning: {option}.", option=best)
    everything = len(level) == len(advice.options) > 3
    names = (
        _("all the options")
        if everything
        else listed([label(each.option) for each in advice.options if each in level])
    )
    if advice.too_close:
        text = _("Too close to call: {options}.", options=names)
    else:
        text = _("Equally likely to win: {options}.", options=names)
    if advice.fares_better:
        text += " " + _("Best balance of losses: {option}.", option=label(advice.fares_better))
    return text


def supposing(advice: Advice) -> str:
    """How a choice that dice come before is taken to arise."""
    return _(
        "Dice come first. This is the first question in about {share} fights in 100. Its commonest case:",
        share=max(1, round(100 * (advice.share or 0))),
    )


def no_choice(sides: Sequence[str]) -> str:
    return printable(_("No choice for {sides} is likely to arise in the fight.", sides=" / ".join(sides)))


def advice_notes(*found: Advice) -> list[str]:
    """How the figures were reached, and what they assume."""
    odds = [each.odds for advice in found for each in advice.options]
    notes = list(dict.fromkeys(note for advice in found for note in advice.notes))
    if not (counts := sorted({each.samples for each in odds if each.samples})):
        return [_("Exact odds."), *notes] if found else []
    sampled = _(
        "Sampled odds: {samples} fights an option, seed {seed}. ± gives the 95% interval.",
        samples="–".join(map(str, dict.fromkeys((counts[0], counts[-1])))),
        seed=next(each.seed for each in odds if each.samples),
    )
    return [sampled, *notes]


def chance_text(chance: Chance, settled: bool = False) -> str:
    """Only the chance of a fight that is `settled` can print as 0% or 100%."""
    margin = f" ±{decimal(points_up(chance.error))}" if chance.error else ""
    return percent(chance.value, certain=settled and not chance.error) + margin


def points(change: float, error: float = 0.0) -> str:
    """A change in a chance, in points."""
    size = round(abs(change) * 100, 1)
    sign = "" if not size else "+" if change > 0 else "−"
    return sign + decimal(size) + (f" ±{decimal(points_up(error))}" if error else "")


def what_happened(words: Words, swing: Swing) -> tuple[str, str]:
    """The question, and its answer."""
    prompt, answer = swing.entry.prompt, swing.entry.answer
    if prompt is None and isinstance(answer, dict):
        return _("Ruling"), f"{words.term(answer['figure'])} = {answer['value']} ({answer['who']})"
    if prompt is None:
        return _("Ruling"), changes_of(words, answer)
    if prompt.kind == "choice":
        return asked(words, prompt), option_label(words, prompt, answer)
    if "faces" not in answer:
        return asked(words, prompt), "=" + "/".join(str(figure) for figure in answer.values())
    if prompt.need:
        good = sum(face >= prompt.need for face in answer["faces"])
        return asked(words, prompt), _(
            "{good} of {dice} on {need}+", good=good, dice=prompt.dice, need=prompt.need
        )
    return asked(words, prompt), " ".join(map(str, answer["faces"]))


def greatest_swings(luck: Luck) -> list[Swing]:
    """In the fight's order, of those that are larger than their own error."""
    sizes = {
        n: abs(each.change)
        for n, each in enumerate(luck.swings)
        if abs(each.change) > max(each.error, _LEAST_SWING)
    }
    return [luck.swings[n] for n in sorted(sorted(sizes, key=lambda n: -sizes[n])[:_SWINGS_SHOWN])]


def luck_summary(luck: Luck, finished: bool) -> list[str]:
    lines = [
        _(
            "The chance that {side} wins went from {start} to {end}.",
            side=luck.side,
            start=chance_text(luck.start),
            end=chance_text(luck.end, finished),
        )
    ]
    kinds = {"roll": _("the dice"), "choice": _("choices other than the tactics'"), "ruling": _("rulings")}
    for kind, cause in kinds.items():
        total = luck.total(kind)
        if kind == "roll" or abs(total.value) > 1e-9:
            lines.append(_("Points due to {cause}: {points}.", cause=cause, points=points(*total)))
    return lines


def luck_note(luck: Luck) -> str:
    basis = _("Each chance assumes the tactics from there on.")
    if not luck.samples:
        return f"{_('Exact odds.')} {basis}"
    sampled = _(
        "Chances with ± (the 95% interval) are sampled: {samples} fights each, seed {seed}.",
        samples=luck.samples,
        seed=luck.seed,
    )
    return f"{sampled} {basis}"
