"""A firefight in words: narration, prompts and the terminal's map."""
