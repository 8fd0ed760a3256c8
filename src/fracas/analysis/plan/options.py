"""Other ways to deploy: where each character does most good, and each unit's best frontage."""

from collections.abc import Sequence
from math import hypot
from typing import Any, NamedTuple

from fracas.analysis.batch.scoring import Effort
from fracas.analysis.plan.matchups import CLOSE, EVEN, ROUGH, Matchup, Result, Scorer
from fracas.analysis.plan.matrix import Matrix, cost_of
from fracas.core.events import Json
from fracas.core.plugins.army import importer_of
from fracas.reading.charge import Party
from fracas.reading.deployments import proposed_keys

_ENEMIES_OF_A_CHARACTER, _ENEMIES_OF_A_UNIT = 3, 2  # that each option is tried against
_MOST_HOSTS = 3  # beside his own


class Option(NamedTuple):
    value: Any  # the name of a unit to join, or a frontage
    net: float  # victory points a fight, on average
    margin: float


class Comparison(NamedTuple):
    subject: Party
    now: Any  # the value as deployed
    enemies: list[Party]  # each is met charging and charged
    options: list[Option]  # the best first

    @property
    def current(self) -> Option | None:
        return next((each for each in self.options if each.value == self.now), None)

    @property
    def gain(self) -> Option:
        """Of the best option over the one in use."""
        best, current = self.options[0], self.current or Option(None, 0, 0)
        if best is current:
            return Option(best.value, 0, 0)
        return Option(best.value, best.net - current.net, hypot(best.margin, current.margin))

    @property
    def is_worth_changing(self) -> bool:
        return self.gain.net >= max(EVEN, self.gain.margin)


class _Trial(NamedTuple):
    """An option's worth is that of `party`, less that of `without`."""

    value: Any
    party: Party
    without: Party | None = None


class _Question(NamedTuple):
    subject: Party
    now: Any
    enemies: list[Party]
    trials: list[_Trial]


def places(matrix: Matrix, scorer: Scorer) -> list[Comparison]:
    """What each character adds to each unit that he might join, against the costliest enemies."""
    planner, questions = matrix.planner, []
    enemies = sorted(_fighters(matrix), key=cost_of, reverse=True)[:_ENEMIES_OF_A_CHARACTER]
    for home in matrix.ours:
        for character in filter(planner.is_character, home.tables):
            hosts = [each for each in matrix.ours if each is not home]
            hosts = [each for each in hosts if planner.suits(each.unit, [*each.characters, character])]
            trials = [
                _Trial(each.unit["name"], _with(matrix, each, [*each.characters, character]), each)
                for each in sorted(hosts, key=cost_of, reverse=True)[:_MOST_HOSTS]
            ]
            now = None if character is home.unit else home.unit["name"]
            if now and trials:
                others = [each for each in home.characters if each is not character]
                trials.insert(0, _Trial(now, home, _with(matrix, home, others)))
            if trials:
                questions.append(_Question(Party(character), now, enemies, trials))
    return _compare(questions, scorer)


def _with(matrix: Matrix, party: Party, characters: list[Json]) -> Party:
    """With those characters instead. A frontage that was only proposed is proposed afresh."""
    army, unit, key = matrix.armies[0], party.unit, matrix.planner.frontage_key
    importer = importer_of(army.rules)
    joined = [
        {
            name: value
            for name, value in each.items()
            if name not in importer.hosted_keys or each in party.characters
        }
        | {importer.host_key: unit["name"]}
        for each in characters
    ]
    if key in proposed_keys(army.recruit(unit["name"])):
        unit = {name: value for name, value in unit.items() if name != key}
        unit |= matrix.planner.propose([unit, *joined], ())[0]
    return Party(unit, joined)


def frontages(matrix: Matrix, scorer: Scorer) -> list[Comparison]:
    """Each unit's worth at each frontage, in the fights where most hangs in the balance."""
    planner, key, questions = matrix.planner, matrix.planner.frontage_key, []
    for number, party in enumerate(matrix.ours):
        widths = planner.frontages(party.unit, party.characters)
        if len(widths) > 1:
            trials = [_Trial(each, party._replace(unit=party.unit | {key: each})) for each in widths]
            questions.append(_Question(party, party.unit.get(key), _closest(matrix, number), trials))
    return _compare(questions, scorer)


