"""Where the attacks of a model go, when it touches several enemies."""

import re
from functools import partial
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.errors import InputError
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import find
from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.geometry.contact import Group, Target
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules import challenges
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.rules.fighting_line import FightingLine
from fracas.systems.regiment.state import FRONT, SIDES, Duel
from fracas.systems.regiment.troops import Armies, Part


class Aim(NamedTuple):
    """Places among a group's targets: most attacks go to `target`, and a few may go to `also`."""

    target: int = 0
    also: int = 0
    attacks: int = 0


def fighting_groups(
    combat: Combat, duel: Duel | None, retired: int | None, living: frozenset[int]
) -> list[Group]:
    return groups_in(combat.line_without(retired), duel, retired, living)


@cached
def groups_in(
    line: FightingLine, duel: Duel | None, retired: int | None, living: frozenset[int]
) -> list[Group]:
    """Models may attack only those whom they touch. Each group has its tactic's target first. R10.5."""
    fighting = living - {retired}
    groups = (line.face_to_face(duel) if duel else line).groups(fighting)
    if duel:
        groups = challenges.set_duel_apart(line.lineup, groups, duel, fighting)
    return [
        group._replace(
            targets=tuple(sorted(group.targets, key=partial(_preference, line.armies, group.part)))
        )
        for group in groups
        if group.targets
    ]


def _preference(armies: Armies, striker: int, target: Target) -> tuple[bool, int, bool]:
    """The front comes first. Against a ridden monster, so does the rider. R9.12."""
    part = armies.parts[target.part]
    order = ["troopers", "champion", "character"]
    ridden_monster = (part.entry.rides_monster and not part.entry.joins) or armies.bodies[
        part.body
    ].entry.type == "monster"
    if ridden_monster or armies.tactic(armies.parts[striker], "attack") == "characters":
        order.reverse()
    return target.face != FRONT, order.index(part.kind), part.is_mount


def take_aim(table: Table, armies: Armies, groups: list[Group]) -> tuple[Aim, ...]:
    """A model that touches several enemies splits its attacks as it likes, before any is rolled. R3.8."""
    first = Aim()
    return tuple(
        [table.choose(first, _choice, armies, each) if len(each.targets) > 1 else first for each in groups]
    )


def _choice(armies: Armies, group: Group) -> Choice[Aim]:
    part, labels = armies.parts[group.part], [armies.parts[target.part].label for target in group.targets]
    options = [
        Option(labels[n], Aim(n), {"face": SIDES[target.face]}) for n, target in enumerate(group.targets)
    ]
    data = {"models": group.models, "single": part.models == 1}
    return Choice("attack", part.side, part.label, options, data, partial(_read_split, part, labels))


def _read_split(part: Part, labels: list[str], text: str) -> Option[Aim]:
    found = re.fullmatch(r"(\d{1,3})\s+(.+)", text)
    # A champion with no name of his own answers to the word alone.
    roles = {role: label for label in labels if (role := label.rpartition(" (")[2].rstrip(")")) != label}
    name = found[2] if found else text
    place = labels.index(roles[role] if (role := find(name, roles) or "") else named(name, labels))
    if not found:
        return Option(labels[place], Aim(place))
    if part.strikers[0].A.number:
        raise InputError(_("random attacks cannot be split"))
    return Option(f"{int(found[1])} {labels[place]}", Aim(1 if place == 0 else 0, place, int(found[1])))
