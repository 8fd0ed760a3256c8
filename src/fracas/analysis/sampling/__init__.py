"""Sampled odds: the table that draws one answer, and what plays many fights with it."""
