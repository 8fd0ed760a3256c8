"""Says whether a scenario is sound, and what its odds would assume; or whether a pack is."""

from contextlib import suppress
from pathlib import Path

from fracas.cli import flags, sources
from fracas.cli.render import output
from fracas.core.errors import InputError, within
from fracas.core.language import _
from fracas.core.scenario.spelling import printable
from fracas.reading.files import decode, is_file, parse, read_bytes
from fracas.reading.packs import is_pack, open_pack
from fracas.service.armies import check_pack
from fracas.service.scenarios import check


def run(file: flags.File, changes: flags.Changes = None, as_json: flags.AsJson = False) -> None:
    if _holds_a_pack(file):
        if changes:
            with within("--set"):
                raise InputError(_("it changes a scenario, and {file} is a pack", file=printable(file)))
        _check_pack(file, as_json)
        return
    found = check(sources.scenario(file, changes))
    if as_json:
        output.print_json(found)
        return
    sound = _("{file} is a sound {system} scenario.", file=printable(file), system=found.system)
    sides = (f"  {side}: {', '.join(names)}" for side, names in found.sides.items())
    print(sound, *sides, *found.assumptions, sep="\n")


def _holds_a_pack(file: str) -> bool:
    """What cannot be read is taken for a scenario, whose reader then says why. A pipe is read only once."""
    with suppress(InputError):
        return is_file(file) and is_pack(parse(decode(read_bytes(Path(file)))))
    return False


def _check_pack(file: str, as_json: bool) -> None:
    found = check_pack(open_pack(file))
    if as_json:
        output.print_json(found)
        return
    counts = found.model_dump(include={"applied", "irrelevant", "left_out"})
    print(_("{file} is a sound pack.", file=printable(file)))
    print(" ", _("Armies: {armies}.", armies=printable(", ".join(found.armies)) or _("all")))
    print(" ", _("Names applied: {applied}; irrelevant: {irrelevant}; left out: {left_out}.", **counts))