def _fighters(matrix: Matrix) -> list[Party]:
    """The enemies that can charge, and only one of any that are alike."""
    able = [each for each in matrix.theirs if matrix.planner.can_charge(each.unit)] or matrix.theirs
    rules, unit = matrix.armies[0].rules, matrix.ours[0]
    fights = [Matchup((unit,), each, True).data(rules, nameless=True) for each in able]
    return [each for number, each in enumerate(able) if fights[number] not in fights[:number]]


def _closest(matrix: Matrix, unit: int) -> list[Party]:
    def at_stake(enemy: Party) -> float:
        column = next(n for n, each in enumerate(matrix.theirs) if each is enemy)
        fights = [
            each for charging in (True, False) if not (each := matrix.row(unit, charging)[column]).failed
        ]
        doubt = sum(each.wins[0] * (1 - each.wins[0]) for each in fights)
        return doubt * (cost_of(enemy) + cost_of(matrix.ours[unit]) + 1)

    return sorted(_fighters(matrix), key=at_stake, reverse=True)[:_ENEMIES_OF_A_UNIT]


def _compare(questions: Sequence[_Question], scorer: Scorer) -> list[Comparison]:
    """Every option gets a rough look, and those that could be the best get a closer one."""
    rough = _weigh(questions, ROUGH, scorer, (0, 0.7))
    close = [
        question._replace(trials=[each for each in question.trials if each.value in _contenders(found)])
        for question, found in zip(questions, rough, strict=True)
        if not _is_no_help(question, found)
    ]
    _weigh(close, CLOSE, scorer, (0.7, 1))
    return [each for each in _weigh(questions, ROUGH, scorer, (1, 1)) if each.options]


def _is_no_help(question: _Question, found: Comparison) -> bool:
    """Of a character who plainly adds nothing to any unit."""
    adds_to_a_unit = question.trials[0].without is not None
    return adds_to_a_unit and all(each.net + each.margin < EVEN for each in found.options)


def _contenders(found: Comparison) -> list[Any]:
    """The options on which more samples could change the advice."""
    if not found.options:
        return []
    best, current = found.options[0], found.current

    def could_gain(one: Option, other: Option) -> bool:
        return one is not other and one.net - other.net + hypot(one.margin, other.margin) >= EVEN

    if found.is_worth_changing and found.gain.net >= 2 * found.gain.margin:
        rivals = [each.value for each in found.options[1:2] if could_gain(each, best)]
        return [best.value, *rivals] if rivals else []
    hopeful = [each.value for each in found.options[:2] if not current or could_gain(each, current)]
    return [*hopeful, found.now] if hopeful else []


def _weigh(
    questions: Sequence[_Question], effort: Effort, scorer: Scorer, span: tuple[float, float]
) -> list[Comparison]:
    def fights(party: Party | None, enemies: list[Party]) -> list[Matchup]:
        return [
            Matchup((party,), enemy, charging) for enemy in enemies for charging in (True, False) if party
        ]

    matchups = [
        matchup
        for question in questions
        for trial in question.trials
        for party in (trial.party, trial.without)
        for matchup in fights(party, question.enemies)
    ]
    results, comparisons = iter(scorer.results(matchups, effort, span)), []
    for subject, now, enemies, trials in questions:
        options = []
        for trial in trials:
            own, base = ([next(results) for _each in fights(party, enemies)] for party in trial[1:])
            if not any(each.failed for each in own + base):
                options.append(_option(trial.value, own, base))
        options.sort(key=lambda each: (-round(each.net, 6), each.value != now))
        comparisons.append(Comparison(subject, now, enemies, options))
    return comparisons


def _option(value: Any, own: list[Result], base: list[Result]) -> Option:
    net = sum(each.net for each in own) - sum(each.net for each in base)
    return Option(value, net / len(own), hypot(*(each.margin for each in own + base)) / len(own))
