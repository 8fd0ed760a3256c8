"""Scenarios as forms: their fields, the drafts that fill them, and where drafts are kept."""
