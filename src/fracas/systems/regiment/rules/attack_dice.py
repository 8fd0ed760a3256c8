"""The dice of one batch of blows, in the order that players roll them: hits, wounds, saves and wards."""

from typing import NamedTuple

from fracas.core.table import Table, merged
from fracas.systems.regiment.hooks import changed
from fracas.systems.regiment.measures import CERTAIN, IMPOSSIBLE, Dice
from fracas.systems.regiment.rules.attacks import HULL_AGAINST_HITS, HULL_AGAINST_MISSES, Needs

_ANY_NEED = range(CERTAIN, IMPOSSIBLE + 1)
_HANDFUL = 6  # dice whose faces are asked for at once


class Harm(NamedTuple):
    wounds: int  # unsaved, and multiplied
    deadly: int = 0  # blows that slay outright


class Passed(NamedTuple):
    dice: int = 0
    sixes: int = 0  # among them, if those matter
    ones: int = 0  # likewise

    def plus(self, more: "Passed") -> "Passed":
        return Passed(self.dice + more.dice, self.sixes + more.sixes, self.ones + more.ones)


class Pool(NamedTuple):
    """Dice that are rolled together, but for their number."""

    purpose: str
    who: str
    need: int
    sixes_from: int = 0  # the lowest face that counts as a 6, if those matter
    counts_ones: bool = False


def roll_attacks(table: Table, needs: Needs, attacks: int) -> Harm:
    return _attack(table, needs, attacks) if attacks else Harm(0)


@merged
def _attack(table: Table, needs: Needs, attacks: int) -> Harm:
    hits = roll_to_hit(table, needs, attacks, False)
    if needs.hull and not needs.harmless:
        return Harm(
            _batter(table, needs, hits.dice, True) + _batter(table, needs, attacks - hits.dice, False)
        )
    return _wound(table, needs, hits.dice - hits.sixes, hits.sixes)


@merged
def roll_to_hit(table: Table, needs: Needs, attacks: int, naturals: bool) -> Passed:
    """One die for each attack. With `naturals`, its ones and sixes are counted. R5.1."""
    if needs.to_hit == CERTAIN and not needs.WS:
        return Passed(attacks)
    need = table.figure("to_hit", needs.who, needs.to_hit, _ANY_NEED)
    sixes_from = needs.wounds_from if needs.sixes_wound or naturals else 0
    return _pool(table, needs, Pool("hits", needs.who, need, sixes_from, naturals), attacks)


@merged
def _batter(table: Table, needs: Needs, blows: int, hit: bool) -> int:
    """Each blow at a hull takes D6 + S - 8 points, or 2 fewer if it missed, and any multiple wounds. A1.6."""
    if blows != 1:
        return blows and _batter(table, needs, blows // 2, hit) + _batter(
            table, needs, blows - blows // 2, hit
        )
    bonus = needs.S - (HULL_AGAINST_HITS if hit else HULL_AGAINST_MISSES)
    if needs.multiple_wounds:
        bonus += roll_amount(table, needs.multiple_wounds, 1, "multiple wounds", needs.who)
    if bonus <= -6:
        return 0
    total = table.roll(1, "hull damage", needs.who)
    table.tell("battered", who=needs.who, hit=hit, total=total, bonus=bonus, points=max(0, total + bonus))
    return max(0, total + bonus)


@merged
def _wound(table: Table, needs: Needs, hits: int, sure_wounds: int) -> Harm:
    """Some hits wound with no roll, and some wounds slay outright. R9.8, R12.1, R12.2."""
    rolled = roll_to_wound(table, needs, hits, False) if hits else Passed()
    wounds = rolled.dice + sure_wounds
    deadly = wounds if needs.smashes else rolled.sixes
    return save(table, needs, wounds - deadly, deadly)


@merged
def roll_to_wound(table: Table, needs: Needs, hits: int, naturals: bool) -> Passed:
    """One die for each hit. R6.1."""
    need = table.figure("to_wound", needs.who, needs.to_wound, _ANY_NEED)
    sixes_from = needs.slays_from if needs.sixes_slay or naturals else 0
    return _pool(table, needs, Pool("wounds", needs.who, need, sixes_from), hits)


@merged
def save(table: Table, needs: Needs, wounds: int, deadly: int) -> Harm:
    """Each wound faces armour and then a ward. Only a ward stops a blow that slays outright. R7.1."""
    if wounds:
        wounds -= roll_armour(table, needs, wounds)
    if wounds and needs.ward < IMPOSSIBLE:
        wounds -= roll_wards(table, needs, wounds)
    if deadly and needs.ward < IMPOSSIBLE:
        table.tell("deadly_wards", who=needs.target)
        deadly -= roll_wards(table, needs, deadly)
    return Harm(multiplied(table, needs, wounds), deadly)


def multiplied(table: Table, needs: Needs, wounds: int) -> int:
    is_multiple = needs.multiple_wounds or needs.doubled or needs.damage
    return _multiply(table, needs, wounds) if wounds and is_multiple else wounds


