"""R5 to R8 and R12. The dice of one batch of blows, in the order that players roll them."""

from typing import NamedTuple

from fracas.core.table import Table, merged
from fracas.systems.regiment.measures import Dice
from fracas.systems.regiment.rules.attacks import CERTAIN, IMPOSSIBLE, Strike

_NEEDS = range(CERTAIN, IMPOSSIBLE + 1)


class Harm(NamedTuple):
    wounds: int  # unsaved, and multiplied
    deadly: int = 0  # blows that slay outright


def strike_blows(table: Table, strike: Strike, attacks: int) -> Harm:
    return _strike(table, strike, attacks) if attacks else Harm(0)


@merged
def _strike(table: Table, strike: Strike, attacks: int) -> Harm:
    hits, poisoned = _hit(table, strike, attacks)
    return _wound(table, strike, hits - poisoned, poisoned)


def _pool(
    table: Table, strike: Strike, purpose: str, who: str, dice: int, need: int, sixes: bool
) -> tuple[int, int]:
    """Successes, and the sixes among them if those matter. A failed die may be rolled once more (R1.6)."""
    passed, best = 0, 0
    for again in (False, True)[: 1 + (purpose in strike.rerolls and CERTAIN < need < IMPOSSIBLE)]:
        if not (left := dice - passed):
            break
        asked = f"{purpose} again" if again else purpose
        if sixes:
            more, six = table.successes_and_sixes(left, need, asked, who)
        else:
            more, six = table.successes(left, need, asked, who), 0
        if table.narrating:
            figures = _figures(strike, purpose)
            table.tell(
                purpose, who=who, rolled=left, need=need, passed=more, sixes=six, again=again, **figures
            )
        passed, best = passed + more, best + six
    return passed, best


def _figures(strike: Strike, purpose: str) -> dict[str, object]:
    match purpose:
        case "hits":
            return {"WS": strike.WS, "target_WS": strike.target_WS, "only_sixes": strike.only_sixes}
        case "wounds":
            return {"S": strike.S, "target_T": strike.target_T}
        case "saves":
            return {"S": strike.S, "armour": strike.armour}
    return {}


@merged
def _hit(table: Table, strike: Strike, attacks: int) -> tuple[int, int]:
    if strike.to_hit == CERTAIN and not strike.WS:
        return attacks, 0
    need = table.figure("to_hit", strike.who, strike.to_hit, _NEEDS)
    return _pool(table, strike, "hits", strike.who, attacks, need, strike.poisoned)


@merged
def _wound(table: Table, strike: Strike, hits: int, poisoned: int) -> Harm:
    wounds, deadly = _roll_to_wound(table, strike, hits) if hits else (0, 0)
    wounds += poisoned
    if strike.smashes:
        wounds, deadly = 0, wounds
    return _save(table, strike, wounds - (0 if strike.smashes else deadly), deadly)


@merged
def _roll_to_wound(table: Table, strike: Strike, hits: int) -> tuple[int, int]:
    need = table.figure("to_wound", strike.who, strike.to_wound, _NEEDS)
    return _pool(table, strike, "wounds", strike.who, hits, need, strike.killing_blow)


@merged
def _save(table: Table, strike: Strike, wounds: int, deadly: int) -> Harm:
    """R7.1. Only a ward stops a blow that slays outright."""
    if wounds:
        wounds -= _armour(table, strike, wounds)
    if wounds and strike.ward < IMPOSSIBLE:
        wounds -= _ward(table, strike, wounds)
    if deadly and strike.ward < IMPOSSIBLE:
        table.tell("deadly_wards", who=strike.target)
        deadly -= _ward(table, strike, deadly)
    if wounds and (strike.multiple_wounds or strike.doubled):
        wounds = _multiply(table, strike, wounds)
    return Harm(wounds, deadly)


@merged
def _armour(table: Table, strike: Strike, wounds: int) -> int:
    need = table.figure("save", strike.target, strike.save, _NEEDS)
    if need == strike.armour == IMPOSSIBLE:
        return 0
    return _pool(table, strike, "saves", strike.target, wounds, need, False)[0]


@merged
def _ward(table: Table, strike: Strike, wounds: int) -> int:
    return _pool(table, strike, "wards", strike.target, wounds, strike.ward, False)[0]


@merged
def _multiply(table: Table, strike: Strike, wounds: int) -> int:
    """R8.6 and R8.7. Each wound is capped apart, so each is rolled apart. Halving keeps the odds quick."""
    if wounds > 1:
        return _multiply(table, strike, wounds // 2) + _multiply(table, strike, wounds - wounds // 2)
    if strike.most == 1:
        return 1
    rolled = amount(table, strike.multiple_wounds or Dice(plus=1), 1, "multiple wounds", strike.who)
    caused = rolled * (1 + strike.doubled)
    caused = min(caused, strike.most or caused)
    table.tell("multiplied", who=strike.who, rolled=rolled, doubled=strike.doubled, wounds=caused)
    return caused


def amount(table: Table, each: Dice, models: int, purpose: str, who: str) -> int:
    """The sum of `each` over some models."""
    if not each.number or not models:
        return each.plus * models
    total = table.roll(each.number * models, purpose, who, each.sides) + each.plus * models
    whole = Dice(each.number * models, each.sides, each.plus * models)
    table.tell("amount", purpose=purpose, who=who, formula=str(whole), total=total)
    return total
