"""Lists the bundled examples, or prints one."""

from typing import Annotated

from fracas.cli import files, flags
from fracas.cli.render import output
from fracas.core.language import _
from fracas.reading.scenarios import load
from fracas.service.scenarios import example_file, list_examples

_NAME = flags.argument("[NAME]", _("Print this example's file."))


def run(name: Annotated[str | None, _NAME] = None, as_json: flags.AsJson = False) -> None:
    if name is not None:
        path = example_file(name)
        if as_json and path.suffix == ".toml":
            output.print_json(load(path).to_dict())
        else:
            files.write(path.read_text(encoding="utf-8"), None)
        return
    found = list_examples()
    if as_json:
        output.print_json(found)
        return
    rows = [(each.name, each.system, each.title) for each in found.examples + found.replays]
    output.console().print(output.table([_("Name"), _("Game"), _("Title")], rows))
    print("\n" + _("Try: {command}", command=f"fracas odds {found.examples[0].name}"))
    for replay in found.replays:
        print(_("Try: {command}", command=f"fracas replay {replay.name}"))
