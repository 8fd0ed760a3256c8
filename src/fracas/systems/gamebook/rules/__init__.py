"""The rules of a melee's round: pairing off, exchanges, wounds and special enemies."""
