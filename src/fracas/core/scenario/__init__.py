"""Scenarios: their models, how typed ones are normalised and checked, and changes to them."""
