"""R18.13 and R18.14. Standards that are lost or captured."""

from fracas.core.table import Table
from fracas.systems.regiment.rules.battle import Scene


def takers(scene: Scene, pursuits: dict[int, int]) -> dict[int, int | None]:
    """The enemy who would take each body's standards: one that pursues it, or else one that slew it."""
    found = {}
    for body in {*scene.broken, *scene.fallen, *(scene.armies.parts[part].body for part in scene.bearers)}:
        pursuing = [each for each, quarry in pursuits.items() if quarry == body]
        enemies = pursuing if body in scene.broken else pursuing or scene.enemies(body)
        found[body] = max(enemies, key=scene.strength, default=None)
    return found


def take_standards(table: Table, scene: Scene, takers: dict[int, int | None]) -> None:
    for body in sorted({*scene.broken, *scene.fallen}):
        status = scene.units[body]
        if standards := status.standard + status.trophies:
            scene.change(body, standard=False, trophies=0)
            _take(table, scene, scene.name(body), standards, takers[body])
            if status.standard and takers[body] is not None:
                table.tally("captured", body)
    # A battle standard is taken only from a bearer who is slain or run down.
    for bearer in (scene.armies.parts[part] for part in scene.bearers):
        if not scene.wounds[bearer.index] or scene.units[bearer.body].fate == "run_down":
            _take(table, scene, bearer.label, 1, takers[bearer.body])


def _take(table: Table, scene: Scene, loser: str, standards: int, taker: int | None) -> None:
    table.tell(
        "standard_lost", who=loser, by=None if taker is None else scene.name(taker), standards=standards
    )
    if taker is not None:
        scene.change(taker, trophies=scene.units[taker].trophies + standards)
