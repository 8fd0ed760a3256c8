"""Adventures: a run of encounters, for any system that can carry its survivors on."""
