"""The rules, F1 to F7, each asking the table for its dice and its choices."""
