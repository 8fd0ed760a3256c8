"""The commands that list, retell and export saved fights. None of them runs a rule."""

import json
from datetime import datetime
from pathlib import Path

import tomlkit

from fracas.cli import output
from fracas.cli.fight_view import print_lines, print_standings
from fracas.cli.sources import saved_fight
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.spelling import find, printable, shown, suggestion
from fracas.referee.store import Store
from fracas.systems import system_named
from fracas.wording import markdown
from fracas.wording.narration import saved_lines

_FORMS = ("json", "markdown", "scenario")


def list_fights(as_json: bool) -> None:
    fights = Store().summaries()
    if as_json:
        output.print_json({"fights": fights})
    elif not fights:
        print(_("No fight is saved yet. `fracas play` saves each one as it goes."))
    else:
        rows = [
            (str(f["id"]), _local(f["updated"]), f.get("system", ""), f.get("title", ""), _status(f))
            for f in fights
        ]
        output.console().print(output.table(["ID", _("Saved"), _("Game"), _("Title"), _("State")], rows, [0]))


def _local(stamp: str) -> str:
    try:
        return f"{datetime.fromisoformat(stamp).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, TypeError):
        return "?"


def _status(fight: Json) -> str:
    if fight["damaged"]:
        return _("damaged")
    if not fight["finished"]:
        return _("in progress, round {round}", round=fight["round"])
    return _("won by {side}", side=fight["winner"]) if fight["winner"] else _("undecided")


def replay(name: str, as_json: bool) -> None:
    record = saved_fight(name).record
    if as_json:
        output.print_json(record["state"] | {"events": record["events"]})
        return
    words, console = system_named(record["system"]).words, output.console()
    console.print(printable(record["title"]), style="bold")
    print_lines(console, saved_lines(words, record["events"]))
    console.print()
    print_standings(console, words, record["state"])
    if not record["state"]["finished"]:
        console.print(_("The fight is not over."))


def export(name: str, form: str | None, out: str | None) -> None:
    asked = form or {".md": "markdown", ".toml": "scenario"}.get(Path(out or "").suffix.lower(), "json")
    if (form := find({"md": "markdown", "toml": "scenario"}.get(asked, asked), _FORMS)) is None:
        raise InputError(
            "--format: " + _("unknown value {value}.", value=shown(asked)) + " " + suggestion(asked, _FORMS)
        )
    record = saved_fight(name).record
    if form == "markdown":
        output.write(markdown.report(system_named(record["system"]).words, record), out)
    elif form == "scenario":
        # In mid-round, the round's start is the last state that a scenario can give whole.
        whole = record["state"]["finished"] or not record["rounds"]
        output.write(tomlkit.dumps(record["latest"] if whole else record["rounds"][-1]["scenario"]), out)
    else:
        output.write(json.dumps(record, indent=1) + "\n", out)
