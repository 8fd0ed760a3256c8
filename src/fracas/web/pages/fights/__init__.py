"""Playing a fight."""

from fracas.web.pages.fights import (
    chances,
    encounter,
    game_master,
    moves,
    play,
    rule_lines,
    sequel,
    whole_form,
)

__all__ = ["chances", "encounter", "game_master", "moves", "play", "rule_lines", "sequel", "whole_form"]
