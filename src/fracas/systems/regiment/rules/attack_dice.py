"""The dice of one batch of blows, in the order that players roll them: hits, wounds, saves and wards."""

from typing import NamedTuple

from fracas.core.events import Json
from fracas.core.table import Table, merged
from fracas.systems.regiment.measures import CERTAIN, IMPOSSIBLE, Dice
from fracas.systems.regiment.rules.attacks import Needs

_ANY_NEED = range(CERTAIN, IMPOSSIBLE + 1)


class Harm(NamedTuple):
    wounds: int  # unsaved, and multiplied
    deadly: int = 0  # blows that slay outright


class Passed(NamedTuple):
    dice: int = 0
    sixes: int = 0  # among them, if those matter


def roll_attacks(table: Table, needs: Needs, attacks: int) -> Harm:
    return _attack(table, needs, attacks) if attacks else Harm(0)


@merged
def _attack(table: Table, needs: Needs, attacks: int) -> Harm:
    hits = _roll_to_hit(table, needs, attacks)
    return _wound(table, needs, hits.dice - hits.sixes, hits.sixes)


@merged
def _roll_to_hit(table: Table, needs: Needs, attacks: int) -> Passed:
    """One die for each attack. R5.1."""
    if needs.to_hit == CERTAIN and not needs.WS:
        return Passed(attacks)
    need = table.figure("to_hit", needs.who, needs.to_hit, _ANY_NEED)
    return _pool(table, needs, "hits", needs.who, attacks, need, needs.sixes_wound)


@merged
def _wound(table: Table, needs: Needs, hits: int, sure_wounds: int) -> Harm:
    """Some hits wound with no roll, and some wounds slay outright. R9.8, R12.1, R12.2."""
    rolled = _roll_to_wound(table, needs, hits) if hits else Passed()
    wounds = rolled.dice + sure_wounds
    deadly = wounds if needs.smashes else rolled.sixes
    return _save(table, needs, wounds - deadly, deadly)


@merged
def _roll_to_wound(table: Table, needs: Needs, hits: int) -> Passed:
    """One die for each hit. R6.1."""
    need = table.figure("to_wound", needs.who, needs.to_wound, _ANY_NEED)
    return _pool(table, needs, "wounds", needs.who, hits, need, needs.sixes_slay)


@merged
def _save(table: Table, needs: Needs, wounds: int, deadly: int) -> Harm:
    """Each wound faces armour and then a ward. Only a ward stops a blow that slays outright. R7.1."""
    if wounds:
        wounds -= _roll_armour(table, needs, wounds)
    if wounds and needs.ward < IMPOSSIBLE:
        wounds -= _roll_wards(table, needs, wounds)
    if deadly and needs.ward < IMPOSSIBLE:
        table.tell("deadly_wards", who=needs.target)
        deadly -= _roll_wards(table, needs, deadly)
    if wounds and (needs.multiple_wounds or needs.doubled):
        wounds = _multiply(table, needs, wounds)
    return Harm(wounds, deadly)


@merged
def _roll_armour(table: Table, needs: Needs, wounds: int) -> int:
    need = table.figure("save", needs.target, needs.save, _ANY_NEED)
    if need == needs.armour == IMPOSSIBLE:
        return 0
    return _pool(table, needs, "saves", needs.target, wounds, need, False).dice


@merged
def _roll_wards(table: Table, needs: Needs, wounds: int) -> int:
    return _pool(table, needs, "wards", needs.target, wounds, needs.ward, False).dice


@merged
def _multiply(table: Table, needs: Needs, wounds: int) -> int:
    """Each unsaved wound is multiplied by its own roll, up to the model's Wounds. R8.6, R8.7."""
    if wounds > 1:
        return _multiply(table, needs, wounds // 2) + _multiply(table, needs, wounds - wounds // 2)
    if needs.most == 1:
        return 1
    rolled = roll_amount(table, needs.multiple_wounds or Dice(plus=1), 1, "multiple wounds", needs.who)
    caused = 2 * rolled if needs.doubled else rolled
    caused = min(caused, needs.most or caused)
    table.tell("multiplied", who=needs.who, rolled=rolled, doubled=needs.doubled, wounds=caused)
    return caused


def _pool(
    table: Table, needs: Needs, purpose: str, who: str, dice: int, need: int, count_sixes: bool
) -> Passed:
    """A die that fails is re-rolled at most once. R1.6."""

    def roll(dice: int, again: bool) -> Passed:
        asked = f"{purpose} again" if again else purpose
        if count_sixes:
            passed, sixes = table.successes_and_sixes(dice, need, asked, who)
        else:
            passed, sixes = table.successes(dice, need, asked, who), 0
        if table.narrating:
            why = _explanation(needs, purpose)
            table.tell(
                purpose, who=who, rolled=dice, need=need, passed=passed, sixes=sixes, again=again, **why
            )
        return Passed(passed, sixes)

    first = roll(dice, again=False)
    if first.dice == dice or purpose not in needs.rerolls or need in (CERTAIN, IMPOSSIBLE):
        return first
    second = roll(dice - first.dice, again=True)
    return Passed(first.dice + second.dice, first.sixes + second.sixes)


def _explanation(needs: Needs, purpose: str) -> Json:
    fields = {
        "hits": ("WS", "target_WS", "only_sixes"),
        "wounds": ("S", "target_T"),
        "saves": ("S", "armour"),
    }
    return {name: getattr(needs, name) for name in fields.get(purpose, ())}


def roll_amount(table: Table, each: Dice, models: int, purpose: str, who: str) -> int:
    """The sum of `each` over some models."""
    whole = each.times(models)
    if not whole.number:
        return whole.plus
    total = table.roll(whole.number, purpose, who, whole.sides) + whole.plus
    table.tell("amount", purpose=purpose, who=who, formula=str(whole), total=total)
    return total
