"""Figures that stand in for the cells of a list which hold none, each told in a note."""

import re
from dataclasses import replace

from fracas.core.errors import InputError
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.glossary import CHARACTERISTICS, CHARIOT, EXTRA_BEAST, HORSEMEN
from fracas.systems.regiment.importing.stats import Stats
from fracas.systems.regiment.phrasebook import _

# A giant's commonest result is D6 hits at his own Strength.
_SPECIAL_ATTACKS = "D6"
_ORDINARY_LEADERSHIP = "7"
_HIGHEST = 10  # R2.1
_ORDINARY_STEED = {"M": "8", "WS": "3", "S": "3", "I": "3", "A": "1"}
_USUAL_TEAM = 2


def add_stand_ins(draft: Draft) -> None:
    """A model is of use as long as it has a Toughness and Wounds."""
    if draft.crew:
        draft.trooper = _readable(draft.trooper, draft, ("M", "S", "T", "W", "Ld"))
        draft.crew = _complete(_readable(draft.crew, draft), draft, not draft.trooper.has("Ld"))
    else:
        draft.trooper = _readable(draft.trooper, draft)
        if draft.trooper.has("T", "W"):
            draft.trooper = _complete(draft.trooper, draft, needs_leadership=True)
    if draft.mount:
        draft.mount = _readable(draft.mount, draft)
    _add_steeds(draft)
    if draft.mixed:
        add_stand_ins(draft.mixed)
    if draft.champion:
        draft.champion = _readable(draft.champion, draft)


def _add_steeds(draft: Draft) -> None:
    """Some catalogues forget the beasts of a chariot, or the horses of horsemen."""
    is_drawn = draft.crew and CHARIOT(draft.name, draft.trooper.name)
    if draft.mount or not (is_drawn or (HORSEMEN(draft.name) and not draft.character)):
        return
    pace = {"M": str(speed)} if is_drawn and (speed := draft.trooper.profile([], ("M",)).get("M")) else {}
    draft.mount = Stats("", _ORDINARY_STEED | pace)
    if is_drawn:
        cells = {key: cell for key, cell in draft.trooper.cells.items() if key != "M"}
        draft.trooper = replace(draft.trooper, cells=cells)
        extra = [each for each in draft.items if EXTRA_BEAST(each.name)]
        draft.items = [each for each in draft.items if each not in extra]
        draft.mount_count = _USUAL_TEAM + 1 if extra else None
    draft.left_out.append(_("the profile of the mount of {name}", name=draft.name))
    draft.doubts.append("mount: " + _("the list has no profile for it, so an ordinary steed stands in."))


def _readable(stats: Stats, draft: Draft, keys: tuple[str, ...] = CHARACTERISTICS) -> Stats:
    cells = dict(stats.cells)
    for key in keys:
        if key not in cells or _is_figure(stats, key):
            continue
        cell = cells.pop(key)
        told = {"name": stats.name, "key": key, "cell": shown(cell)}
        if (value := _stand_in(key, cell)) is not None:
            cells[key] = value
            doubt = _(
                "{name} has {key} {cell} in the list, and {value} stands in for it.", value=value, **told
            )
            draft.doubts.append(doubt)
            if key == "A" and stats is draft.trooper:
                draft.special_attacks = doubt
        elif key != "BS":
            draft.doubts.append(_("{name} has {key} {cell} in the list, which is left out.", **told))
    return replace(stats, cells=cells)


def _is_figure(stats: Stats, key: str) -> bool:
    try:
        value = stats.profile([], (key,)).get(key)
    except InputError:
        return False
    return key in ("M", "W", "A") or not isinstance(value, int) or value <= _HIGHEST


def _stand_in(key: str, cell: str) -> str | None:
    if key == "M" and (span := re.fullmatch(r"([0-9]{1,2}) ?[-–] ?([0-9]{1,2})", cell)):
        return f"{(int(span[1]) + int(span[2])) / 2:g}"
    if key == "M" and (dice := re.fullmatch(r"([0-9]) ?[dD]([0-9])", cell)):
        return f"{int(dice[1]) * (int(dice[2]) + 1) / 2:g}"
    if first := re.match(r"([0-9]) ", cell):
        return first[1]
    return _SPECIAL_ATTACKS if key == "A" else None


def _complete(stats: Stats, draft: Draft, needs_leadership: bool) -> Stats:
    """R2.2: a dash is no ability."""
    cells = dict(stats.cells)
    if missing := [key for key in ("WS", "S", "I", "A") if key not in cells]:
        cells |= dict.fromkeys(missing, "0")
        draft.doubts.append(
            _("The list gives {name} no {keys}, so 0 is assumed.", name=stats.name, keys=", ".join(missing))
        )
    if needs_leadership and "Ld" not in cells:
        cells["Ld"] = _ORDINARY_LEADERSHIP
        draft.doubts.append(
            _("The list gives {name} no Ld, so {value} stands in for it.", name=stats.name, value=cells["Ld"])
        )
    return replace(stats, cells=cells)
