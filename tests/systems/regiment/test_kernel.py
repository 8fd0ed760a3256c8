"""The regiment kernel gives the odds that the rules give, and accepts only what it lists."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fracas
from fracas.analysis.odds import one_job
from fracas.core.kernel import TooLarge
from fracas.core.scenario.checked import game_of
from fracas.systems.regiment import kernel
from fracas.systems.regiment.scenario import model, units
from helpers import CASES
from kernels import by_kernel, in_mid_fight, solves_as_the_rules_do, start_of

PROFILE = {"M": 4, "WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
EFFECTS = [
    {"result": 1},
    {"when": "charging", "S": 1, "result": 1},
    {"when": "first round", "rules": ["stubborn"], "A": 1},
    {"reroll": ["break tests", "saves"], "ward": 5},
    {"Ld": 1, "flee": 2, "whole_unit": True},
    {"multiple_wounds": "D3"},
]
KEYS = {
    "base": st.sampled_from([20, 25, 40]),
    "weapon": st.sampled_from(
        ["spear", "pike", "great weapon", "halberd", "two hand weapons", "flail", "pistol", "pair of pistols"]
    ),
    "gear": st.just(["heavy armour", "shield"]),
    "command": st.lists(st.sampled_from(["standard", "musician", "champion"]), unique=True, min_size=1),
    "mount": st.just({"profile": {"M": 8, "WS": 3, "S": 3, "I": 3, "A": 1}}),
    "rules": st.lists(st.sampled_from(sorted(kernel.RULES)), unique=True, min_size=1, max_size=2),
    "effects": st.lists(st.sampled_from(EFFECTS), min_size=1, max_size=1),
    "impact_hits": st.sampled_from([1, "D3"]),
    "tactics": st.just({"pursue": "never", "overrun": "never", "attack": "characters"}),
    "unit_strength": st.just(2),
    "high_ground": st.just(True),
    "defends_obstacle": st.just(True),
    "afraid": st.just(True),
}
BEAST = PROFILE | {"M": 6, "S": 5, "T": 4, "W": 3, "A": 2}
LONERS = [
    {"character": True, "general": True, "profile": PROFILE | {"W": 2, "A": 3}},
    {"character": True, "mount": {"profile": BEAST}},
    {"type": "monster", "profile": BEAST},
    {
        "type": "chariot",
        "profile": BEAST,
        "mount": {"profile": PROFILE, "count": 2},
        "crew": {"profile": PROFILE},
    },
]
MORALE = ["fear", "undead", "daemonic", "stubborn", "frenzy", "regeneration", "unbreakable", "cold-blooded"]


def fight(blue, red, *contacts, **more):
    """Each side is a list of units, which need give only what is not ordinary."""
    sides = [
        {
            "name": side,
            "unit": [{"name": f"{side}{n}", "profile": PROFILE} | unit for n, unit in enumerate(units)],
        }
        for side, units in (("Blue", blue), ("Red", red))
    ]
    contacts = list(contacts or [{"unit": "Blue0", "against": "Red0"}])
    return fracas.load({"system": "regiment", "side": sides, "contact": contacts, **more})


@st.composite
def side_of(draw, side, most):
    if draw(st.integers(0, 6)) == 6:
        return [draw(st.sampled_from(LONERS))]
    profile = PROFILE | {key: draw(st.integers(2, 4)) for key in ("WS", "T", "I")}
    profile |= {"Ld": draw(st.integers(6, 9)), "A": draw(st.sampled_from([1, 1, 1, 2]))}
    unit = {"models": draw(st.integers(1, most)), "width": draw(st.integers(1, 5)), "profile": profile}
    if unit["models"] < 4:
        profile |= {"W": draw(st.integers(1, 2)), "A": draw(st.sampled_from([1, "D3"]))}
    unit |= {key: draw(KEYS[key]) for key in draw(st.lists(st.sampled_from(list(KEYS)), max_size=3))}
    if draw(st.integers(0, 2)) == 2:
        unit["rules"] = [draw(st.sampled_from(MORALE))]
    if unit["models"] > 4 or draw(st.integers(0, 3)) < 3:
        return [unit]
    hero = {"joins": f"{side}0", "profile": PROFILE | {"W": 2, "Ld": 9}}
    return [
        unit,
        hero
        | draw(
            st.sampled_from(
                [{}, {"general": True}, {"battle_standard": True}, {"rules": ["fear"]}, {"base": 40}]
            )
        ),
    ]


@st.composite
def fights(draw, most):
    unit, against = draw(st.permutations(["Blue0", "Red0"]))
    face = draw(st.sampled_from(["front", "front", "front", "left", "right", "rear"]))
    contact = {"unit": unit, "against": against, "face": face, "charged": draw(st.booleans())}
    options = {"insane_courage": draw(st.booleans())}
    try:
        loaded = fight(draw(side_of("Blue", most)), draw(side_of("Red", most)), contact, options=options)
    except fracas.InputError:
        assume(False)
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
    assert not game_of(fight(blue, [TEN], **more)).kernel()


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


def test_it_lists_only_keys_that_exist():
    members = {*units.Champion.model_fields, *units.Mount.model_fields}
    assert kernel.MEMBER.keys() <= members
    for listed, table in (
        (kernel.SCENARIO, model.RegimentScenario),
        (kernel.OPTIONS, model.Options),
        (kernel.CONTACT, model.Contact),
        (kernel.UNIT, units.Unit),
        (kernel.EFFECT, units.Effect),
        (kernel.TACTICS, units.Tactics),
    ):
        assert listed.keys() <= table.model_fields.keys()
