"""The regiment kernel gives the odds that the rules give, and accepts only what it lists."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fracas
from fracas.analysis.odds import one_job
from fracas.core.kernel import TooLarge
from fracas.core.scenario.checked import game_of
from fracas.core.scenario.normalise import normalise
from fracas.systems.regiment.kernel import supported
from fracas.systems.regiment.scenario import model, units
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.steps import step3_break
from fracas.systems.regiment.weapons import WEAPONS
from helpers import CASES
from kernels import by_kernel, in_mid_fight, solves_as_the_rules_do, start_of
from systems.regiment.effects.armoury import EXAMPLES
from systems.regiment.kernel.drawn import (
    COMBINED,
    EFFECT,
    HORSE,
    LONERS,
    OPTIONS,
    PROFILE,
    fight,
    of,
    side_of,
    table_of,
)
from systems.regiment.parade import hero, table, touch
from systems.regiment.parade import unit as soldiers


@st.composite
def fights(draw, most):
    unit, against = draw(st.permutations(["Blue0", "Red0"]))
    face = draw(st.sampled_from(["front", "front", "front", "left", "right", "rear"]))
    contact = {"unit": unit, "against": against, "face": face, "charged": draw(st.booleans())}
    contact |= draw(of({}, {"distance": 5})) | draw(of({}, {}, {"charged": False, "declared": True}))
    options = draw(table_of(supported.OPTIONS, OPTIONS, 0, 2))
    try:
        loaded = fight(draw(side_of("Blue", most)), draw(side_of("Red", most)), contact, options=options)
    except fracas.InputError:
        assume(False)
    if "must challenge" in str(loaded.to_dict()):
        assume(game_of(loaded).kernel())
    assert game_of(loaded).kernel()
    answers = draw(st.sampled_from([0, 0, 2, 5, 9, 16]))
    return in_mid_fight(loaded, draw(st.integers(0, 99)), answers) if answers else start_of(loaded)


def holds(game_state, rounds):
    try:
        solves_as_the_rules_do(game_state, rounds)
    except TooLarge:
        assume(False)


@settings(max_examples=50)
@given(fights(5), st.sampled_from([None, None, 1, 3]))
def test_it_solves_as_the_rules_do(game_state, rounds):
    holds(game_state, rounds)


@settings(max_examples=25)
@given(fights(22), st.sampled_from([1, 2]))
def test_it_solves_the_first_rounds_of_deep_blocks_as_the_rules_do(game_state, rounds):
    holds(game_state, rounds)


@pytest.mark.parametrize("case", ["blocks", "equal-initiative", "lances", "special-ogres", "special-undead"])
def test_it_takes_the_usual_fights_and_gives_the_same_odds_uncompiled(case):
    loaded = fracas.load(CASES / f"regiment-{case}.toml")
    with one_job():
        plain = fracas.odds(loaded)
    compiled = by_kernel(start_of(loaded), None)
    assert plain.wins == pytest.approx(compiled.wins, abs=1e-13)
    assert plain.rounds.spread == pytest.approx(compiled.rounds.spread, abs=1e-13)


CHARIOTS = LONERS[-1] | {"type": "light chariot", "models": 2, "width": 2, "command": ["champion"]}
NARROW = {"models": 5, "width": 2, "command": ["standard", "musician"]}


@pytest.mark.parametrize(
    ("blue", "red"),
    [
        (
            [{"models": 3, "weapon": "pistol", "gear": ["shield"]}],
            [{"models": 3, "weapon": "pair of pistols"}],
        ),
        ([{"models": 6, "type": "flyer"}], [{"models": 8, "width": 4, "high_ground": True}]),
        ([{"models": 3, "profile": PROFILE | {"A": 4, "S": 5, "I": 5}}], [CHARIOTS]),
        ([{"models": 5}], [NARROW, {"joins": "Red0", "general": True, "profile": PROFILE | {"Ld": 10}}]),
    ],
    ids=["pistols", "flyers", "chariots", "a hero who comes to the front"],
)
def test_it_solves_rarer_troops_as_the_rules_do(blue, red):
    solves_as_the_rules_do(start_of(fight(blue, red)), 2)


def test_every_key_of_an_effect_that_it_lists_is_drawn():
    effects = [Effect.model_validate(normalise(Effect, each)) for own in COMBINED.values() for each in own]
    drawn = {key for effect in effects for each in effect.with_nested() for key in each.keys}
    assert supported.EFFECT.keys() - drawn - EFFECT.keys() == {"against"}


RATS = {"Ld": 5, "rules": ["strength in numbers"]}
BULLS = {"type": "ogre", "W": 2, "S": 4, "effects": EXAMPLES["bull_charge"]}
RUNTS = {"models": 4, "weapon": "spear", "profile": PROFILE | {"T": 2}}


@pytest.mark.parametrize(
    ("blue", "red"),
    [
        (
            soldiers(
                "A", 7, 3, mount=HORSE, weapon="lance", rules=["lance formation", "blessing of the lady"]
            ),
            soldiers("X", 9, 4, **RATS),
        ),
        (
            soldiers("A", 12, 4, **RATS, tactics={"pursue": "never"}),
            soldiers("X", 8, 4, effects=EXAMPLES["griffon"]),
        ),
        (soldiers("A", 4, 3, **BULLS), soldiers("X", 7, 4, command=["champion"])),
        (
            soldiers("A", 3, 3, Ld=6, W=2, rules=["stupidity"]),
            soldiers("X", 8, 4, **RATS | {"rules": ["stupidity", "strength in numbers"]}),
        ),
        (
            soldiers("A", 7, 4, mixed=RUNTS, rules=["raiders"]),
            soldiers("X", 6, 3, effects=EXAMPLES["netters"]),
        ),
        (
            soldiers("A", 7, 4, keywords=["elf"], effects=EXAMPLES["dances"]),
            soldiers("X", 9, 4, effects=EXAMPLES["fear_elves"]),
        ),
        (
            soldiers("A", 7, 3, weapon="spear", A=2, effects=EXAMPLES["predatory"]),
            soldiers("X", 5, 4, rules=["all may challenge"]),
        ),
    ],
    ids=["lance", "ranks", "bull charge", "stupidity", "herd and nets", "dances and fear", "supporting"],
)
def test_it_solves_the_armies_rules_as_the_rules_do(blue, red):
    solves_as_the_rules_do(start_of(table(blue, red)), 3)


def test_an_effect_on_the_troopers_ends_when_the_last_of_them_steps_up():
    under = [{"effects": [{"S": 1}], "lasts": "two rounds"}]
    knights = soldiers("X", 4, WS=2, Ld=8, rules=["all may challenge"], champion_wounds=1, under=under)
    ogres = soldiers("A", 3, W=2, I=4, WS=2, Ld=8), hero("B", "A", A=1)
    solves_as_the_rules_do(start_of(table(*ogres, knights, touch("A", "X"))), 2)


def test_spaces_that_a_large_base_leaves_over_do_not_strike():
    red = [{"models": 1, "width": 1}, {"joins": "Red0", "base": 40}]
    flanked = fight([{"models": 3}], red, {"unit": "Blue0", "against": "Red0", "face": "left"})
    solves_as_the_rules_do(start_of(flanked), 2)


TEN = {"models": 10, "width": 5}


@pytest.mark.parametrize(
    ("blue", "more"),
    [
        ([TEN | {"tactics": {"redress": "lap"}}], {}),
        ([TEN | {"command": ["champion"], "tactics": {"challenge": "issue"}}], {}),
        ([TEN, TEN | {"near": {"Blue0": 3}}], {}),
        ([TEN], {"contact": [{"unit": "Blue0", "against": "Red0", "round": 2}]}),
        ([TEN], {"contact": [{"unit": "Blue0", "against": "Red0", "offset": 1}]}),
    ],
)
def test_any_other_rule_takes_the_general_path(blue, more):
    assert game_of(fight([TEN], [TEN])).kernel()
    assert not game_of(fight(blue, [TEN | {"command": ["champion"]}], **more)).kernel()


@pytest.mark.parametrize(
    ("blue", "red"),
    [
        ({"rules": ["killing blow"]}, {"profile": PROFILE | {"W": 2}}),
        ({"rules": ["flaming attacks"]}, {"rules": ["regeneration"]}),
        ({"profile": PROFILE | {"T": 8}}, {"profile": PROFILE | {"T": 8}}),
    ],
)
def test_what_it_turns_down_on_the_way_is_still_solved(blue, red):
    loaded = fight([{"models": 2, "width": 2} | blue], [{"models": 2, "width": 2} | red])
    with pytest.raises(TooLarge):
        by_kernel(start_of(loaded), None)
    assert fracas.odds(loaded).method == "exact"


def test_a_break_test_that_counts_ranks_does_not_get_in_unseen(monkeypatch):
    usual = step3_break.break_test_of

    def with_ranks(battle, body):
        test = usual(battle, body)
        return test._replace(leadership=test.leadership._replace(value=4 + battle.size(body).ranks))

    monkeypatch.setattr(step3_break, "break_test_of", with_ranks)
    with pytest.raises(TooLarge):
        by_kernel(start_of(fight([TEN], [TEN])), None)


@pytest.mark.parametrize("record", [SPECIAL_RULES["hatred"], WEAPONS["spear"]])
def test_it_takes_only_the_records_that_say_so(monkeypatch, record):
    monkeypatch.setattr(record, "in_kernel", False)
    assert not game_of(fight([TEN | {"effects": [{"rules": ["hatred"]}], "gear": ["spear"]}], [TEN])).kernel()


def test_it_lists_only_keys_that_exist():
    members = {*units.Champion.model_fields, *units.Mount.model_fields, *units.Mixed.model_fields}
    assert supported.MEMBER.keys() <= members
    for listed, keyed in (
        (supported.SCENARIO, model.RegimentScenario),
        (supported.OPTIONS, model.Options),
        (supported.CONTACT, model.Contact),
        (supported.UNIT, units.Unit),
        (supported.EFFECT, Effect),
        (supported.TACTICS, units.Tactics),
    ):
        assert listed.keys() <= keyed.model_fields.keys()
