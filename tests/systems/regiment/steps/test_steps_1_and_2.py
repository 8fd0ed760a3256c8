"""Steps 1 and 2: who fights, in what order, and what it scores."""

import pytest

from systems.regiment.parade import CHARIOT, DRAGON, HORSE, OGRES, charge, hero, play, touch, unit

STEADY = {"rules": ["unbreakable"]}
ISSUE = {"tactics": {"challenge": "issue"}}


def attacks(fight, who):
    return sum(fight.dice(f"{who}: hits"))


@pytest.mark.parametrize(
    ("blue", "red", "face", "fighting"),
    [
        ({"width": 5}, {"width": 5}, "front", (5, 5)),
        ({"width": 10}, {"width": 4}, "front", (6, 4)),  # both corners
        ({"width": 10}, {"width": 5}, "front", (7, 5)),  # off-centre by half a base
        ({"width": 5, "base": 25}, {"width": 10}, "front", (5, 8)),
        ({"width": 1, "base": 50}, {"width": 10}, "front", (1, 4)),
        ({"width": 10}, {"width": 5}, "left", (6, 4)),
        ({"width": 10}, {"width": 6}, "right", (6, 4)),  # a short rank slides across
        ({"width": 10}, {"width": 6}, "rear", (8, 6)),  # and its gaps count as touching
        ({"width": 10}, {"width": 10, "base": [25, 50]}, "left", (7, 2)),
    ],
)
def test_models_in_contact(blue, red, face, fighting):
    fight = play(unit("A", **blue), unit("X", **red), charge("A", "X", face))
    assert (attacks(fight, "A"), attacks(fight, "X")) == fighting


def test_two_units_share_a_face_and_a_corner_model_strikes_once_to_its_front():
    blue = unit("A", 6, 3), unit("B", 6, 3), unit("C", 8, 4)
    contacts = charge("A", "X"), charge("B", "X"), charge("C", "X", "left")
    fight = play(*blue, unit("X", 18, 6), *contacts)
    blows = [(each["target"], each["attacks"]) for each in fight.told("blows") if each["who"] == "X"]
    assert {target: sum(n for t, n in blows if t == target) for target in "ABC"} == {"A": 4, "B": 2, "C": 2}


@pytest.mark.parametrize(
    ("models", "face", "slain", "strikers"),
    [(20, "front", 3, 7), (7, "front", 0, 7), (7, "front", 3, 4), (20, "left", 0, 4), (20, "rear", 1, 4)],
)
def test_spears_and_the_slain(models, face, slain, strikers):
    fight = play(
        unit("A"), unit("X", models, weapon="spear"), charge("A", "X", face), dice={"A: hits": slain}
    )
    assert attacks(fight, "X") == strikers


def test_kills_on_the_flank_leave_the_front_rank_whole():
    blue = unit("A", I=1), unit("B", I=5), touch("A", "X"), touch("B", "X", "right")
    fight = play(*blue, unit("X"), dice={"B: hits": 4})
    assert [(each["target"], each["attacks"]) for each in fight.told("blows") if each["who"] == "X"] == [
        ("A", 5)
    ]


@pytest.mark.parametrize(
    ("keys", "contact", "needs"),
    [
        ({"weapon": "flail"}, touch, [2, 4]),
        ({"weapon": "morning star"}, touch, [3, 4]),
        ({"weapon": "halberd"}, touch, [3, 3]),
        ({"weapon": "great weapon", "mount": HORSE}, touch, [2, 2]),
        ({"weapon": "lance", "mount": HORSE}, charge, [2, 4]),
        ({"weapon": "lance", "mount": HORSE}, touch, [4, 4]),
        ({"weapon": "spear", "mount": HORSE}, charge, [3, 4]),
        ({"weapon": "spear"}, charge, [4, 4]),
        ({"effects": [{"S": 1, "when": "charging"}]}, touch, [4, 4]),
        ({"effects": [{"S": 1, "when": "first round"}]}, touch, [3, 4]),
        ({"effects": [{"S": 1, "against": "X"}]}, touch, [3, 3]),
        ({"effects": [{"S": 1, "against": "Y"}]}, touch, [4, 4]),
    ],
)
def test_strength_over_two_rounds(keys, contact, needs):
    red = unit("X", **STEADY), unit("Y")
    fight = play(unit("A", **keys), *red, contact("A", "X"), dice={"A: hits": [1, 1]}, rounds=2)
    assert fight.needs("A: wounds") == needs


