"""R3.8 and R10.5. Where the attacks of a model go, when it touches several enemies."""

import re
from functools import partial
from typing import NamedTuple

from fracas.core.errors import InputError
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import find
from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.geometry import contact
from fracas.systems.regiment.geometry.contact import Knot, Sight
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules import challenges
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.state import FRONT, SIDES, Duel
from fracas.systems.regiment.troops import Armies


class Aim(NamedTuple):
    """Places among a knot's sights: most attacks go to `target`, and a few may go to `also`."""

    target: int = 0
    also: int = 0
    attacks: int = 0


def fighting_knots(
    combat: Combat, duel: Duel | None, retired: int | None, living: frozenset[int]
) -> list[Knot]:
    """Those who have someone to strike, each with the tactic's target first."""
    if (key := ("knots", duel, retired, living)) not in combat.known:
        armies, fighting = combat.armies, living - {retired}
        knots = contact.knots(armies, combat.reach(duel, retired), fighting)
        if duel:
            knots = challenges.apart(combat, knots, duel, fighting)
        combat.known[key] = [
            knot._replace(sights=tuple(sorted(knot.sights, key=partial(_preference, armies, knot.part))))
            for knot in knots
            if knot.sights
        ]
    found: list[Knot] = combat.known[key]
    return found


def _preference(armies: Armies, striker: int, sight: Sight) -> tuple[bool, int]:
    target = armies.parts[sight.part]
    order = ["troopers", "champion", "character"]
    ridden_monster = target.sheet.rides_monster or armies.bodies[target.body].sheet.type == "monster"  # R9.12
    if ridden_monster or challenges.tactic_of(armies, armies.parts[striker], "attack") == "characters":
        order.reverse()
    return sight.face != FRONT, order.index(target.kind)


def take_aim(table: Table, armies: Armies, knots: list[Knot]) -> tuple[Aim, ...]:
    first = Aim()
    return tuple([table.choose(first, _choice, armies, knot) if knot.sights[1:] else first for knot in knots])


def _choice(armies: Armies, knot: Knot) -> Choice[Aim]:
    part, labels = armies.parts[knot.part], [armies.parts[sight.part].label for sight in knot.sights]

    def split(text: str) -> Option[Aim]:
        found = re.fullmatch(r"(\d{1,3})\s+(.+)", text)
        # A champion with no name of his own answers to the word alone.
        roles = {role: label for label in labels if (role := label.rpartition(" (")[2].rstrip(")")) != label}
        name = found[2] if found else text
        place = labels.index(roles[role] if (role := find(name, roles) or "") else named(name, labels))
        if not found:
            return Option(labels[place], Aim(place))
        if part.strikers[0].A.number:
            raise InputError(_("random attacks cannot be split"))
        return Option(f"{int(found[1])} {labels[place]}", Aim(int(place == 0), place, int(found[1])))

    faces = [SIDES[sight.face] for sight in knot.sights]
    options = [Option(labels[place], Aim(place), {"face": faces[place]}) for place in range(len(labels))]
    return Choice(
        "attack", part.side, part.label, options, {"models": knot.models, "single": part.models == 1}, split
    )
