"""What a fight costs each side in victory points. A3.11."""

from collections.abc import Sequence
from math import ceil, prod

from fracas.core.events import Json
from fracas.core.game import Tallies
from fracas.core.plugins.planner import ScoredGame
from fracas.systems.regiment.game import Regiments
from fracas.systems.regiment.phase import State, board_of
from fracas.systems.regiment.scenario.units import Unit
from fracas.systems.regiment.state import Wounds
from fracas.systems.regiment.text import charge_report
from fracas.systems.regiment.troops import Part

FOR_THE_GENERAL = FOR_A_STANDARD = 100
IF_UNPRICED = 100  # the cost of a unit whose list gives none


def cost_of(entry: Unit) -> int:
    return IF_UNPRICED if entry.points is None else ceil(entry.points)


def given_up(parts: Sequence[Part], wounds: Wounds, stands: bool) -> int:
    """By one entry. A rider and his monster count apart, and share its cost by their Wounds. A3.11."""
    entry = parts[0].entry
    if entry.rides_monster:
        monster, rider = parts
        share = round(cost_of(entry) * monster.W / (monster.W + rider.W))
        points = _share_lost([monster], share, wounds, stands)
        points += _share_lost([rider], cost_of(entry) - share, wounds, stands)
    else:
        points = _share_lost(parts, cost_of(entry), wounds, stands)
    return points + FOR_THE_GENERAL * (entry.general and not (stands and wounds[parts[-1].index]))


def _share_lost(parts: Sequence[Part], cost: int, wounds: Wounds, stands: bool) -> int:
    """All of its cost if it is destroyed or has fled, and half if it is below half strength. A3.11."""
    first = parts[0]
    if first.kind == "character" or first.is_chariot or first.troop_type == "monster":
        own = [part for part in parts if part.troop_type == first.troop_type]  # and not a monster's handlers
        left, full = sum(wounds[part.index] for part in own), sum(part.models * part.W for part in own)
    else:
        left, full = sum(part.models_left(wounds) for part in parts), sum(part.models for part in parts)
    if not (stands and left):
        return cost
    return ceil(cost / 2) if 2 * left < full and first.troop_type != "war machine" else 0


def _standard_counts(entry: Unit) -> bool:
    """A peasants' standard is worth nothing. A3.11."""
    return "standard" in entry.command and "peasant" not in entry.keywords


class ScoredRegiments(Regiments, ScoredGame[State]):
    """The same fight, but each standing gives the victory points given up in place of the models left."""

    def standing(self, state: State) -> list[tuple[str, int]]:
        board, standings = board_of(state), []
        for parts in self._parts:
            fate = board.statuses[parts[0].body].fate
            standings.append((str(fate), given_up(parts, board.wounds, fate == "standing")))
        return standings

    def report(self, whole: Tallies, first_round: Tallies) -> Json:
        """A captured standard counts for as long as its captors keep it. R18.14."""
        standards = [0.0, 0.0]
        for body in self.field.armies.bodies:
            standards[body.side] += whole.get(("captured", body.index), 0) * _standard_counts(body.entry)
            standards[body.side] += whole.get(("captured_battle_standard", body.index), 0)
            standards[1 - body.side] -= whole.get(("lost_trophy", body.index), 0)
        charges = charge_report.report(self.field.armies, self.start, whole).get("charges")
        return {
            "other_points": [FOR_A_STANDARD * max(0.0, each) for each in standards],
            "made": charges[0]["made"] if charges else 1.0,
        }

    def charted(self, report: Json) -> Json:
        return {}

    def assumptions(self) -> list[str]:
        return []

    def size(self) -> int:
        """Each character makes about four times the work, as there are more ways to line up."""
        characters = sum(part.kind == "character" for part in self.field.armies.parts)
        return prod(wounds + 1 for wounds in self.start.wounds) << 2 * characters

    def stakes(self, side: int) -> int:
        return sum(
            cost_of(entry)
            + FOR_THE_GENERAL * entry.general
            + FOR_A_STANDARD * (entry.battle_standard + _standard_counts(entry))
            for entry in self.scenario.side[side].unit
        )
