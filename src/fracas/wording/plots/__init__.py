"""Plots, as PNG or SVG. Importing any module here loads Matplotlib."""
