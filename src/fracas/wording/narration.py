"""A fight's events and prompts as lines of text. Each system words its own; these are common to all."""

from collections.abc import Iterable

from fracas.core.events import Event, Json, Line
from fracas.core.language import _, listed
from fracas.core.plugins.words import Words
from fracas.core.prompt import Prompt
from fracas.core.scenario.spelling import printable
from fracas.wording import rulings


def term(words: Words, word: str) -> str:
    if (own := words.term(word)) != word:
        return own
    return {
        "yes": _("yes"),
        "no": _("no"),
        "still_fighting": _("still fighting"),
        "stalemate": _("nobody can win"),
        "too_long": _("it goes on too long"),
    }.get(word, word)


def option_label(words: Words, prompt: Prompt, option: str) -> str:
    label = words.option(prompt, option)
    return term(words, option) if label == option else label


def question(words: Words, prompt: Prompt) -> str:
    if prompt.kind == "choice":
        return words.ask(prompt)
    dice = f"{prompt.dice}d{prompt.sides}" + (f", {prompt.need}+" if prompt.need else "")
    return f"{words.ask(prompt)} ({dice})"


def outcome(words: Words, state: Json) -> str:
    reason = term(words, state["reason"])
    if state["winner"] is None:
        return _("Undecided: {reason}.", reason=reason)
    return _("Victory for {side}: {reason}.", side=state["winner"], reason=reason)


def narrate(words: Words, event: Event) -> Line:
    try:
        line = words.narrate(event) or _common(words, *event)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError):
        line = None
    # A saved fight may hold an event that this release has no words for. It is still shown.
    line = line or Line(f"{event.kind}: " + ", ".join(f"{key} {value}" for key, value in event.data.items()))
    return line._replace(text=printable(line.text))


def saved_lines(words: Words, events: Iterable[Json]) -> list[Line]:
    return [narrate(words, Event(event["kind"], event["data"])) for event in events]


def _common(words: Words, kind: str, data: Json) -> Line | None:
    match kind:
        case "round":
            return Line(words.round(data["number"]), tone="heading")
        case "end":
            return Line(outcome(words, data), tone="result")
        case "roll_off":
            return Line(_("{who} rolls {face}.", **data))
        case "roll_off_tied":
            return Line(_("{names} tie, and roll again.", names=listed(data["contenders"])))
        case "ruling":
            return Line(rulings.ruling(words, data), tone="ruling")
        case "ruling_dropped":
            changes = rulings.changes_of(words, data["changes"])
            text = _("This ruling no longer fits the fight, and is dropped: {changes}.", changes=changes)
            return Line(text, tone="ruling")
        case "overrule_dropped":
            text = _(
                "The ruling on {figure} for {who} no longer fits the fight, and is dropped.",
                figure=words.term(data["figure"]),
                who=data["who"],
            )
            return Line(text, tone="ruling")
        case "overruled":
            values = {key: words.term(str(data[key])) for key in ("figure", "value", "was")}
            return Line(
                _("Ruling: {figure} for {who}: {value} in place of {was}.", who=data["who"], **values),
                tone="ruling",
            )
        case "rules_changed":
            text = _(
                "The rules have changed since this fight was saved. Its history stands as told above, "
                "and it goes on from the state saved at the start of round {round}.",
                **data,
            )
            return Line(text, tone="ruling")
    return None
