"""A ruling says what is true now, or how much it changes, and later dice build on it."""

import pytest

import fracas
from fracas.core.language import speaking
from fracas.systems import system_named
from fracas.wording.narration import narrate
from helpers import feed, gamebook, played, remaining, told
from systems.firefight import arena
from systems.regiment.parade import DRAGON, hero, play, unit

WIN, LOSE = " 1 1 6 6 ", " 6 6 1 1 "
STEADY = {"rules": ["unbreakable"]}


def sentences(fight, language="en"):
    words = system_named(fight.to_dict()["system"]).words
    with speaking(language):
        return [line.text for event in fight.events if (line := narrate(words, event)).tone == "ruling"]


def reopens(fight):
    return fracas.Fight.from_dict(fight.to_dict()).to_dict() == fight.to_dict()


def test_a_number_can_be_raised_or_lowered_before_a_fight(cli):
    changes = ["--set", "Hero.skill-=2", "--set", "Hero.stamina += 2", "--set", "Hero.attack_bonus=+1"]
    hero = cli("duel", "10/18/9", "8/9", *changes, "--dice", "", "--json").json["combatants"]["Hero"]
    assert (hero["skill"], hero["remaining"], hero["full"]) == (8, 20, 20)


@pytest.mark.parametrize(
    ("change", "left", "full"),
    [("A.stamina-=4", 4, 10), ("A.stamina += 1", 9, 10), ("A.stamina+=4", 12, 12), ("A.stamina−=99", 0, 10)],
)
def test_in_play_it_is_what_is_left_that_changes(change, left, full):
    fight = played(gamebook([(8, 10), (8, 10)], [(8, 10), (8, 10)]), LOSE + WIN)
    fight.set(change)
    assert [fight.state["combatants"]["A"][key] for key in ("remaining", "full")] == [left, full]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("A.stamina=+4", r"ambiguous: write stamina\+=4 to add it, or stamina=4"),
        ("A.stamina-=some", "takes a number"),
        ("A.stamina-=1d6", 'not "1d6"'),
        ("A.stamina=-4", "write stamina-=4"),
        ("stamina=4", r"as in A\.stamina="),
        ("A.stamina+=some", "stamina is a number"),
        ("A.leader+=1", "neither a number nor a list"),
        ("A.luck+=1", "no value yet"),
        ("A.damage-=3", "at least 0"),
    ],
)
def test_a_sum_that_makes_no_sense_is_refused(change, cause):
    with pytest.raises(fracas.InputError, match=cause):
        played(gamebook([(8, 10)], [(8, 10)]), LOSE).set(change)


def test_a_hero_brought_back_in_mid_engagement_takes_the_next_blow_from_there():
    fight = played(gamebook([(8, 2)], [(8, 10), (8, 10)]), LOSE)
    fight.set("A.stamina=12")
    assert remaining(fight)["A"] == 12
    feed(fight, "6 6")
    assert (remaining(fight)["A"], told(fight, "dies")) == (10, [])
    assert [(each["was"], each["remaining"]) for each in told(fight, "wound")] == [(2, 0), (12, 10)]
    assert reopens(fight)


def test_the_odds_build_on_such_a_ruling():
    fight = played(gamebook([(8, 2)], [(8, 10), (8, 10)]), LOSE, rounds=1)
    fight.set("A.stamina=12")
    # The second enemy wounds unless he rolls a double 1, as the hero did.
    assert fracas.odds(fight, 1).combatants["A"].remaining == pytest.approx({10: 35 / 36, 12: 1 / 36})


@pytest.mark.parametrize("earlier", ["", "X.skill=7", "second test"])
def test_luck_ruled_while_its_dice_are_awaited_is_the_luck_tested(earlier):
    fight = played(gamebook([(8, 10, {"luck": 9})], [(8, 10), (8, 10)]), "6 6")
    for answer in ["1 1", "yes", "1 1", "6 6"] if earlier == "second test" else ["1 1"]:
        fight.answer(answer)
    if "=" in earlier:
        fight.set(earlier)
    fight.answer("yes")
    fight.set("A.luck=12")
    assert fight.state["combatants"]["A"]["luck"] == 12
    fight.answer("5 6")
    assert told(fight, "luck")[-1] | {"dice": 0} == {
        "who": "A",
        "rolled": 11,
        "luck": 12,
        "lucky": True,
        "dice": 0,
    }
    assert fight.state["combatants"]["A"]["luck"] == 11


