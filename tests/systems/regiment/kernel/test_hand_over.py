"""The kernel finishes a sampled fight that has become one unit against one, as the rules would have."""

import pytest
from hypothesis import assume, given

import fracas
from fracas.analysis.exact.solver import ExactSolver
from fracas.analysis.result import summarise
from fracas.analysis.sampling import hand_over, sampler
from fracas.analysis.sampling.simulator import Simulator
from fracas.core.kernel import TooLarge, Totals
from fracas.core.position import GameState
from kernels import are_equal, start_of
from systems.regiment.kernel.drawn import PROFILE, fight, of, side_of
from systems.regiment.parade import charge, hero, table, touch, unit

ISSUES = {"tactics": {"challenge": "issue"}}
FIGHTS = {
    "champions": [unit(name, 5, 3, command=["champion", "standard"], Ld=9, **ISSUES) for name in "AX"],
    "heroes": [
        *(unit(name, 4, 4, rules=["stubborn"], Ld=9) for name in "AX"),
        hero("B", "A", general=True, W=1, effects=[{"on": "hit", "hits": 1, "strength": 3}], **ISSUES),
        hero("Y", "X", S=4),
    ],
    "flanker": [
        *(unit(name, 5, 3, rules=["unbreakable"]) for name in "BX"),
        unit("A", 1, Ld=4),
        touch("B", "X", declared=True),
        touch("A", "X", "left", declared=True),
    ],
    "two combats": [
        *(unit(name, 4, 2, rules=["unbreakable"]) for name in "BY"),
        *(unit(name, 3, 3) for name in "AX"),
        charge("A", "X"),
        charge("Y", "B"),
    ],
}


def finishes_as_the_rules_do(game_state, rounds, most):
    """Gives how many of the states that a few fights come to were handed over."""
    game, expected = game_state.game, Totals()
    handed = Simulator(game_state, rounds, hands_over=True).play(12, "seed", Totals())
    handed = hand_over.Handed(dict(list(handed.items())[-most:]))
    for (fought, state), fights in handed.items():
        rest = ExactSolver(GameState(game, state), 10**6).solve(rounds and rounds - fought)
        rest.lengths = {fought + length: share for length, share in rest.lengths.items()}
        rest.first_round.clear()
        expected.add(rest, fights)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hand_over, "_TOLERANCE", 0)
        finisher = hand_over.HandOver(game, rounds)
    for _again in range(2 if handed else 0):
        found = finisher.finish(handed)
        are_equal(summarise("any", game, found, rounds, None), summarise("any", game, expected, rounds, None))
    return len(handed)


@pytest.mark.parametrize("rounds", [None, 4])
@pytest.mark.parametrize("name", FIGHTS)
def test_it_finishes_these_as_the_rules_do(name, rounds):
    assert finishes_as_the_rules_do(start_of(table(*FIGHTS[name])), rounds, 4)


@given(side_of("Blue", 4), side_of("Red", 4), of(None, 4))
def test_it_finishes_any_fight_that_a_flanker_has_left_as_the_rules_do(blue, red, rounds):
    flanker = {"name": "Flanker", "profile": PROFILE | {"WS": 1, "T": 1, "Ld": 2}}
    contacts = {"unit": "Blue0", "against": "Red0"}, {"unit": "Flanker", "against": "Red0", "face": "left"}
    try:
        assume(finishes_as_the_rules_do(start_of(fight([*blue, flanker], red, *contacts)), rounds, 2))
    except (fracas.InputError, TooLarge):
        assume(False)


def test_a_friend_within_reach_or_a_challenge_to_come_keeps_a_fight_from_it():
    for things in (FIGHTS["champions"], [*(unit(name, 5) for name in "AX"), unit("B", near={"A": 3})]):
        game, start, _step = start_of(table(*things))
        assert not hand_over.taken(game, start._replace(links=(start.links[0]._replace(charged=False),)))


def test_a_hero_who_has_outlived_his_unit_still_challenges_as_its_tactics_say():
    game, start, _step = start_of(
        table(unit("A", 2, **ISSUES), hero("B", "A"), unit("X", 2), hero("Y", "X"), touch("A", "X"))
    )
    assert not hand_over.taken(game, start._replace(wounds=(0, 2, 2, 2)))
    assert hand_over.taken(game, start._replace(wounds=(0, 2, 2, 0)))


GRIND = [unit(name, 12, 4, command=["champion"], rules=["unbreakable"], save=3, **ISSUES) for name in "AX"]


def test_auto_hands_a_long_fight_over_and_sampled_plays_it_out(monkeypatch):
    lots, finish = [], hand_over.HandOver.finish
    monkeypatch.setattr(hand_over.HandOver, "finish", lambda *args: lots.append(args[1]) or finish(*args))
    played = fracas.odds(table(*GRIND), method="sampled", samples=300)
    assert not any(lots)
    finished = fracas.odds(table(*GRIND))
    assert sum(each.total() for each in lots) > 0.9 * finished.samples
    assert finished.wins["Blue"] == pytest.approx(played.wins["Blue"], abs=2 * played.error)


def test_if_the_kernel_gives_up_on_the_way_the_dice_play_every_fight(monkeypatch):
    """Killing blow on several wounds is found only once the blows are laid out."""
    monkeypatch.setattr(sampler, "_WORTH_A_KERNEL", 1)
    keys = {"command": ["champion"], "Ld": 10, **ISSUES}
    scenario = table(unit("A", 9, 3, rules=["killing blow"], **keys), unit("X", 8, 3, W=2, **keys))
    assert Simulator(start_of(scenario), None, hands_over=True).play(12, "seed", Totals())
    odds = fracas.odds(scenario, samples=200)
    assert odds == fracas.odds(scenario, method="sampled", samples=200)
