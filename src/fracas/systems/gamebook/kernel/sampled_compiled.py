"""The compiled part of `sampled`. It assumes G2's default pairing and G6's order of Luck and shields."""

from typing import Any

import numpy as np

from fracas.core.compiling import compiled, inner
from fracas.systems.gamebook.kernel.tables import BLOW, LAST_WOUND, ROLLS, STRONGEST, WEAKEST, WOUND, Ints

U = np.uint64
_int: Any = np.int64  # Numba would compile a function again for each literal that is passed to it
CERTAIN = 2**53  # random numbers run up to this
VERDICTS = 16  # for each side, whether all are down and whether a leader is
_LEADER, _TACTIC, _EXPOSED, _SHIELD, _ALTERS_WOUNDS = range(5)  # the columns of `fighters`
_LOSES, _TIES = ROLLS - 1, 2 * ROLLS - 1  # where each ends, in the bounds of an exchange


@inner
def _scramble(bits: Any) -> Any:
    bits = (bits ^ (bits >> U(30))) * U(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> U(27))) * U(0x94D049BB133111EB)
    return bits ^ (bits >> U(31))


@inner
def _random(dice: Any) -> tuple[Any, Any]:
    """SplitMix64: the generator's next state, and a random number."""
    dice += U(0x9E3779B97F4A7C15)
    return dice, _int(_scramble(dice) >> U(11))


@inner
def _engage(links: Ints, count: int, facing: Ints, one: int, other: int) -> int:
    links[count, 0], links[count, 1] = min(one, other), max(one, other)
    facing[one] += 1
    facing[other] += 1
    return count + 1


@inner
def _extreme(stamina: Ints, facing: Ints, first: int, stop: int, sign: int) -> int:
    """The first living fighter with the most opponents, or for a sign of -1 the fewest."""
    found = -1
    for place in range(first, stop):
        if stamina[place] and (found < 0 or sign * facing[place] > sign * facing[found]):
            found = place
    return found


@inner
def _pair_off(
    stamina: Ints, links: Ints, facing: Ints, party: int, all_roll: bool, dice: Any
) -> tuple[int, Any]:
    """The steps of `pairing.pair_off`. A link is a party member and an enemy, and -1 ends the links."""
    everyone = len(stamina)
    for place in range(everyone):
        facing[place] = 0
    count = link = _int(0)
    while links[link, 0] >= 0:  # 1
        if stamina[links[link, 0]] and stamina[links[link, 1]]:
            count = _engage(links, count, facing, links[link, 0], links[link, 1])
        link += 1
    enemy = party
    for member in range(party):  # 2
        if stamina[member] and not facing[member]:
            while enemy < everyone and (facing[enemy] or not stamina[enemy]):
                enemy += 1
            if enemy < everyone:
                count = _engage(links, count, facing, member, enemy)
    # Those still free are all on one side, and none of them can relieve a comrade once one has failed to.
    for place in range(everyone):
        if facing[place] or not stamina[place]:
            continue
        side = int(place >= party)
        comrade = _extreme(stamina, facing, side * party, everyone if side else party, _int(1))
        if facing[comrade] > 1:  # 3
            last = -1
            for link in range(count):
                if links[link, side] == comrade and (
                    last < 0 or links[link, 1 - side] > links[last, 1 - side]
                ):
                    last = link
            links[last, side] = place
            facing[comrade] -= 1
            facing[place] += 1
            continue
        taker = _extreme(stamina, facing, (1 - side) * party, party if side else everyone, _int(-1))  # 4
        if side:  # 5
            fewest, rollers = facing[taker], 0
            for member in range(party):
                if stamina[member] and (all_roll or facing[member] == fewest):
                    rollers += 1
                    dice, number = _random(dice)
                    if number * rollers < CERTAIN:
                        taker = member
        count = _engage(links, count, facing, place, taker)
    links[count, 0] = -1
    return count, dice


@inner
def _line_up(links: Ints, count: int, facing: Ints, one_at_a_time: bool, lines: Ints) -> int:
    """Writes a line for each engagement: the lone fighter, how many fight him, and those in listed order."""
    engagements = 0
    for link in range(count):
        lone, other = links[link, 0], links[link, 1]
        if facing[other] > 1:
            lone, other = other, lone
        line = 0 if facing[lone] > 1 else engagements
        while line < engagements and lines[line, 0] != lone:
            line += 1
        if line == engagements:
            lines[line, 0], lines[line, 1] = lone, 0
            engagements += 1
        slot = 2 + lines[line, 1]
        while slot > 2 and lines[line, slot - 1] > other:
            lines[line, slot] = lines[line, slot - 1]
            slot -= 1
        lines[line, slot] = other
        lines[line, 1] = 1 if one_at_a_time else lines[line, 1] + 1
    return engagements


@inner
def _test_luck(
    luck: Ints, place: int, occasion: int, lucky: Ints, changes: Ints, dice: Any
) -> tuple[int, Any]:
    """What it adds to the damage."""
    bound = lucky[place, luck[place], occasion]
    if bound < 0:
        return 0, dice
    luck[place] -= 1
    dice, number = _random(dice)
    return changes[occasion, _int(number < bound)], dice


