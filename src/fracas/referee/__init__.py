"""A running fight, its journal, and the store of saved fights."""
