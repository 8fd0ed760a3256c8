"""A gamebook fight typed as scores alone, such as `10/18/9 8/9`."""

import re
from collections.abc import Sequence

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.checked import Scenario
from fracas.core.scenario.spelling import shown
from fracas.reading.scenarios import from_mapping


def duel(scores: Sequence[str], party: Json | None = None) -> Scenario:
    """The hero's scores come first, unless `party` gives that side."""
    if len(scores) < (1 if party else 2):
        raise InputError(
            _("give the hero's skill/stamina/luck, then each enemy's skill/stamina, as in 10/18/9 8/9")
        )
    if not party:
        party = {"name": _("You"), "fighter": [_fighter(_("Hero"), scores[0])]}
        scores = scores[1:]
    names = (
        [_("Enemy {number}", number=n + 1) for n in range(len(scores))] if len(scores) > 1 else [_("Enemy")]
    )
    enemies = {"name": _("The enemy"), "fighter": list(map(_fighter, names, scores))}
    return from_mapping({"system": "gamebook", "side": [party, enemies]})


def _fighter(name: str, text: str) -> Json:
    if not re.fullmatch(r"[0-9]{1,6}(/[0-9]{1,6}){1,2}", text.replace(" ", "")):
        raise InputError(
            _("{text} is not skill/stamina or skill/stamina/luck, as in 10/18/9", text=shown(text))
        )
    scores = map(int, text.replace(" ", "").split("/"))
    return {"name": name, **dict(zip(("skill", "stamina", "luck"), scores, strict=False))}