@merged
def roll_armour(table: Table, needs: Needs, wounds: int) -> int:
    need = table.figure("save", needs.target, needs.save, _ANY_NEED)
    if need == needs.armour == IMPOSSIBLE:
        return 0
    return _pool(table, needs, Pool("saves", needs.target, need), wounds).dice


@merged
def roll_wards(table: Table, needs: Needs, wounds: int) -> int:
    return _pool(table, needs, Pool("wards", needs.target, needs.ward), wounds).dice


@merged
def _multiply(table: Table, needs: Needs, wounds: int) -> int:
    """Each unsaved wound is multiplied by its own roll, up to the model's Wounds. R8.6, R8.7."""
    if wounds > 1:
        return _multiply(table, needs, wounds // 2) + _multiply(table, needs, wounds - wounds // 2)
    if needs.most == 1:
        return 1
    rolled = roll_amount(table, needs.multiple_wounds or Dice(plus=1), 1, "multiple wounds", needs.who)
    caused = max(0, changed(2 * rolled if needs.doubled else rolled, "damage", needs.damage))
    caused = min(caused, needs.most or caused)
    table.tell("multiplied", who=needs.who, rolled=rolled, doubled=needs.doubled, wounds=caused)
    return caused


def _pool(table: Table, needs: Needs, pool: Pool, dice: int) -> Passed:
    """A die is re-rolled at most once, whether for failing, for showing 1 or for passing. R1.6."""
    purpose, rerolls = pool.purpose, needs.rerolls
    if not rerolls or pool.need in (CERTAIN, IMPOSSIBLE):
        return roll_pool(table, needs, pool, dice, False)
    only_ones = f"{purpose} of 1" in rerolls and purpose not in rerolls
    kept = roll_pool(table, needs, pool._replace(counts_ones=True) if only_ones else pool, dice, False)
    again = dice - kept.dice if purpose in rerolls else kept.ones if only_ones else 0
    kept = kept._replace(ones=0) if again else kept
    if f"{purpose} that pass" in rerolls:
        again, kept = again + kept.dice, Passed(ones=kept.ones)
    return kept.plus(roll_pool(table, needs, pool, again, True)) if again else kept


def roll_pool(table: Table, needs: Needs, pool: Pool, dice: int, again: bool) -> Passed:
    asked = f"{pool.purpose} again" if again else pool.purpose
    if (pool.counts_ones or 0 < pool.sixes_from < 6) and pool.need not in (CERTAIN, IMPOSSIBLE):
        return _read_faces(table, needs, pool, dice, again)
    if pool.sixes_from and pool.need != CERTAIN:
        passed = Passed(*table.successes_and_sixes(dice, pool.need, asked, pool.who))
    else:
        passed = Passed(table.successes(dice, pool.need, asked, pool.who))
    return _told(table, needs, pool, dice, again, passed) if table.narrating else passed


@merged
def _read_faces(table: Table, needs: Needs, pool: Pool, dice: int, again: bool) -> Passed:
    """For when it matters what a die shows, and not only whether it passes."""
    if dice > _HANDFUL:
        first = _read_faces(table, needs, pool, _HANDFUL, again)
        return first.plus(_read_faces(table, needs, pool, dice - _HANDFUL, again))
    faces = table.faces(dice, f"{pool.purpose} again" if again else pool.purpose, pool.who)
    passed = [face for face in faces if face >= pool.need]
    sixes = sum(face >= pool.sixes_from for face in passed) if pool.sixes_from else 0
    return _told(
        table, needs, pool, dice, again, Passed(len(passed), sixes, faces.count(1) * pool.counts_ones)
    )


def _told(table: Table, needs: Needs, pool: Pool, dice: int, again: bool, passed: Passed) -> Passed:
    purpose = pool.purpose
    fields = {
        "hits": ("WS", "target_WS", "only_sixes"),
        "wounds": ("S", "target_T"),
        "saves": ("S", "armour"),
    }
    why = {name: getattr(needs, name) for name in fields.get(purpose, ())} | needs.credit(purpose)
    why |= {"missile": True} if "missile" in needs.keywords and purpose == "hits" else {}
    why |= {"harmless": True} if needs.harmless and purpose == "wounds" else {}
    sixes = passed.sixes * (needs.sixes_wound if purpose == "hits" else needs.sixes_slay)
    told = {"who": pool.who, "rolled": dice, "need": pool.need, "passed": passed.dice, "sixes": sixes}
    table.tell(purpose, **told, again=again, **why)
    return passed


def roll_amount(table: Table, each: Dice, models: int, purpose: str, who: str) -> int:
    """The sum of `each` over some models."""
    whole = each.times(models)
    if not whole.number:
        return whole.plus
    total = table.roll(whole.number, purpose, who, whole.sides) + whole.plus
    table.tell("amount", purpose=purpose, who=who, formula=str(whole), total=total)
    return total
