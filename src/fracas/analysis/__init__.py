"""Odds, exact and sampled."""
