"""Names the exports of list builders that hold too little to fight with, and says which to use instead."""

import re

from fracas.core.errors import InputError
from fracas.core.language import _

_HTML = re.compile(
    r"(?i)\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype\s+html|html|head|body|meta|table|div|style|h1|p)\b"
)
_COST = r"[\[(][0-9][0-9,. ]{0,8} ?(?:pts?|points|puntos|ptos)\b[^\n\])]{0,40}[\])]"


def _use_roster() -> str:
    return _("Export the roster from BattleScribe or New Recruit as .ros, .rosz or .json instead.")


def _old_world_builder() -> InputError:
    return InputError(
        _(
            "it is an Old World Builder list, which holds no profiles. Build the list in BattleScribe or "
            "New Recruit and export it as .ros or .rosz, or type its profiles into a spreadsheet."
        )
    )


def refuse_html(text: str) -> None:
    if _HTML.match(text[:2000]):
        raise InputError(_("it is a web page (HTML).") + " " + _use_roster())


def refuse_text_export(text: str) -> None:
    """For text in which no profile was found."""
    if "old world builder" in text.lower():
        raise _old_world_builder()
    if "Created with BattleScribe" in text or re.search(rf"(?m)^\+\+ .{{0,200}}{_COST} \+\+", text):
        builder = "BattleScribe"
    elif re.search(rf"(?im)new ?recruit|^#{{1,2}} .{{0,200}}{_COST}", text):
        builder = "New Recruit"
    elif len(re.findall(_COST, text)) > 1:
        raise InputError(
            _("it is an army list in text, with no profiles that can be read.") + " " + _use_roster()
        )
    else:
        return
    cause = _("it is a text export of {builder}, with no profiles that can be read.", builder=builder)
    raise InputError(f"{cause} {_use_roster()}")


def refuse_json_export(data: object) -> None:
    if not isinstance(data, dict):
        return
    if {"game", "army"} <= data.keys() and data.keys() & {"core", "characters", "lords", "heroes"}:
        raise _old_world_builder()
    if data.keys() & {"catalogue", "gameSystem"}:
        raise InputError(
            _(
                "it is a catalogue or a game system in New Recruit's JSON. Import the catalogue as .cat "
                "or .catz, with its .gst beside it, or export a roster as .ros, .rosz or .json."
            )
        )
