"""The armies' own rules, against figures worked out from them by hand."""

from collections import Counter

import pytest

import fracas
from fracas.analysis.exact.table import Budget, ExactTable
from fracas.core.scenario.checked import game_of
from systems.regiment.effects.armoury import DUMMY, chance_of, having, left, mean_lost
from systems.regiment.parade import HORSE, OGRES, SOLDIER, Played, charge, hero, play, table, touch, unit

KNIGHTS = {"WS": 4, "weapon": "lance", "mount": HORSE, "rules": ["lance formation"]}
BLESSED = {"rules": ["blessing of the lady", "unbreakable"], "A": 0}


def one_blow(blow, target, contact=None):
    """The chance that a single attack kills a single model."""
    fight = table(unit("A", 1, **blow), unit("X", 1, **DUMMY | target), contact or charge("A", "X"))
    return chance_of(fight, "wiped_out")


def test_a_lance_fights_along_its_edges():
    """A4.1."""
    fight = table(unit("A", 9, 3, command=["champion"], **KNIGHTS), unit("X", 30, save=6, **DUMMY))
    played = Played(fight)
    assert sorted(played.dice("A: hits") + played.dice("A (champion): hits")) == [2, 6]
    assert played.dice("A (mount): hits") == [7]
    assert played.scores[0]["ranks"] == 2
    assert played.told("blows")[0]["effects"] == played.told("score")[0]["effects"] == ["lance formation"]
    assert mean_lost(fight, 30) == pytest.approx(425 / 72)


@pytest.mark.parametrize(
    ("models", "width", "contact", "riders", "ranks"),
    [(8, 3, charge, 7, 1), (7, 3, charge, 6, 1), (9, 3, touch, 3, 2), (11, 4, charge, 4, 1)],
)
def test_a_lance_needs_a_charge_and_three_files(models, width, contact, riders, ranks):
    played = play(unit("A", models, width, **KNIGHTS), unit("X", **DUMMY), contact("A", "X"))
    assert (sum(played.dice("A: hits")), played.scores[0]["ranks"]) == (riders, ranks)


def test_a_lance_is_three_wide_unless_told_and_shelters_a_damsel():
    knights = {key: value for key, value in unit("A", 8, **KNIGHTS).items() if key != "width"}
    damsel = hero("B", "A", mount=HORSE, keywords=["wizard"], rules=["leads from any rank"], Ld=9)
    played = play(knights, damsel, unit("X"), touch("A", "X"))
    assert played["A"]["place"]["ranks"] == ["ttt", "tht", "ttt"]
    assert not played.asked("B: hits")
    assert played.tests() == {"A": 9 - 2}


@pytest.mark.parametrize(("strength", "through"), [(4, 5 / 18), (5, 1 / 3)])
def test_the_blessing_is_better_against_great_strength(strength, through):
    """A4.2."""
    sure = {"S": strength, "effects": [{"set": {"hit": 1, "wound": 1}}]}
    assert one_blow(sure, BLESSED | {"save": 2}) == pytest.approx(through)


def test_the_blessing_is_lost_by_refusing_a_challenge_and_stays_lost():
    blue = unit("A", rules=["blessing of the lady"]), hero("B", "A", tactics={"challenge": "refuse"})
    red = unit("X", I=4), hero("Y", "X", tactics={"challenge": "issue"})
    played = play(*blue, *red, charge("X", "A"), dice={"X: hits": 2})
    assert played.told("blessing_lost") == [{"who": "A"}]
    assert not played.asked("A: wards")
    assert played.fight.to_dict()["latest"]["side"][0]["unit"][0]["blessing_lost"]


