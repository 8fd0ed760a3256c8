"""The units of a spreadsheet, one a row."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.plugins.importer import BLANKS, Entry, Muster, Path, Row, left_out_columns
from fracas.core.scenario.normalise import number_of, yes_or_no
from fracas.core.scenario.spelling import fold, shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.outfit import outfit
from fracas.systems.regiment.importing.stats import Stats, base_in
from fracas.systems.regiment.phrasebook import _

# Beside a scenario's own keys. Several stand for no key, and are folded into one.
HEADINGS = {
    "name": "unit, units, unit name, regiment, troop, model, unité, unités, régiment, troupe, figurine, "
    "unidad, unidades, regimiento, tropa, miniatura, modelo",
    "models": "count, number, no, n°, nº, nb, #, qty, quantity, unit size, model count, "
    "number of models, taille, "
    "quantité, nombre de figurines, tamaño, cantidad, número, minis, efectivos, número de miniaturas",
    "points": "cost, total, total points, total cost, points cost, coût, coste, costo, ptos",
    "points_each": "points per model, pts/model, points/model, cost per model, points each, ppm, pts/fig, "
    "points par figurine, coût par figurine, puntos por miniatura, coste por miniatura, pts/mini",
    "profile.M": "Mv, Mvt, Mov",
    "save": "Sv, Svg, AS, Svd",
    "ward": "Sv+, Inv, invulnérable",
    "weapon": "weapons, armes, armas",
    "gear": "wargear, kit, equipamiento, équipements",
    "armour": "armour, armor, armure, armadura",
    "shield": "shield, shields, bouclier, escudo",
    "barding": "barding, caparaçon, barda",
    "standard": "standard, standard bearer, banner, étendard, porte-étendard, estandarte, portaestandarte",
    "musician": "musician, musicien, músico",
    "magic": "magic items, objets magiques, objetos mágicos",
    "rules": "special, abilities, spécial, especial",
    "army": "race, faction, army book, facción, raza",
    "type": "troop type, unit type, type de troupe, tipo de tropa",
    "command": "command group",
    "notes": "note, comment, comments, remarks, remarques, commentaire, commentaires, comentarios",
}
_WEIGHTS = {
    **dict.fromkeys(("light", "legere", "ligera"), "light armour"),
    **dict.fromkeys(("heavy", "lourde", "pesada"), "heavy armour"),
    **dict.fromkeys(("plate", "plates", "placas"), "full plate armour"),
}
_NONE = {"none", "no", "n/a", "aucun", "aucune", "non", "sans", "ninguno", "ninguna", "nada", "0"}
_COUNTED = re.compile(r"([0-9]{1,4}) ?[x×]? +(\D.*)|(.+?) +(?:[x×] ?([0-9]{1,4})|\(([0-9]{1,4})\))")

Cells = dict[Path, str]


def muster_of(rows: Sequence[Row], table_of: Callable[[Mapping[Path, str]], Json]) -> Muster:
    muster, (in_cm, why) = Muster(), _unit_of_movement(rows)
    drafts: list[tuple[Row, Draft]] = []
    above: Draft | None = None
    for row in rows:
        cells = {path: text for path, text in row.cells.items() if text not in BLANKS or "profile" in path}
        try:
            if above and _joins(above, cells, in_cm):
                above.notes += left_out_columns(row)
                continue
            above = None
            above = _draft(row, cells, in_cm, table_of)
            above.notes += [*why, *left_out_columns(row)]
            drafts.append((row, above))
        except InputError as error:
            muster.leave_out(row.label, error)
    for row, draft in drafts:
        try:
            muster.recruits.append(replace(outfit(draft), place=row.place))
        except InputError as error:
            muster.leave_out(row.label, error)
    return muster


def _unit_of_movement(rows: Sequence[Row]) -> tuple[bool, list[str]]:
    """Whether a bare Movement is in centimetres, and a note if that is a guess."""
    headings = {fold(heading) for row in rows for path, heading in row.headings.items() if path[-1] == "M"}
    if any(re.search(r"\bcm\b", heading) for heading in headings):
        return True, []
    cells = [text for row in rows for path, text in row.cells.items() if path[-1] == "M"]
    moves = [int(found[1]) for text in cells if (found := re.fullmatch(r"([1-9][0-9]?)([.,][0-9]+)?", text))]
    if not moves or any(re.search(r'\b(in|inches|ps|pas|pouces|pulgadas)\b|"', each) for each in headings):
        return False, []
    # In centimetres nobody on foot is slower than 8; in inches little is faster than 10.
    spanish = any(_speaks(row, words.SPANISH_HEADINGS) for row in rows)
    slow, fast = min(moves) < 8, max(moves) > 10
    if (fast or not slow) if spanish else (fast and not slow):
        return True, [_('Movement is read as centimetres. If it is in inches, head its column "M (in)".')]
    if spanish or fast or not (slow or headings):
        return False, [_('Movement is read as inches. If it is in centimetres, head its column "M (cm)".')]
    return False, []


def _speaks(row: Row, headings: frozenset[str]) -> bool:
    return not headings.isdisjoint(map(words.bare, row.headings.values()))


def _stats(cells: Cells, name: str, in_cm: bool, *table: str) -> Stats | None:
    """Takes a profile's cells out of the row. R2.2: a dash is no ability, where something must be given."""
    found = {key: cells.pop((*table, "profile", key), "") for key in words.CHARACTERISTICS}
    own = {key: text for key, text in found.items() if text not in BLANKS}
    if "WS" in own and "S" in own:
        own |= {key: "0" for key in ("I", "A") if found[key] and key not in own}
    return Stats(name, own, in_cm) if own else None


