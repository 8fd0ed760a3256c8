"""Victory points, each worked out by hand from A3.11."""

import pytest

from battle_lists import MAN, army, hero, troops
from fracas.core.scenario.validate import validate
from fracas.systems.regiment.plans.victory_points import ScoredRegiments
from fracas.systems.regiment.scenario.model import RegimentScenario

FIRM = {"rules": ["unbreakable"]}
GRIFFIN = {"profile": MAN | {"W": 4}}


def given_up(unit):
    sides = [{"name": "Us", "unit": [unit]}, {"name": "Them", "unit": [troops("Foe", 1, 1, fought=True)]}]
    game = ScoredRegiments(validate(RegimentScenario, {"system": "regiment", "side": sides}))
    return game.standing(game.start)[0][1]


@pytest.mark.parametrize(
    ("unit", "points"),
    [
        (troops("Levy", 10, 75, casualties=5), 0),  # half is not below half
        (troops("Levy", 10, 75, casualties=6), 38),
        (troops("Levy", 10, 75, casualties=5, command=["champion"]), 0),
        (troops("Levy", 10, 75, casualties=10), 75),
        (troops("Levy", 10, 75, fate="fled"), 75),
        (troops("Levy", 10, 75, fate="off_table"), 75),
        (troops("Brutes", 2, 70, type="ogre", W=3, wounds_taken=5), 0),  # one model of two is left
        (troops("Gun", 3, 90, type="war machine", casualties=2), 0),
        (troops("Gun", 3, 90, type="war machine", casualties=3), 90),
        (troops("Wyrm", 1, 201, type="monster", W=5, wounds_taken=2), 0),
        (troops("Wyrm", 1, 201, type="monster", W=5, wounds_taken=3), 101),
        (troops("Cart", 1, 80, type="chariot", W=4, wounds_taken=3), 40),
        (hero("Baron", 90, W=2, wounds_taken=1), 0),
        (hero("Baron", 90, W=3, wounds_taken=2, general=True), 45),
        (hero("Baron", 90, fate="fled", general=True), 190),
        # The monster has four of their six Wounds, and so 200 of the 300 points.
        (hero("Baron", 300, mount=GRIFFIN, general=True, mount_wounds=3), 100),
        (hero("Baron", 300, mount=GRIFFIN, general=True, mount_wounds=4), 200),
        (hero("Baron", 300, mount=GRIFFIN, general=True, wounds_taken=2), 100 + 100),
        (hero("Baron", 300, mount=GRIFFIN, general=True, fate="fled"), 400),
    ],
)
def test_what_an_entry_gives_up(unit, points):
    assert given_up(unit) == points


# Two with a standard, who strike no blows, beat a lone enemy by 2. On Ld 7 he holds 10 times in 36.
BULLIES = troops("Bullies", 2, 10, A=0, command=["standard"])
BREAKS = 26 / 36
# A battle standard cuts that to 1, and re-rolls. A pursuit on 2D6 must equal his 2D6 to take it.
BEARER_BREAKS, CAUGHT = (21 / 36) ** 2, 721 / 1296
# Each attack hits on 4+ and wounds on 4+.
SLAYER = troops("Slayer", 1, 10, A=2, **FIRM)


@pytest.mark.parametrize("method", ["exact", "sampled"])
@pytest.mark.parametrize(
    ("ours", "theirs", "net"),
    [
        (BULLIES, troops("Stray", 1, 54, A=0), BREAKS * 54),  # caught or not
        (BULLIES, hero("Baron", 80, A=0, general=True), BREAKS * 180),
        (BULLIES, hero("Bearer", 80, A=0, battle_standard=True), BEARER_BREAKS * (80 + 100 * CAUGHT)),
        (SLAYER, troops("Three", 3, 45, A=0, **FIRM), 23 / 16),
        (SLAYER, troops("Four", 4, 45, A=0, **FIRM), 0),
        (SLAYER, troops("Ensign", 1, 20, A=0, command=["standard"], **FIRM), 7 / 16 * 120),
        (SLAYER, troops("Serf", 1, 20, A=0, command=["standard"], keywords=["peasant"], **FIRM), 7 / 16 * 20),
        (SLAYER, hero("Bearer", 20, A=0, WS=3, W=1, battle_standard=True, **FIRM), 7 / 16 * 120),
    ],
)
def test_one_round_of_a_charge(cli, tmp_path, monkeypatch, ours, theirs, net, method):
    monkeypatch.chdir(tmp_path)
    lists = army("ours", ours), army("theirs", theirs)
    plan = cli("plan", *lists, "--rounds", 1, "--method", method, "--samples", 300, "--json").json
    row = plan["rows"][0]
    assert (row["method"], row["points_lost"]) == (method, 0)
    assert row["points_net"] == pytest.approx(net, abs=1.5 * row["points_error"] + 1e-9)
    assert (row["points_error"] > 0) == (method == "sampled")
