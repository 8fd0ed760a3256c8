"""Small line drawings, on a grid of 24."""

from markupsafe import Markup

from fracas.web.views.markup import tag

_RING = "M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18"
_LENS = "M10 4a6 6 0 1 0 0 12a6 6 0 1 0 0-12M14.5 14.5L20 20"
_TRAY = "M4 16v4h16v-4"

_PATHS = {
    "add": "M12 5v14M5 12h14",
    "backspace": "M9 5h12v14H9l-6-7zM12 9l6 6M18 9l-6 6",
    "bin": "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
    "check": "M4 13l5 5L20 7",
    "close": "M6 6l12 12M18 6L6 18",
    "copy": "M8 8h12v13H8zM16 4H4v13",
    "die": "M4 4h16v16H4zM8.5 8.5v.1M12 12v.1M15.5 15.5v.1",
    "down": "M6 9l6 6l6-6",
    "download": f"M12 4v11M7 10l5 5l5-5{_TRAY}",
    "edit": "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
    "flag": "M5 21V4h14l-3 4.5l3 4.5H5",
    "forward": "M4 6l7 6l-7 6zM13 6l7 6l-7 6z",
    "gavel": "M10 7l4-4l7 7l-4 4zM13.5 10.5L4 20M13 21h8",
    "more": "M4.5 12h1M11.5 12h1M18.5 12h1",
    "next": "M9 6l6 6l-6 6",
    "page": "M6 3h8l5 5v13H6zM9 12h7M9 16h7",
    "paste": "M8 5H5v16h14V5h-3M8 3h8v4H8z",
    "pin": "M8 4h8M9 4v6l-3 4h12l-3-4V4M12 14v7",
    "play": "M7 5l12 7l-12 7z",
    "qr": "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h3v3h3v3M14 20h2",
    "redo": "M15 5l5 5l-5 5M20 10H9a5 5 0 0 0 0 10h4",
    "remove": "M5 12h14",
    "search": _LENS,
    "skip": "M6 6l9 6l-9 6zM18 6v12",
    "sliders": "M4 7h16M4 17h16M9 4v6M15 14v6",
    "stop": "M6 6h12v12H6z",
    "swap": "M16 4l4 4l-4 4M20 8H5M8 12l-4 4l4 4M4 16h15",
    "theme": f"{_RING}v18M12 7h6M12 11h8M12 15h7",
    "to down": "M12 4v16M6 14l6 6l6-6",
    "to left": "M20 12H4M10 6l-6 6l6 6",
    "to right": "M4 12h16M14 6l6 6l-6 6",
    "to up": "M12 20V4M6 10l6-6l6 6",
    "turn left": "M5 4v5h5M5 9a8 8 0 1 1-.5 5",
    "turn right": "M19 4v5h-5M19 9a8 8 0 1 0 .5 5",
    "up": "M6 15l6-6l6 6",
    "undo": "M9 5l-5 5l5 5M4 10h11a5 5 0 0 1 0 10h-4",
    "unfold": "M8 9l4-4l4 4M8 15l4 4l4-4",
    "upload": f"M12 15V4M7 9l5-5l5 5{_TRAY}",
    "zoom in": f"{_LENS}M7.5 10h5M10 7.5v5",
    "zoom out": f"{_LENS}M7.5 10h5",
}


def icon(name: str, classes: str = "") -> Markup:
    return tag(
        "svg", f"symbol {classes}", tag("path", d=_PATHS[name]), viewBox="0 0 24 24", aria_hidden="true"
    )
