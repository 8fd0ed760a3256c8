"""V1 to V6, with values worked out by hand."""

import pytest

import fracas
from helpers import fates, feed, played, remaining, told
from runs import foe, hero, run

WIN, LOSE = "1 1 6 6 ", "6 6 1 1 "  # the enemy's dice come first
SURE = foe(attack_strength=0)  # loses every exchange
DEADLY = foe(attack_strength=50)  # wins every one


def chance(scenario, best=False):
    odds = fracas.odds(scenario, best=best)
    assert odds.method == "exact"
    return odds.wins["Party"]


def sheet(fight):
    return fight.state["combatants"]["A"]


def test_scores_are_rolled_once_and_nothing_heals_above_them():
    scenario = run(hero("1D6+6", "2d6 + 12", wounds=3), {"change": {"stamina": 9}}, {"fighter": [foe()]})
    fight = played(scenario, "4 1 2")
    assert (sheet(fight)["skill"], sheet(fight)["remaining"], sheet(fight)["full"]) == (10, 15, 15)
    assert fight.pending.purpose == "attack"


def test_the_chance_by_each_rolled_score_and_where_the_run_ends():
    trap = {"test": "luck", "fail": "dead"}
    odds = fracas.odds(run(hero(luck="1D2+6"), trap, trap))
    # Two dice are 6, 7 or 8 at most in 15, 21 and 26 ways, and the first test costs a point.
    assert odds.by_score == {"A.luck": pytest.approx({7: 21 * 15 / 36**2, 8: 26 * 21 / 36**2})}
    first, second = odds.encounters
    assert (first.reached, first.lost, second.reached) == pytest.approx((1, 25 / 72, 47 / 72))
    assert odds.wins == pytest.approx({"Party": 861 / 2592, "Opposition": 1731 / 2592})
    assert odds.to_dict()["encounters"][1] == {"name": "Two", "reached": second.reached, "lost": second.lost}


def test_a_sampled_chance_by_score_has_the_interval_of_its_own_samples():
    scenario = run(
        [hero(luck="1D2+6"), hero(name="B")], {"test": "luck", "fail": "dead"}, {"fighter": [foe()]}
    )
    view = fracas.odds(scenario, method="sampled", samples=400).to_dict()
    low, high = view["by_score_intervals"]["A.luck"]["7"]
    assert low < view["by_score"]["A.luck"]["7"] < high
    assert high - low > view["intervals"]["Party"][1] - view["intervals"]["Party"][0]


def test_rolled_scores_work_in_a_single_fight():
    def duel(skill, stamina):
        sides = [
            {"name": "Party", "fighter": [hero(skill, 4)]},
            {"name": "Foes", "fighter": [foe(8, stamina)]},
        ]
        return fracas.load({"system": "gamebook", "side": sides})

    odds = fracas.odds(duel("1D2+7", "1D2+1"))
    each = {(skill, stamina): chance(duel(skill, stamina)) for skill in (8, 9) for stamina in (2, 3)}
    assert odds.wins["Party"] == pytest.approx(sum(each.values()) / 4)
    assert odds.by_score["X.stamina"][3] == pytest.approx((each[8, 3] + each[9, 3]) / 2)
    assert (odds.encounters, list(odds.combatants)) == (None, ["A", "X"])
    fight = played(duel("1D2+7", "1D2+1"), "2 1 " + WIN)
    assert (fight.state["winner"], fight.to_dict()["latest"]["side"][0]["fighter"][0]["skill"]) == (
        "Party",
        9,
    )


@pytest.mark.parametrize(
    ("keys", "after"),
    [
        ({"wounds": 9, "provisions": 5}, {"remaining": 19, "provisions": 3}),
        ({"wounds": 3, "provisions": 5}, {"remaining": 17, "provisions": 5}),
        ({"wounds": 3, "provisions": 5, "eat_when_missing": 1}, {"remaining": 20, "provisions": 4}),
        ({"wounds": 14, "provisions": 1, "potion": "strength"}, {"remaining": 20}),
        ({"wounds": 13, "provisions": 1, "potion": "strength"}, {"remaining": 11, "doses": 1}),
        ({"wounds": 6, "provisions": 1, "potion": "strength", "drink_when_missing": 6}, {"provisions": 1}),
        ({"skill_lost": 2, "potion": "skill", "doses": 2}, {"skill": 7, "doses": 1}),
        ({"skill_lost": 1, "potion": "skill"}, {"skill": 6}),
        ({"luck": 9, "luck_spent": 4, "potion": "fortune"}, {"luck": 10}),
        ({"luck": 9, "luck_spent": 3, "potion": "fortune"}, {"luck": 6}),
    ],
)
def test_the_default_tactics_for_meals_and_potions(keys, after):
    fight = played(run(hero(7, 20, **keys), {}), "")
    assert {key: sheet(fight)[key] for key in after} == after


