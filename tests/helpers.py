"""What several test modules need."""

from pathlib import Path

import fracas

TESTS = Path(__file__).parent
CASES = TESTS / "cases"


def gamebook(party, enemies, **options):
    """Fighters are (skill, stamina) or (skill, stamina, more keys), and are named A, B… and X, Y…"""

    def side(name, fighters, names):
        listed = [
            {"name": letter, "skill": each[0], "stamina": each[1], **dict(*each[2:])}
            for letter, each in zip(names, fighters, strict=False)
        ]
        return {"name": name, "fighter": listed}

    sides = [side("Party", party, "ABCDEF"), side("Enemy", enemies, "XYZWVU")]
    return fracas.load({"system": "gamebook", "options": options, "side": sides})


def feed(fight, dice, choices=()):
    """Gives the faces in order. Choices are taken from `choices`, and then left to the tactics."""
    faces, choices = [int(face) for face in dice.split()], list(choices)
    while (prompt := fight.pending) and (prompt.kind == "choice" or len(faces) >= prompt.dice):
        if prompt.kind == "choice":
            fight.answer(choices.pop(0) if choices else None)
        else:
            fight.answer(faces[: prompt.dice])
            del faces[: prompt.dice]
    assert not faces, "the fight did not ask for every die"
    assert not choices, "the fight did not ask for every choice"
    return fight


def played(scenario, dice, choices=(), rounds=None):
    return feed(fracas.Fight(scenario, seed=0, rounds=rounds), dice, choices)


def remaining(fight):
    return {name: each["remaining"] for name, each in fight.state["combatants"].items()}


def fates(fight):
    return {name: each["fate"] for name, each in fight.state["combatants"].items()}


def told(fight, kind):
    return [event.data for event in fight.events if event.kind == kind]
