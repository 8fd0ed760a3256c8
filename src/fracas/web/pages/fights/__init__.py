"""Playing a fight."""

from fracas.web.pages.fights import chances, game_master, moves, play, rule_lines, sequel, whole_form

__all__ = ["chances", "game_master", "moves", "play", "rule_lines", "sequel", "whole_form"]
