"""The armies that a player keeps: deploying one, a charge between two, and the battle plan."""

from fracas.web.pages.armies import army, charge, plan

__all__ = ["army", "charge", "plan"]
