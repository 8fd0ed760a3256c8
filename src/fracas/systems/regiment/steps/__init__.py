"""The seven steps of a combat phase, and what comes between two phases."""
