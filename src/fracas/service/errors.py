"""The error that a front end tells apart from other bad input."""

from fracas.core.errors import InputError


class NotFound(InputError):
    """There is no such fight, scenario or rule."""
