"""Says whether a scenario is sound, and what its odds would assume."""

from fracas.cli import flags, sources
from fracas.cli.render import output
from fracas.core.language import _
from fracas.core.scenario.spelling import printable
from fracas.service.scenarios import check


def run(file: flags.File, changes: flags.Changes = None, as_json: flags.AsJson = False) -> None:
    found = check(sources.scenario(file, changes))
    if as_json:
        output.print_json(found)
        return
    sound = _("{file} is a sound {system} scenario.", file=printable(file), system=found.system)
    sides = (f"  {side}: {', '.join(names)}" for side, names in found.sides.items())
    print(sound, *sides, *found.assumptions, sep="\n")
