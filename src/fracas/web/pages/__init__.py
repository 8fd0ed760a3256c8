"""The pages. Each module or package here answers the addresses that start with its name."""
