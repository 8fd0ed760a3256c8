"""The game master stays in charge, and a scenario says just what it means."""

import pytest

import fracas
from helpers import told
from systems.firefight.arena import GRENADE, GUN, arena, duel, gun, of, play, ship, wall


def aiming():
    return play(duel(), "attack X", "no")


def reopened(fight):
    again = fracas.Fight.from_dict(fight.to_dict())
    assert (again.events, again.state) == (fight.events, fight.state)
    return again


def test_naming_the_die():
    fight = aiming()
    fight.overrule("die", "easy")
    assert of(reopened(play(fight, 4)), "X", "remaining") == 6


def test_stating_the_result_and_the_damage_without_a_roll():
    fight = aiming()
    fight.overrule("damage", 5)
    fight.overrule("result", "mixed")
    assert (of(reopened(fight), "X", "remaining"), told(fight, "roll")) == (5, [])
    fight.undo()
    assert fight.pending.purpose == "attack"


def test_overruling_once_the_die_has_been_seen():
    fight = play(aiming(), 1)
    fight.overrule("result", "success")
    fight.overrule("damage", 1)
    assert of(reopened(fight), "X", "remaining") == 8


def test_overruling_the_last_roll_of_a_turn_from_the_next():
    fight = play(duel(), 1, 1, 1)
    assert fight.state["round"] == 2
    fight.overrule("result", "success")
    assert of(reopened(fight), "A", "remaining", "actions") == (6, 1)


def test_a_ruling_reaches_back_past_what_fracas_answered_for_itself(cli):
    def life_after(*rulings):
        typed = "\n".join(["attack first with rifle", "6", *rulings, "quit\n"])
        flags = ["--side", "Ranger", "--my-dice", "--json", "--set", "First pirate.life=9"]
        return cli("play", "ambush", *flags, typed=typed).json["combatants"]["First pirate"]["remaining"]

    # The tactics have since chosen, twice, not to spend protection.
    assert life_after() == life_after("rule damage 99999") == life_after("rule die easy") == 5
    assert life_after("rule damage 2") == 7
    assert life_after("rule result failure") == 9


def test_a_ruling_with_no_name_is_on_the_roll_in_hand():
    fight = play(duel(), "attack X", "yes", 3)
    fight.overrule("result", "success")
    assert told(fight, "outcome")[0]["outcome"] == "dodged"


def test_odds_from_a_stated_result_and_from_a_named_die():
    fight = play(duel({"life": 1}, {"life": 1}), "attack X", "no")
    fight.overrule("die", "hard")
    # A hit on 4 to 6; else A has one more shot at 2/3, and X one, before the duel starts again.
    afresh = (1 - 1 / 9) / (1 - 1 / 27)
    assert fracas.odds(fight).wins["Blue"] == pytest.approx(1 / 2 + (2 / 3 + afresh / 9) / 2)


def test_a_fighter_joins_in_mid_turn_as_new():
    fight = play(duel({"initiative": 3}, gun(uses=1, used=1) | {"wounds": 2}), 1)
    fight.set('Blue.fighter+={name="N", like="X", initiative=5, at=[5, 5]}')
    assert (fight.state["phase"], fight.state["to_act"]) == (2, ["A", "N"])
    assert of(fight, "N", "remaining", "actions", "at") == (9, 2, [5, 5])
    assert [each["who"] for each in told(reopened(play(fight, 1, 1)), "attack")] == ["A", "A", "N"]


def test_rulings_on_actions_life_and_the_exploit_phase():
    fight = play(arena([{}], [{"protection": 2}, {}]), "hold")
    fight.set("X.exploit_phase=1", "Y.actions=3", "A.weapon.Gun.damage=9")
    play(fight, "attack X", "no")
    fight.answer(6)
    assert fight.pending.options == ("keep", "spend 1", "spend 2")
    play(fight, "spend 2")
    fight.set("A.life=0")
    assert reopened(fight).state["winner"] == "Red"
    assert of(fight, "Y", "actions") == 3


def test_actions_set_in_mid_attack_are_those_left_after_it():
    fight = aiming()
    fight.set("A.actions=5")
    assert of(reopened(play(fight, 1)), "A", "actions") == 5


def test_a_game_master_runs_one_side_at_the_command_line(cli):
    typed = "attack first with rifle\nrule dé facile\nrule result success\n1\nmove 50,50\nquit\n"
    out = cli("play", "ambush", "--side", "Ranger", "--my-dice", "--lang", "fr", typed=typed).out
    assert "Tour 1, phase 6\xa0: Tyren agit" in out
    assert "Dé facile\xa0: cible surprise +1." in out
    assert "First pirate meurt." in out
    assert "le chemin fait 70,7 m" in out


