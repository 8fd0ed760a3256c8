"""Events, prompts and assumptions in words."""
