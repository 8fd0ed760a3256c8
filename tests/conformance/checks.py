"""What must hold of every rule system, whatever its rules."""

import json
from collections import Counter
from itertools import product
from math import comb, sqrt
from random import Random

import pytest

import fracas
from fracas.analysis.chance import ChanceTable
from fracas.core.language import LANGUAGES, speaking
from fracas.core.scenario.checked import game_of
from fracas.referee.referee import Referee
from fracas.wording.narration import narrate, option_label, question
from fracas.wording.standings import standings

LONGEST = 12  # rounds; random scenarios include fights that nobody can win


def chances_sum_to_one(scenario):
    odds_sum_to_one(fracas.odds(scenario, LONGEST, samples=200))
    odds_sum_to_one(fracas.odds(scenario, 1, "sampled", samples=50))


def odds_sum_to_one(odds):
    assert sum(odds.wins.values()) + odds.undecided == pytest.approx(1, abs=1e-9)
    assert sum(odds.reasons.values()) == pytest.approx(odds.undecided, abs=1e-9)
    assert odds.error <= 1e-10 if odds.method == "exact" else odds.error > 0
    for each in odds.combatants.values():
        assert sum(each.fates.values()) == pytest.approx(1, abs=1e-9)
        assert sum(each.remaining.values()) == pytest.approx(1, abs=1e-9)
    json.dumps(odds.to_dict(), allow_nan=False)


def figures_of(odds):
    figures = Counter({("wins", side): chance for side, chance in odds.wins.items()})
    for name, each in odds.combatants.items():
        figures.update({(name, key): chance for key, chance in (each.fates | each.remaining).items()})
    return figures


def _every_answer(prompt):
    """Each answer to a roll with its chance, by counting faces."""
    dice, faces = prompt.dice, range(1, prompt.sides + 1)
    if prompt.shorthand == "total":
        ways = Counter([0])
        for _die in range(dice):
            ways = sum((Counter({total + face: n for total, n in ways.items()}) for face in faces), Counter())
        return [({"total": total}, n / len(faces) ** dice) for total, n in ways.items()]
    if prompt.shorthand is None:
        ways = Counter(tuple(sorted(roll)) for roll in product(faces, repeat=dice))
        return [(roll, n / len(faces) ** dice) for roll, n in ways.items()]
    good = sum(face >= prompt.need for face in faces)
    answers = []
    for k in range(dice + 1):
        failing = comb(dice, k) * (6 - good) ** (dice - k) / 6**dice
        if prompt.shorthand == "successes":
            answers.append(({"successes": k}, failing * good**k))
        else:
            answers += [
                ({"successes": k, "sixes": s}, failing * comb(k, s) * (good - 1) ** (k - s))
                for s in range(k + 1)
            ]
    return [(answer, chance) for answer, chance in answers if chance]


def every_dice_sequence_gives_the_exact_odds(scenario, rounds=1):
    referee = Referee(scenario, 0, rounds)
    known = {}

    def walk():
        prompt = referee.pending
        if prompt is None:
            state = referee.state
            figures = Counter({("wins", state["winner"]): 1.0})
            for name, each in state["combatants"].items():
                figures.update({(name, each["fate"]): 1.0, (name, each["remaining"]): 1.0})
            return figures
        # Sequences that have led to the same point of the same step go on alike.
        paused = referee._playback.paused
        key = prompt.round, paused.step.start.game, paused.step.start.state, repr(paused.table.given)
        if key not in known:
            figures = Counter()
            for answer, chance in [(None, 1)] if prompt.kind == "choice" else _every_answer(prompt):
                told = len(referee.events)
                referee.answer(answer)
                # A roll-off that ties could go on for ever. It starts afresh, so leaving it out is fair.
                if not any(event.kind == "roll_off_tied" for event in referee.events[told:]):
                    figures.update({figure: chance * weight for figure, weight in walk().items()})
                referee.undo()
            whole = sum(weight for figure, weight in figures.items() if figure[0] == "wins")
            known[key] = Counter({figure: weight / whole for figure, weight in figures.items() if weight})
        return known[key]

    odds = fracas.odds(scenario, rounds, "exact")
    walked, exact = walk(), figures_of(odds)
    # An adventure's odds leave out its enemies.
    for figure in {each for each in (*walked, *exact) if each[0] in ("wins", *odds.combatants)} - {
        ("wins", None)
    }:
        assert walked[figure] == pytest.approx(exact[figure], abs=1e-9), figure


def sampled_odds_fall_near_the_exact_ones(scenario, rounds=LONGEST):
    exact = fracas.odds(scenario, rounds, "exact")
    sampled = fracas.odds(scenario, rounds, "sampled", samples=1000, seed=1)
    # One 95% interval in twenty misses by design, and these are hundreds: allow twice the width.
    for side, chance in exact.wins.items():
        assert abs(sampled.wins[side] - chance) <= 2 * sampled.error
    truth, seen = figures_of(exact), figures_of(sampled)
    for figure in set(truth) | set(seen):
        assert truth[figure] > 0 or not seen[figure], figure
        spread = sqrt(max(0, truth[figure] * (1 - truth[figure])) / 1000)
        assert abs(seen[figure] - truth[figure]) <= 4.5 * spread + 0.004, figure


