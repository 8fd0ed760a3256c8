"""Reads what users bring: scenario files and fights typed on the command line."""
