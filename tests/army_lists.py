"""Writes small rosters and catalogues with the quirks of real ones. Every army here is invented."""

import io
import zipfile
from xml.etree.ElementTree import Element, SubElement, tostring

import fracas

SIXTH = "6d8e-38d9-3c69-febf"
ENGLISH = ("Mv", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Sv", "Sv+", "US", "Base")
SPANISH = ("M", "HA", "HP", "F", "R", "H", "I", "A", "L", "TSA", "Tipo", "Potencia")
MAN, HORSE = "4 3 3 3 3 1 3 1 7", "8 3 0 3 3 1 3 1 5"

_CONTAINERS = {"category": "categories", "selectionEntry": "selectionEntries"}


def node(tag, *children, **attributes):
    """Each child goes into the container of its kind."""
    element = Element(tag, {key: str(value) for key, value in attributes.items()})
    for child in children:
        name = _CONTAINERS.get(child.tag, child.tag + "s")
        container = element.find(name)
        (SubElement(element, name) if container is None else container).append(child)
    return element


def profile(name, cells, columns=ENGLISH, kind="Profile", **attributes):
    """Cells are parted by spaces, and `_` is an empty one."""
    row = []
    for column, cell in zip(columns, cells.split(), strict=False):
        row.append(node("characteristic", name=column, typeId=f"id-{column}"))
        row[-1].text = None if cell == "_" else cell
    return node("profile", *row, name=name, typeName=kind, **attributes)


def armour(name, save):
    return profile(name, save, ["Save"], "Armour")


def weapon(name):
    return profile(name, "user", ["Strength"], "Weapon")


def rule(name):
    return node("rule", name=name)


def cost(points, name="pts"):
    return node("cost", name=name, value=points, typeId=name)


def pick(name, *children, type="upgrade", number=1, **attributes):
    return node("selection", *children, name=name, type=type, number=number, **attributes)


def models(name, number, *children):
    return pick(name, *children, type="model", number=number)


def unit(name, *children, **attributes):
    return pick(name, *children, type="unit", **attributes)


def hero(name, *children):
    return unit(name, node("category", name="Heroes"), *children)


def force(*children, army="Marchlands"):
    return node("force", *children, name="Standard", catalogueName=army)


def roster_tree(*children, game=SIXTH, game_name="Warhammer Fantasy Battle 6th edition"):
    forces = children if children and children[0].tag == "force" else [force(*children)]
    return node("roster", *forces, name="Border watch", gameSystemId=game, gameSystemName=game_name)


def xml(root):
    root.set("xmlns", f"http://www.battlescribe.net/schema/{root.tag}Schema")
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode").encode()


def roster(*children, **game):
    return xml(roster_tree(*children, **game))


def as_json(element):
    """New Recruit's layout."""
    table = {key: int(value) if value.isdigit() else value for key, value in element.attrib.items()}
    table |= {container.tag: [as_json(each) for each in container] for container in element}
    return table | ({"$text": element.text} if element.text else {})


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def workbook(**sheets):
    from openpyxl import Workbook

    book, packed = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(packed)
    return packed.getvalue()


def read(content):
    return fracas.import_army(content.encode() if isinstance(content, str) else content)


def only(*selections):
    [one] = read(roster(*selections))["units"]
    return one


def stats(cells):
    keys = ("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld")
    return {key: int(cell) for key, cell in zip(keys, cells.split(), strict=True) if cell != "-"}


def notes(table):
    return " ".join(table["notes"])


def spearmen(name="Levy", *more, **attributes):
    return unit(
        name,
        profile("Basic human", MAN),
        models("Levyman", 20, cost(120)),
        pick("Spears and Shield", cost(20), group="Weapons"),
        pick("Light Armour", armour("Light Armour", "-6")),
        pick("Reeve", profile("Reeve", "4 4 3 3 3 1 3 2 7"), cost(10), group="Command group"),
        pick("Standard Bearer", pick("Rag of Omens", cost(25), group="Magic Banners"), group="Command group"),
        *more,
        **attributes,
    )


def limits(least=None, most=None, **attributes):
    both = (("min", least), ("max", most))
    where = {"field": "selections", "scope": "parent", **attributes}
    return [node("constraint", type=kind, value=value, **where) for kind, value in both if value is not None]


def entry(name, *children, type="upgrade", **attributes):
    return node("selectionEntry", *children, name=name, type=type, **attributes)


def link(name, target, *children, tag="entryLink", **attributes):
    return node(tag, *children, name=name, targetId=target, **attributes)


def catalogue(*children, shared=(), tag="catalogue", **attributes):
    root = node(tag, *children, **({"name": "Marchlands", "gameSystemId": SIXTH} | attributes))
    SubElement(root, "sharedSelectionEntries").extend(shared)
    return xml(root)
