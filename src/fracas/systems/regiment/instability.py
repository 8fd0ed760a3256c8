"""What the undead and daemons suffer in place of a break test. Each rule gives the wounds lost."""

from typing import TYPE_CHECKING

from fracas.core.table import Table, merged
from fracas.systems.regiment.rules.leadership import commander, leadership, roll_for

if TYPE_CHECKING:
    from fracas.systems.regiment.rules.battle import Scene

EVERY_WOUND = 1_000_000


def crumble(table: Table, scene: "Scene", body: int, margin: int) -> int:
    """R14.8."""
    sheltered = commander(scene, body, "battle_standard") is not None
    table.tell(
        "crumbles", who=scene.name(body), margin=margin, battle_standard=sheltered, wounds=margin - sheltered
    )
    return margin - sheltered


def waver(table: Table, scene: "Scene", body: int, margin: int) -> int:
    """R14.9."""
    cold_blooded = scene.temper(body).cold_blooded
    return _waver(table, scene.name(body), leadership(scene, body).value, margin, cold_blooded)


@merged
def _waver(table: Table, who: str, ld: int, margin: int, cold_blooded: bool) -> int:
    total = roll_for(table, "instability test", who, cold_blooded)
    wounds = max(0, total - (ld - margin))
    table.tell(
        "instability",
        who=who,
        total=total,
        Ld=ld,
        margin=margin,
        wounds=wounds,
        banished=total > ld,
        cold=cold_blooded,
    )
    return EVERY_WOUND if total > ld else wounds