@pytest.mark.parametrize(
    ("more", "face", "bonus", "holds"),
    [
        ([], "front", 6, 5 / 12),
        ([hero("Y", general=True, near={"X": 6})], "front", 6, 13 / 18),
        ([], "left", 2, 1 / 12),
    ],
)
def test_strength_in_numbers(more, face, bonus, holds):
    """A4.3. They lose by 2: with three ranks and the numbers, or with the numbers against a flank."""
    rats = unit("X", Ld=5, A=0, rules=["strength in numbers"])
    fight = table(unit("A", 5, 3, A=0, effects=[{"result": bonus}]), rats, *more, charge("A", "X", face))
    assert chance_of(fight, "standing") == pytest.approx(holds)


def test_a_break_test_counts_the_ranks_that_the_round_opened_with():
    played = play(unit("A"), unit("X", Ld=5, A=0, rules=["strength in numbers"]), dice={"A: hits": 5})
    assert played.tests() == {"X": 5 + 3 - 6}


def test_bull_charge():
    """A4.7."""
    ogres = unit("A", 6, 3, **OGRES | {"A": 0}, **having("bull_charge"))
    kills = left(table(ogres, unit("X", 30, 6, save=6, **DUMMY)))
    assert [216 * kills[30 - n] for n in range(4)] == pytest.approx([1, 15, 75, 125])


@pytest.mark.parametrize(
    ("models", "distance", "hits"), [(3, 6, {4: 3}), (4, 7, {4: 2, 5: 1}), (3, 5, {}), (2, 9, {})]
)
def test_bull_charge_needs_three_ogres_and_six_inches(models, distance, hits):
    ogres = unit("A", models, 3, **OGRES | {"A": 0}, **having("bull_charge"))
    played = play(ogres, unit("X", 30, 6, **DUMMY), charge("A", "X", distance=distance))
    assert {each["S"]: each["rolled"] for each in played.told("wounds")} == hits


def test_a_choppa():
    """A4.8."""
    assert one_blow(having("choppa"), {"save": 5}) == pytest.approx(5 / 18)
    assert one_blow(having("choppa"), {"save": 5}, touch("A", "X")) == pytest.approx(1 / 6)
    played = play(unit("A"), unit("X", gear=["shield"], **having("choppa")), dice={"A: hits": 1})
    assert played.needs("X: saves") == [6]


def test_a_slayer():
    """A4.9."""
    assert one_blow({"WS": 4, **having("slayer")}, {"T": 5, "save": 4}) == pytest.approx(5 / 18)
    assert one_blow({"WS": 4}, {"T": 5, "save": 4}) == pytest.approx(1 / 18)
    assert one_blow({"WS": 4, **having("slayer")}, {"T": 8}) == pytest.approx(2 / 3 * 1 / 6)


@pytest.mark.parametrize(
    "magic", [{"rules": ["magical attacks"]}, {"magic_weapon": True}, {"effects": [{"item": "weapon"}]}]
)
def test_magical_blows_pass_a_daemons_ward_and_hurt_an_ethereal(magic):
    """A4.10."""
    assert one_blow({"S": 4}, having("daemonic_aura")) == pytest.approx(2 / 9)
    assert one_blow({"S": 4} | magic, having("daemonic_aura")) == pytest.approx(1 / 3)
    ghost = {"rules": ["ethereal", "unbreakable"]}
    assert one_blow({"S": 4, "rules": ["poisoned attacks"]}, ghost) == 0
    assert one_blow({"S": 4, "mount": HORSE} | magic, ghost) == pytest.approx(1 / 3)  # and not the horse


def test_stupid_trolls():
    """A4.11."""
    trolls = unit("A", 3, 3, **OGRES, Ld=4, rules=["stupidity"])
    game = game_of(table(trolls, unit("X", 30, 6, **DUMMY), touch("A", "X"), turn="Blue"))

    class Counting(ExactTable):
        def figure(self, name, who, value, allowed):
            if name == "attacks":
                self.tally(value)
            return value

    def first_blows(table):
        return game.step(table, game.step(table, game.start)) and None

    attacks = Counting(Budget(10**5)).outcomes(first_blows)[1]
    assert [attacks[9,], attacks[6,], attacks[3,]] == pytest.approx([1 / 6, 5 / 12, 5 / 12])