def _items(text: str) -> list[str]:
    pieces = re.split(r"(?:[,;|/]| \+ | & )(?![^()]*\))", text)
    return [
        item
        for each in pieces
        if (item := each.strip(" .")) and fold(item) not in _NONE and item not in BLANKS
    ]


def _rules(text: str) -> list[str]:
    """Fear and Frenzy are two rules, and Hit and Run is one."""
    rules: list[str] = []
    for item in _items(text.replace(". ", ", ")):
        parts = re.split(" (?:and|et|y) ", item)
        rules += parts if all(words.look_up(part, words.RULES) for part in parts) else [item]
    return rules


def _joins(above: Draft, cells: Cells, in_cm: bool) -> bool:
    """An army book prints a champion's profile and a mount's under the trooper's, with nothing else."""
    name, rest = cells.get(("name",), ""), dict(cells)
    kind = rest.pop(("type",), "")
    stats = _stats(rest, name, in_cm)
    if stats is None or rest.keys() - {("name",)}:
        return False
    if (
        not above.mount
        and not stats.number("BS")
        and (
            words.MOUNTS(kind)
            or (words.MOUNT(name) and (stats.number("M") or 0) > (above.trooper.number("M") or 0))
        )
    ):
        above.mount = stats
        above.notes.append(_("The row of {name} is taken as its mount.", name=shown(name)))
    elif (
        not above.champion
        and words.CHAMPION(kind, name)
        and stats.cells.get("W") == above.trooper.cells.get("W")
    ):
        above.champion, above.command = stats, list(dict.fromkeys(["champion", *above.command]))
        above.notes.append(_("The row of {name} is taken as its champion.", name=shown(name)))
    else:
        return False
    return True


def _draft(row: Row, cells: Cells, in_cm: bool, table_of: Callable[[Mapping[Path, str]], Json]) -> Draft:
    name = cells.pop(("name",), "")
    if not name:
        raise InputError(_("it has no name"))
    own = _stats(cells, name, in_cm) or Stats(name, {})
    # A list builder's saves count gear that may not serve in melee, so they are weighed as a roster's are.
    listed = {key: cells.pop(("listed", key)) for key in ("save", "ward") if ("listed", key) in cells}
    draft = Draft(name, replace(own, cells={**own.cells, **listed}))
    draft.army = cells.pop(("army",), "")
    _count(draft, cells)
    _command(draft, cells)
    draft.champion = _stats(cells, name, in_cm, "champion")
    if draft.champion and "champion" not in draft.command:
        draft.command.append("champion")
    steed = cells.pop(("mount",), "") or cells.pop(("mount", "name"), "")
    draft.mount = _stats(cells, steed, in_cm, "mount")
    draft.crew = _stats(cells, cells.pop(("crew",), "") or cells.pop(("crew", "name"), ""), in_cm, "crew")
    draft.mount_rules = _items(cells.pop(("mount", "rules"), ""))
    draft.mount_count, draft.crew_count = (_whole(cells, key, "count") for key in ("mount", "crew"))
    if _items(steed) and not draft.mount:
        cells.setdefault(("type",), "cavalry")
        draft.notes.append(
            "mount: "
            + _("{name} has no profile, so it does not attack, and M is the row's own.", name=shown(steed))
        )
    if draft.mount and "barding" in words.gear_in(steed)[0]:
        draft.items.append(Entry("barding"))
    draft.rules = _rules(cells.pop(("rules",), ""))
    _gear(draft, row, cells)
    if (kind := cells.pop(("type",), "")) and words.look_up(kind, words.TYPES):
        draft.given["type"] = kind
    elif kind and not (words.CHARACTER(kind) and draft.models == 1):
        draft.left_out.append(f"{row.headings.get(('type',), 'type')}: {kind}")
    with within("character"):
        draft.character = yes_or_no(cells.pop(("character",), "no")) or (
            words.CHARACTER(kind) and draft.models == 1
        )
    if base := cells.pop(("base",), ""):
        draft.given["base"] = base_in(base) or base
    if notes := cells.pop(("notes",), ""):
        draft.notes.append(notes)
    draft.given |= table_of(cells)
    return draft


