"""R11. Issuing, accepting and refusing a challenge, and whom it leaves each model to fight."""

from collections.abc import Sequence

from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.geometry.contact import Knot, Sight
from fracas.systems.regiment.rules.combat import Combat
from fracas.systems.regiment.state import FRONT, Duel, Wounds
from fracas.systems.regiment.troops import Armies, Part


def tactic_of(armies: Armies, part: Part, name: str) -> str:
    """A character follows his unit's tactic, unless he has his own."""
    own = part.sheet.tactics
    tactic: str = getattr(
        own if name in own.model_fields_set else armies.bodies[part.body].sheet.tactics, name
    )
    return tactic


def _contenders(combat: Combat) -> list[list[Part]]:
    """R11.2. Those of each side who touch an enemy, characters first."""
    if "contenders" not in combat.known:
        touching = {model.part for model in combat.touching}
        parts = [combat.armies.parts[part] for part in sorted(combat.living)]
        able = [p for p in parts if p.kind != "troopers" and (p.index in touching or p.rides in touching)]
        able.sort(key=lambda part: part.kind == "champion")
        combat.known["contenders"] = [[part for part in able if part.side == side] for side in (0, 1)]
    contenders: list[list[Part]] = combat.known["contenders"]
    return contenders


def _may_refuse(combat: Combat, parts: Sequence[Part]) -> bool:
    """R11.4. Everyone who could accept needs an unengaged place to go to."""
    for part in parts:
        engaged = sum(
            model.body == part.body
            and model.cell[0] >= 0
            and combat.armies.parts[model.part].kind == "troopers"
            for model in combat.touching
        )
        if combat.musters[part.body].troopers - combat.units[part.body].lapping <= engaged:
            return False
    return True


def _choice(purpose: str, side: int, who: str, parts: Sequence[Part], otherwise: str) -> Choice[Part | None]:
    options: list[Option[Part | None]] = [Option(part.label, part) for part in parts]
    return Choice(purpose, side, who, options + [Option(otherwise, None)] * bool(otherwise))


def challenge(table: Table, combat: Combat, wounds: Wounds, turn: int) -> tuple[Duel | None, int | None]:
    """R11.1 to R11.4. The duel, or else whoever is sent to the back."""
    armies = combat.armies
    if len({armies.parts[part].side for part in combat.living if armies.parts[part].kind != "troopers"}) < 2:
        return None, None
    contenders = _contenders(combat)
    if not (contenders[0] and contenders[1]):
        return None, None
    able = [[part for part in side if wounds[part.index]] for side in contenders]
    for side in (turn, 1 - turn) if all(able) else ():
        keen = next((part for part in able[side] if tactic_of(armies, part, "challenge") == "issue"), None)
        challenger = table.choose(
            keen, _choice, "challenge", side, armies.sides[side], able[side], "no challenge"
        )
        if challenger is None:
            continue
        table.tell("challenge", who=challenger.label)
        enemies = able[1 - side]
        may_refuse = _may_refuse(combat, enemies)
        willing = [part for part in enemies if tactic_of(armies, part, "challenge") != "refuse"]
        tactic = willing[0] if willing else None if may_refuse else enemies[0]
        accepter = table.choose(
            tactic, _choice, "accept", 1 - side, challenger.label, enemies, "refuse" * may_refuse
        )
        if accepter:
            table.tell("accepted", who=accepter.label, challenger=challenger.label, must=not may_refuse)
            return Duel(challenger.index, accepter.index), None
        first: Part | None = enemies[0]
        retired = table.choose(first, _choice, "retire", side, challenger.label, enemies, "") or enemies[0]
        table.tell("refused", who=retired.label, side=armies.sides[1 - side])
        return None, retired.index
    return None, None


def apart(combat: Combat, knots: list[Knot], duel: Duel, living: frozenset[int]) -> list[Knot]:
    """R11.5 and R11.10. The duellists attack only each other, and nobody else attacks them."""
    parts, duellists = combat.armies.parts, combat.duellists(duel)
    kept = []
    for own, other in (duel, duel[::-1]):
        body = parts[other].body
        seen = [sight for knot in knots if knot.part == own for sight in knot.sights if sight.body == body]
        sight = seen[0] if seen else Sight(FRONT, body, FRONT, other)
        sights = tuple(sight._replace(part=part) for part in combat.party(other) if part in living)
        kept += [Knot(part, 1, sights) for part in combat.party(own) if part in living]
    for knot in knots:
        if knot.part not in duellists:
            sights = tuple(sight for sight in knot.sights if sight.part not in duellists)
            if not sights and any(parts[part].rides == knot.part for part in duel):
                # His chariot may attack a single model, there being no unit for it to fight.
                sights = tuple(s for s in knot.sights if set(combat.musters[s.body].living) <= set(duellists))
            kept.append(knot._replace(sights=sights))
    return sorted(kept)