def test_pikes_meet_a_cavalry_charge_but_only_to_the_front():
    def met(face):
        fight = play(
            unit("A", 5, mount=HORSE), unit("X", weapon="pike"), charge("A", "X", face), dice={"X: hits": 1}
        )
        return fight.order[0], fight.needs("X: wounds")

    assert (met("front"), met("left")) == (("X", [3]), ("A", [4]))


def test_ties_go_to_the_last_winner_and_otherwise_to_a_roll_off():
    fight = play(unit("A"), unit("X", 25), touch("A", "X"), rounds=2)
    assert (fight.order, len(fight.asked("Red: roll-off"))) == (["A", "X", "X", "A"], 1)


def test_the_shambling_strike_after_great_weapons_even_on_the_charge():
    assert play(unit("A", I=9, rules=["shambling"]), unit("X", I=1, rules=["strikes last"])).order == [
        "X",
        "A",
    ]


def test_a_rider_slain_between_his_two_batches_loses_the_second():
    knights = unit("A", 5, weapon="great weapon", mount=HORSE | {"I": 5})
    fight = play(knights, unit("X", I=4), touch("A", "X"), dice={"X: hits": 2})
    assert (fight.order, fight.dice("A: hits")) == (["A (mount)", "X", "A"], [3])


def test_with_chargers_on_both_sides_nobody_strikes_its_own_charger_first():
    fight = play(unit("A", I=1), unit("X", I=9), unit("Y", I=2), charge("A", "X"), charge("Y", "A", "rear"))
    blows = [(each["who"], each["target"]) for each in fight.told("blows")]
    assert blows == [("A", "X"), ("Y", "A"), ("A", "Y"), ("X", "A")]


def test_an_obstacle_protects_until_its_defenders_lose():
    fight = play(unit("A"), unit("X", defends_obstacle=True), dice={"A: hits": [0, 1]}, rounds=3)
    assert fight.needs("A: hits") == [6, 6, 4]


def test_the_score_of_a_large_combat():
    blue = (
        unit("A", 12, 4, command=["standard"]),
        unit("B", 5, command=["standard"]),
        unit("C", 5, high_ground=True),
    )
    contacts = charge("A", "X"), charge("B", "X", "left"), charge("C", "X", "rear")
    fight = play(*blue, unit("X", 30, command=["musician"]), *contacts)
    assert fight.scores == (
        {"ranks": 2, "standard": 1, "high_ground": 1, "flank": 1, "rear": 2},
        {"outnumber": 1},
    )


@pytest.mark.parametrize(
    ("keys", "ranks"),
    [
        ({"width": 3}, 0),
        ({"models": 14}, 2),
        ({"models": 13}, 1),
        ({"models": 40}, 3),
        ({"rules": ["fast cavalry"]}, 0),
    ],
)
def test_rank_bonus(keys, ranks):
    assert play(unit("A", **keys), unit("X")).scores[0].get("ranks", 0) == ranks


def test_skirmishers_earn_a_flank_bonus_but_cancel_no_ranks():
    fight = play(unit("A", rules=["skirmishers"]), unit("X"), charge("A", "X", "left"))
    assert fight.scores == ({"flank": 1}, {"ranks": 3})


def test_a_musician_breaks_a_tie():
    assert play(unit("A"), unit("X", command=["musician"])).result == ("Red", 1)


def test_a_mounted_hero_fills_two_spaces():
    fight = play(unit("A", 12), hero("B", "A", mount=HORSE), unit("X"))
    assert fight["A"]["place"]["ranks"] == ["tthtt", "tthtt", "tttt "]
    assert fight.scores[0]["ranks"] == 2


def test_a_hero_with_no_place_in_front_does_not_fight():
    fight = play(unit("A", 12, 3, command=["champion", "standard", "musician"]), hero("B", "A"), unit("X"))
    assert fight["A"]["place"]["ranks"][:2] == ["scm", "tht"]
    assert "B" not in fight.order


