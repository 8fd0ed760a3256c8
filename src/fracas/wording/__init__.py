"""Events and results as text, in the language in force."""