class _SeededTable(ChanceTable):
    """Rolls die by die, picks any option, and notes all but the narration."""

    def __init__(self, seed, narrating):
        self.random, self.narrating, self.noted = Random(seed), narrating, []

    def draw(self, spread):
        self.noted.append(spread.chances)
        return self.random.choices(spread.results, spread.chances)[0]

    def choose(self, tactic, choice, /, *args, **kwargs):
        options = choice(*args, **kwargs).options
        if len(options) == 1:
            return tactic
        self.noted.append([option.id for option in options])
        return self.random.choice([tactic, self.random.choice(options).value])

    def tally(self, *key):
        self.noted.append(key)


def narration_changes_nothing_else(scenario, random):
    """A table that narrates and one that does not are asked the same, and reach the same states."""
    game = game_of(scenario)
    for seed in random.sample(range(1000), 3):
        loud, quiet, state = _SeededTable(seed, True), _SeededTable(seed, False), game.start
        for _step in range(80):
            if game.ending(state):
                break
            told, state = game.step(loud, state), game.step(quiet, state)
            assert (told, loud.noted) == (state, quiet.noted)


def _play(scenario, random, moves=150):
    """A fight with seeded dice and random choices, and all that it showed before each move."""
    fight, seen = fracas.Fight(scenario, seed=random.randrange(1000)), []
    while (prompt := fight.pending) and len(seen) < moves:
        seen.append(_shown(fight))
        fight.answer(random.choice(prompt.options) if prompt.options and random.random() < 0.5 else None)
    return fight, seen


def _shown(fight):
    return fight.pending, fight.state, list(fight._referee.events)


def replay_reproduces_a_fight(scenario, random):
    fight, _seen = _play(scenario, random)
    saved = json.loads(json.dumps(fight.to_dict()))
    opened = fracas.Fight.from_dict(saved)
    assert _shown(opened) == _shown(fight)
    assert opened.to_dict() == saved
    again = fracas.Fight(scenario, seed=fight.seed)
    for entry in saved["journal"]:
        again.answer(entry["value"] if entry["by"] == "player" else None)
    assert _shown(again) == _shown(fight)


def undo_then_redo_changes_nothing(scenario, random):
    fight, seen = _play(scenario, random, 60)
    last = _shown(fight)
    for before in reversed(seen):
        fight.undo()
        assert _shown(fight) == before
    for _move in seen:
        fight.redo()
    assert _shown(fight) == last


def a_saved_state_goes_on_as_the_fight_did(scenario, random):
    """Each round's saved state is a scenario from which the same answers give the same fight."""
    fight, _seen = _play(scenario, random)
    saved = fight.to_dict()
    for start in saved["rounds"][1:5]:
        onward = fracas.Fight(fracas.load(start["scenario"]))
        for entry in saved["journal"][start["position"] :]:
            onward.answer(entry["value"])
        assert onward.events == fight.events[start["events"] :]
        assert onward.state == fight.state


def a_ruling_that_changes_nothing_changes_nothing(scenario, random):
    fight, seen = _play(scenario, random, 60)
    ruled = fracas.Fight(scenario)
    for entry in fight.to_dict()["journal"][: len(seen)]:
        if random.random() < 0.3:
            ruled.set("title=Ruled")
        ruled.answer(entry["value"])
    assert [event for event in ruled.events if event.kind != "ruling"] == fight.events
    assert ruled.state == fight.state
    assert fracas.Fight.from_dict(ruled.to_dict()).events == ruled.events


def odds_in_mid_fight_are_the_mean_of_what_may_follow(scenario, random):
    fight, _seen = _play(scenario, random, random.randrange(6))
    odds_are_the_mean_of_what_may_follow(fight)


def odds_are_the_mean_of_what_may_follow(fight):
    if (prompt := fight.pending) is None or prompt.dice > 3:
        return
    now, mean = fracas.odds(fight, None, "exact").wins, Counter()
    for answer, chance in [(None, 1)] if prompt.kind == "choice" else _every_answer(prompt):
        fight.answer(answer)
        mean.update({side: chance * wins for side, wins in fracas.odds(fight, None, "exact").wins.items()})
        fight.undo()
    assert now == pytest.approx(dict(mean), abs=1e-9)


def everything_has_words(scenario, random):
    fight, seen = _play(scenario, random)
    words = fight._referee.rules.words
    rolled = [
        entry["value"]["faces"] for entry in fight.to_dict()["journal"] if entry["question"]["kind"] == "roll"
    ]
    assert [event.data["dice"] for event in fight.events if "dice" in event.data] == rolled, (
        "a roll is not narrated"
    )
    for language in LANGUAGES:
        with speaking(language):
            for event in fight.events:
                assert not narrate(words, event).text.startswith(f"{event.kind}: "), event
            for prompt, state, _events in seen[:40]:
                assert question(words, prompt)
                assert all(option_label(words, prompt, option) for option in prompt.options)
                assert standings(words, state)[1]
