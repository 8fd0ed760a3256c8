"""Shows an army as deployed, or writes its deployment to edit."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from fracas.cli import files, flags, sources
from fracas.cli.render import output
from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.plugins.army import Army
from fracas.reading import deployments
from fracas.reading.files import is_file
from fracas.reading.scenarios import examples
from fracas.service.plans import deployment_of
from fracas.wording import exports
from fracas.wording.deployments import has_proposals


def run(
    file: Annotated[str, flags.argument("ARMY", _("Your list, or its deployment."))],
    out: Annotated[
        str | None, flags.flag("--out", _("Write the deployment to this new file."), "FILE")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    army = deployments.with_proposals(sources.army(file))
    for warning in army.warnings:
        output.warn(warning)
    if out is not None:
        text = exports.editable(deployments.as_file(army, _source(army, file, out)), out, as_json)
        files.write(text if text.startswith("{") else _advice() + text, out)
    elif as_json:
        output.print_json(deployment_of(army))
    else:
        from fracas.cli.render.plan import console, print_deployment

        print_deployment(screen := console(), army)
        if has_proposals(army):
            screen.print("\n" + _("--out army.toml writes this to a file that you can edit."), style="dim")


def _source(army: Army, file: str, out: str) -> str:
    """The list, as the new file must name it from its own folder."""
    behind = deployments.list_behind(army)
    path = Path(file).parent / os.path.expanduser(behind.replace("\\", "/")) if behind else Path(file)  # noqa: PTH111 (never raises)
    if not is_file(path):
        if (behind or file) in examples():
            return behind or file
        raise InputError(_("a deployment names its list, so save the list as a file first"))
    with suppress(ValueError):  # on another drive
        return Path(os.path.relpath(path, Path(out).parent)).as_posix()
    return path.resolve().as_posix()


def _advice() -> str:
    lines = [
        _('Change any key of a unit here. joins = "" leaves a character on his own.'),
        _("Leave `listed` as it is: it finds the unit again in a new export of the list."),
    ]
    return "".join(f"# {line}\n" for line in lines)
