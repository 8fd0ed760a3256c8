"""What a scenario may say, and reading one from pasted stat lines."""