def test_stupidity_lasts_until_the_next_test_and_a_stupid_mount_spares_its_rider():
    riders = unit("A", 4, 4, mount=HORSE | {"rules": ["stupidity"]}, rules=["unbreakable"])
    dice = {"A: stupidity test": [12, 2]}
    played = play(riders, unit("X", **DUMMY), touch("A", "X"), dice=dice, rounds=3, turn="Blue")
    assert (played.dice("A (mount): hits"), played.dice("A: hits")) == ([2, 2, 4], [4, 4, 4])
    assert not play(riders, unit("X", **DUMMY)).asked("A: stupidity test")  # it has charged


def test_a_steam_tank():
    """A4.12."""
    tank = unit("X", 1, WS=1, W=25, A=0, type="chariot", save=1, rules=["hull", "unbreakable"])
    game = game_of(table(unit("A", 1, S=5, rules=["unbreakable"]), tank))
    struck = ExactTable(Budget(10**5)).outcomes(lambda table: game.step(table, game.step(table, game.start)))
    assert sum((25 - state.board.wounds[1]) * chance for state, chance in struck[0].items()) == pytest.approx(
        13 / 18
    )


HERD = {"rules": ["raiders"], "mixed": {"name": "Runts", "models": 12, "weapon": "spear", "profile": SOLDIER}}


def test_a_herd_keeps_its_kinds_apart():
    """Four of the first kind stand in front of twelve spears. Five wounds kill the four, and no more."""
    herd = unit("X", 16, 2, T=4, **HERD)
    played = play(unit("A", A=2), herd, dice={"A: hits": 5}, rounds=1)
    assert played.needs("A: wounds") == [5]
    assert played.dice("X (Runts): hits") == [4]
    assert played.scores == ({"wounds": 4, "ranks": 3, "outnumber": 1}, {"ranks": 2})


def test_the_second_kind_steps_up_and_is_saved():
    herd = unit("X", 16, 4, T=4, **HERD | {"rules": ["raiders", "unbreakable"]})
    herd["mixed"] = herd["mixed"] | {"rules": ["unbreakable"]}
    played = play(unit("A", A=2, I=5), herd, dice={"A: hits": [4, 3]}, rounds=2)
    assert played.needs("A: wounds") == [5, 4]
    saved = played.fight.to_dict()["latest"]
    assert {key: saved["side"][1]["unit"][0][key] for key in ("casualties", "mixed_wounds")} == {
        "casualties": 7,
        "mixed_wounds": 3,
    }
    assert fracas.Fight(fracas.load(saved)).state["combatants"]["X"]["remaining"] == 9


def test_handlers_lend_their_leadership_and_whip_from_behind():
    handlers = {"models": 2, "profile": SOLDIER | {"Ld": 9}, "keywords": ["handler"], **having("whip")}
    beasts = unit("X", 2, 2, **OGRES, Ld=4, mixed=handlers, **having("lost_handlers"))
    played = play(unit("A"), beasts, touch("A", "X"), turn="Red")
    assert (played.dice("X (mixed): hits"), played.tests()) == ([2], {"X": 9 - 4})
    assert not played.asked("X: stupidity test")
    assert play(unit("A"), beasts | {"mixed_wounds": 2}, touch("A", "X"), turn="Red").asked(
        "X: stupidity test"
    )


@pytest.mark.parametrize(("rules", "leadership"), [([], 7), (["leads from the back"], 9)])
def test_a_character_in_the_rear_rank(rules, leadership):
    red = unit("X", 19), hero("Y", "X", Ld=9, rank="rear", rules=rules)
    played = play(unit("A", effects=[{"result": 1}]), *red)
    assert not played.asked("Y: hits")
    assert played.tests() == {"X": leadership - 1}


