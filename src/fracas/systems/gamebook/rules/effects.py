"""G8. Effects: what a fighter does at some moment of a fight, besides the exchange."""

from collections.abc import Iterator

from fracas.core.scenario.dice import read_dice
from fracas.core.table import Table, merged
from fracas.systems.gamebook.rules import luck, special
from fracas.systems.gamebook.scenario import Effect
from fracas.systems.gamebook.state import Fighter, MutableState


def due(bearer: Fighter, when: str, count: int = 1) -> Iterator[Effect]:
    """Those of his effects that act on this occasion, which is the `count`th of its kind. G8."""
    return (each for each in bearer.sheet.effect if each.when == when and count % each.every == 0)


def befalls(fight: MutableState, effect: Effect, bearer: Fighter, victim: Fighter) -> bool:
    """An effect on someone alive may first need a face of a die, and then his failure of a test. G8."""
    table = fight.table
    if not fight.stamina[victim.place]:
        return False
    if effect.on and not _die_shows(table, bearer.name, tuple(effect.on)):
        return False
    table.tell(
        "effect", who=bearer.name, on=victim.name, name=effect.name, when=effect.when, test=effect.test
    )
    if effect.test == "luck":
        return victim.sheet.luck is None or not luck.test(fight, victim)
    return not (effect.test and luck.is_skilful(table, victim.name, victim.skill))


@merged
def _die_shows(table: Table, who: str, faces: tuple[int, ...]) -> bool:
    face = table.roll(1, "effect", who)
    table.tell("special_die", who=who, rule="effect", face=face, faces=faces, works=face in faces)
    return face in faces


def alter(fight: MutableState, effect: Effect, bearer: Fighter, victim: Fighter) -> None:
    """Scores fall no lower than 0, and rise no higher than they began. G8."""
    table, place, sheet = fight.table, victim.place, victim.sheet
    full = {"skill": sheet.skill, "luck": sheet.luck, "stamina": sheet.stamina}
    for key, most in full.items():
        if not (amount := getattr(effect, key)) or most is None:
            continue
        gain = (
            amount if isinstance(amount, int) else read_dice(amount).roll(table, f"change {key}", victim.name)
        )
        was = fight.left(victim, key)
        now = max(0, min(was + gain, max(was, most)))
        fight.put(victim, key, now)
        if now != was or gain != amount:
            remaining = {"remaining": now} if key == "stamina" else {}
            table.tell(
                "change", who=victim.name, key=key, amount=amount, gain=gain, was=was, now=now, **remaining
            )
    if effect.kills and fight.stamina[place]:
        special.kill(fight, bearer, victim, "effect")
