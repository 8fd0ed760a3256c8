"""The close-combat phase of Warhammer, 6th edition. docs/regiment.md numbers the rules."""