def test_an_encounter_may_allow_no_rest():
    assert remaining(played(run(hero(wounds=5, provisions=1), {"rest": False}), "")) == {"A": 5}


def test_a_test_falls_on_the_leader_unless_someone_is_named_and_a_change_on_all():
    party = [hero(luck=7), hero(name="B", luck=0, leader=True)]
    trap = {"test": "luck", "fail": {"stamina": "-1D6"}, "pass": {"provisions": 2}}
    fight = played(run(party, trap, trap | {"who": "a"}, {"change": {"stamina": -1}}), "1 1 5 3 4")
    assert remaining(fight) == {"A": 9, "B": 4}
    assert [(each["luck"], each.get("provisions")) for each in fight.state["combatants"].values()] == [
        (6, 2),
        (0, None),
    ]


def test_a_test_of_skill_costs_nothing():
    test = {"test": "skill", "fail": "dead"}
    assert chance(run(hero(9, skill_lost=2), test, test)) == pytest.approx((21 / 36) ** 2)


def test_the_dead_stay_dead_and_the_leaders_death_ends_the_run():
    party, kill = [hero(leader=True), hero(name="B")], {"change": {"stamina": -10}}
    fight = played(run(party, kill | {"who": "B"}, {"change": {"stamina": 4}}, {"fighter": [foe()]}), WIN)
    assert (fight.state["winner"], fates(fight)) == ("Party", {"A": "standing", "B": "dead"})
    ended = played(run(party, kill | {"who": "A"}, {}, opposition="The maze"), "").state
    assert (ended["winner"], ended["reason"]) == ("The maze", "leader_dead")


@pytest.mark.parametrize(
    ("keys", "tactics", "wins", "left"),
    [
        ({"stop_after_rounds": 2}, {}, 1, 6),
        ({"stop_after_rounds": 2, "on_stop": "lose"}, {}, 0, 6),
        ({"may_escape_after": 1}, {"escape_at": 10}, 1, 6),
        ({"may_escape_after": 1, "on_escape": "lose"}, {"escape_at": 10}, 0, 6),
        ({"may_escape_after": 4}, {"escape_at": 10}, 0, 0),
        ({"may_surrender": True}, {"surrender_at": 8}, 0, 8),
    ],
)
def test_an_escape_or_a_stop_goes_on_unless_it_loses(keys, tactics, wins, left):
    odds = fracas.odds(run(hero(tactics=tactics), {"fighter": [DEADLY], **keys}, {"fighter": [SURE]}))
    assert (odds.wins["Party"], odds.combatants["A"].remaining) == (wins, {left: pytest.approx(1)})


def test_best_play_keeps_luck_for_the_trap_and_eats_when_it_matters():
    bite = {"fighter": [DEADLY], "stop_after_rounds": 1}
    scenario = run(hero(7, 3, luck=8, tactics={"luck": "always"}), bite, {"test": "luck", "fail": "dead"})
    assert (chance(scenario), chance(scenario, True)) == pytest.approx((26 / 36 * 21 / 36, 26 / 36))
    hungry = run(hero(7, 5, wounds=2, provisions=1), {"change": {"stamina": -4}})
    assert (chance(hungry), chance(hungry, True)) == (0, 1)


def test_an_override_lasts_for_its_encounter_and_some_may_sit_a_fight_out():
    dark = {"fighter": [foe()], "party": [{"name": "A", "attack_bonus": -2}], "without": "B"}
    fight = played(run([hero(), hero(name="B")], dark, {"fighter": [foe()]}), WIN + WIN)
    attacks = [(each["who"], each["bonus"]) for each in told(fight, "attack") if each["who"] != "X"]
    assert attacks == [("A", -2), ("A", 0)]


def test_the_enemys_survivors_come_back_with_their_wounds():
    first = {"fighter": [foe(7, 6), foe(7, 2, "Y")], "stop_after_rounds": 2}
    fight = fracas.Fight(run(hero(), first, {"survivors": "One", "fighter": [foe(name="Z")]}))
    feed(fight, (WIN + "1 1 ") * 2, ["X", "Y"])
    assert remaining(fight) == {"A": 10, "X": 4, "Z": 2}
    nobody = run(hero(), {"fighter": [SURE]}, {"survivors": "One"})
    assert chance(nobody) == 1


