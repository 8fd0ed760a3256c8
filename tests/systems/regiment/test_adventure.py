"""V8: what a regiment's units carry from one encounter to the next, and who meets whom."""

import pytest

import fracas
from fracas.referee.survivors import with_survivors

PROFILE = {"M": 4, "WS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
HERO = {"name": "Hero", "joins": "A", "profile": PROFILE | {"W": 3}}


def unit(name, models=10):
    return {"name": name, "models": models, "width": 5, "profile": PROFILE}


def charge(enemy, against="A", models=10):
    return {"unit": [unit(enemy, models)], "contact": [{"unit": enemy, "against": against, "charged": True}]}


def run(party, *encounters):
    listed = [{"name": f"E{number}"} | each for number, each in enumerate(encounters, 1)]
    return fracas.load(
        {"system": "regiment", "side": [{"name": "Party", "unit": party}], "encounter": listed}
    )


def single(party, encounter):
    sides = [{"name": "Party", "unit": party}, {"name": "Opposition", "unit": encounter["unit"]}]
    return fracas.load({"system": "regiment", "side": sides, "contact": encounter["contact"]})


def after(scenario, *rulings):
    fight = fracas.Fight(scenario, seed=1)
    for ruling in rulings:
        fight.set(ruling)
    while rulings and fight.pending and "X" in fight.state["combatants"]:
        fight.answer()
    return fight


def left(fight):
    return {name: each["remaining"] for name, each in fight.state["combatants"].items()}


def touching(fight):
    return [(each["unit"], each["against"]) for each in fight.state["contacts"]]


def test_two_fights_are_won_as_often_as_the_second_is_by_the_survivors_of_the_first():
    def chance(scenario):
        return fracas.odds(scenario, method="exact").wins["Party"]

    party, first, second = [unit("A", 2)], charge("X", models=1), charge("Y", models=1)
    unhurt = chance(run(party, first, {"change": {"models": -1}}))
    hurt = chance(single(party, first)) - unhurt
    expected = unhurt * chance(single(party, second)) + hurt * chance(single([unit("A", 1)], second))
    assert min(hurt, unhurt) > 0.05
    assert chance(run(party, first, second)) == pytest.approx(expected)


def test_losses_carry_on_as_they_do_for_survivors():
    party, rulings = [unit("A"), HERO], ("A.models=6", "Hero.W=1", "X.models=0")
    fight = after(run(party, charge("X"), charge("Y")), *rulings)
    second = with_survivors(single(party, charge("Y")), after(single(party, charge("X")), *rulings).to_dict())
    assert left(fight) == {"A": 6, "Hero": 1, "Y": 10}
    assert fight.state["combatants"] == fracas.Fight(second).state["combatants"]


@pytest.mark.parametrize(("models", "troopers", "wounds"), [(2, 8, 1), (-3, 3, 1), ("full", 10, 3)])
def test_a_change_of_models_passes_characters_by_unless_it_is_in_full(models, troopers, wounds):
    scenario = run([unit("A"), HERO], charge("X"), charge("Y") | {"change": {"models": models}})
    fight = after(scenario, "A.models=6", "Hero.W=1", "X.models=0")
    assert left(fight)["A"] == troopers
    assert [each[0] for each in fight.state["combatants"]["Hero"]["wounds"].values()] == [wounds]


def test_a_lost_units_contact_passes_to_a_free_one_or_else_lapses():
    disaster = {"who": "A", "change": {"models": -10}}
    both = {key: charge("X")[key] + charge("Y", "B")[key] for key in ("unit", "contact")}
    assert touching(after(run([unit("A"), unit("B"), unit("C")], disaster, both))) == [("X", "C"), ("Y", "B")]
    assert touching(after(run([unit("A"), unit("B")], disaster, both))) == [("Y", "B")]
    assert touching(after(run([unit("A"), HERO], disaster, charge("X")))) == [("X", "Hero")]


def test_a_misspelt_contact_and_a_position_are_refused():
    with pytest.raises(fracas.InputError, match=r'"E1".*nobody here is called "Ay"'):
        run([unit("A")], charge("X", "Ay"))
    with pytest.raises(fracas.InputError, match=r'"E2".*nobody here is called "Ex"'):
        run([unit("A")], charge("X"), {"survivors": "E1", "contact": charge("Ex")["contact"]})
    with pytest.raises(fracas.InputError, match="contacts alone"):
        run([unit("A") | {"at": [0, 0]}], charge("X"))
