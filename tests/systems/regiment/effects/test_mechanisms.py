"""Each thing that effects can do, worked by hand. Unless a test says otherwise, all is WS 3, S 3 and T 3."""

import pytest

import fracas
from systems.regiment.effects.armoury import DUMMY, chance_of, having, left
from systems.regiment.parade import HORSE, OGRES, charge, hero, play, table, touch, unit

SURE = {"set": {"hit": 1, "wound": 1}}
BEATS_BY_1 = unit("A", A=0, effects=[{"result": 1}])


def lone(name, **keys):
    return unit(name, 1, **keys)


def kills(blow, target=None, contact=None):
    """The chance that one model kills another in a round."""
    return chance_of(
        table(lone("A", **blow), lone("X", **DUMMY | (target or {})), contact or charge("A", "X")),
        "wiped_out",
    )


def test_a_condition_on_keywords_is_judged_for_each_target():
    assert kills(having("grudge"), {"keywords": ["night goblin"]}) == pytest.approx(3 / 4 / 2)
    assert kills(having("grudge"), {"keywords": ["elf"]}) == pytest.approx(1 / 4)
    assert kills(
        having("grudge"), {"mount": HORSE | {"A": 0, "keywords": ["orc"]}, "save": 7}
    ) == pytest.approx(1 / 4)


def test_a_condition_on_the_profile():
    assert kills(having("sword_of_heroes"), {"T": 5, "W": 2}) == pytest.approx(1 / 2 * 1 / 3 * 2 / 3)
    assert kills(having("sword_of_heroes"), {"T": 4}) == pytest.approx(1 / 2 * 1 / 3)


@pytest.mark.parametrize(("elves", "holds"), [(21, 0), (19, 1)])
def test_fear_of_a_race(elves, holds):
    blue = unit("A", elves, A=0, keywords=["wood elf"], effects=[{"result": 3}])
    played = play(blue, unit("X", Ld=10, **having("fear_elves")))
    assert len(played.asked("X: break test")) == holds


def test_one_use_tells_a_first_hit_from_a_first_wound():
    """Of two blows, both must hit and the second wound; or both must hit and wound."""
    assert kills({"A": 2}, having("first_hit")) == pytest.approx(1 / 4 * 1 / 2)
    assert kills({"A": 2}, having("first_wound")) == pytest.approx(1 / 16)
    assert kills({"effects": [SURE]}, having("rune_of_fate")) == pytest.approx(1 / 6)


def test_one_use_is_spent_for_good():
    played = play(unit("A", **having("butchery")), unit("X", **DUMMY), rounds=2)
    assert played.dice("A: hits") == [10, 5]
    played = play(
        unit("A", **having("butchery")), unit("X", **DUMMY), dice={"A: use effect": ["no", "yes"]}, rounds=3
    )
    assert played.dice("A: hits") == [5, 10, 5]


def test_a_dying_curse_may_fall_on_one_who_is_already_slain():
    """A kills X one time in four, and X's curse then kills A unless 2D6 show 7 or less."""
    curse = {"effects": [{"on": "death", "to": "enemy", "test": "Ld", "wounds": 1, "saves": "none"}]}
    odds = fracas.odds(table(lone("A", **curse), lone("X", **DUMMY | curse)), rounds=1)
    assert odds.combatants["A"].fates["wiped_out"] == pytest.approx(1 / 4 * 15 / 36)


def test_a_test_on_one_die_fails_on_a_six():
    censer = {"A": 0, "effects": having("censer")["effects"][:1]}
    assert kills(censer, {"T": 4}) == pytest.approx(1 / 3)
    assert kills(censer, {"T": 9, "save": 2}) == pytest.approx(1 / 6)


def test_each_model_in_contact_tests_and_the_slain_do_not_strike():
    bearer = hero("A", A=0, rules=["unbreakable"], effects=having("censer")["effects"][:1])
    played = play(bearer, unit("X"), dice={"X: characteristic test": [6, 1, 4]})
    assert (played["X"]["remaining"], played.dice("X: hits"), played.scores[0]["wounds"]) == (18, [1], 2)


def test_a_wound_may_slay_on_a_failed_test():
    assert kills(having("venom_sword"), {"W": 3}) == pytest.approx(1 / 4 * 33 / 36)


def test_a_trigger_changes_the_blows_still_to_come():
    def strikes_back(hits):
        return play(hero("A", **having("chill_blade")), hero("X", W=3), dice={"A: hits": hits}).dice(
            "X: hits"
        )

    assert (strikes_back(0), strikes_back(1)) == ([3], [])


