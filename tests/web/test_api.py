import asyncio
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import fracas
from fracas.referee.store import Store
from fracas.service import jobs, models
from fracas.service.fights import Fights
from fracas.systems import system_named, system_names
from fracas.web.api import make_api
from fracas.web.workers import Workers
from helpers import CASES, TESTS, gamebook

DUEL = gamebook([(10, 4)], [(8, 4)]).to_dict()
# With special rules no kernel takes it, so a million samples last for many minutes.
ENDLESS = gamebook([(9, 900, {"skill_drain": 1})] * 3, [(9, 900, {"kills_after_wins": 90})] * 3).to_dict()


def new_fight(server, scenario=DUEL):
    reply = server.http.post("/api/fights?seed=7", json=scenario)
    assert reply.status_code == 201, reply.text
    return reply.json()


@pytest.mark.parametrize("system", system_names())
def test_odds_are_those_of_the_library_and_fit_their_description(server, system):
    scenario = fracas.load(system_named(system).folder / "starter.toml")
    reply = server.http.post("/api/odds?method=sampled&samples=40&seed=3&rounds=2", json=scenario.to_dict())
    assert reply.json() == fracas.odds(scenario, 2, "sampled", samples=40, seed=3).to_dict()
    models.Odds.model_validate(reply.json())
    models.Fight.model_validate(new_fight(server, scenario.to_dict()))


def test_a_rule_is_read_by_its_number(server, cli):
    assert (
        server.http.get("/api/rules/R13.2?lang=fr").json()
        == cli("rule", "R13.2", "--json", "--lang", "fr").json
    )
    reply = server.http.get("/api/rules/R13.99")
    assert (
        reply.status_code,
        "Did you mean" in models.Error.model_validate(reply.json(), extra="forbid").error,
    ) == (404, True)


def test_a_toml_body_and_best_play(server):
    path = CASES / "gamebook-luck.toml"
    reply = server.http.post("/api/odds?best=true", content=path.read_bytes())
    assert reply.json()["wins"] == pytest.approx(fracas.odds(fracas.load(path), best=True).wins)


def test_a_fight_is_answered_undone_and_read(server):
    fight = new_fight(server)
    at = f"/api/fights/{fight['id']}"
    for answer in ([1, 1], {"total": 12}):
        fight = server.http.post(
            f"{at}/answer", json={"prompt": fight["pending"]["id"], "answer": answer}
        ).json()
    # The enemy rolls first: 2 + 8 against 12 + 10.
    assert [each["remaining"] for each in fight["combatants"].values()] == [4, 2]
    assert server.http.get(at).json() == fight
    undone = server.http.post(f"{at}/undo", json={"revision": fight["revision"]}).json()
    assert (undone["combatants"]["X"]["remaining"], undone["can_redo"]) == (4, True)
    redone = server.http.post(f"{at}/redo", json={"revision": undone["revision"]}).json()
    assert redone["events"] == fight["events"]
    # A needs one exchange and X two. Of the 1296 rolls, A wins 861 and X 310.
    assert server.http.get(f"{at}/odds").json()["wins"]["Enemy"] == pytest.approx((310 / 1171) ** 2)
    assert fight["id"] in [each["id"] for each in server.http.get("/api/fights").json()["fights"]]


def test_of_many_answers_to_one_prompt_only_one_is_taken(server):
    fight = new_fight(server)
    at, body = f"/api/fights/{fight['id']}", {"prompt": fight["pending"]["id"]}
    with ThreadPoolExecutor(6) as pool:
        statuses = pool.map(lambda _n: server.http.post(f"{at}/answer", json=body).status_code, range(6))
    assert sorted(statuses) == [200] + [409] * 5
    assert server.http.post(f"{at}/undo", json={"revision": fight["revision"]}).status_code == 409
    assert server.http.get(at).json()["revision"] == fight["revision"] + 1


