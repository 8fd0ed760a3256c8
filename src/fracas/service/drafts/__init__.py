"""Scenarios as forms: their fields, the drafts that fill them, and the store that keeps drafts."""
