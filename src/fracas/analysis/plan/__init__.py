"""The battle plan: who should fight whom, by the victory points that each fight is worth."""