def test_one_who_leads_from_the_back_refuses_at_no_cost():
    red = unit("X", 19), hero("Y", "X", Ld=9, rules=["leads from the back"], tactics={"challenge": "refuse"})
    blue = unit("A", 19, effects=[{"result": 1}]), hero("B", "A", rules=["must challenge"])
    played = play(*blue, *red)
    assert (played.told("refused")[0]["who"], played.tests()) == ("Y", {"X": 8})


@pytest.mark.parametrize(("guards", "ranks"), [(12, ["tttt", "thht", "thht", "tttt"]), (2, ["thht"])])
def test_a_palanquin_sits_in_the_second_rank_until_the_front_is_gone(guards, ranks):
    priest = hero("Y", "X", base=50, Ld=9, rules=["palanquin"], keywords=["slann"], unit_strength=5)
    played = play(unit("A", 30), unit("X", guards, base=25, **having("sacred_duty")) | {"width": 4}, priest)
    assert played["X"]["place"]["ranks"] == ranks
    assert bool(played.asked("Y: hits")) == (guards == 2)
    assert played.told("stubborn") or played.tests() == {"X": 8}


BELL = {"M": 5, "WS": 3, "S": 5, "T": 6, "W": 6, "I": 1, "A": 0, "Ld": 5, "ward": 3, "rules": ["pushed"]}


def test_a_bell_fills_spaces_in_its_unit_and_is_destroyed_if_that_flees():
    seer = hero("Y", "X", mount=BELL | having("bell"), base=[40, 60], unit_strength=4)
    played = play(unit("A", effects=[{"result": 9}]), unit("X", 14), seer, rounds=0)
    assert played["X"]["place"]["ranks"] == ["thhtt", "thhtt", "thhtt", "ttttt"]
    assert played["X"]["unit_strength"] == 14 + 4 + 1
    played.go_on({"X: flight": 12})
    assert played["Y"]["wounds"]["Y (mount)"] == [0, 6]
    assert Counter(each["who"] for each in played.told("wreck")) == {"Y": 1}


def test_any_grail_knight_may_take_up_a_challenge():
    knights = unit("X", 5, rules=["all may challenge", "unbreakable"])
    played = play(
        hero("A", rules=["must challenge", "unbreakable"], I=9), knights, dice={"A: hits": [1, 1]}, rounds=2
    )
    assert len(played.told("accepted")) == 2
    assert played["X"]["remaining"] == 3


def test_a_detachment_uses_its_parents_leadership_within_three_inches():
    def needed(inches):
        red = unit("X", parent="Y", near={"Y": inches}), unit("Y", Ld=9)
        return play(unit("A", effects=[{"result": 1}]), *red).tests()

    assert (needed(3), needed(4)) == ({"X": 8}, {"X": 6})


def test_stakes_blunt_a_charge_from_the_front():
    knights = unit("A", 5, weapon="lance", mount=HORSE, I=2, impact_hits=1)
    played = play(knights, unit("X", **having("stakes")), dice={"A: hits": 1})
    assert (played.order[-1], played.needs("A: wounds")) == ("A", [4])
    assert (
        play(knights, unit("X", **having("stakes")), charge("A", "X", "left")).told("blows")[0]["order"]
        == "impact"
    )


def test_the_undead_crumble_once_their_general_is_lost():
    """A test of 10 on Ld 7 costs three models, which do not score."""
    red = unit("X", rules=["undead"], **having("undeath")), hero("Y", general=True, casualties=1)
    dice = {"X: Leadership test": [10, 2]}
    played = play(unit("A", 4, 4, rules=["unbreakable"]), *red, touch("A", "X"), dice=dice, turn="Red")
    assert (played["X"]["remaining"], played.scores[0]) == (17, {})


def test_a_second_kind_of_trooper_has_no_champion_to_step_up_for():
    second = {"models": 2, "profile": SOLDIER, "rules": ["all may challenge"]}
    with pytest.raises(fracas.InputError, match='unit "A": mixed cannot go with "all may challenge"'):
        table(unit("A", mixed=second), unit("X"))
