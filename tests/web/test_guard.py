"""Every request here goes to the test's own server on the loopback; only its headers name other sites."""

import pytest

from fracas.web.server import listen
from serving import Server


def test_it_listens_on_the_loopback_and_says_when_a_port_is_taken(cli):
    with listen(0, lan=False) as listener:
        address, port = listener.getsockname()
        run = cli("serve", "--port", port, "--no-browser")
    assert (address, run.code) == ("127.0.0.1", 2)
    assert f"port {port} cannot be used" in run.err


@pytest.mark.parametrize("path", ["/", "/api/fights", "/static/icon.svg", "/static/page.js"])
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


def test_so_are_they_on_the_pages_calls(server):
    call = {"page": "/"}
    assert server.http.post("/call/page", json=call, headers={"origin": server.url}).json()["status"] == 200
    assert (
        server.http.post("/call/page", json=call, headers={"origin": "http://elsewhere.test"}).status_code
        == 403
    )
    assert server.http.post("/call/page", json={"page": 1}).status_code == 400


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
        for path in ("/", "/?token=", "/?token=é", "/api/fights", "/static/icon.svg", "/static/page.js"):
            assert server.http.get(path).status_code == 401
        assert server.http.post("/call/page", json={"page": "/"}).status_code == 401
        assert server.http.get("/api/fights", headers=bearer).status_code == 200
        assert server.http.get("/", headers=bearer | {"host": "elsewhere.test"}).status_code == 403
        # The link leaves a cookie, and takes the token out of the address.
        assert str(server.http.get(server.link, follow_redirects=True).url) == server.url + "/"
        assert server.http.get("/api/fights").status_code == 200
        server.kill()
        assert server.start("--new-token").token != token
        assert server.http.get("/api/fights", headers=bearer).status_code == 401
