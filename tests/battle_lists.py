"""Small invented armies, for deployments and battle plans."""

import json
from pathlib import Path

MAN = {"M": 4, "WS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
HORSE = {"name": "Horse", "profile": {"M": 8, "WS": 3, "S": 3, "I": 3, "A": 1}}


def troops(name, models, points, **more):
    """Capitals change the profile, and anything else is a key."""
    profile = {key: more.pop(key) for key in list(more) if key in MAN}
    return {"name": name, "models": models, "points": points, "profile": MAN | profile, **more}


def hero(name, points, **more):
    return troops(name, 1, points, **({"character": True, "WS": 5, "W": 2, "A": 3} | more))


def army(name, *units):
    """Writes it in the working folder, and gives the file's name."""
    Path(f"{name}.json").write_text(json.dumps({"system": "regiment", "name": name, "unit": list(units)}))
    return f"{name}.json"
