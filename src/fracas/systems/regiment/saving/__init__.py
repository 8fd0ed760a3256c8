"""A fight's state as a scenario, and a game master's changes carried back into it."""
