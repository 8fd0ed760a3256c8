"""Hypothesis scenarios, in a module for each system: `tiny`, `small` and `any_size`."""
