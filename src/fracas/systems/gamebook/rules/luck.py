"""Tests of Luck and of Skill."""

from fracas.core.table import Table, merged
from fracas.systems.gamebook.state import Fighter, MutableState, changed


def may_test(fighter: Fighter, luck: int) -> bool:
    """A fighter may choose to test his Luck while it is above 1, and above what he keeps. G6."""
    return luck > max(1, fighter.sheet.tactics.keep_luck)


def test(fight: MutableState, fighter: Fighter) -> bool:
    """A test costs a point of Luck, whichever way it goes. G6."""
    lucky = is_lucky(fight.table, fighter.name, fight.luck[fighter.place])
    fight.luck = changed(fight.luck, fighter.place, max(0, fight.luck[fighter.place] - 1))
    return lucky


@merged
def is_lucky(table: Table, who: str, luck: int) -> bool:
    """A fighter is lucky if two dice do not exceed his Luck. G6."""
    rolled = table.roll(2, "luck", who)
    table.tell("luck", who=who, rolled=rolled, luck=luck, lucky=rolled <= luck)
    return rolled <= luck


@merged
def is_skilful(table: Table, who: str, skill: int) -> bool:
    """A test of Skill passes if two dice do not exceed it, and costs nothing. V3."""
    rolled = table.roll(2, "skill", who)
    table.tell("skill_test", who=who, rolled=rolled, skill=skill, passes=rolled <= skill)
    return rolled <= skill
