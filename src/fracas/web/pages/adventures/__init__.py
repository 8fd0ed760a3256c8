"""Starting an adventure, and writing one."""

from fracas.web.pages.adventures import editor, hero

__all__ = ["editor", "hero"]
