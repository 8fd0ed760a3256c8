"""The melee kernel gives the odds that the rules give, and accepts only what it lists."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import fracas
from fracas.analysis.result import summarise
from fracas.analysis.sampling.by_kernel import sample_by_kernel
from fracas.core.kernel import ANY, TooLarge
from fracas.core.scenario.checked import game_of
from fracas.systems.gamebook import kernel, scenario
from helpers import gamebook
from kernels import by_kernel, by_the_rules, in_mid_fight, is_near, solves_as_the_rules_do, start_of

FACES = st.lists(st.integers(1, 6), min_size=1, max_size=2, unique=True)
# Values for the keys that a kernel lists with ANY. A key that it lists must be here or in GIVEN.
VALUES = {
    "luck": st.integers(1, 12),
    "leader": st.booleans(),
    "non_combatant": st.booleans(),
    "points": st.just(10),
    "damage": st.integers(0, 4),
    "damage_taken": st.integers(0, 3),
    "attack_bonus": st.integers(-7, 7),
    "attack_strength": st.integers(12, 18),
    "attacks": st.integers(2, 3),
    "shield_on": FACES,
    "wounds": st.just(1),
    "luck_spent": st.just(1),
    "skill_lost": st.integers(1, 3),
    "keep_luck": st.integers(0, 8),
    "may_surrender": st.booleans(),
    "may_escape_after": st.sampled_from([None, 0, 2]),
}
GIVEN = {"name", "skill", "stamina", "tactics", "opponents"}


def value_for(key, supported):
    return VALUES[key] if supported[key] is ANY else st.sampled_from(sorted(supported[key]))


@st.composite
def melees(draw, sizes, stamina, fighters=kernel.EXACT_FIGHTER, tactics=kernel.EXACT_TACTICS):
    def fighter():
        chosen = draw(st.lists(st.sampled_from(sorted(fighters.keys() - GIVEN)), max_size=3))
        keys = {key: draw(value_for(key, fighters)) for key in chosen}
        keys["tactics"] = {key: draw(value_for(key, tactics)) for key in tactics}
        if "luck_spent" in keys or keys["tactics"]["luck"] != "never":
            keys["luck"] = draw(VALUES["luck"])
        return draw(st.integers(6, 10)), draw(st.integers(1, stamina)), keys

    options = {key: draw(value_for(key, kernel.OPTIONS)) for key in kernel.OPTIONS}
    party, enemies = ([fighter() for _n in range(size)] for size in draw(st.sampled_from(sizes)))
    if draw(st.booleans()):
        party[-1][2]["opponents"] = draw(st.lists(st.sampled_from("XYZWV"[: len(enemies)]), unique=True))
    melee = gamebook(party, enemies, **options)
    assume(game_of(melee).kernel())
    if draw(st.booleans()):
        return start_of(melee)
    return in_mid_fight(melee, draw(st.integers(0, 99)), draw(st.integers(1, 12)))


ROUNDS = st.sampled_from([None, None, 1, 2, 5])


@settings(max_examples=80)
@given(melees([(2, 2), (1, 1), (1, 2), (3, 1), (2, 3), (3, 2), (1, 4)], 5), ROUNDS)
def test_it_solves_as_the_rules_do(game_state, rounds):
    solves_as_the_rules_do(game_state, rounds)


@settings(max_examples=60)
@given(melees([(3, 4), (1, 1), (2, 1), (2, 2), (2, 5), (5, 2), (4, 3)], 5), ROUNDS)
def test_its_samples_fall_near_the_exact_odds(game_state, rounds):
    try:
        exact = by_kernel(game_state, rounds)
    except TooLarge:
        assume(False)
    samples_near(exact, game_state, rounds)


@settings(max_examples=30)
@given(melees([(1, 2), (1, 1), (2, 1), (2, 2)], 4, kernel.FIGHTER, kernel.TACTICS), ROUNDS)
def test_its_samples_of_luck_and_shields_fall_near_the_odds_by_the_rules(game_state, rounds):
    samples_near(by_the_rules(game_state, rounds), game_state, rounds)


def samples_near(exact, game_state, rounds):
    game = game_state.game
    samples = 1500 if game_state.finish_step else 60_000
    ledger = sample_by_kernel(game.kernel(), game_state, rounds, samples, 1, lambda share: None)
    sampled = summarise("any", game, ledger, rounds, 1)
    assert sampled.samples == samples
    is_near(sampled, exact)


FIGHTERS_LEFT_TO_THE_RULES = {
    "phaser": "stun",
    "extra_attacks": 1,
    "damage_each_round": 1,
    "skill_drain": 1,
    "kills_on": "doubles",
    "kill_die_on": [6],
    "kills_after_wins": 2,
    "stop_at_stamina": 2,
    "stop_after_wins": 2,
    "stop_on_attack_strength": 20,
    "wins": 1,
    "wins_in_a_row": 1,
}


@pytest.mark.parametrize(
    ("keys", "options"),
    [
        *(({key: value}, {}) for key, value in FIGHTERS_LEFT_TO_THE_RULES.items()),
        ({"tactics": {"surrender_at": 2}}, {"may_surrender": True}),
        ({"tactics": {"escape_at": 2}}, {"may_escape_after": 1}),
        ({"damage": 0, "damage_taken": 0}, {}),
        ({}, {"outnumbered": "highest wins"}),
        ({}, {"stop_after_rounds": 3}),
        ({}, {"mode": "phasers"}),
    ],
)
def test_any_other_rule_takes_the_general_path(keys, options):
    assert game_of(gamebook([(9, 8)], [(8, 8)])).kernel()
    assert not game_of(gamebook([(9, 8, keys)], [(8, 8)], **options)).kernel()


def test_every_key_that_it_lists_is_drawn():
    for supported in (kernel.FIGHTER, kernel.TACTICS, kernel.OPTIONS):
        assert {key for key in supported if supported[key] is ANY} <= VALUES.keys() | GIVEN


def test_it_lists_only_keys_that_exist():
    assert kernel.FIGHTER.keys() <= scenario.Fighter.model_fields.keys()
    assert kernel.TACTICS.keys() <= scenario.Tactics.model_fields.keys()
    assert kernel.OPTIONS.keys() <= scenario.Options.model_fields.keys()


@pytest.mark.parametrize(("fighters", "stamina"), [(2, 200), (6, 2), (6, 12)])
def test_auto_samples_a_melee_that_is_too_large_to_solve(fighters, stamina):
    side = [(8, stamina)] * fighters
    odds = fracas.odds(gamebook(side, side, ties="pass", outnumbered="fresh roll"))
    assert odds.method == "sampled"
    assert odds.wins["Party"] == pytest.approx(odds.wins["Enemy"], abs=4 * odds.error + 1e-9)


def test_a_sampled_fight_that_outlasts_every_limit_is_too_long():
    odds = fracas.odds(gamebook([(8, 10_000)], [(8, 10_000)]), method="sampled", samples=100)
    assert odds.reasons == {"too_long": 1}
