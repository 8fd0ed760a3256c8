"""Where each special rule enters itself."""

from functools import partial

from fracas.systems.regiment.hooks import SpecialRule, register

SPECIAL_RULES: dict[str, SpecialRule] = {}
special_rule = partial(register, SPECIAL_RULES)