def test_a_trigger_may_outlast_the_round():
    blue = hero("A", I=9, save=5, **having("blood_armour"))
    played = play(
        blue, unit("X", rules=["unbreakable"]), dice={"A: hits": [1, 1], "X: hits": [1, 1]}, rounds=2
    )
    assert played.needs("A: saves") == [4, 3]


def test_more_attacks_do_not_chain():
    played = play(hero("A", **having("assault")), unit("X", **DUMMY), dice={"A: hits": [2, 1, 1]})
    assert (played.dice("A: hits"), played["X"]["remaining"]) == ([3, 1, 1], 16)


def test_figures_are_added_multiplied_set_and_capped_in_order():
    def strength(*effects, **keys):
        played = play(lone("A", effects=list(effects), **keys), lone("X", T=5, **DUMMY), dice={"A: hits": 1})
        return played.told("wounds")[0]["S"]

    assert strength({"multiply": {"S": 2}}, {"S": 1}) == 8
    assert strength({"multiply": {"S": 2}}, {"S": 1}, weapon="great weapon") == 10
    assert strength({"set": {"S": 6}}, {"S": 1}, weapon="great weapon") == 6
    assert strength({"basic": {"S": 6}}, {"S": 1}, weapon="great weapon") == 9
    assert strength({"set": {"S": "enemy T + 1"}}) == 6


def test_an_aura_has_a_range_does_not_stack_and_ends_with_its_bearer():
    tome = {"effects": [{"name": "Tome", "to": "friends", "range": 6, "Ld": 1}]}

    def needed(*bearers):
        return play(BEATS_BY_1, unit("X"), *bearers).tests()["X"]

    assert needed(hero("Y", near={"X": 6}, **tome)) == 7
    assert needed(hero("Y", near={"X": 7}, **tome)) == 6
    assert needed(hero("Y", near={"X": 6}, **tome), hero("Z", near={"X": 2}, **tome)) == 7
    assert needed(hero("Y", near={"X": 6}, casualties=1, **tome)) == 6


def test_immunity_by_blow():
    assert kills({"rules": ["flaming attacks"]}, having("dragon_armour")) == 0
    assert kills({}, having("dragon_armour")) == pytest.approx(1 / 4)


def test_a_bonus_by_dice_or_by_count():
    played = play(
        unit("A", **having("battle_banner")), unit("X"), dice={"battle_banner: effect": [4, 2]}, rounds=2
    )
    assert [each["items"]["other"] for each in played.told("score")[::2]] == [4, 2]
    for models, attacks in ((10, 5), (25, 6)):
        assert play(hero("A", **having("pigstikka")), unit("X", models)).dice("A: hits") == [attacks]


def test_extra_attacks_have_their_own_batch_and_no_weapon():
    played = play(hero("A", weapon="halberd", **having("sword_gnoblar")), unit("X"), dice={"A: hits": [1, 1]})
    assert (played.dice("A: hits"), played.needs("A: wounds")) == ([3, 1], [3, 5])


def test_a_fixed_roll_yields_to_the_defenders_limit():
    assert kills(having("runefang"), {"T": 9, "save": 2}) == pytest.approx(1 / 2)
    assert kills(having("runefang"), having("morkar")) == pytest.approx(1 / 2 * 2 / 3)
    no_roll = {"rules": ["killing blow"], **having("runefang")}
    assert kills(no_roll, {"W": 2}) == 0


def test_automatic_hits_come_first_and_score():
    played = play(hero("A", rules=["unbreakable"], **having("familiar")), unit("X"), charge("X", "A"))
    assert (played.needs("A: wounds"), played.dice("X: hits"), played.scores[0]) == ([2], [2], {"wounds": 1})


def test_a_condition_on_a_challenge():
    assert not play(hero("A", **having("confidence")), unit("X")).asked("A: hits again")
    assert play(hero("A", **having("confidence")), unit("X", command=["champion"])).dice("A: hits again") == [
        3
    ]


def test_a_condition_on_wounds_left_holds_within_a_batch():
    assert kills({"A": 2, "effects": [SURE]}, {"W": 2, **having("rebirth")}) == pytest.approx(1 / 6)


def test_an_aura_on_enemies_hinders_all_their_blows_or_those_in_contact():
    def needs(to):
        blue = unit("A"), hero("B", "A", effects=[to | {"to_hit": -1}])
        played = play(*blue, unit("X"))
        return sorted(zip(played.needs("X: hits"), played.dice("X: hits"), strict=True))

    assert needs({"to": "enemies", "range": 6}) == [(5, 5)]
    assert needs({"to": "enemies in contact"}) == [(4, 2), (5, 3)]