def test_a_typed_name_is_never_taken_for_the_start_of_another(cli):
    changes = ["--set", "First pirate.wounds=3", "--set", "Second pirate.name=First pirate 2"]
    assert "First pirate is dead" in cli("play", "ambush", *changes, typed="attack First pirate\n").out


def test_survivors_keep_their_wounds_and_take_their_new_places(cli):
    changes = ["--set", "Corsair.armour=1", "--set", 'Corvette.at=["4 su", 0]']
    first = cli("play", "corvette-duel", "--auto", *changes, "--seed", 1, "--json").json
    second = cli("play", "corvette-duel", "--survivors", first["id"], "--json").json
    before, after = (each["combatants"]["Corvette"] for each in (first, second))
    assert before["at"] != after["at"] == [0, 0]
    assert (after["remaining"], after["weapons"]) == (before["remaining"], before["weapons"])


def test_one_unit_needs_no_size_and_mixed_units_do():
    far = {"at": ["3 su", 0], **gun(range="6 su")}
    attack = told(play(duel(gun(range="6 su"), far), 1), "attack")[0]
    assert (attack["distance"], attack["unit"], attack["die"]) == (3, "su", "easy")
    with pytest.raises(fracas.InputError, match=r"mixes units.*options\.space_unit"):
        duel(gun(range="2 pu"), far, planetary_unit=100)
    attack = told(play(duel(gun(range="3,5 pu"), far, planetary_unit=100, space_unit=100), 1), "attack")[0]
    assert (attack["distance"], attack["unit"], attack["die"]) == (300, "m", "normal")


def test_french_spanish_and_american_keys():
    spelt = fracas.load(
        {
            "système": "firefight",
            "camp": [
                {
                    "nom": "Bleu",
                    "combattant": {"nom": "A", "initiative": 2, "défense": 7, "vie": 3, "taille": "petit"},
                },
                {"nombre": "Rojo", "luchador": {"nombre": "X", "iniciativa": 1, "defense": 7, "armor": 3}},
            ],
        },
        changes=['A.arme={nom="Fusil", "visée"=8, dommages=3, rafale=2, "portée"="40 mètres"}'],
    ).to_dict()
    assert spelt["side"][0]["fighter"][0]["weapon"] == [GUN | {"name": "Fusil", "burst": 2}]
    assert spelt["side"][1]["fighter"] == [{"name": "X", "initiative": 1, "defence": 7, "armour": 3}]


@pytest.mark.parametrize(
    ("a", "more", "cause"),
    [
        ({"armour": 3}, {}, "either life"),
        ({"structure": 3}, {}, "structure needs armour"),
        ({"wounds": 10}, {}, "wounds cannot be more than life"),
        (ship(3, fallen=True), {}, "fallen needs life"),
        (gun(range=None), {}, "needs a range"),
        (gun(range=-1), {}, "cannot be negative"),
        (gun(range="3 parsecs"), {}, "must be metres"),
        (gun(range="1,000"), {}, "must be metres"),
        (gun(range=float("inf")), {}, "must be metres"),
        (gun(blast=2, burst=2), {}, "burst cannot go with blast"),
        ({"weapon": [GUN, GUN]}, {}, "used twice"),
        ({"at": [1]}, {}, "at: needs at least 2"),
        ({"like": "Nobody"}, {}, "nobody here is called"),
        ({"like": "A"}, {}, "written out in full"),
        ({}, {"obstacles": [wall([0, 0], [1, 1])]}, "inside the wall"),
        ({}, {"obstacles": [{"name": "Crate", "at": [5, 5]}]}, "needs size"),
        ({}, {"grave_wound": "3/0"}, "a share below 1"),
        ({}, {"hard": {"success": 3}}, "hard.mixed cannot be more than hard.success"),
    ],
)
def test_a_scenario_that_makes_no_sense_is_refused(a, more, cause):
    with pytest.raises(fracas.InputError, match=cause):
        duel(a, **more)


def test_a_blast_in_space_units_needs_their_size():
    with pytest.raises(fracas.InputError, match=r"blast needs options\.space_unit"):
        duel({"weapon": [GRENADE | {"range": "4 su", "blast": "1 su"}]}, {"at": ["3 su", 0], "weapon": []})


def test_a_skill_that_matches_no_weapon_is_pointed_out():
    notes = fracas.odds(duel({"skills": {"rifle": 2}, **gun(skill="rifles")}), 1).assumptions
    assert {"A has no bonus in rifles.", "No weapon of A uses the skill rifle."} <= set(notes)
