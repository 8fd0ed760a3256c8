"""Playing a fight."""

from fracas.web.pages.fights import chances, game_master, moves, play, sequel

__all__ = ["chances", "game_master", "moves", "play", "sequel"]