@pytest.mark.parametrize(("file", "touching"), [(3, 3), (1, 2)])
def test_only_those_who_touch_a_hero_may_attack_him(file, touching):
    fight = play(unit("A", tactics={"attack": "characters"}), unit("X"), hero("Y", "X", file=file))
    blows = {each["target"]: each["attacks"] for each in fight.told("blows") if each["who"] == "A"}
    assert blows == {"Y": touching, "X": 5 - touching}


def test_attacks_can_be_split():
    fight = play(hero("A", A=4), unit("X", command=["champion"]), dice={"A: attack": "1 champion"})
    blows = [(each["target"], each["attacks"]) for each in fight.told("blows") if each["who"] == "A"]
    assert blows == [("X", 3), ("X (champion)", 1)]


def test_a_champion_strikes_however_many_troopers_fall():
    fight = play(unit("A", A=2), unit("X", command=["champion"]), dice={"A: hits": 8})
    assert (attacks(fight, "X"), attacks(fight, "X (champion)")) == (0, 2)


def test_a_duel_lasts_and_blocks_another():
    heroes = hero("B", "A", **ISSUE), hero("Y", "X")
    fight = play(unit("A", command=["champion"]), unit("X", command=["champion"]), *heroes, rounds=2)
    assert len(fight.asked("Blue: challenge") + fight.asked("Red: challenge")) == 1
    pairs = [{each["who"], each["target"]} for each in fight.told("blows")]
    assert [pair for pair in pairs if pair & {"B", "Y"}] == [{"B", "Y"}] * 4


def test_the_side_whose_turn_it_is_may_challenge_first():
    fight = play(unit("A"), hero("B", "A"), unit("X"), hero("Y", "X"), rounds=2)
    assert [prompt.who for prompt in fight.prompts if prompt.purpose == "challenge"] == [
        "Blue",
        "Red",
        "Red",
        "Blue",
    ]


def test_a_hero_who_refuses_neither_fights_nor_leads_nor_waves_his_banner():
    coward = hero(
        "Y", "X", Ld=10, battle_standard=True, effects=[{"result": 1}], tactics={"challenge": "refuse"}
    )
    fight = play(unit("A", 25), hero("B", "A", **ISSUE), unit("X"), coward, dice={"X: break test": 7})
    assert "Y" not in fight.order
    assert (fight.scores[1], fight.tests(), fight["X"]["fate"]) == ({"ranks": 3}, {"X": 6}, "run_down")


@pytest.mark.parametrize(
    "red", [[hero("X")], [unit("X", 2, 3) | {"width": 3}, hero("Y", "X")]], ids=["alone", "no room"]
)
def test_some_cannot_refuse(red):
    red = [each | {"tactics": {"challenge": "refuse"}} for each in red]
    assert play(unit("A"), hero("B", "A", **ISSUE), *red).told("accepted")[0]["must"]


def test_impact_hits_come_first_and_beasts_strike_only_ahead():
    chariot, spears = unit("A", 1, gear=["scythes"], **CHARIOT), unit("X", rules=["always strikes first"])
    fight = play(chariot, spears, dice={"A: impact hits": 2})
    assert [(each["who"], each["attacks"]) for each in fight.told("blows")] == [
        ("A", 3),
        ("X", 1),
        ("A (crew)", 2),
        ("A (beasts)", 2),
    ]
    assert fight.needs("A: wounds") == [2]
    assert play(chariot, spears, charge("X", "A", "left")).order == ["X", "A (crew)"]


def test_strength_7_smashes_a_chariot_and_throws_its_rider():
    fight = play(hero("A", S=7), unit("X", 1, **CHARIOT), hero("Y", "X", Ld=10), dice={"A: hits": 1})
    assert not fight.asked("X: saves")
    assert (fight["X"]["fate"], fight["Y"]["fate"], fight.scores[0]) == (
        "wiped_out",
        "standing",
        {"wounds": 5},
    )


@pytest.mark.parametrize(("armour", "need"), [([], 4), (["full plate armour"], 2)])
def test_a_chariot_shelters_its_rider(armour, need):
    blue = hero("A", tactics={"attack": "characters"})
    fight = play(blue, unit("X", 1, **CHARIOT), hero("Y", "X", gear=armour), dice={"A: hits": 1})
    assert (fight.needs("Y: saves"), fight["X"]["unit_strength"]) == ([need], 5)


