"""Starting an adventure, and writing one."""

from fracas.web.pages.adventures import hero

__all__ = ["hero"]
