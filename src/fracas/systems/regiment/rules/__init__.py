"""The rules that the steps call on, a module for each topic."""
