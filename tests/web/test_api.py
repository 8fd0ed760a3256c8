import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import fracas
from fracas.systems import system_named, system_names
from fracas.web import jobs, openapi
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
    openapi.Odds.model_validate(reply.json())
    openapi.Fight.model_validate(new_fight(server, scenario.to_dict()))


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
    routes = {f"{verb.upper()} /api{path}" for path, verbs in described["paths"].items() for verb in verbs}
    manual = (TESTS.parent / "docs" / "web.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `((?:GET|POST) /api\S+)`", manual, re.MULTILINE)) == routes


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
        asyncio.run(run(workers))
    finally:
        workers.close()


def test_work_has_a_limit():
    workers = Workers(most_seconds=0.3)
    try:
        with pytest.raises(fracas.InputError, match=r"limit of 0\.3 seconds"):
            asyncio.run(workers.result(jobs.odds, {"scenario": ENDLESS}, {"samples": 10**6}))
    finally:
        workers.close()
