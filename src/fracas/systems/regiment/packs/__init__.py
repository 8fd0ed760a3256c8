"""What the names in army lists mean: one file of data for the rulebook, and one for each army."""
