"""Setting a scenario up, and weighing it."""

from fracas.web.pages.scenarios import editing, odds, opening, recruiting, setup, tabletop

__all__ = ["editing", "odds", "opening", "recruiting", "setup", "tabletop"]
