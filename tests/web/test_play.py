"""The play page and the game master's dialog, with no browser."""

import pytest

from fracas.core.language import speaking
from helpers import gamebook
from playing import Player, words

SOLDIER = {"M": 4, "WS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}


def regiments(ours=(), theirs=(), **guard):
    def block(name):
        return {"name": name, "models": 20, "width": 5, "profile": SOLDIER}

    sides = [
        {"name": "Us", "unit": [block("Guard") | guard, *ours]},
        {"name": "Them", "unit": [block("Mob"), *theirs]},
    ]
    contact = [{"unit": "Guard", "against": "Mob", "charged": True}]
    return {"system": "regiment", "side": sides, "contact": contact}


def shootout(**one):
    rifle = {"name": "Rifle", "aim": 6, "damage": 3, "range": 50}
    grenade = {"name": "Grenade", "aim": 6, "damage": 2, "range": 35, "blast": 2, "uses": 2}
    ours = {"name": "A", "initiative": 3, "defence": 6, "life": 6, "weapon": [rifle, grenade]} | one
    theirs = {"name": "X", "initiative": 1, "defence": 6, "life": 3, "at": [30, 0], "weapon": [rifle]}
    sides = [{"name": "Us", "fighter": [ours]}, {"name": "Them", "fighter": [theirs]}]
    return {"system": "firefight", "side": sides}


def scores(player):
    events = player.fight.record["events"]
    return {each["data"]["side"]: each["data"]["items"] for each in events if each["kind"] == "score"}


# Direct actions


def test_wounds_and_healing_act_on_what_is_left_and_stop_at_the_full_value(tmp_path):
    player = Player(tmp_path, gamebook([(10, 18, {"luck": 9})], [(8, 8)]), []).roll("6 6", "1 1")
    assert "16/18" in words(player.group("A", "STAMINA"))
    assert player.rule("A", "STAMINA", "Wound", amount=5).of("A")["remaining"] == 11
    assert player.rule("A", "STAMINA", "Heal", amount="+4").of("A")["remaining"] == 15
    hero = player.rule("A", "STAMINA", "Heal", amount=9).rule("A", "LUCK", "Spend").of("A")
    assert (hero["remaining"], hero["full"], hero["luck"]) == (18, 18, 8)
    assert "dialog" not in {each.tag for each in player.page.iter()}


@pytest.mark.parametrize("typed", ["", "0", "-2", "two", "1.5", "99999999999999"])
def test_an_amount_that_is_no_count_is_refused_by_its_label(tmp_path, typed):
    player = Player(tmp_path, gamebook([(10, 18)], [(8, 8)])).rule("A", "STAMINA", "Wound", amount=typed)
    assert "How many" in player.reply["refusal"]
    assert player.fight.record["journal"] == []


def test_losses_say_whether_they_score_and_do_as_they_say(tmp_path):
    player = Player(tmp_path, regiments(), [])
    assert "counts in the result" not in words(player.group("Mob", "Models"))
    player.rule("Mob", "Models", "Lose to shooting or magic does not score", amount=3)
    player.roll("1 1 1 1 1").rule("Mob", "Models", "Lose to shooting", amount=1)
    player.rule("Mob", "Models", "Lose to blows counts in the result", amount=2)
    while not scores(player):
        player.roll("1 " * player.fight.pending.dice)
    assert (player.of("Mob")["remaining"], scores(player)["Us"]["wounds"]) == (14, 2)


def test_wounds_on_large_models_take_whole_models_first(tmp_path):
    player = Player(tmp_path, regiments(models=4, width=4, type="ogre", profile=SOLDIER | {"W": 3}), [])
    guard = player.rule("Guard", "Wounds", "Lose to shooting", amount=4).of("Guard")
    assert (guard["remaining"], guard["wounds"]["Guard"]) == (3, [8, 12])
    guard = player.rule("Guard", "Wounds", "Heal", amount=2).of("Guard")
    assert (guard["remaining"], guard["wounds"]["Guard"]) == (4, [10, 12])


def test_an_item_that_is_spent_no_longer_works(tmp_path):
    draught = {"name": "Draught", "on": "start of round", "optional": True, "A": 1, "uses": 1}
    player = Player(tmp_path, regiments(effects=[draught]), ["Us"])
    assert player.fight.pending.purpose == "use effect"
    assert player.rule("Guard", "Draught", "Spend").fight.pending.dice == 5
    assert "0/1" in words(player.group("Guard", "Draught"))


def test_a_fresh_unit_joins_and_charges_a_flank(tmp_path):
    player = Player(tmp_path, regiments(casualties=5), [])
    player.rule("", "Reinforcements", "Reinforce", like="Guard")
    assert (player.of("Guard 2")["remaining"], player.of("Guard 2")["touching"]) == (20, [])
    player.rule("", "Add a charge", "It strikes home", face="left").press("Go on")
    while not scores(player):
        player.roll("1 " * player.fight.pending.dice)
    assert scores(player)["Us"]["flank"] == 1


def test_a_charge_that_is_declared_in_mid_round_brings_its_tests_as_the_next_opens(tmp_path):
    reserve = {"name": "Reserve", "models": 10, "width": 5, "profile": SOLDIER}
    player = Player(tmp_path, regiments([reserve]), []).roll("1 1 1 1 1")
    player.rule("Reserve", "Add a charge", "Declare it", face="rear", distance="6")
    player.roll("1 1 1 1 1")
    while player.fight.pending.round == 1:
        player.roll("1 " * player.fight.pending.dice)
    asked = player.fight.pending
    assert (asked.round, asked.purpose, asked.who) == (2, "panic test", "Mob")


def test_a_unit_is_moved_from_where_it_stands(tmp_path):
    player = Player(tmp_path, regiments([{"name": "Rest", "profile": SOLDIER, "at": [20, 0]}], at=[0, 0]), [])
    place = player.rule("Rest", "Position", "Move", turn=90, ahead="2,5").of("Rest")["place"]
    assert (place["at"], place["facing"]) == ([22.5, 0], 90)


def test_a_reinforcement_is_unhurt_and_stands_beside_its_like(tmp_path):
    player = Player(tmp_path, shootout(wounds=4, at=[5, 5])).rule("A", "Grenade", "Spend", amount=2)
    assert "Grenade ×0" in words(player.part("standings"))
    fresh = player.rule("", "Reinforcements", "Reinforce", like="A").of("A 2")
    assert (fresh["remaining"], fresh["full"], fresh["at"]) == (6, 6, [5, 7])
    assert fresh["weapons"][1]["uses_left"] == 2


def test_a_ship_is_moved_in_its_map_s_unit_and_surrenders_with_its_crew(tmp_path):
    player = Player(tmp_path, "blockade-run")
    assert player.rule("Kestrel", "Position", "Move there", to="1.5,-1").of("Ilka")["at"] == [1.5, -1]
    player.rule("Kestrel", "In the fight", "Surrenders")
    assert (player.of("Ilka")["fate"], player.fight.state["finished"]) == ("surrendered", True)
    player.rule("Kestrel", "In the fight", "Comes back")
    assert (player.of("Ilka")["fate"], player.fight.state["finished"]) == ("standing", False)


def test_the_blow_that_ends_a_fight_is_overruled(tmp_path):
    player = Player(tmp_path, shootout(), ["Us"]).choose("attack X with Rifle").roll("6")
    assert player.fight.state["finished"]
    forms = player.press("Overrule the ending").page.iter("form")
    player.send(next(each for each in forms if "Damage (A)" in words(each)), "Rule", value=1)
    assert (player.fight.state["finished"], player.of("X")["remaining"]) == (False, 2)


# The whole form


def test_the_form_shows_what_is_left_and_cancel_cancels(tmp_path):
    player = Player(tmp_path, shootout(wounds=2)).rule("A", "Grenade", "Spend")
    player.go("/ruling?who=A").press("Change anything else")
    assert [player.field(label).get("value") for label in ("Life", "Uses")] == ["4", "1"]
    assert not {"Life lost", "Times used", "Starts from"} & {words(each) for each in player.page.iter()}
    player.type("Defence", "9").press("Cancel").go("/ruling?who=A").press("Change anything else")
    fighter = player.type("Life", "+1").type("Uses", "2").press("Apply the ruling").of("A")
    assert (fighter["defence"], fighter["remaining"], fighter["full"]) == (6, 5, 6)
    assert fighter["weapons"][1]["uses_left"] == 2


def test_the_form_shows_a_hero_s_wounds_left_and_no_internals(tmp_path):
    hero = {"name": "Hero", "joins": "Guard", "profile": SOLDIER | {"W": 3}, "wounds_taken": 2}
    player = Player(tmp_path, regiments([hero]), [])
    assert "Area" not in words(player.go("/ruling?who=Guard").press("Change anything else").part("dialog"))
    assert player.go("/ruling?who=Hero").press("Change anything else").field("W").get("value") == "1"
    assert "do not score" in words(player.part("dialog"))
    assert player.type("W", "+1").press("Apply the ruling").of("Hero")["wounds"]["Hero"] == [2, 3]


def test_a_refused_ruling_names_a_characteristic_by_its_label(tmp_path):
    player = Player(tmp_path, regiments([]), []).go("/ruling?who=Guard").press("Change anything else")
    with speaking("es"):
        assert "HA: debe ser" in player.type("WS", "x").press("Aplicar la decisión").reply["refusal"]


# Playing


def test_tactics_on_both_sides_pause_where_a_round_opens(tmp_path):
    scenario = shootout(life=90)
    scenario["side"][1]["fighter"][0]["life"] = 90
    player = Player(tmp_path, scenario, []).press("Roll on")
    assert words(player.part("question")) == "Turn 2 is about to begin"
    player.rule("A", "Life", "Wound")
    assert words(player.part("question")) == "Turn 2 is about to begin"
    assert words(player.press("Play it all").part("question")) == "Turn 3 is about to begin"
    assert player.press("Go on").fight.pending.kind == "roll"


def test_a_roll_shows_its_die_its_score_and_what_its_faces_mean(tmp_path):
    def guide(player):
        return words(player.part("roll-guide"))

    # The enemy's 7 + 8 is 15, which SKILL 10 equals on a 5.
    duel = Player(tmp_path, gamebook([(10, 18, {"luck": 9})], [(8, 8)])).roll("3 4")
    assert guide(duel).endswith("2–4 loses 5 a tie 6–12 wins")
    assert guide(duel.roll("6 5").choose("yes")) == "2D6 · Needs 9 or less 2–9 lucky 10–12 unlucky"
    shot = Player(tmp_path, shootout(), ["Us"]).choose("attack X with Rifle")
    assert guide(shot) == "1D6 · The normal die 1–2 failure 3–4 mixed 5–6 success"
    charge = Player(tmp_path, regiments(command=["standard"]), [])
    assert guide(charge) == "5D6 · Each needs 4+"
    assert guide(charge.roll("1 1 1 1 1", "1 1 1 1 1")) == "2D6 · Needs 6 or less 2–6 holds 7–12 breaks"


def test_11_is_never_guessed_to_be_two_ones(tmp_path):
    player = Player(tmp_path, gamebook([(10, 18)], [(8, 8)]))
    assert "could be a total" in player.roll("11").reply["refusal"]
    assert player.roll("65").fight.record["journal"][0]["value"] == {"faces": [6, 5]}


def test_a_rule_s_number_opens_its_line(tmp_path):
    player = Player(tmp_path, gamebook([(10, 18)], [(8, 8)])).roll("3 4").press("G1")
    assert words(player.part("dialog")).startswith("Rule G1 Each fighter adds two dice")


def test_a_mortar_is_fired_at_a_point_and_a_blast_names_the_objects_that_it_catches(tmp_path):
    mortar = {"name": "Mortar", "aim": 6, "damage": 2, "range": 60, "blast": 3}
    scenario = shootout(armour=8, weapon=[mortar])
    del scenario["side"][0]["fighter"][0]["life"]
    scenario["obstacle"] = [{"name": "Crate", "kind": "object", "at": [31, 1], "armour": 2}]
    player = Player(tmp_path, scenario)
    assert "catching Crate" in words(player.part("prompt"))
    form = next(each for each in player.page.iter("form") if "Mortar at that point" in words(each))
    verb = [*form.iter("button")][-1].get("value")
    assert player.do(form.get("data-do"), verb=verb, answer="29,0").fight.pending.purpose == "attack"


def test_a_fallen_fighter_steps_and_then_stands(tmp_path):
    player = Player(tmp_path, shootout(fallen=True)).choose("step 1,0")
    assert "refusal" not in player.reply
    assert player.of("A")["at"] == [1, 0]
    assert "Stand up" in words(player.part("prompt"))
