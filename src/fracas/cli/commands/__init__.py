"""One file for each command. Its `run` declares the flags and does the work."""
