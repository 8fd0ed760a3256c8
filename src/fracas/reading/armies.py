"""Makes an army of whatever a player has. A file is told by what it holds, not by its name."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any
from xml.etree.ElementTree import Element

from fracas.core.errors import InputError, within
from fracas.core.language import _
from fracas.core.plugins.army import Army, importer_of, side_model
from fracas.core.plugins.importer import Muster, Recruit
from fracas.core.scenario.normalise import key_path
from fracas.core.scenario.spelling import fold, printable, shown, suggestion
from fracas.core.system import System
from fracas.reading import archives, catalogues, deployments, files, rosters, spreadsheets, unsupported
from fracas.reading.references import Lists, lists_in
from fracas.reading.tables import Headings
from fracas.systems import system_named, system_names, systems_for_lists

_COMPANIONS = (".gst", ".gstz", ".cat", ".catz")
_MOST_COMPANIONS = 200  # files that are looked at
_MOST_LIBRARIES = 30

Beside = Callable[[], Iterable[bytes]]


def open_army(path: str | os.PathLike[str]) -> Army:
    """Reads a file. A catalogue's game system and libraries are sought in the same folder."""
    path = Path(path)
    with within(printable(str(path))):
        return _read(files.read_bytes(path), path.stem, lambda: _neighbours(path), lists_in(path.parent))


def read_army(
    content: bytes | str, file_name: str = "", beside: Iterable[bytes] = (), lists: Lists | None = None
) -> Army:
    """Reads an upload or pasted text, and opens no file.

    `beside` are a catalogue's other files, and `lists` finds the list that a deployment names.
    """
    if not file_name:
        return _read(content, "", lambda: beside, lists)
    with within(printable(file_name[:200])):
        return _read(content, PurePath(file_name).stem, lambda: beside, lists)


def _neighbours(path: Path) -> Iterator[bytes]:
    """Game systems come first, and a plain file before a zipped one, which may lag behind it."""
    for ending in _COMPANIONS:
        for other in sorted(each for each in path.parent.glob("*.*") if each.suffix.lower() == ending):
            if other != path and files.is_file(other):
                try:
                    yield files.read_bytes(other)
                except InputError:
                    continue


def _systems() -> list[System]:
    return [system_named(name) for name in system_names()]


def _read(content: bytes | str, name: str, beside: Beside, lists: Lists | None) -> Army:
    files.check_length(content, files.MOST_BYTES)
    if isinstance(content, bytes) and archives.is_zip(content):
        inside = archives.unzip(content)
        if "[Content_Types].xml" in inside:
            return _from_workbook(content, inside, name)
        if "mimetype" in inside:
            raise _other_spreadsheet()
        content, rest = _unpacked(inside)
        return _from_text(files.decode(content), name, lambda: (*rest, *beside()) if rest else beside())
    if isinstance(content, bytes) and content.startswith(b"\xd0\xcf\x11\xe0"):
        raise _other_spreadsheet()
    text = files.decode(content) if isinstance(content, bytes) else files.plain(content)
    return _from_text(text, name, beside, lists)


def _other_spreadsheet() -> InputError:
    return InputError(
        _("Fracas reads spreadsheets as CSV, or as xlsx with no password; save it as one of those")
    )


def _unpacked(inside: Mapping[str, bytes]) -> tuple[bytes, list[bytes]]:
    """The one list in a zip file, and any game system that is packed with it."""
    lists = [name for name in inside if name.lower().endswith((".ros", ".cat"))] or list(inside)
    if len(lists) != 1:
        raise InputError(_("it should hold one list, and holds {count}", count=len(lists)))
    return inside[lists[0]], [content for name, content in inside.items() if name != lists[0]]


def _from_text(text: str, name: str, beside: Beside, lists: Lists | None = None) -> Army:
    if not text.strip():
        raise InputError(_("it is empty"))
    if text.lstrip().startswith("<"):
        unsupported.refuse_html(text)
        return _from_builder(archives.read_xml(text), name, beside)
    toml = (
        r"""(?im)^[ \t]*(\[\[[^\]\n]{1,40}\]\]|["']?s[yi]st[eè]m[ea]?["']?[ \t]*=|\w{1,20}[ \t]*=[ \t]*\[)"""
    )
    if not files.is_json(text):
        files.check_length(text, files.MOST_TYPED)
    if files.is_json(text) or re.search(toml, text) or deployments.NAMES_A_LIST.search(text):
        data = files.parse(text)
        if deployments.is_deployment(data):
            return deployments.read_deployment(data, lists)
        if (
            isinstance(data, dict)
            and isinstance(roster := data.get("roster", data), dict)
            and "forces" in roster
        ):
            return _from_builder(rosters.as_xml(roster), name, beside)
        unsupported.refuse_json_export(data)
        return from_tables(data, name)
    return _from_table_or_blocks(text, name)


