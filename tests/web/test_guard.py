"""Every request here goes to the test's own server on the loopback; only its headers name other sites."""

import socket

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from fracas.web.server import listen
from serving import Server

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport="


def websocket_status(server, host=None, **options):
    with socket.create_connection(("127.0.0.1", server.port)) as own:
        try:
            with connect(f"ws://{host or '127.0.0.1'}:{server.port}{SOCKET}websocket", sock=own, **options):
                return 101
        except InvalidStatus as refusal:
            return refusal.response.status_code


def test_it_listens_on_the_loopback_and_says_when_a_port_is_taken(cli):
    with listen(0, lan=False) as listener:
        address, port = listener.getsockname()
        run = cli("serve", "--port", port, "--no-browser")
    assert (address, run.code) == ("127.0.0.1", 2)
    assert f"port {port} cannot be used" in run.err


@pytest.mark.parametrize("path", ["/", "/api/fights", "/static/icon.svg", SOCKET + "polling"])
def test_foreign_hosts_and_origins_are_refused(server, path):
    own = f"localhost:{server.port}"
    assert server.http.get(path, headers={"host": own, "origin": f"http://{own}"}).status_code == 200
    for headers in (
        {"host": "elsewhere.test"},
        {"host": f"localhost.elsewhere.test:{server.port}"},
        {"host": f"localhost:{server.port}@elsewhere.test"},
        {"origin": "http://elsewhere.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"},
    ):
        assert server.http.get(path, headers=headers).status_code == 403, headers


def test_so_are_they_on_the_websocket(server):
    assert websocket_status(server, origin=server.url) == 101
    assert websocket_status(server, origin="http://elsewhere.test") == 403
    assert websocket_status(server, host="elsewhere.test") == 403


def test_a_body_of_no_stated_length_is_held_to_the_limit(server):
    assert server.http.post("/api/odds", content=iter([b" " * 600_000] * 2)).status_code == 413


def test_a_missing_page_says_so_in_the_browsers_language(server):
    reply = server.http.get("/fights/123456", headers={"accept-language": "de, es-MX;q=0.8"})
    assert reply.status_code == 404
    assert "combate 123456" in reply.text
    assert server.http.get(server.url + "//elsewhere.test/?lang=en").headers["location"] == "/elsewhere.test/"


def test_on_a_network_everything_needs_the_token(tmp_path):
    with Server(tmp_path, "--lan") as server:
        token, bearer = server.token, {"authorization": f"Bearer {server.token}"}
        for path in ("/", "/?token=", "/?token=é", "/api/fights", "/static/icon.svg", SOCKET + "polling"):
            assert server.http.get(path).status_code == 401
        assert websocket_status(server) == 403
        assert websocket_status(server, additional_headers=bearer) == 101
        assert server.http.get("/api/fights", headers=bearer).status_code == 200
        assert server.http.get("/", headers=bearer | {"host": "elsewhere.test"}).status_code == 403
        # The link leaves a cookie, and takes the token out of the address.
        assert str(server.http.get(server.link, follow_redirects=True).url) == server.url + "/"
        assert server.http.get("/api/fights").status_code == 200
        server.kill()
        assert server.start("--new-token").token != token
        assert server.http.get("/api/fights", headers=bearer).status_code == 401
