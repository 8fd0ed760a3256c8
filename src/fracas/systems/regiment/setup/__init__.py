"""Turns a scenario into armies, and sets them out on the table."""
