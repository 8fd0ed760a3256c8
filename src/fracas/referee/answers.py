"""Reads what a player answers to a roll or a choice."""

import re
from collections.abc import Mapping
from typing import Any

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.prompt import Prompt
from fracas.core.scenario.spelling import find, fold, shown, suggestion
from fracas.core.table import Choice, Option

_SAME_WORD = dict.fromkeys(("y", "o", "oui", "s", "si"), "yes") | dict.fromkeys(("n", "non"), "no")


def read_faces(text: str) -> list[int]:
    words = re.split(r"[\s,;+]+", text.strip(" \t\r\n,;"))
    for word in words:
        if word and not re.fullmatch("[0-9]{1,3}", word):
            raise InputError(_("{value} is not the face of a die", value=shown(word)))
    return [int(word) for word in words if word]


def check_faces(faces: list[Any], sides: int) -> None:
    for face in faces:
        if type(face) is not int or not 1 <= face <= sides:
            raise InputError(_("a die shows 1 to {sides}, not {value}", sides=sides, value=shown(face)))


def how_to_type(prompt: Prompt) -> str:
    faces = " ".join(str(min(prompt.sides, face)) for face in (3, 4, 6, 1)[: prompt.dice])
    faces += " …" if prompt.dice > 4 else ""
    match prompt.shorthand:
        case "total" if prompt.dice > 1:
            return _(
                "Type the faces ({faces}) or the total (={total}).", faces=faces, total=prompt.dice * 7 // 2
            )
        case "successes":
            return _("Type the faces ({faces}) or how many succeeded (=1).", faces=faces)
        case "successes and sixes":
            return _(
                "Type the faces ({faces}) or how many succeeded and how many were sixes (=1/0).", faces=faces
            )
    return _.plural("Type the face ({faces}).", "Type the faces ({faces}).", prompt.dice, faces=faces)


def read_roll(prompt: Prompt, answer: object) -> Json:
    """The answer as the journal keeps it: `faces`, a `total`, or `successes` with or without `sixes`."""
    if isinstance(answer, str):
        answer = _read_typed_roll(prompt, answer.strip())
    if type(answer) is int:
        answer = [answer]
    if isinstance(answer, Mapping) and set(answer) == {"faces"}:
        answer = answer["faces"]
    if isinstance(answer, list | tuple):
        # A lone number is never taken for a total: 11 could be two ones, and 4 the first of two faces.
        if len(answer) != prompt.dice:
            wrong = _.plural(
                "this roll takes {n} die, not {count}.",
                "this roll takes {n} dice, not {count}.",
                prompt.dice,
                count=len(answer),
            )
            raise InputError(f"{wrong} {how_to_type(prompt)}")
        check_faces(list(answer), prompt.sides)
        return {"faces": list(answer)}
    keys = prompt.shorthand.split(" and ") if prompt.shorthand else None
    if not isinstance(answer, Mapping) or keys is None or set(answer) != set(keys):
        raise InputError(_("that does not answer this roll.") + " " + how_to_type(prompt))
    for key in keys:
        least, most = _bounds(prompt, key, answer)
        if type(answer[key]) is not int or not least <= answer[key] <= most:
            values = {"least": least, "most": most, "value": shown(answer[key])}
            raise InputError(_("these dice give {least} to {most}, not {value}", **values))
    return dict(answer)


def _bounds(prompt: Prompt, key: str, answer: Mapping[str, int]) -> tuple[int, int]:
    """The least and the most that the dice can give for one part of a shorthand answer."""
    if key == "total":
        return prompt.dice, prompt.dice * prompt.sides
    if key == "successes":
        return prompt.dice if (prompt.need or 0) <= 1 else 0, prompt.dice
    return answer["successes"] if prompt.need == 6 else 0, answer["successes"]


def _read_typed_roll(prompt: Prompt, text: str) -> object:
    if short := re.fullmatch(r"=\s*([0-9]{1,5})(?:\s*[/ ]\s*([0-9]{1,5}))?", text):
        first = "total" if prompt.shorthand == "total" else "successes"
        return {first: int(short[1])} | ({"sixes": int(short[2])} if short[2] else {})
    # Three or more digits in a row are too many for a total, so they can only be faces.
    if prompt.dice >= 3 and prompt.sides < 10 and re.fullmatch(f"[0-9]{{{prompt.dice}}}", text):
        return [int(digit) for digit in text]
    try:
        return read_faces(text)
    except InputError as error:
        raise InputError(f"{error}. {how_to_type(prompt)}") from None


def read_option(choice: Choice[Any], answer: object) -> Option[Any]:
    options = {option.id: option for option in choice.options}
    if isinstance(answer, bool):
        answer = "yes" if answer else "no"
    text = str(answer).strip()
    if found := find(text, options) or find(_SAME_WORD.get(fold(text), ""), options):
        return options[found]
    if choice.other:
        return choice.other(text)
    raise InputError(_("{value} is not an option.", value=shown(text)) + " " + suggestion(text, options))
