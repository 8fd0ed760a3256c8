"""How a fighter's action is picked: by the tactics of F7, or by a player."""