def test_leadership_falls_after_it_is_borrowed():
    blue = unit("A", A=0, effects=[{"result": 1}, *having("slaanesh")["effects"]])
    assert play(blue, unit("X"), hero("Y", general=True, Ld=10, near={"X": 9})).tests() == {"X": 8}


def test_pursuit_dice_and_bans():
    def caught(**keys):
        blue = unit("A", **keys | {"A": 0, "effects": [{"result": 9}, *keys["effects"]]})
        return chance_of(table(blue, unit("X", A=0)), "run_down")

    assert caught(**having("jaguar")) == caught(**having("bloodgreed")) == pytest.approx(1099 / 1296)
    assert caught(rules=["frenzy"], **having("griffon")) == 0
    best_two = [1, 3, 7, 12, 19, 27, 34, 36, 34, 27, 16]  # in 216, for totals of 2 to 12
    flees = [1, 3, 6, 10, 15, 21, 26, 30, 33, 35, 36]  # in 36, for no more than those
    expected = sum(one * other for one, other in zip(best_two, flees, strict=True)) / (216 * 36)
    assert caught(effects=[{"pursuit_dice": "drop lowest"}]) == pytest.approx(expected)
    assert not play(unit("A", **having("bloodgreed")), lone("X"), dice={"A: hits": 1}).asked("A: overrun")


def test_healed_wounds_still_score():
    blue = hero("A", I=1, W=3, rules=["unbreakable"], **having("blood_drinker"))
    played = play(blue, unit("X"), touch("A", "X"), dice={"X: hits": 2, "A: hits": 3})
    assert (played["A"]["wounds"]["A"], played.scores[1]["wounds"]) == ([3, 3], 2)


def test_a_death_falls_on_the_slayer():
    fight = table(lone("A", W=6, effects=[SURE]), lone("X", **DUMMY, **having("curse")))
    assert chance_of(fight, "wiped_out", "A") == pytest.approx(5 / 12 * 1 / 6)
    played = play(unit("A"), hero("X", **having("deathblow")), dice={"A: hits": 2, "X: hits": 3})
    assert played["A"]["remaining"] == 17
    assert kills({"effects": [SURE]}, having("second_life")) == 0


def test_a_death_may_panic_a_whole_army():
    red = hero("X", **having("paymaster")), unit("Y", near={"X": 30})
    assert play(unit("A"), *red, dice={"A: hits": 2}).tests("panic test") == {"Y": 7}


@pytest.mark.parametrize(
    ("inches", "keyword", "need"), [(6, "knight", 8), (7, "knight", 4), (6, "peasant", 4)]
)
def test_leadership_is_borrowed_from_a_kind_of_friend(inches, keyword, need):
    red = unit("X", Ld=5, **having("peasants_duty")), unit("Y", Ld=9, keywords=[keyword], near={"X": inches})
    assert play(BEATS_BY_1, *red).tests() == {"X": need}


def test_leadership_is_lent_beyond_the_usual_range():
    assert play(
        BEATS_BY_1, unit("X"), hero("Y", Ld=10, near={"X": 18}, **having("leader_of_men"))
    ).tests() == {"X": 9}


def test_a_choice_each_round_follows_the_tactic_and_does_not_repeat():
    def picks(**keys):
        played = play(unit("A", **having("dances"), **keys), unit("X", **DUMMY), rounds=3)
        return [each["option"] for each in played.told("effect_chosen")][:3], played.dice("A: hits")

    assert picks() == (["Storm of Blades", "Whirling Death", "Storm of Blades"], [10, 5, 10])
    assert picks(tactics={"prefer": ["The Shadows Coil"]})[1] == [5, 10, 5]


def test_ones_and_single_dice_are_rerolled_once():
    assert kills(having("dragonhide")) == pytest.approx((1 / 2 + 1 / 12) ** 2)
    assert kills(having("dragonhide") | {"rules": ["hatred"]}) == pytest.approx(3 / 4 * 7 / 12)
    assert kills(having("rune_of_luck")) == pytest.approx(1 / 2 * 3 / 4 + 1 / 4 * 1 / 2)
    fight = table(BEATS_BY_1, unit("X", A=0, Ld=8, **having("guffs_flag")))
    first, second = 119 / 144, 7 / 12
    assert chance_of(fight, "standing", rounds=2) == pytest.approx(second * first + (first - second) * second)


