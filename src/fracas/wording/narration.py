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
        "completed": _("the last encounter is behind them"),
    }.get(word, word)


def option_label(words: Words, prompt: Prompt, option: str) -> str:
    own = words.option(prompt, option)
    return term(words, option) if own == option else own


def label(words: Words, key: str) -> str:
    """Of a score, as the forms call it."""
    return words.display.labels().get(key, key)


def asked(words: Words, prompt: Prompt) -> str:
    """The question, or what the roll is for."""
    kind, _space, key = prompt.purpose.partition(" ")
    if kind == "score":
        return _("Initial {score} of {who}", score=label(words, key), who=prompt.who)
    if kind == "change":
        return _("Change of {score} for {who}", score=label(words, key), who=prompt.who)
    return words.ask(prompt)


def question(words: Words, prompt: Prompt) -> str:
    if prompt.kind == "choice":
        return words.ask(prompt)
    dice = f"{prompt.dice}d{prompt.sides}" + (f", {prompt.need}+" if prompt.need else "")
    return f"{asked(words, prompt)} ({dice})"


def outcome(words: Words, state: Json) -> str:
    if own := words.outcome(state):
        return own
    reason = term(words, state["reason"])
    if state["winner"] is None:
        return _("Undecided: {reason}.", reason=reason)
    return _("Victory for {side}: {reason}.", side=state["winner"], reason=reason)


def narrate(words: Words, event: Event) -> Line:
    try:
        line = words.narrate(event) or _common(words, *event) or _of_an_adventure(words, *event)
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


def _of_an_adventure(words: Words, kind: str, data: Json) -> Line | None:
    match kind:
        case "score":
            values = data | {"score": label(words, data["key"])}
            return Line(_("{who} rolls {roll} for {score}: {value}.", **values), "V1")
        case "encounter":
            return Line(_("Encounter {number}: {name}", **data), tone="heading")
        case "change":
            return Line(_change(words, data), tone="harm" if data["gain"] < 0 else "plain")
        case "lost_on_the_way":
            return Line(
                _("{who}: {figure}", who=data["who"], figure=term(words, data["fate"])) + ".", "V4", "grave"
            )
        case "fight_over" if data["won"]:
            return Line(_("The fight is won: {reason}.", reason=term(words, data["reason"])), "V4", "result")
        case "fight_over":
            return Line(_("The fight is over, and the party goes on."), "V4", "result")
    return None


def _change(words: Words, data: Json) -> str:
    values = data | {"score": label(words, data["key"])}
    if data["was"] is None:  # it is a score of what he carries
        gain = _("in full") if data["amount"] == "full" else f"{data['gain']:+}"
        return _("{who}: {figure}", who=data["who"], figure=f"{values['score']} {gain}.")
    if isinstance(data["amount"], str) and data["amount"] != "full":
        return _("{who}: {amount} gives {gain}; {score} {was} → {now}.", **values)
    return _("{who}: {score} {was} → {now}.", **values)
