"""Finds the effects that change a batch of blows, by leaving each out in turn, for the narration to name."""

from collections.abc import Iterator

from fracas.systems.regiment.measures import IMPOSSIBLE
from fracas.systems.regiment.rules.attacks import Attack, Needs
from fracas.systems.regiment.rules.strike_order import Batch, StrikeOrder, attack_of, tier_of


def credited(order: StrikeOrder, batch: Batch) -> Needs:
    """The batch's needs, with the names of those effects."""
    combat, part = order.combat, order.combat.armies.parts[order.strikers.groups[batch.shares[0].group].part]
    is_edge = order.declared and part.kind == "troopers" and part.body in combat.charging
    found = [("blows", rule) for rule in combat.wedge_rule(part.body) if is_edge]
    usual = attack_of(order, batch, combat) if combat.lineup.names_in_play else None
    for name in combat.lineup.names_in_play if usual else ():
        assert usual is not None
        rolls = _differences(usual, attack_of(order, batch, combat.without(name)))
        found += [(roll, name) for roll in dict.fromkeys(rolls)]
    return batch.needs._replace(effects=tuple(found))


def _differences(usual: Attack, other: Attack | None) -> Iterator[str]:
    """What does away with a roll, or multiplies wounds, is named with the blows themselves."""
    if other is None:
        yield "blows"
        return
    one, two = _figures(usual), _figures(other)
    needs = usual.needs
    untold = {"saves": needs.armour == IMPOSSIBLE, "wards": needs.ward == IMPOSSIBLE}
    yield from ("blows" if untold.get(roll) else roll for roll in one if one[roll] != two[roll])


def _figures(attack: Attack) -> dict[str, object]:
    needs = attack.needs
    rerolls = {
        roll: sorted(each for each in needs.rerolls if each.startswith(roll))
        for roll in ("hits", "wounds", "saves", "wards")
    }
    return {
        "blows": (attack.each, tier_of(attack.blow), attack.blow.I, needs.multiple_wounds, needs.damage),
        "hits": (needs.to_hit, needs.sixes_wound, needs.wounds_from, rerolls["hits"]),
        "wounds": (needs.to_wound, needs.sixes_slay, needs.slays_from, rerolls["wounds"]),
        "saves": (needs.save, needs.save < IMPOSSIBLE and rerolls["saves"]),
        "wards": (needs.ward, needs.ward < IMPOSSIBLE and rerolls["wards"]),
    }
