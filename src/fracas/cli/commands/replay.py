"""Tells a saved fight again, from its events. It runs no rule."""

from fracas.cli import flags, sources
from fracas.cli.render import output
from fracas.cli.render.fight import print_lines, print_standings
from fracas.core.language import _
from fracas.core.scenario.spelling import printable
from fracas.service import models
from fracas.systems import system_named
from fracas.wording.narration import saved_lines


def run(fight: flags.Fight, as_json: flags.AsJson = False) -> None:
    record = sources.saved_fight(fight).record
    if as_json:
        output.print_json(models.Replay.of(**record["state"] | {"events": record["events"]}))
        return
    words, console = system_named(record["system"]).words, output.console()
    console.print(printable(record["title"]), style="bold")
    print_lines(console, saved_lines(words, record["events"]))
    console.print()
    print_standings(console, words, record["state"])
    if not record["state"]["finished"]:
        console.print(_("The fight is not over."))