@inner
def _wound(stamina: Ints, luck: Ints, striker: int, victim: int, tables: Any, dice: Any) -> Any:
    """The steps of `wounds.wound`."""
    fighters, damages, _exchange, _extra, lucky, changes = tables
    damage = damages[striker, victim]
    altered = fighters[striker, _ALTERS_WOUNDS] or fighters[victim, _ALTERS_WOUNDS]
    if damage and stamina[victim] > 0 and altered:
        more, dice = _test_luck(luck, striker, _int(BLOW), lucky, changes, dice)
        damage += more
        if damage:
            dice, number = _random(dice)
            damage -= number < fighters[victim, _SHIELD]
        if damage:
            occasion = _int(LAST_WOUND if damage == stamina[victim] else WOUND)
            more, dice = _test_luck(luck, victim, occasion, lucky, changes, dice)
            damage += more
    stamina[victim] -= damage
    return dice


@inner
def _fight(stamina: Ints, luck: Ints, line: Ints, tables: Any, dice: Any) -> tuple[bool, Any]:
    """One round of any engagement. Says whether anyone died."""
    fighters, _damages, exchange, extra, _lucky, _changes = tables
    lone, target, tactic = line[0], line[2], fighters[line[0], _TACTIC]
    for slot in range(3, 2 + line[1]):
        lead = stamina[line[slot]] - stamina[target]
        if (tactic == WEAKEST and lead < 0) or (tactic == STRONGEST and lead > 0):
            target = line[slot]
    dice, number = _random(dice)
    passed = 0
    for bound in range(3 * ROLLS):
        passed += number >= exchange[lone, target, bound]
    if passed <= _LOSES:
        dice = _wound(stamina, luck, target, lone, tables, dice)
    elif passed > _TIES:
        dice = _wound(stamina, luck, lone, target, tables, dice)
    roll, exposed, least = passed % ROLLS, fighters[lone, _EXPOSED], stamina[target]
    for slot in range(2, 2 + line[1]):
        other = line[slot]
        if other != target:
            dice, number = _random(dice)
            if number < extra[lone, other, roll, 0]:
                dice = _wound(stamina, luck, other, lone, tables, dice)
            elif exposed > 0 and number >= extra[lone, other, roll, 1]:
                dice = _wound(stamina, luck, lone, other, tables, dice)
            least, exposed = min(least, stamina[other]), exposed - 1
    return min(least, stamina[lone]) <= 0, dice


@inner
def _verdict(stamina: Ints, fighters: Ints, party: int) -> int:
    """Not 0 if the fight is over. What each value means is asked of the rules afterwards."""
    verdict = 3
    for place in range(len(stamina)):
        stamina[place] = max(0, stamina[place])
        side = 1 + (place >= party)
        verdict &= ~(side * (stamina[place] > 0))
        verdict |= 4 * side * fighters[place, _LEADER] * (stamina[place] == 0)
    return verdict


@compiled
def play(
    seed: Any,
    first: int,
    stop: int,
    fought: int,
    limit: int,
    starts: Ints,
    first_stamina: Ints,
    first_luck: Ints,
    first_links: Ints,
    fighters: Ints,
    party: int,
    all_roll: bool,
    one_at_a_time: bool,
    odds: tuple[Ints, Ints, Ints, Ints, Ints],
    standings: Ints,
    lengths: Ints,
    verdicts: Ints,
) -> None:
    """Counts how these fights end. Each row of `verdicts` gets a count, and who lived in one such fight."""
    everyone, (damage, exchange, extra, lucky, changes) = len(fighters), odds
    stamina, facing = np.empty(everyone, np.int64), np.empty(everyone, np.int64)
    links, lines = np.empty((everyone + 1, 2), np.int64), np.empty((everyone, everyone + 2), np.int64)
    luck, tables = np.empty(everyone, np.int64), (fighters, damage, exchange, extra, lucky, changes)
    taken, dealt = np.zeros(2, np.int64), np.zeros(2, np.int64)
    key = _scramble(seed + U(1))
    for fight in range(first, stop):
        dice = _scramble(key + U(fight))
        start = starts[U(fight) % U(len(starts))] if len(starts) > 1 else 0
        for place in range(everyone):
            stamina[place], luck[place] = first_stamina[start, place], first_luck[start, place]
            links[place, 0], links[place, 1] = first_links[start, place, 0], first_links[start, place, 1]
        round, verdict = fought, 0
        while not verdict and round < limit:
            count, dice = _pair_off(stamina, links, facing, party, all_roll, dice)
            engagements = _line_up(links, count, facing, one_at_a_time, lines)
            death = False
            while not death and round < limit:
                round += 1
                for line in range(U(engagements)):
                    lone, other = U(lines[line, 0]), U(lines[line, 2])
                    altered = fighters[lone, _ALTERS_WOUNDS] or fighters[other, _ALTERS_WOUNDS]
                    if lines[line, 1] > 1 or altered:
                        died, dice = _fight(stamina, luck, lines[line], tables, dice)
                        death |= died
                        continue
                    # A plain pair. Its wounds are looked up, as a branch on the dice would be mispredicted.
                    loses, ties = exchange[lone, other, _LOSES], exchange[lone, other, _TIES]
                    taken[1], dealt[1] = damage[other, lone], damage[lone, other]
                    mine, theirs = stamina[lone], stamina[other]
                    while True:
                        dice, number = _random(dice)
                        mine -= taken[U(number < loses)]
                        theirs -= dealt[U(number >= ties)]
                        if engagements > 1 or min(mine, theirs) <= 0 or round == limit:
                            break
                        round += 1  # the only pair need wait for nobody
                    stamina[lone], stamina[other] = mine, theirs
                    death |= min(mine, theirs) <= 0
            verdict = _verdict(stamina, fighters, party)
        lengths[round] += verdict > 0
        verdicts[verdict, 0] += 1
        for place in range(everyone):
            standings[place, stamina[place]] += 1
            verdicts[verdict, 1 + place] = stamina[place] > 0
