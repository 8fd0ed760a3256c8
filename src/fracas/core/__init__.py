"""Tables, dice, events and the rule-system protocol. Nothing here knows a game."""
