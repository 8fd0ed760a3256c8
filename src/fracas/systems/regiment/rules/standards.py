"""Standards that are lost or captured. R18.13, R18.14."""

from fracas.core.table import Table
from fracas.systems.regiment.rules.battle import Battle


def takers(battle: Battle, pursuits: dict[int, int]) -> dict[int, int | None]:
    """The enemy who would take each body's standards: one that pursues it, or else one that slew it."""
    found = {}
    for body in {
        *battle.broken,
        *battle.wiped_out,
        *(battle.armies.parts[part].body for part in battle.bearers),
    }:
        pursuing = [each for each, quarry in pursuits.items() if quarry == body]
        enemies = pursuing if body in battle.broken else pursuing or battle.enemies(body)
        found[body] = max(enemies, key=battle.strength, default=None)
    return found


def take_standards(table: Table, battle: Battle, takers: dict[int, int | None]) -> None:
    """A unit that breaks or is wiped out loses its standard and its trophies. R18.13, R18.14."""
    for body in sorted({*battle.broken, *battle.wiped_out}):
        status = battle.statuses[body]
        if standards := status.standard + status.trophies:
            battle.change(body, standard=False, trophies=0)
            _take(table, battle, battle.name(body), standards, takers[body])
            if status.standard and takers[body] is not None:
                table.tally("captured", body)
            for _trophy in range(status.trophies):
                table.tally("lost_trophy", body)
    # A battle standard is taken only from a bearer who is slain or run down.
    for bearer in (battle.armies.parts[part] for part in battle.bearers):
        if not battle.wounds[bearer.index] or battle.statuses[bearer.body].fate == "run_down":
            _take(table, battle, bearer.label, 1, takers[bearer.body])
            if takers[bearer.body] is not None:
                table.tally("captured_battle_standard", bearer.body)


def _take(table: Table, battle: Battle, loser: str, standards: int, taker: int | None) -> None:
    table.tell(
        "standard_lost", who=loser, by=None if taker is None else battle.name(taker), standards=standards
    )
    if taker is not None:
        battle.change(taker, trophies=battle.statuses[taker].trophies + standards)