@pytest.mark.parametrize(
    ("party", "encounters", "message"),
    [
        (hero(), [{"test": "luck"}], 'encounter "One": test: "A" has no luck'),
        (hero(), [{"fail": "dead"}], "fail needs test"),
        (hero(), [{"change": {"stamna": 1}}], 'Did you mean "stamina"'),
        (hero(), [{"change": {"stamina": "-1D6+2"}}], "write -1D6-2"),
        (hero(), [{"change": {"stamina": 1}, "who": "Z"}], 'who: nobody here is called "Z"'),
        (
            hero(),
            [{"fighter": [{"name": "X", "skill": 7}]}],
            'encounter "One": fighter "X": stamina: is missing',
        ),
        (hero(), [{"fighter": [foe(name="A")]}], 'encounter "One": the name "A" is used twice'),
        (hero(), [{"survivors": "Two"}, {}], 'no earlier encounter is called "Two"'),
        (hero(), [{"party": [{"name": "A", "skill": 3}]}], "alter it with change"),
        (hero("2D20"), [{}], "dice of 2 to 6 sides"),
        (hero(stamina="1D6-1"), [{}], "stamina: must be at least 1, not 0"),
        (hero(), [{}, {"name": "one"}], 'the name "one" is used twice'),
    ],
)
def test_a_mistake_is_named(party, encounters, message):
    with pytest.raises(fracas.InputError) as error:
        run(party, *encounters)
    assert message in str(error.value)


def test_an_adventure_in_french_and_spanish_is_the_same():
    party = {
        "nom": "Party",
        "combattant": {"nom": "A", "habileté": "1d6 + 6", "endurance": 9, "suerte": 8, "repas": 2},
    }
    pit = {"nombre": "One", "prueba": "suerte", "échec": {"endurance": "−4"}, "réussite": "mort"}
    typed = fracas.load({"système": "gamebook", "camp": party, "rencontres": [pit]})
    plain = run(
        hero("1D6+6", 9, luck=8, provisions=2), {"test": "luck", "fail": {"stamina": -4}, "pass": "dead"}
    )
    assert typed.to_dict() == plain.to_dict()


def test_a_change_reaches_any_value_and_refuses_a_name_that_several_enemies_have():
    data = run(hero(luck=7), {"fighter": [foe()]}, {"fighter": [foe()], "test": "luck"}).to_dict()
    changes = ["Two.fighter.X.skill+=2", "Two.fail.stamina=-3", "One.ties=pass", "A.skill=1D6"]
    first, second = fracas.load(data, changes=changes).to_dict()["encounter"]
    assert (first["fighter"][0]["skill"], second["fighter"][0]["skill"], second["fail"]) == (
        7,
        9,
        {"stamina": -3},
    )
    with pytest.raises(fracas.InputError, match="several encounters"):
        fracas.load(data, changes="X.skill=9")


def test_rulings_reach_the_enemy_in_hand_and_undo_crosses_encounters():
    fight = played(run(hero(), {"fighter": [foe(7, 4)]}, {"fighter": [foe(7, 6)]}), LOSE)
    fight.set("X.stamina=0")
    assert (fight.state["adventure"]["encounter"], fight.pending.round) == ("Two", 1)
    assert remaining(fight) == {"A": 8, "X": 6}
    fight.undo()
    assert (fight.state["adventure"]["encounter"], fight.pending.round) == ("One", 2)
    assert remaining(fight) == {"A": 8, "X": 4}


def test_an_encounter_is_added_when_the_reader_comes_to_it():
    fight = fracas.Fight(run(hero()))
    assert fight.state["finished"]
    fight.set('encounter+={name="Orc", fighter=[{name="Orc", skill=7, stamina=2}]}')
    fight = fracas.Fight.from_dict(feed(fight, LOSE + WIN).to_dict())
    assert (fight.state["winner"], remaining(fight)) == ("Party", {"A": 8})
    fight.set('encounter+={name="Fall", change={stamina=-8}}')
    assert fight.state["winner"] == "Opposition"
    with pytest.raises(fracas.InputError, match="over"):
        fight.set('encounter+={name="Beyond"}')
    fight.undo()
    assert fight.state["winner"] == "Party"