def _from_table_or_blocks(text: str, name: str) -> Army:
    headings = Headings(_systems())
    grids = list(spreadsheets.csv_grids(text))
    table = headings.find(grids)
    try:
        if table:
            return Army.of(table.rules, name, headings.read(table))
    except InputError:
        if table and not (table.may_be_askew and _pasted(text)):
            if table.may_be_askew:  # a line of gear can pass for headings
                unsupported.refuse_text_export(text)
            raise
    pasted = _pasted(text)
    too_large = [grid.fault for grid in grids if grid.is_too_large]
    if pasted and (pasted[1].recruits or not too_large):
        return Army.of(pasted[0], name, pasted[1])
    if too_large:
        raise InputError(too_large[0])
    unsupported.refuse_text_export(text)
    faults = [grid.fault for grid in grids if grid.fault][:1]
    raise InputError(
        "\n".join([_("it is not an army list, a table with known headings or a stat block"), *faults])
    )


def _pasted(text: str) -> tuple[System, Muster] | None:
    read = [(rules, importer_of(rules).from_text(text)) for rules in _systems()]
    found = [each for each in read if each[1].recruits] or [each for each in read if each[1].warnings]
    if len(found) > 1 and found[0][1].recruits:
        raise _mixed(rules for rules, _muster in found)
    return found[0] if found else None


def _mixed(systems: Iterable[System]) -> InputError:
    names = ", ".join(dict.fromkeys(rules.name for rules in systems))
    return InputError(_("it mixes combatants of several games: {names}", names=names))


def _from_workbook(content: bytes, inside: Mapping[str, bytes], name: str) -> Army:
    if not any(part.startswith("xl/") for part in inside):
        raise InputError(_("it is not an army list, a table with known headings or a stat block"))
    whole, headings, tables = Muster(), Headings(_systems()), []
    for grid in spreadsheets.workbook_grids(content, inside, whole.warnings):
        if table := headings.find([grid]):
            tables.append(table)
        elif grid.rows:
            whole.leave_out(shown(grid.sheet), _("no row of it has known headings"))
    if not tables:
        raise InputError("\n".join([_("it holds nobody who could fight"), *whole.warnings[:8]]))
    rules = max(tables, key=lambda table: table.known).rules
    for table in tables:
        if table.rules is not rules:
            whole.leave_out(
                shown(table.grid.sheet), _("its headings are not those of {game}", game=rules.name)
            )
            continue
        muster = headings.read(table)
        whole.recruits += muster.recruits
        whole.warnings += muster.warnings
    return Army.of(rules, name, whole)


def _from_builder(root: Element, name: str, beside: Beside) -> Army:
    if root.tag == "gameSystem":
        raise InputError(_("it is a game system; import a catalogue, with this file in the same folder"))
    if root.tag not in ("roster", "catalogue"):
        raise InputError(_("it is XML, but not a roster or a catalogue"))
    warnings: list[str] = []
    others = _companions(root, beside, warnings) if root.tag == "catalogue" else []
    game_id = rosters.text_of(root, "gameSystemId").lower()
    named = (rosters.text_of(each) for each in others if each.tag == "gameSystem")
    game = rosters.text_of(root, "gameSystemName") or next(named, "")
    for rules in systems_for_lists():
        importer = importer_of(rules)
        if importer.plays(game_id, game):
            if root.tag == "roster":
                built = rosters.read_roster(root, warnings)
            else:
                missing = tuple(warnings)
                built = catalogues.read_catalogue(root, others, warnings)._replace(notes=missing)
            muster = importer.from_list(built._replace(game=game_id))
            return Army.of(rules, built.name or name, Muster(muster.recruits, warnings + muster.warnings))
    known = (importer_of(rules).game_called(game_id) for rules in _systems())
    if game := game or next(filter(None, known), ""):
        raise InputError(_("it is a list for {game}, whose rules Fracas does not have", game=shown(game)))
    raise InputError(
        _("it does not name its game, and the id {id} is not one that Fracas knows", id=shown(game_id))
    )