def test_life_ruled_before_a_wound_lands_is_what_it_comes_off():
    fight = arena.play(arena.duel(arena.gun(damage=4), {"protection": 1}), "attack X", "no")
    fight.answer(6)
    assert (fight.pending.purpose, fight.pending.data["damage"]) == ("spend_protection", 3)
    fight.set("X.at=30,4")
    fight.set("X.life=8")
    assert (fight.pending.data["remaining"], arena.of(fight, "X", "remaining", "at")) == (8, (8, [30, 4]))
    fight.answer("keep")
    assert [(each["was"], each["remaining"]) for each in told(fight, "wound")] == [(8, 5)]
    assert arena.of(fight, "X", "remaining", "at") == (5, [30, 4])
    assert reopens(fight)


@pytest.mark.parametrize(
    "graze", [lambda fight: fight.answer(3), lambda fight: fight.overrule("result", "mixed")]
)
def test_damage_overruled_after_a_graze_is_the_damage_dealt(graze):
    fight = arena.play(arena.duel(arena.gun(damage=3)), "attack X", "no")
    graze(fight)
    assert (told(fight, "outcome")[0]["outcome"], remaining(fight)["X"]) == ("graze", 7)
    fight.overrule("damage", 1, "A")
    assert remaining(fight)["X"] == 8
    assert reopens(fight)


def test_a_fighter_ruled_dead_does_not_roll_its_dodge():
    fight = arena.play(arena.arena([{}], [{"dodge": 1}, {}]), "attack X", "yes", 6)
    assert (fight.pending.who, fight.pending.purpose) == ("X", "dodge")
    fight.set("X.life=0")
    assert fight.pending.who != "X"


def test_undoing_an_overrule_goes_back_to_where_it_was_made(cli):
    def played_with(*lines):
        typed = "\n".join(["attack first with rifle", "6", *lines, "quit\n"])
        flags = ["--side", "Ranger", "--my-dice", "--json", "--set", "First pirate.life=9"]
        return cli("play", "ambush", *flags, typed=typed).json | {"id": 0, "seed": 0}

    assert played_with("rule damage 2", "undo") == played_with()
    assert played_with("rule damage 2", "undo", "redo") == played_with("rule damage 2") != played_with()
    assert cli("resume", 1, "--json", typed="redo\n").json["combatants"]["First pirate"]["remaining"] == 7


def test_losses_before_the_first_die_come_from_outside_and_do_not_score():
    def second_round(rule_at_first_die):
        fight = fracas.Fight(fracas.load("heros-challenge"), 2)
        while fight.pending.round < 2:
            fight.answer()
        while rule_at_first_die and fight.pending.kind == "choice":
            fight.answer()
        fight.set("Guardsmen.models=20")
        while fight.pending and len(told(fight, "score")) < 4:
            prompt = fight.pending
            fight.answer(None if prompt.kind == "choice" else [1] * prompt.dice)
        assert told(fight, "ruling")[0]["losses"] == "outside"
        return [each["items"] for each in told(fight, "score")[2:4]]

    assert second_round(True) == second_round(False)
    assert [each["wounds"] for each in second_round(True)] == [0, 0]


@pytest.mark.parametrize(
    ("words", "scored", "cause"),
    [
        ("", 3, "blows"),
        (" as blows", 3, "blows"),
        (" from outside", 0, "outside"),
        (" desde fuera", 0, "outside"),
    ],
)
def test_losses_after_the_first_die_are_blows_unless_they_say_otherwise(words, scored, cause):
    fight = play(unit("A"), unit("X", **STEADY), rounds=0).go_on({"A: hits": 0}, until="X: hits")
    fight.go_on({"X: hits": 1}, until="X: wounds").fight.set(f"X.models-=3{words}")
    assert (fight["X"]["remaining"], told(fight.fight, "ruling")[0]["losses"]) == (17, cause)
    assert fight.go_on({"X: wounds": 0}).scores[0].get("wounds", 0) == scored


def test_losses_cannot_be_blows_before_any_is_struck():
    with pytest.raises(fracas.InputError, match="only between a round's first die and its result"):
        play(unit("A"), unit("X"), rounds=0).fight.set("X.models-=3 as blows")