def _whole(cells: Cells, *path: str) -> int | None:
    if (text := cells.pop(path, None)) is None:
        return None
    with within(".".join(path)):
        if not re.fullmatch(r"[0-9]{1,9}(\.0*)?", number := number_of(text)):
            raise InputError(_("must be a whole number, not {value}", value=shown(text)))
    return int(float(number))


def _count(draft: Draft, cells: Cells) -> None:
    if (models := _whole(cells, "models")) is not None:
        draft.models = models
    elif found := _COUNTED.fullmatch(draft.name):
        draft.name, draft.models = found[2] or found[3], int(found[1] or found[4] or found[5])
        draft.notes.append("models: " + _("{count} is taken from its name.", count=draft.models))
    else:
        draft.notes.append("models: " + _("the list gives none, so {value} is assumed.", value=1))
    if (each := cells.pop(("points_each",), None)) and ("points",) not in cells:
        with within("points"):
            if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?", number := number_of(each)):
                raise InputError(_("must be a number, not {value}", value=shown(each)))
        draft.given["points"] = float(number) * draft.models


def _command(draft: Draft, cells: Cells) -> None:
    roles = {"champion": words.CHAMPION, "standard": words.STANDARD, "musician": words.MUSICIAN}
    text = cells.pop(("command",), "")
    for item in _items(re.sub(r"(?i) (and|et|y) ", ",", text)):
        if words.FULL_COMMAND(item) or fold(item) in ("yes", "oui", "si", "x", "true"):
            draft.command += roles
        elif re.fullmatch("[CSM]{1,3}", item):
            draft.command += [role for role in roles if role[0].upper() in item]
        elif found := [role for role, pattern in roles.items() if pattern(item)]:
            draft.command += found
        else:
            draft.unread.append(item)
    for role in roles:
        text = cells.pop((role,), "") or cells.pop((role, "name"), "no")
        try:
            draft.command += [role] * yes_or_no(text)
        except InputError:
            # Its name, or that of its banner.
            draft.command += [role] * (fold(text) not in _NONE)
            draft.unread += [text] * (
                role != "champion" and fold(text) not in _NONE and not roles[role](text)
            )
    draft.command = list(dict.fromkeys(draft.command))


def _gear(draft: Draft, row: Row, cells: Cells) -> None:
    weapons, armour = _items(cells.pop(("weapon",), "")), _items(cells.pop(("armour",), ""))
    if len(armour) == 1 and re.fullmatch(r"[1-7]\+?", armour[0]) and ("save",) not in cells:
        cells["save",] = armour.pop()
    items = [
        *weapons,
        *(_WEIGHTS.get(fold(each), each) for each in armour),
        *_items(cells.pop(("gear",), "")),
    ]
    for key in ("shield", "barding"):
        text = cells.pop((key,), "no")
        with within(row.headings.get((key,), key)):
            items += [key] * (words.look_up(text, words.GEAR) == key or yes_or_no(text))
    if _speaks(row, words.FRENCH_HEADINGS) and (
        lances := [each for each in items if re.search(r"\blances?\b(?! d)", fold(each))]
    ):
        # R8.3: the French for a lance is "lance de cavalerie".
        items = [re.sub(r"(?i)\blances?\b", "spear", each) if each in lances else each for each in items]
        weapons = items[: len(weapons)]
        draft.notes.append(
            "weapon: " + _('the French "lance" is read as a spear; a knight\'s is a "lance de cavalerie".')
        )
    for item in items:
        if words.FULL_COMMAND(item) or words.CHAMPION(item) or words.STANDARD(item) or words.MUSICIAN(item):
            _command(draft, {("command",): item})
        else:
            draft.items.append(Entry(item))
    draft.items += [
        Entry(item, group="magic") for key in ("magic", "items") for item in _items(cells.pop((key,), ""))
    ]
    if (
        len(named := [gear for each in weapons for gear in words.gear_in(each)[0] if gear in words.WEAPONS])
        == 1
    ):
        draft.given["weapon"] = named[0]
    for key in ("save", "ward"):
        if fold(cells.get((key,), "")) in _NONE | ({"7", "7+"} if key == "ward" else set()):
            del cells[key,]
        elif found := re.fullmatch(r"([1-6]\+) ?[(/].*", cells.get((key,), "")):
            draft.notes.append(
                _(
                    "{name} has {key} {cell} in the list, read as {value}.",
                    name=draft.name,
                    key=key,
                    cell=shown(found[0]),
                    value=found[1],
                )
            )
            cells[key,] = found[1]
