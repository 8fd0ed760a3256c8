"""What a player settles before the fighting: the options of one fight, and the deployment of an army."""

from fracas.core.plugins.planner import Planner
from fracas.systems.regiment.plans.options import plans

__all__ = ["planner", "plans"]


def planner() -> Planner:
    from fracas.systems.regiment.plans.planning import RegimentPlanner

    return RegimentPlanner()