def test_the_terminal_plays_the_same_fights(server, cli, monkeypatch):
    monkeypatch.setenv("FRACAS_HOME", str(server.home))
    fight = new_fight(server)
    played = cli("resume", fight["id"], "--dice", "1 1 6 6", "--json").json
    at = f"/api/fights/{fight['id']}"
    assert server.http.post(f"{at}/answer", json={"prompt": fight["pending"]["id"]}).status_code == 409
    assert server.http.get(at).json()["events"] == played["events"]


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("odds", "", 400, "the body: it is empty"),
        ("odds", '{"system": ', 400, "not valid JSON"),
        ("odds", '"cave-drake"', 400, "the body"),
        ("odds", '[{"system": "gamebook"}]', 400, "a scenario is a table"),
        ("odds", '{"a":' + "[" * 50_000, 400, "nested"),
        ("odds", b"\xff\xfe\x00\xd8", 400, "not a text file"),
        ("odds", {"system": "gamebok"}, 400, 'Did you mean "gamebook"'),
        ("odds", json.dumps(DUEL).replace('"skill": 10', '"skill": NaN'), 400, 'fighter "A": skill'),
        ("fights", json.dumps(DUEL).replace('"A"', '"\\ud800"'), 400, "name"),
        ("fights", json.dumps(DUEL).replace('"skill": 10', '"from": "mine.toml"'), 400, "from"),
        ("odds?samples=1000001", DUEL, 400, "samples: must be at most 1000000"),
        ("odds?rounds=x", DUEL, 400, "rounds: must be a whole number"),
        ("odds?method=quick", DUEL, 400, "method: unknown value"),
        ("odds?round=1", DUEL, 400, 'Did you mean "rounds"'),
        ("odds?lang=fr", {"system": "x"}, 400, "inconnu"),
        ("odds", " " * 1_000_001, 413, "limit of 1 MB"),
        ("chances", DUEL, 404, "no such route"),
        ("fights/99999999999999999999999/undo", {}, 404, "no fight"),
        ("fights/ID/answer", {"answer": [3, 4]}, 400, "give its revision"),
        ("fights/ID/answer", {"revision": 1, "answer": [3, 7]}, 400, "1 to 6, not 7"),
        ("fights/ID/answer", {"revision": 1, "anwser": [3, 4]}, 400, 'Did you mean "answer"'),
        ("fights/ID/answer", {"revision": "new"}, 400, "revision: must be a whole number"),
        ("fights/ID/undo", {"revision": 1}, 400, "nothing to undo"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_refused_with_its_cause(server, route, body, status, cause):
    fight = new_fight(server)
    content = json.dumps(body) if isinstance(body, dict) else body
    reply = server.http.post("/api/" + route.replace("ID", str(fight["id"])), content=content)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text
    assert server.http.get(f"/api/fights/{fight['id']}").json() == fight


def test_the_description_is_whole_and_the_manual_lists_each_route(server):
    described = server.http.get("/api/openapi.json").json()
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(described))) <= set(
        described["components"]["schemas"]
    )
    assert {"play", "intervals"} <= set(described["components"]["schemas"]["Odds"]["properties"])
    routes = {f"{verb.upper()} /api{path}" for path, verbs in described["paths"].items() for verb in verbs}
    manual = (TESTS.parent / "docs" / "web.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `((?:GET|POST|DELETE) /api\S+)`", manual, re.MULTILINE)) == routes


def run_apart(work):
    """In a thread of its own, since Playwright may have an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()


def test_heavy_work_holds_nobody_up_and_can_be_dropped():
    async def run(workers):
        heavy = asyncio.create_task(workers.result(jobs.odds, {"scenario": ENDLESS}, {"samples": 10**6}))
        light = await workers.result(jobs.odds, {"scenario": DUEL}, {})
        assert (light.method, heavy.done()) == ("exact", False)
        heavy.cancel()
        await asyncio.gather(heavy, return_exceptions=True)
        # Whichever workers take these, no result of the dropped job comes out of them.
        again = (workers.result(jobs.odds, {"scenario": DUEL}, {}) for _n in range(2))
        assert await asyncio.gather(*again) == [light, light]

    workers = Workers(most_seconds=600)
    try:
        run_apart(run(workers))
    finally:
        workers.close()


def test_a_light_request_is_answered_before_the_heavy_ones_ahead_of_it(home):
    async def run(workers):
        transport = httpx.ASGITransport(make_api(Fights(Store(home)), workers))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            # Three take the API's places, and the fourth must not keep the place for light work.
            heavy = [
                asyncio.create_task(client.post("/odds?samples=1000000", json=ENDLESS)) for _n in range(4)
            ]
            while len(workers.begun) < 4:
                await asyncio.sleep(0.01)
            light = await client.post("/odds", json=DUEL)
            assert not any(each.done() for each in heavy)
            assert light.json()["wins"] == pytest.approx(fracas.odds(fracas.load(DUEL)).wins)

    class Watched(Workers):
        begun = ()

        def result(self, job, *arguments):
            self.begun += (job,)
            return super().result(job, *arguments)

    workers = Watched(most_seconds=600)
    try:
        run_apart(asyncio.wait_for(run(workers), 120))
    finally:
        workers.close()


@pytest.mark.parametrize("route", ["/api/odds", "/api/fights", "/api/fights/1/answer"])
def test_a_client_that_drops_in_mid_body_leaves_a_quiet_log(server, route):
    before = server.said
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        client.sendall(f"POST {route} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 99\r\n\r\n{{".encode())
        client.shutdown(socket.SHUT_WR)
        assert client.recv(1) == b""
    new_fight(server)
    assert server.said == before


@pytest.mark.parametrize("wishes", ["es-MX", "ca, es;q=0.9, fr;q=0.8", "frr, es"])
def test_messages_follow_the_first_accepted_language_that_fracas_speaks(server, wishes):
    reply = server.http.post("/api/odds", json={"system": "x"}, headers={"accept-language": wishes})
    assert "desconocido" in reply.json()["error"]


def test_work_has_a_limit():
    workers = Workers(most_seconds=0.3)
    try:
        with pytest.raises(fracas.InputError, match=r"limit of 0\.3 seconds"):
            run_apart(workers.result(jobs.odds, {"scenario": ENDLESS}, {"samples": 10**6}))
    finally:
        workers.close()
