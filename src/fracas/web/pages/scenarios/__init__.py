"""Setting a scenario up, and weighing it."""

from fracas.web.pages.scenarios import editing, odds, opening, recruiting, setup

__all__ = ["editing", "odds", "opening", "recruiting", "setup"]
