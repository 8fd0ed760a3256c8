"""The dice of a batch whose single hits, wounds or saves set effects off, or may be re-rolled."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from fracas.core.table import Table
from fracas.systems.regiment.measures import CERTAIN, IMPOSSIBLE
from fracas.systems.regiment.rules import attack_dice as dice
from fracas.systems.regiment.rules import lasting_effects
from fracas.systems.regiment.rules.attack_dice import Harm, Passed, Pool
from fracas.systems.regiment.rules.attacks import Needs
from fracas.systems.regiment.rules.battle import Battle

_AFTER_SAVES = {"unsaved wound", "unsaved wound taken"}


class Listeners(NamedTuple):
    moments: Collection[str]  # at which either party has an effect
    fire: Callable[[str], bool]  # sets off those of a moment, and says whether one cancels the blow

    def left_of(self, count: int, *moments: str) -> int:
        """Each of some blows passes through the moments in turn, unless it is cancelled on the way."""
        heard = [moment for moment in moments if moment in self.moments]
        return sum(not any(map(self.fire, heard)) for _each in range(count)) if heard else count


def unsaved(table: Table, battle: Battle, needs: Needs, attacks: int, listeners: Listeners) -> Harm:
    """The wounds that get through, before any is multiplied."""
    single = needs._replace(multiple_wounds=None, doubled=False, damage=())
    if needs.hull:
        return dice.roll_attacks(table, needs, attacks)
    if not attacks or (_AFTER_SAVES.issuperset(listeners.moments) and not _spares(battle, needs)):
        return dice.roll_attacks(table, single, attacks)
    naturals = "six to hit" in listeners.moments or "one to hit" in listeners.moments
    hits = dice.roll_to_hit(table, needs, attacks, naturals)
    pool = Pool("hits", needs.who, needs.to_hit, needs.wounds_from * (needs.sixes_wound or naturals))
    hits = _with_spares(table, battle, needs, pool, attacks, hits)
    listeners.left_of(hits.ones, "one to hit")
    plain = listeners.left_of(hits.dice - hits.sixes, "hit taken", "hit")
    sixes = listeners.left_of(hits.sixes, "hit taken", "six to hit", "hit")
    rolling, sure = (plain, sixes) if needs.sixes_wound else (plain + sixes, 0)

    naturals = "six to wound" in listeners.moments
    wounds = dice.roll_to_wound(table, needs, rolling, naturals) if rolling else Passed()
    pool = Pool("wounds", needs.who, needs.to_wound, needs.slays_from * (needs.sixes_slay or naturals))
    wounds = _with_spares(table, battle, needs, pool, rolling, wounds)
    plain = listeners.left_of(sure + wounds.dice - wounds.sixes, "wound taken", "wound")
    sixes = listeners.left_of(wounds.sixes, "wound taken", "six to wound", "wound")
    deadly = plain + sixes if needs.smashes else sixes * needs.sixes_slay
    return _saves(table, battle, needs, Harm(plain + sixes - deadly, deadly), listeners)


def _saves(table: Table, battle: Battle, needs: Needs, harm: Harm, listeners: Listeners) -> Harm:
    """Armour and then a ward, which alone stops a blow that slays outright. R7.1."""

    def unwarded(wounds: int) -> int:
        if not wounds or needs.ward == IMPOSSIBLE:
            return wounds
        rolled = Passed(dice.roll_wards(table, needs, wounds))
        saved = _with_spares(
            table, battle, needs, Pool("wards", needs.target, needs.ward), wounds, rolled
        ).dice
        listeners.left_of(saved, "ward save")
        listeners.left_of(wounds - saved, "failed ward save")
        return wounds - saved

    rolled = Passed(dice.roll_armour(table, needs, harm.wounds) if harm.wounds else 0)
    saved = _with_spares(
        table, battle, needs, Pool("saves", needs.target, needs.save), harm.wounds, rolled
    ).dice
    listeners.left_of(saved, "armour save")
    wounds = unwarded(harm.wounds - saved)
    if harm.deadly and needs.ward < IMPOSSIBLE:
        table.tell("deadly_wards", who=needs.target)
    return Harm(wounds, unwarded(harm.deadly))


def _spares(battle: Battle, needs: Needs) -> bool:
    return any(lasting_effects.has_uses(battle, each.uses) for each in needs.spare_rerolls)


def _with_spares(
    table: Table, battle: Battle, needs: Needs, pool: Pool, rolled: int, passed: Passed
) -> Passed:
    """A re-roll that is used up is spent on the first die that fails, unless the pool was re-rolled. R1.6."""
    is_rerolled = any(each.startswith(pool.purpose) for each in needs.rerolls)
    failed = 0 if is_rerolled or pool.need in (CERTAIN, IMPOSSIBLE) else rolled - passed.dice
    for roll, uses in needs.spare_rerolls:
        while failed and roll == pool.purpose and lasting_effects.has_uses(battle, uses):
            lasting_effects.spend(battle, uses)
            named = needs._replace(effects=((roll, uses.name),) if uses.name else ())
            passed, failed = passed.plus(dice.roll_pool(table, named, pool, 1, True)), failed - 1
    return passed


def one_by_one(harm: Harm) -> Iterator[Harm]:
    yield from [Harm(0, 1)] * harm.deadly + [Harm(1)] * harm.wounds
