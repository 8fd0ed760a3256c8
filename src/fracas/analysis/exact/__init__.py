"""Exact odds: the table that tries every answer, and the solver that follows it through a fight."""
