"""Each option at the next choice, with its odds."""

from typing import Annotated

from fracas.analysis.advice.guide import guide_of, is_a_run
from fracas.cli import flags, sources
from fracas.cli.render import output
from fracas.cli.render.advice import print_advice, print_guide, print_notes
from fracas.cli.render.progress import long_job
from fracas.core.language import _
from fracas.core.scenario.spelling import printable, shown
from fracas.service import jobs
from fracas.wording.adventures import no_guide
from fracas.wording.advice import no_choice

_ABOUT = flags.flag(
    "--about", _("The next choice of this kind, such as pursue, or of this combatant."), "WORD"
)


def run(
    file: flags.FileOrId,
    side: flags.Side = None,
    about: Annotated[str | None, _ABOUT] = None,
    method: flags.Method = "auto",
    samples: flags.Samples = None,
    seed: flags.Seed = None,
    changes: flags.Changes = None,
    survivors: flags.Survivors = None,
    as_json: flags.AsJson = False,
) -> None:
    position = sources.position(file, changes, survivors)
    game, state, finish_step = position.game_state
    number = None if side is None else sources.side(side, game.sides)
    with long_job() as progress:
        found = jobs.advice(progress, position, number, about, method, samples, seed)
        guide = None if about or number else guide_of(position, method, progress)
    if as_json:
        document = {"system": position.rules.name, "choices": [each.to_dict() for each in found]}
        output.print_json(document | ({"guide": guide.to_dict()} if guide else {}))
        return
    console = output.console()
    console.print(printable(position.title), style="bold", end="\n\n")
    for advice in sorted(found, key=lambda each: each.when != "before"):
        print_advice(console, position.rules.words, advice)
        console.print()
    if about and not found:
        console.print(_("No choice about {about} is likely to arise.", about=shown(about)))
    elif not about and all(advice.when == "before" for advice in found):
        is_over = not finish_step and game.ending(state)
        console.print(_("The fight is over.") if is_over else no_choice([game.sides[number or 0]]))
    if guide:
        print_guide(console, guide)
        console.print()
    elif is_a_run(game) and not (about or number or game.ending(state)):
        console.print(no_guide(), style="dim")
    print_notes(console, found)
