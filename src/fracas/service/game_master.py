"""A game master's direct actions: what a fight's system offers, and the ruling that one of them makes."""

import re
from typing import Any

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.plugins.game_master import MOST_AT_ONCE, Action, ActionGroup, Input, Scene
from fracas.core.scenario.spelling import shown
from fracas.referee.referee import Referee

_PLACES = re.compile(r'^(?:[a-z_]+(?: [0-9]+| ".*?")?: )+', re.MULTILINE)


def is_at_opening(record: Json) -> bool:
    """Whether nothing has been answered yet in the round in hand."""
    since = record["journal"][record["rounds"][-1]["position"] :] if record["rounds"] else []
    return all(entry["kind"] != "answer" for entry in since)


def groups_of(referee: Referee, who: str = "") -> list[ActionGroup]:
    """The actions on one combatant, or with no name, those on the fight."""
    rules, record = referee.rules, referee.record()
    moment = referee.blows_would_score, is_at_opening(record) or not referee.pending
    scene = Scene(record["latest"], record["state"], rules.members, rules.gauges, rules.passing_keys, *moment)
    master = rules.display.game_master()
    if not who:
        return list(master.on_fight(scene))
    return list(master.on_combatant(scene, who)) if who in scene.members else []


def perform(referee: Referee, group: ActionGroup, action: Action, typed: Json) -> None:
    given = {each.key: _read(each, str(typed.get(each.key, "")).strip()) for each in group.inputs}
    if not (changes := action.changes(given)):
        raise InputError(_("Nothing has been changed."))
    try:
        referee.change(changes, reopens=True)
    except InputError as error:  # its place in a scenario means nothing to someone who pressed a button
        raise InputError(_PLACES.sub("", str(error))) from None


def _read(asked: Input, text: str) -> Any:
    if not text:
        if asked.hint:
            return None
        raise InputError(_("Fill in “{label}”.", label=asked.label))
    if asked.kind == "choice" and text not in dict(asked.options):
        raise InputError(_("{value} is not an option.", value=shown(text)))
    if asked.kind not in ("whole", "decimal"):
        return text
    pattern = r"[-+]?[0-9]{1,9}" + (r"([.,][0-9]{1,9})?" if asked.kind == "decimal" else "")
    if re.fullmatch(pattern, text := text.replace("−", "-")):
        number = int(text) if asked.kind == "whole" else float(text.replace(",", "."))
        if asked.least <= number <= MOST_AT_ONCE:
            return number
    values = {"label": asked.label, "least": asked.least, "most": MOST_AT_ONCE, "value": shown(text)}
    if asked.kind == "whole":
        raise InputError(_("“{label}” takes a whole number from {least} to {most}, not {value}.", **values))
    raise InputError(_("“{label}” takes a number from {least} to {most}, not {value}.", **values))