def test_a_negated_weapon_keeps_its_mundane_type():
    sword = {"weapon": "halberd", "effects": [{"item": "weapon", "S": 2}]}
    assert kills(sword) == pytest.approx(1 / 2 * 5 / 6)
    assert kills(sword, having("runeshield")) == pytest.approx(1 / 2 * 2 / 3)
    assert kills(having("realities"), {"ward": 2}) == pytest.approx(1 / 4)


def test_a_broken_weapon_stays_broken():
    blue = hero("A", rules=["unbreakable"], **having("breaking"))
    red = hero("X", W=5, rules=["unbreakable"], effects=[{"item": "weapon", "A": 2}])
    assert play(blue, red, charge("X", "A"), dice={"A: hits": 1}, rounds=2).dice("X: hits") == [5, 3]


@pytest.mark.parametrize(("name", "passes"), [("undivided", 119 / 144), ("ragbanner", 29 / 36)])
def test_psychology_dice_do_not_help_a_break_test(name, passes):
    red = unit("X", A=0, Ld=1), unit("Y", near={"X": 3}, **having(name))
    assert chance_of(table(BEATS_BY_1, *red), "standing", "Y") == pytest.approx(passes)
    assert chance_of(table(BEATS_BY_1, unit("X", A=0, Ld=8, **having(name))), "standing") == pytest.approx(
        7 / 12
    )


def test_an_enemy_loses_attacks_and_his_mount_does_not():
    played = play(hero("A", **having("blademaster", "blademaster")), hero("X", mount=HORSE))
    assert (played.dice("X: hits"), played.dice("X (mount): hits")) == ([1], [1])
    played = play(unit("A", **having("netters")), unit("X", A=2), dice={"A: hits": [1, 1, 0]}, rounds=2)
    assert sorted(played.dice("X: hits")) == [2, 6, 10]


@pytest.mark.parametrize(("models", "ranks"), [(10, 2), (30, 6)])
def test_ranks_are_capped_and_then_doubled(models, ranks):
    assert play(unit("A", models, **having("griffon")), unit("X")).scores[0]["ranks"] == ranks


def test_bonuses_are_denied_and_unit_strength_changed():
    assert play(unit("A", 30), unit("X", **having("witchbrew")), charge("A", "X", "rear")).scores[0] == {
        "ranks": 3
    }
    assert play(unit("A", 30), unit("X", **having("stoicism"))).scores[1] == {"ranks": 3, "outnumber": 2}
    assert play(unit("A", 30), unit("X", **having("oath")), charge("A", "X", "left")).scores[1] == {
        "ranks": 3
    }
    assert play(hero("A", **having("laurels")), unit("X"), dice={"A: hits": 2}).scores[0] == {
        "wounds": 2,
        "other": 2,
    }


def test_a_rebound_never_chains():
    fight = table(
        lone("A", effects=[SURE, *having("black_amulet")["effects"]]),
        lone("X", **DUMMY, **having("black_amulet")),
    )
    assert chance_of(fight, "wiped_out", "A") == pytest.approx(1 / 3)
    assert chance_of(fight, "wiped_out", "X") == pytest.approx(2 / 3)


@pytest.mark.parametrize(("name", "attacks"), [("three_ranks", 30), ("predatory", 15)])
def test_who_fights_from_a_later_rank(name, attacks):
    assert sum(play(unit("A"), unit("X", A=2, weapon="spear", **having(name))).dice("X: hits")) == attacks


def test_break_test_variants():
    blue = unit("A", A=0, effects=[{"result": 3}])
    red = unit("X", rules=["undead"], **having("construct")), hero("Y", battle_standard=True, near={"X": 9})
    assert play(blue, *red)["X"]["remaining"] == 19
    frightening = unit("A", 30, A=0, rules=["fear"])
    fight = table(frightening, unit("X", A=0, **having("rod_of_command")))
    assert [chance_of(fight, "standing", rounds=rounds) for rounds in (1, 2)] == [1, 0]
    assert play(blue, unit("X", **having("steadfast")), dice={"steadfast: effect": 2}).tests() == {"X": 6}


def test_chargers_may_hit_and_run():
    played = play(unit("A", 5, rules=["hit and run"]), unit("X"), dice={"A: flight": 9})
    assert played.asked("A: break test") + played.asked("X: pursuit") == []
    assert (played["A"]["fate"], played["A"]["touching"]) == ("standing", [])


def test_panic_depends_on_its_source():
    def tests(lost, near):
        return play(BEATS_BY_1, unit("X", Ld=1, **lost), unit("Y", near={"X": 3}, **near)).tests("panic test")

    assert not tests({"keywords": ["peasant"]}, having("knights_vow"))
    assert tests({"keywords": ["knight"]}, having("knights_vow"))
    assert not tests(having("slaves"), {})
    assert tests(having("slaves"), {"keywords": ["slave"]})


