"""Small adventures for tests."""

import fracas


def foe(skill=7, stamina=2, name="X", **more):
    return {"name": name, "skill": skill, "stamina": stamina, **more}


def hero(skill=7, stamina=10, name="A", **more):
    return foe(skill, stamina, name, **more)


def run(party, *encounters, **more):
    """Encounters are named One, Two and so on."""
    names = ("One", "Two", "Three", "Four")
    listed = [{"name": name} | each for name, each in zip(names, encounters, strict=False)]
    side = {"name": "Party", "fighter": party if isinstance(party, list) else [party]}
    return fracas.load({"system": "gamebook", "side": [side], "encounter": listed} | more)
