"""What fighters do when no player says otherwise, and the choices that a player is offered instead."""

from collections.abc import Sequence

from fracas.core.table import Choice, Option
from fracas.systems.gamebook.state import PARTY, Fighter


def target(fighter: Fighter, opponents: Sequence[int], stamina: Sequence[int]) -> int:
    """A fighter attacks the first listed, the weakest or the strongest. G3."""
    match fighter.sheet.tactics.target:
        case "weakest":
            return min(opponents, key=stamina.__getitem__)
        case "strongest":
            return max(opponents, key=stamina.__getitem__)
    return opponents[0]


def tests_luck(fighter: Fighter, is_wounded: bool, luck: int, damage: int, left: int) -> bool:
    """Luck is tested never, always, to save his life, or while it is high enough. G6."""
    own = fighter.sheet.tactics
    if own.luck == "always" or (own.luck == "to survive" and is_wounded and damage == left):
        return True
    if is_wounded:
        is_low = damage <= left <= (own.luck_at_stamina or left)
        return is_low and own.luck_on_wounds is not None and luck >= own.luck_on_wounds
    return damage < left and own.luck_on_blows is not None and luck >= own.luck_on_blows


def ever_tests_luck(fighter: Fighter) -> bool:
    own = fighter.sheet.tactics
    return own.luck != "never" or own.luck_on_blows is not None or own.luck_on_wounds is not None


def leaving(party: Sequence[Fighter], stamina: Sequence[int], ways: Sequence[str]) -> str:
    """The party leaves once any member is down to his `escape_at` or `surrender_at`. G4."""
    for way in ways:
        for fighter in party:
            if stamina[fighter.place] <= (getattr(fighter.sheet.tactics, f"{way}_at") or -1):
                return way
    return "fight"


def choice_of_fighter(
    purpose: str, chooser: Fighter, fighters: Sequence[Fighter], places: Sequence[int]
) -> Choice[int]:
    side = chooser.side if purpose == "target" else PARTY
    return Choice(purpose, side, chooser.name, [Option(fighters[place].name, place) for place in places])


def choice_to_leave(party: str, ways: Sequence[str]) -> Choice[str]:
    return Choice("leave", PARTY, party, [Option(way, way) for way in ("fight", *ways)])
