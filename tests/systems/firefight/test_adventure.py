"""V7: what a firefight's party carries from one encounter to the next."""

from unittest.mock import patch

import fracas
from fracas.referee.survivors import with_survivors
from fracas.systems.firefight.adventures import FirefightAdventures

GUN = {"name": "Gun", "aim": 7, "damage": 2, "range": 30}
BODY = {"initiative": 2, "defence": 7, "life": 6, "weapon": [GUN]}
ENEMY = {"name": "X", "at": [10, 0], **BODY}


def evening(party, *encounters):
    listed = [{"name": f"E{number}", "fighter": [ENEMY]} | each for number, each in enumerate(encounters, 1)]
    side = {"name": "Party", "fighter": party}
    return fracas.Fight(fracas.load({"system": "firefight", "side": [side], "encounter": listed}), seed=1)


def ruled(fight, *changes):
    for change in changes:
        fight.set(change)
    return fight.state["combatants"]


def test_wear_carries_on_shields_recharge_and_places_are_taken_afresh():
    own = {"name": "A", "at": [1, 1], **BODY, "shields": 3, "protection": 2, "weapon": [GUN | {"uses": 3}]}
    fight = evening([own], {"party": [{"name": "A", "at": [2, 2]}]}, {})
    assert fight.state["combatants"]["A"]["at"] == [2, 2]
    after = ruled(
        fight, "A.life=4", "A.shields=0", "A.protection=1", "A.weapon.Gun.uses=1", "A.fallen=true", "X.life=0"
    )["A"]
    assert fight.state["adventure"]["encounter"] == "E2"
    assert (after["remaining"], after["shields"], after["protection"]) == (4, 3, 1)
    assert (after["weapons"][0]["uses_left"], after["fallen"], after["at"]) == (1, False, [1, 1])


def test_a_change_stands_for_rest_and_repairs():
    guns = [GUN | {"knocked_out": True}, GUN | {"name": "Torpedo", "uses": 2, "used": 2}]
    ship = {"name": "S", "initiative": 2, "defence": 7, "armour": 9, "armour_lost": 6, "weapon": guns}
    after = evening([ship], {"change": {"armour": 4, "uses": "full", "knocked_out": -1, "life": 1}}).state[
        "combatants"
    ]["S"]
    assert (after["remaining"], after["weapons"][0]["knocked_out"], after["weapons"][1]["uses_left"]) == (
        7,
        False,
        2,
    )


def test_a_routed_party_goes_on_without_those_who_surrendered():
    party = [{"name": "A", "count": 2, **BODY}]
    fight = evening(party, {}, {})
    after = ruled(fight, "A.fate=surrendered", "A 2.fate=fled")
    assert (fight.state["adventure"]["encounter"], after["A"]["fate"], after["A 2"]["fate"]) == (
        "E2",
        "surrendered",
        "standing",
    )
    caught = evening(party, {"on_escape": "lose"}, {})
    ruled(caught, "A.fate=surrendered", "A 2.fate=fled")
    assert caught.state["winner"] == "Opposition"


def test_a_crew_stays_aboard_but_fights_on_foot_without_its_ship():
    ship = {"name": "S", "initiative": 2, "defence": 7, "armour": 9, "weapon": [GUN]}
    fight = evening([ship, {"name": "A", **BODY, "aboard": "S", "station": "gunner"}], {"without": "S"}, {})
    assert "aboard" not in fight.to_dict()["latest"]["side"][0]["fighter"][1]
    ruled(fight, "X.life=0")
    assert fight.to_dict()["latest"]["side"][0]["fighter"][1]["station"] == ["gunner"]


def test_enemies_who_fled_come_back_where_they_are_placed():
    fight = evening(
        [{"name": "A", **BODY}],
        {"fighter": [ENEMY | {"count": 3}]},
        {"survivors": "E1", "fighter": [{"name": "X 3", "at": [5, 5]}]},
    )
    after = ruled(fight, "X.life=0", "X 2.life=2", "X 2.fate=fled", "X 3.fate=fled")
    assert {name: (each["remaining"], each["at"]) for name, each in after.items() if name != "A"} == {
        "X 2": (2, [10, 3]),
        "X 3": (6, [5, 5]),
    }


def test_fights_that_share_a_game_go_as_they_would_with_their_own():
    def odds():
        return fracas.odds(fracas.load("night-at-the-yards"), samples=20)

    shared = odds()
    with patch.object(FirefightAdventures, "wear_keys", frozenset()):
        assert odds() == shared
    everyone = [each.fates.get("dead", 0) for each in shared.combatants.values()]
    assert max(everyone) <= shared.details["anyone_dies"]["Crew"]["chance"] <= sum(everyone)


def places(fight):
    return {name: each["at"] for name, each in fight.state["combatants"].items() if name != "X"}


def test_an_encounter_places_all_whom_a_table_of_the_party_stands_for():
    squad = [{"name": "A", "count": 3, **BODY}]
    moved = [{"name": "A 3", "at": [1, 1]}, {"name": "A", "at": [5, 5], "cover": True}]
    fight = evening(squad, {"party": moved}, {})
    assert places(fight) == {"A": [5, 5], "A 2": [5, 8], "A 3": [1, 1]}
    assert [fight.state["combatants"][name]["cover"] for name in places(fight)] == [True] * 3
    fight.set("X.life=0")
    assert places(fight) == {"A": [0, 0], "A 2": [0, 3], "A 3": [0, 6]}


def test_a_lone_table_places_its_numbered_survivors_too():
    def fight(party):
        sides = [{"name": "Party", "fighter": party}, {"name": "Foes", "fighter": [ENEMY]}]
        return fracas.load({"system": "firefight", "side": sides})

    first = fracas.Fight(fight([{"name": "A", "count": 3, **BODY}]), seed=1)
    first.set('"A 2".life=0', "X.life=0")
    second = with_survivors(fight([{"name": "A", "at": [4, 10], **BODY}]), first.to_dict())
    assert places(fracas.Fight(second, seed=1)) == {"A": [4, 10], "A 3": [4, 16]}


def test_an_enemy_may_be_like_one_of_an_earlier_encounter_or_a_dead_comrade():
    party = [{"name": "A", **BODY}, {"name": "B", **BODY, "life": 9}]
    later = [{"name": "X", "like": "X", "at": [9, 0]}, {"name": "Twin", "like": "B", "at": [8, 0]}]
    after = ruled(evening(party, {}, {"fighter": later}), "B.life=0", "X.life=0")
    assert (after["X"]["remaining"], after["Twin"]["remaining"]) == (6, 9)
