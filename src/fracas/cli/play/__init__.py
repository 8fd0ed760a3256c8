"""A fight at the terminal."""
