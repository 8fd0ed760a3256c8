"""Distances and the map, which know nothing of fighters."""
