"""R2.3, R10.6 to R10.8 and R14.7. Whose Leadership a body uses, and how it tests."""

from typing import TYPE_CHECKING, NamedTuple

from fracas.core.table import Table, merged
from fracas.systems.regiment.geometry.formation import formation_of
from fracas.systems.regiment.troops import Part

if TYPE_CHECKING:
    from fracas.systems.regiment.rules.battle import Scene

COMMAND_RANGE = 12


class Leadership(NamedTuple):
    value: int
    lender: str | None = None  # the character whose it is


class Test(NamedTuple):
    purpose: str
    who: str
    leadership: Leadership
    margin: int = 0
    cold_blooded: bool = False
    reroll: bool = False
    double_one_holds: bool = False

    @property
    def need(self) -> int:
        return max(self.leadership.value - self.margin, 2 if self.double_one_holds else 0)


def value_of(scene: "Scene", part: Part) -> int:
    bonus = scene.part_temper(part.index).Ld if scene.bodies[part.body].has_effects else 0
    return min(10, max(0, part.Ld + bonus))


def _leads(scene: "Scene", part: Part) -> bool:
    """A character outside the front rank lends no Leadership (R10.6)."""
    body, muster = scene.bodies[part.body], scene.muster(part.body)
    if part.kind != "character" or part.rides is not None or len(muster.living) == 1:
        return True
    retired = next((each for each in scene.retired if each in muster.living), None)
    return part.index in formation_of(body, scene.units[part.body], muster, retired).rows[0]


def leaders(scene: "Scene", body: int) -> list[Part]:
    """Those of a body whose Leadership it may use."""
    parts = [scene.armies.parts[part] for part in scene.footing(body).living]
    return [part for part in parts if _leads(scene, part)] or parts


def commander(scene: "Scene", body: int, office: str) -> Part | None:
    """The general or the battle standard, if in range. One whose unit has broken is as good as fleeing."""
    for part in scene.armies.officers[scene.side(body)]:
        serves = scene.wounds[part.index] and scene.stands(part.body) and part.index not in scene.retired
        if serves and getattr(part.sheet, office) and scene.is_within(COMMAND_RANGE, body, part.body):
            return part
    return None


def best_of(scene: "Scene", body: int, parts: list[Part]) -> Leadership:
    value, best = max(((value_of(scene, part), part) for part in parts), key=lambda each: each[0])
    lent = best.kind == "character" and best.sheet is not scene.bodies[body].sheet
    return Leadership(value, best.label if lent else None)


def leadership(scene: "Scene", body: int) -> Leadership:
    parts, general = leaders(scene, body), commander(scene, body, "general")
    return best_of(scene, body, [*parts, general] if general and _leads(scene, general) else parts)


def plain_test(table: Table, scene: "Scene", body: int, purpose: str) -> bool:
    """One with no margin, which the battle standard does not help."""
    temper = scene.temper(body)
    reroll = f"{purpose}s" in temper.rerolls
    return passes(
        table, Test(purpose, scene.name(body), leadership(scene, body), 0, temper.cold_blooded, reroll)
    )


def roll_for(table: Table, purpose: str, who: str, cold_blooded: bool) -> int:
    return sum(table.faces(3, purpose, who)[:2]) if cold_blooded else table.roll(2, purpose, who)


def passes(table: Table, test: Test) -> bool:
    if table.narrating:
        return _passes(table, test)
    # Stripped of its reasons, so that tests with the same need share what is known of their rolls.
    need = test.need
    return need >= 2 and _passes(table, Test("", "", Leadership(need), 0, test.cold_blooded, test.reroll))


@merged
def _passes(table: Table, test: Test) -> bool:
    if (need := test.need) < 2:
        table.tell("hopeless_test", **_told(test))
        return False
    for again in (False, True)[: 1 + test.reroll]:
        purpose = f"{test.purpose} again" if again else test.purpose
        total = roll_for(table, purpose, test.who, test.cold_blooded)
        if table.narrating:
            told = _told(test)
            table.tell("test", total=total, passed=total <= need, again=again, cold=test.cold_blooded, **told)
        if total <= need:
            return True
    return False


def _told(test: Test) -> dict[str, object]:
    told = {"purpose": test.purpose, "who": test.who, "Ld": test.leadership.value, "margin": test.margin}
    return told | {"lender": test.leadership.lender, "need": test.need}
