"""An adventure through the HTTP API."""

import pytest

from fracas.service import models
from runs import hero, run


def test_an_adventure_is_weighed_played_and_added_to(server):
    data = run(hero(luck="1D2+6"), {"test": "luck", "fail": "dead"}).to_dict()
    odds = models.Odds.of(**server.http.post("/api/odds", json=data).json())
    assert odds.by_score == {"A.luck": pytest.approx({"7": 21 / 36, "8": 26 / 36})}
    fight = server.http.post("/api/fights", json=data).json()

    def move(route, **body):
        reply = server.http.post(
            f"/api/fights/{fight['id']}/{route}", json=body | {"revision": fight["revision"]}
        )
        return reply.json()

    fight = move("answer", answer=[1])
    fight = move("answer", answer=[1, 1])
    assert fight["winner"] == "Party"
    assert (
        "stamina: is missing"
        in move("set", changes=['encounter+={name="Orc", fighter=[{name="Orc", skill=7}]}'])["error"]
    )
    fight = move("set", changes=['encounter+={name="Orc", fighter=[{name="Orc", skill=7, stamina=5}]}'])
    assert (fight["finished"], fight["pending"]["who"]) == (False, "Orc")
    assert server.http.get(f"/fights/{fight['id']}").status_code == 200
    assert "/adventures/example?name=sunken-tower" in server.http.get("/").text