def test_a_charge_on_a_unit_that_is_about_to_flee_never_blocks_the_fight():
    fight = fracas.Fight(fracas.load("battle-line"), 31)
    while fight.pending.purpose != "pursuit":
        fight.answer()
    with pytest.raises(fracas.InputError, match='"Levy" is not standing'):
        fight.set('contact += {unit="Swordsmen", against="Levy", face="rear", charged=true}')
    fight.run()
    assert (fight.state["finished"], told(fight, "ruling")) == (True, [])


def test_a_ruling_that_waits_and_then_cannot_apply_is_dropped_with_a_note():
    fight = play(unit("A"), unit("X"), unit("Y", near={"X": 2}), rounds=0)
    fight.go_on({"A: hits": 3, "X: break test": 12}, until="Y: panic test")
    fight.fight.set('contact += {unit="A", against="Y", face="rear", charged=true}', "X.Ld=6")
    fight.go_on({"Y: panic test": 12, "Y: flight": 12})
    assert fight["Y"]["fate"] == "fled"
    assert sentences(fight.fight)[-1].startswith("This ruling no longer fits the fight, and is dropped")


def test_losses_that_had_to_wait_are_logged_when_they_are_made():
    fight = play(unit("A"), unit("X"), rounds=0).go_on({"A: hits": 3}, until="X: break test")
    fight.fight.set("A.models=0")
    assert fight["A"]["remaining"] == told(fight.fight, "ruling")[-1]["deferred"] * 20
    fight.go_on({"X: break test": 2} if fight.fight.pending else {})
    last = told(fight.fight, "ruling")[-1]
    assert (last["deferred"], last["changes"][0]["now"], fight["A"]["remaining"]) == (False, 0, 0)


def test_a_ruling_on_a_champion_and_one_on_the_models_agree():
    fight = play(unit("A", command=["champion"], casualties=3), unit("X"), rounds=0)
    fight.fight.set("A.champion_wounds=1")
    assert fight["A"]["remaining"] == 16
    fight.fight.set("A.models=20")
    assert fight["A"]["remaining"] == 20


@pytest.mark.parametrize(
    ("changes", "wounds"),
    [
        (["=1"], "1/2"),
        (["=2"], "2/2"),
        (["+=1"], "2/2"),
        (["=3"], "3/3"),
        (["=0"], None),
        (["-=5", "=1"], "1/2"),
    ],
)
def test_a_ruling_on_a_heros_wounds_is_on_those_that_he_has_left(changes, wounds):
    fight = play(unit("A"), hero("B", "A", wounds_taken=1), unit("X"), rounds=0)
    for change in changes:
        fight.fight.set(f"B.wounds{change}")
    shown = system_named("regiment").words.columns(fight["B"]).get("Wounds")
    assert (shown if fight["B"]["remaining"] else None) == wounds


@pytest.mark.parametrize(("words", "scored"), [("", 1), (" from outside", 0)])
@pytest.mark.parametrize(
    ("key", "keys"),
    [("X.W", {}), ("X.mount.W", {"mount": DRAGON}), ("X.champion.W", {"models": 5, "champion": {}})],
)
def test_a_single_models_lost_wound_scores_like_any_loss(key, keys, words, scored):
    fight = play(unit("A"), unit("X", **{"models": 1, "W": 3} | STEADY | keys), rounds=0)
    fight.go_on({"A: hits": 1}, until="A: wounds").fight.set(f"{key}-=1{words}")
    assert fight.go_on({"A: wounds": 0}).scores[0].get("wounds", 0) == scored


def test_a_unit_ruled_dead_in_mid_round_takes_no_further_part():
    fight = play(unit("A"), unit("X"), unit("Y", near={"X": 2}), rounds=0).go_on(
        {"A: hits": 3}, until="A: wounds"
    )
    fight.fight.set("Y.models=0")
    fight.go_on({"X: break test": 12})
    assert (fight["Y"]["fate"], fight.asked("Y: panic test")) == ("wiped_out", [])


def test_rulings_are_told_as_sentences():
    fight = played(gamebook([(8, 10)], [(8, 10)]), LOSE)
    fight.set("A.stamina-=3")
    fight.set('Enemy.fighter+={name="Rat", skill=5, stamina=4}', "A.tactics.target=weakest")
    assert sentences(fight) == [
        "Ruling: for A, “STAMINA” goes from 8 to 5.",
        "Ruling: Rat joins Enemy; for A, “Attacks first” is now the weakest, and no longer the first listed.",
    ]
    assert sentences(fight, "fr")[0] == "Décision du MJ\xa0: pour A, «\xa0ENDURANCE\xa0» passe de 8 à 5."
