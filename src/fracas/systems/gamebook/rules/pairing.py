"""G2: who fights whom."""

from collections.abc import Iterable, Sequence

from fracas.core.table import Table
from fracas.systems.gamebook.state import ENEMY, PARTY, Engagement, Fighter
from fracas.systems.gamebook.tactics import choice_of_fighter

Opponents = dict[int, list[int]]  # of each living fighter, in listed order


def lasting(engagements: Iterable[Engagement], living: Sequence[bool]) -> Opponents:
    """An engagement lasts while both its fighters live. G2, step 1."""
    opponents: Opponents = {place: [] for place, lives in enumerate(living) if lives}
    for lone, others in engagements:
        for other in others:
            if living[lone] and living[other]:
                opponents[lone].append(other)
                opponents[other].append(lone)
    return opponents


def engagements_of(opponents: Opponents) -> tuple[Engagement, ...]:
    """In the order of their first-listed party member."""
    found = []
    for place, others in opponents.items():
        if others:
            is_outnumbered = len(opponents[others[0]]) > 1
            lone = others[0] if is_outnumbered or (len(others) == 1 and others[0] < place) else place
            found.append(Engagement(lone, tuple(sorted(opponents[lone]))))
    return tuple(dict.fromkeys(found))


def pair_off(table: Table, fighters: Sequence[Fighter], opponents: Opponents, all_roll: bool) -> None:
    """Everyone who has no opponent is given one. G2, steps 2 to 5."""
    sides = [[place for place in opponents if fighters[place].side == side] for side in (PARTY, ENEMY)]
    party, enemies = sides

    def free(places: list[int]) -> list[int]:
        return [place for place in places if not opponents[place]]

    def opponent_count(place: int) -> int:
        return len(opponents[place])

    def pick(purpose: str, chooser: int, default: int, places: list[int]) -> int:
        if len(party) == 1 or len(enemies) == 1:  # everyone ends up in one engagement, whatever is picked
            return default
        return table.choose(default, choice_of_fighter, purpose, fighters[chooser], fighters, places)

    def engage(how: str, one: int, other: int, **more: str) -> None:
        opponents[one].append(other)
        opponents[other].append(one)
        table.tell(how, who=fighters[one].name, opponent=fighters[other].name, **more)

    # 2. Free fighters pair off across the sides.
    while (members := free(party)) and (foes := free(enemies)):
        if len(members) <= len(foes):
            engage("pairs", members[0], pick("opponent", members[0], foes[0], foes))
        else:
            engage("pairs", pick("defender", foes[0], members[0], members), foes[0])

    # 3. A free fighter relieves the comrade who has the most opponents.
    for side in sides:
        for place in free(side):
            comrade = max(side, key=opponent_count)
            if opponent_count(comrade) > 1:
                taken = max(opponents[comrade])
                opponents[comrade].remove(taken)
                opponents[taken].remove(comrade)
                engage("relieves", place, taken, comrade=fighters[comrade].name)

    # 4. A spare party member joins the enemy that the player chooses.
    for place in free(party):
        engage("joins", place, pick("join", place, min(enemies, key=opponent_count), enemies))

    # 5. The party rolls for who takes on a spare enemy as well.
    for place in free(enemies):
        fewest = min(map(opponent_count, party))
        rollers = [member for member in party if all_roll or opponent_count(member) == fewest]
        if len(rollers) > 1:
            table.tell("spare_enemy", who=fighters[place].name)
        highest = table.roll_off("spare_enemy", [fighters[member].name for member in rollers])
        engage("takes_on", rollers[highest], place)
