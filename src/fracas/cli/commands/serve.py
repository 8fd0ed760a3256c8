"""Opens the web table."""

import os
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

from fracas.cli.flags import flag
from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.scenario.validate import whole_number


def run(
    port: Annotated[int | None, flag("--port", _("Listen on this port; 0 takes any free one."), "N")] = None,
    no_browser: Annotated[bool, flag("--no-browser", _("Only print the address."))] = False,
    lan: Annotated[bool, flag("--lan", _("Let phones on this network join, with a token."))] = False,
    new_token: Annotated[bool, flag("--new-token", _("Shut out whoever had the earlier link."))] = False,
) -> None:
    whole_number("--port", port, 0, 65535)
    if new_token and not lan:
        raise InputError(_("--new-token needs --lan"))
    from fracas.web import server

    def ready(own: str, for_phones: list[str]) -> None:
        print(_("Fracas is at {address}", address=own))
        if for_phones:
            import segno

            print(_("Phones on this network can join. Whoever has the link can see and change every fight:"))
            print(*for_phones, sep="\n")
            segno.make(for_phones[0]).terminal(compact=True)
        elif lan:
            print(_("This computer is on no network, so no phone can join yet."))
        print(_("Ctrl-C stops it. Everything is saved as you go."))
        sys.stdout.flush()
        if not no_browser and _has_a_screen():
            threading.Thread(target=webbrowser.open, args=(own,), daemon=True).start()

    with suppress(KeyboardInterrupt):
        server.serve(port, lan, new_token, ready)


def _has_a_screen() -> bool:
    """Without one, a text browser would take the terminal over."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
