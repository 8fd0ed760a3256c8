"""Best play, the odds of each option at a choice, and the luck report."""