GIANT = {"type": "monster", "A": 0, "S": 6, "T": 5, "W": 6, "Ld": 10, **having("giant")}


def test_a_giant_rolls_on_the_table_for_its_victims_size():
    swings = play(
        lone("A", **GIANT), unit("X", **DUMMY), dice={"giant: effect": 5, "Swing with Club: effect": 4}
    )
    assert swings["X"]["remaining"] == 16
    dice = {"giant: effect": 3, "X: characteristic test": 5, "Thump with Club: effect": [[4, 4]]}
    thumps = play(
        lone("A", **GIANT | {"rules": ["unbreakable"]}), unit("X", 3, **OGRES | DUMMY), dice=dice, rounds=2
    )
    assert thumps["X"]["remaining"] == 2  # one victim, whatever the roll
    assert len(thumps.asked("giant: effect")) == 1  # and a double costs it the next round


def test_a_giants_yell_wins_the_round():
    played = play(lone("A", **GIANT), unit("X", command=["standard"]), dice={"giant: effect": 1})
    assert (played.result, played.asked("X: hits")) == (("Blue", 2), [])


def test_killing_blow_and_poison_from_a_lower_roll():
    assert kills(having("kings"), {"W": 3}) == pytest.approx(1 / 2 * 1 / 3)
    assert kills(having("kings"), {"W": 3, "type": "ogre"}) == 0
    assert kills(
        having("heroism"), {"W": 5, "type": "monster", "keywords": ["large target"]}
    ) == pytest.approx(1 / 12)
    assert kills(having("spite")) == pytest.approx(1 / 3 + 1 / 6 * 1 / 2)
    assert kills(having("winters_bite"), {"save": 4}) == pytest.approx(1 / 6 + 1 / 3 * 1 / 2 * 1 / 2)


def test_a_blow_is_weakened_after_it_is_set_and_before_the_ward():
    blessed = {"rules": ["blessing of the lady", "unbreakable"], "T": 4, **having("ghrond")}
    assert kills({"effects": [{"set": {"S": 5}}]}, blessed) == pytest.approx(1 / 2 * 1 / 2 * 5 / 6)


def test_the_enemy_rerolls_successes_and_no_die_is_rerolled_twice():
    assert kills({}, having("damnation")) == pytest.approx(1 / 4 * 1 / 2)
    assert kills({"rules": ["hatred"]}, having("damnation")) == pytest.approx(1 / 2 * 1 / 2)
    assert kills(having("reaper"), {"save": 4}) == pytest.approx(3 / 4 * 1 / 2 * 3 / 4)


def test_lasting_frenzy():
    assert play(BEATS_BY_1, unit("X", rules=["frenzy"], **having("rage")), rounds=2).dice("X: hits") == [
        10,
        10,
    ]
    roused = hero("A", rules=["unbreakable"], **having("blood_frenzy"))
    assert play(roused, unit("X", **DUMMY), dice={"A: hits": 1}, rounds=3).dice("A: hits") == [3, 4, 4]


def test_a_ban_on_refusing_overrides_the_tactic():
    red = unit("X"), hero("Y", "X", tactics={"challenge": "refuse"})
    assert play(hero("A", tactics={"challenge": "issue"}), *red).told("refused")
    assert play(hero("A", tactics={"challenge": "issue"}, **having("gauntlet")), *red).told("accepted")


def test_a_rule_that_a_unit_and_its_character_share_counts_once():
    blue = unit("A", A=0, effects=[{"result": 10}])
    played = play(blue, unit("X", **having("ratmen")), hero("Y", "X", **having("ratmen")))
    assert played.told("runs")[0]["bonus"] == 1


def test_a_champion_may_have_his_own_arms():
    red = unit("X", weapon="spear", champion={"weapon": "great weapon", "save": 3})
    played = play(
        unit("A", tactics={"attack": "characters"}),
        red,
        dice={"A: hits": [1, 1], "X (champion): saves": 1, "X (champion): hits": 1},
    )
    assert (played.needs("X (champion): saves"), played.needs("X (champion): wounds")) == ([3], [2])


def test_a_roll_at_the_start_of_the_battle_is_made_once():
    """With S 4 for good one time in two, and frenzy one time in six."""
    fight = table(lone("A", **having("omen")), lone("X", **DUMMY))
    assert left(fight, rounds=2)[1] == pytest.approx(
        1 / 2 * (2 / 3) ** 2 + 1 / 3 * (3 / 4) ** 2 + 1 / 6 * (3 / 4) ** 4
    )