def _libraries(root: Element) -> dict[str, str]:
    return {link.get("targetId", ""): rosters.text_of(link) for link in root.iter("catalogueLink")}


def _companions(root: Element, beside: Beside, warnings: list[str]) -> list[Element]:
    """The files that a catalogue and its libraries link to. Only the opening tag of any other is read."""
    game = root.get("gameSystemId", "")
    wanted, found = {game: ""} | _libraries(root), []
    known, passed = {root.get("id"), *wanted}, dict[str | None, str]()
    for number, content in enumerate(beside()):
        if number == _MOST_COMPANIONS:
            warnings.append(_("Only the first {limit} files beside it are searched.", limit=_MOST_COMPANIONS))
            break
        try:
            text = files.decode(
                _unpacked(archives.unzip(content))[0] if archives.is_zip(content) else content
            )
            passed.setdefault(next(archives.elements(text.lstrip())).get("id"), text)
        except InputError:
            continue
        # A library may link to a file that has gone by already.
        while identity := next((each for each in wanted if each in passed), None):
            with suppress(InputError):
                found.append(archives.read_xml(passed.pop(identity)))
                del wanted[identity]
                wanted |= {key: name for key, name in _libraries(found[-1]).items() if key not in known}
                known.update(wanted)
        if len(found) > _MOST_LIBRARIES + 1:
            raise InputError(_("it draws on more than the limit of {limit} libraries", limit=_MOST_LIBRARIES))
        if not wanted:
            break
    if wanted.pop(game, None) is not None:
        warnings.append(
            _(
                "Its game system (.gst) is not beside it, or cannot be read: "
                "common gear and rules are known by name alone."
            )
        )
    for library in wanted.values():
        warnings.append(
            _(
                "The library {name} is not beside it, so what comes from there is left out.",
                name=shown(library),
            )
        )
    return found


def from_tables(data: Any, name: str = "") -> Army:
    """An army file, which `fracas import` also writes; or the combatants of a scenario."""
    files.check_nesting(data, files.MOST_IN_SCENARIO)
    data = {"units": data} if isinstance(data, list) else data
    keys = {fold(str(key)): key for key in data}
    given = [
        system_named(str(data[keys.pop(key)])) for key in ("system", "systeme", "sistema") if key in keys
    ]
    titles = [
        data[keys.pop(key)] for key in ("name", "nom", "nombre", "title", "titre", "titulo") if key in keys
    ]
    keys.pop("warnings", None)
    errors = []
    for rules in given[:1] or _systems():
        try:
            tables = _members(rules, {key: data[key] for key in keys.values()})
            muster = Muster([Recruit(dict(each)) for each in tables])
            return Army.of(rules, str(titles[0]) if titles else name, muster)
        except InputError as error:
            errors.append(error)
    if given:
        raise errors[0]
    raise InputError(
        _(
            "it does not say which game it is for. Add the key system: {names}.",
            names=", ".join(system_names()),
        )
    )


def _members(rules: System, data: Mapping[Any, Any]) -> list[Mapping[Any, Any]]:
    def is_members(key: object) -> bool:
        return key_path(side_model(rules), str(key), or_none=True) == (rules.members,)

    if sides := [key for key in data if key_path(rules.model, str(key), or_none=True) == ("side",)]:
        lists = [value for side in _tables(data[sides[0]]) for key, value in side.items() if is_members(key)]
    elif unknown := [str(key) for key in data if not is_members(key)]:
        hint = suggestion(unknown[0], [rules.members, "name", "system"])
        raise InputError(_("unknown key {key}.", key=shown(unknown[0])) + " " + hint)
    else:
        lists = list(data.values())
    return [each for value in lists for each in _tables(value)]


def _tables(value: object) -> list[Mapping[Any, Any]]:
    items: list[Any] = value if isinstance(value, list) else [value]
    if wrong := [each for each in items if not isinstance(each, Mapping)]:
        raise InputError(_("must be a table of keys and values, not {value}", value=shown(wrong[0])))
    return items