def test_a_monster_fights_on_when_its_rider_is_slain():
    fight = play(unit("A", A=2), hero("X", mount=DRAGON, Ld=10), rounds=0)
    assert fight["X"]["unit_strength"] == 7
    fight.go_on({"A: hits": 5})
    assert (fight.order, fight.scores[0]["wounds"]) == (["A", "X (mount)"], 2)
    assert (fight["X"]["remaining"], fight["X"]["unit_strength"], fight.tests()) == (1, 6, {"X": 2})


def test_fire_ends_regeneration_for_good():
    blue = unit("A"), hero("B", "A", rules=["flaming attacks"])
    trolls = unit("X", 4, **OGRES, rules=["regeneration", "unbreakable"])
    fight = play(*blue, trolls, dice={"A: hits": [1, 1, 1], "B: hits": [0, 1]}, rounds=3)
    assert [prompt.round for prompt in fight.asked("X: regeneration")] == [1]


def test_a_banner_covers_its_unit_only_while_its_bearer_lives():
    bearer = hero("Y", "X", W=1, effects=[{"A": 1, "whole_unit": True}])
    blue = unit("A", I=1, tactics={"attack": "characters"})
    fight = play(blue, unit("X", 21), bearer, touch("A", "X"), dice={"A: hits": [0, 1]}, rounds=2)
    assert fight.dice("X: hits") == [8, 5]


def test_in_mid_combat_a_new_charger_gives_its_target_no_first_round():
    blue = unit("A"), unit("B", weapon="flail"), touch("A", "X"), charge("B", "X", "left")
    fight = play(*blue, unit("X", weapon="flail"), rounds_fought=2, dice={"B: hits": 1, "X: hits": 1})
    assert (fight.needs("B: wounds"), fight.needs("X: wounds")) == ([2], [4])


def test_a_steeds_effects_cover_the_model_but_not_the_riders_blows():
    steed = HORSE | {"effects": [{"rules": ["fear"], "result": 2, "ward": 4, "save": 1, "S": 1, "WS": 4}]}
    dice = {"A (champion): hits": 1, "A (mount): hits": 1, "X: hits": 1}
    fight = play(unit("A", 10, mount=steed, command=["champion"]), unit("X", 10), dice=dice)
    assert (fight.needs("A (champion): wounds"), fight.needs("A (mount): wounds")) == ([4], [3])
    assert (fight.needs("X: hits"), fight.needs("A: saves"), fight.needs("A: wards")) == ([4, 4], [5], [4])
    assert (fight.scores[0]["other"], len(fight.told("outnumbered_by_fear"))) == (2, 1)


@pytest.mark.parametrize(
    "blue",
    [
        [unit("A", 1, casualties=1, **CHARIOT), hero("B", "A")],
        [hero("B", mount=DRAGON, mount_wounds=6)],
        [unit("A", 1, **CHARIOT), hero("B", "A", **ISSUE)],
    ],
    ids=["wrecked", "unseated", "duelling"],
)
def test_a_rider_on_foot_has_his_hand_weapon_and_shield(blue):
    blue = [*blue[:-1], blue[-1] | {"gear": ["light armour", "shield"]}]
    fight = play(*blue, hero("X"), touch("B", "X"), dice={"X: hits": 1})
    assert fight.needs("B: saves") == [4]


def test_a_riders_banner_does_not_cover_his_monster():
    rider = hero("A", mount=DRAGON, effects=[{"ward": 4, "whole_unit": True}])
    assert not play(rider, unit("X", S=5), dice={"X: attack": "A (mount)", "X: hits": 2}).asked(
        "A (mount): wards"
    )


@pytest.mark.parametrize(("rule", "wounds"), [("killing blow", (2, 2)), ("flaming attacks", 2)])
def test_a_champion_cannot_regenerate_fire_or_a_killing_blow_that_reaches_him(rule, wounds):
    red = unit("X", 2, champion={"rules": ["regeneration"]})
    fight = play(unit("A", rules=[rule]), red, dice={"A: hits": 2, "A: wounds": wounds})
    assert (fight.told("regenerated"), fight["X"]["fate"]) == ([], "wiped_out")
