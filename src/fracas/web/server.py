"""Starts the web table: its socket, its token, and the application behind the guard."""

import os
import secrets
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address
from pathlib import Path

import ifaddr
import uvicorn
from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware

from fracas.core.errors import InputError
from fracas.core.language import _, language
from fracas.referee.store import Store, home
from fracas.service.drafts.store import DraftStore
from fracas.service.fights import Fights
from fracas.web.api import make_api
from fracas.web.calls import mount_pages
from fracas.web.guard import Guard
from fracas.web.routing import Host
from fracas.web.site import Site
from fracas.web.workers import Workers

USUAL_PORT = 8266


def listen(port: int | None, lan: bool) -> socket.socket:
    """Without a port: the usual one, or the next that is free."""
    ports = range(USUAL_PORT, USUAL_PORT + 20) if port is None else [port]
    for each in ports:
        try:
            return socket.create_server(("0.0.0.0" if lan else "127.0.0.1", each))
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
    raise InputError(
        _("port {port} cannot be used ({cause}); --port names another", port=ports[0], cause=cause)
    )


def table_token(folder: Path, fresh: bool) -> str:
    """It is kept, so that phones stay at the table through a restart."""
    path = folder / "lan-token"
    with suppress(OSError, ValueError):
        if not fresh and len(kept := path.read_text(encoding="ascii").strip()) >= 22 and kept.isalnum():
            return kept
    token = secrets.token_hex(16)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.touch(0o600)
        path.write_text(token, encoding="ascii")
    except OSError as error:
        raise InputError(_("{path} cannot be written ({cause})", path=path, cause=error.strerror)) from None
    return token


def lan_addresses() -> list[str]:
    """This computer's, with those of a home network first."""
    own = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
    usable = [each for each in own if not (ip_address(each).is_loopback or ip_address(each).is_link_local)]
    return sorted(usable, key=lambda each: (not each.startswith("192.168."), not each.startswith("10.")))


def serve(port: int | None, lan: bool, new_token: bool, ready: Callable[[str, list[str]], None]) -> None:
    """Runs until it is interrupted. `ready` is given this computer's link, and those for phones."""
    with listen(port, lan) as listener:
        port, token = listener.getsockname()[1], table_token(home(), new_token) if lan else None
        ending = f":{port}/" + (f"?token={token}" if token else "")
        links = [f"http://{address}{ending}" for address in lan_addresses()] if lan else []
        host, workers = Host(Fights(Store()), DraftStore(home()), links if lan else None), Workers()

        @asynccontextmanager
        async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
            workers.warm_up()
            ready(f"http://127.0.0.1{ending}", links)
            try:
                yield
            finally:
                workers.close()

        app = FastAPI(lifespan=lifespan, openapi_url=None)
        app.mount("/api", GZipMiddleware(make_api(host.fights, workers)))
        mount_pages(app, Site(host), workers, lambda: server.should_exit)
        config = uvicorn.Config(
            Guard(app, token, language()),
            log_level="warning",
            proxy_headers=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=2,
        )
        server: uvicorn.Server = uvicorn.Server(config)
        server.run([listener])
