"""Numbers every way in which the two bodies can be wounded, and sorts them into kinds that fight alike."""

from collections.abc import Collection, Hashable
from itertools import product
from math import prod
from typing import NamedTuple

from fracas.core.caching import cached
from fracas.core.kernel import TooLarge
from fracas.systems.regiment.geometry.formation import Formation, formation_of
from fracas.systems.regiment.hooks import Behaviour, Situation
from fracas.systems.regiment.measures import divide_up
from fracas.systems.regiment.rules import rank_bonus
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.combat import LEAST_STRENGTH
from fracas.systems.regiment.rules.lasting_effects import MOST_PILED
from fracas.systems.regiment.scenario.conditions import Term
from fracas.systems.regiment.special_rules import records_of
from fracas.systems.regiment.state import FRONT, Board, Wounds
from fracas.systems.regiment.troops import Armies, Body
from fracas.systems.regiment.weapons import WEAPONS

_MOST_CELLS = 1_000_000
_MOST_OF_A_BODY = 10_000
_COUNTS = frozenset({"W left", "wounded", "models", "US", "ranks", "width"})  # what wounds change


class Remnant(NamedTuple):
    """What may be left of one body."""

    wounds: Wounds  # the first body's and the second's make up those of a board
    own_wounds: Wounds
    formation: Formation | None
    strength: int
    ranks: int  # its bonus
    shape: int  # the same wherever the same models stand ready to strike
    look: int  # the same wherever steps 2 to 7 see no difference but in strength
    last_look: int  # the same again, but a body that may yet lose wounds has one for every remnant


@cached
def _at_most(armies: Armies, body: Body) -> Behaviour:
    """How it would behave with every special rule that may come its way."""
    given = [
        effect.rules
        for effect in armies.effects
        if effect.to not in (None, "bearer", "model", "mount", "unit")
    ]
    own = [each.rules for part in body.parts for bound in part.effects for each in bound.effect.with_nested()]
    under = [effect.rules for part in body.parts for each in part.entry.under for effect in each.effects]
    behaviour = Behaviour()
    for rule in records_of(set[str]().union(*(part.rules for part in body.parts), *given, *own, *under)):
        rule.behave(behaviour, Situation(()))
    return behaviour


def wastes(armies: Armies, body: Body) -> bool:
    """Whether it may lose wounds in place of a break test."""
    return _at_most(armies, body).instead_of_break_test is not None


def _counts(body: Body, remnant: Remnant, asked: set[str]) -> Hashable:
    if not asked & _COUNTS:
        return 0
    size, own = remnant.formation and remnant.formation.size, remnant.own_wounds
    models = tuple(divide_up(wounds, part.W) for wounds, part in zip(own, body.parts, strict=True))
    return own if asked & {"W left", "wounded"} else models, size


def _is_counted(term: Term) -> bool:
    return not _COUNTS.isdisjoint([*term.words, *(value.stat for value in term.values)])


class Cells:
    """A cell's digits are the wounds of each part, the first part's lowest."""

    def __init__(self, field: Battlefield, boards: Collection[Board], effort: int) -> None:
        armies = field.armies
        self.sizes = [max(each) + 1 for each in zip(*(board.wounds for board in boards), strict=True)]
        self.bodies = [armies.bodies[body] for body in field.bodies]
        for body in set(armies.all_champions).intersection(self.bodies):  # another steps up for the fallen
            assert body.champion is not None
            if body.champion.W > 1:
                raise TooLarge
            self.sizes[body.champion.index] = 2
        self.strides = [prod(self.sizes[:part]) for part in range(len(self.sizes))]
        self.count = prod(self.sizes)
        # Whether nobody is left of either body but its troopers, or the one model that it is.
        self.are_plain = all(self.sizes[part.index] == 1 for body in self.bodies for part in body.parts[1:])
        self.split = self.strides[self.bodies[1].parts[0].index]  # how many remnants the first body has
        if (
            self.count > _MOST_CELLS * effort
            or max(self.split, self.count // self.split) > _MOST_OF_A_BODY * effort
        ):
            raise TooLarge
        self.remnants = [self._remnants(armies, body, boards) for body in self.bodies]
        self._kinds, self.facts = self._sort_by_facts(field, next(iter(boards)))

    def _sort_by_facts(self, field: Battlefield, board: Board) -> tuple[list[list[int]], list[list[int]]]:
        """Numbers each body's remnants by the counts that conditions ask about, and each pair of those
        numbers by the facts that hold between them."""
        armies, kinds, examples = field.armies, [], []
        asked = {value.stat for terms in armies.watched for term in terms for value in term.values}
        asked |= {word for terms in armies.watched for term in terms for word in term.words}
        for body, remnants in zip(self.bodies, self.remnants, strict=True):
            numbers: dict[Hashable, int] = {}
            kinds.append([numbers.setdefault(_counts(body, each, asked), len(numbers)) for each in remnants])
            examples.append(dict(zip(kinds[-1], remnants, strict=True)))
        found: dict[Hashable, int] = {}

        def facts(own: Remnant, theirs: Remnant) -> int:
            if not (asked & _COUNTS and own.strength and theirs.strength):
                return 0
            battle = Battle(field, AfterResults(board._replace(wounds=own.wounds + theirs.wounds)))
            held = [fact for body in field.bodies for fact in battle.own_situation(body).facts]
            return found.setdefault(frozenset(each for each in held if _is_counted(each.term)), len(found))

        return kinds, [
            [facts(own, theirs) for own in examples[0].values()] for theirs in examples[1].values()
        ]

    def kinds(self, body: int) -> list[int]:
        return self._kinds[body]

    def facts_at(self, cell: int) -> int:
        return self.facts[self._kinds[1][cell // self.split]][self._kinds[0][cell % self.split]]

    def _remnants(self, armies: Armies, body: Body, boards: Collection[Board]) -> list[Remnant]:
        wasting, adds_ranks = wastes(armies, body), _at_most(armies, body).adds_ranks
        # Only restraint is tested on the ranks that are left.
        closes_on_ranks = adds_ranks and body.entry.tactics.pursue == "never"
        # One whose standard is lost has no troopers left, so the status with a standard serves for all.
        status = max((board.statuses[body.index] for board in boards), key=lambda each: each.standard)
        link = next(iter(boards)).links[0]
        depth = max(
            WEAPONS[p.weapon or board.weapons[p.combatant]].ranks for board in boards for p in body.parts
        )
        depth += sum(max(0, effect.ranks) * (MOST_PILED if effect.on else 1) for effect in armies.effects)
        counts_ranks = any(effect.times == "enemy rank" for effect in armies.effects)
        before, after = (0,) * body.parts[0].index, (0,) * (len(armies.parts) - 1 - body.parts[-1].index)
        middle = self.bodies[1].parts[0].index
        half = slice(middle, None) if body is self.bodies[1] else slice(middle)
        to_front, flanks = link.face_of(body.index) == FRONT, link.face != FRONT and link.unit == body.index
        shapes: dict[Hashable, int] = {}
        looks: dict[Hashable, int] = {}
        last_looks: dict[Hashable, int] = {}
        remnants: list[Remnant] = []
        for digits in product(*(range(self.sizes[part.index]) for part in reversed(body.parts))):
            wounds = before + digits[::-1] + after
            survivors = body.survivors(wounds)
            formation = formation_of(body, status, survivors, None) if survivors.living else None
            rows = formation.rows if formation else ((),)
            shape = survivors.living, rows[:depth] if to_front else rows, counts_ranks and len(rows)
            threatens = flanks and survivors.strength >= LEAST_STRENGTH
            ranks = rank_bonus.of_formation(body, formation) if formation else 0
            is_last_to_step_up = body in armies.all_champions and survivors.troopers == 1
            seen = survivors.living, frozenset(rows[0]), threatens, is_last_to_step_up
            last_look = last_looks.setdefault((seen, closes_on_ranks and ranks), len(last_looks))
            remnants.append(
                Remnant(
                    wounds[half],
                    digits[::-1],
                    formation,
                    survivors.strength,
                    ranks,
                    shapes.setdefault(shape, len(shapes)),
                    looks.setdefault((seen, adds_ranks and ranks), len(looks)),
                    len(remnants) if wasting else last_look,
                )
            )
        return remnants

    def at(self, cell: int) -> tuple[Remnant, Remnant]:
        return self.remnants[0][cell % self.split], self.remnants[1][cell // self.split]

    def extremes(self, cell: int) -> list[Wounds]:
        """Of the cells that look like this one, those with one body deepest and the other shallowest."""
        own, theirs = (
            [r for r in all_ if r.look == now.look]
            for all_, now in zip(self.remnants, self.at(cell), strict=True)
        )
        pairs = [own[-1].wounds + theirs[0].wounds, own[0].wounds + theirs[-1].wounds]
        return [
            self.wounds(cell),
            *(each for each in pairs if self.facts_at(self.of(each)) == self.facts_at(cell)),
        ]

    def of(self, wounds: Wounds) -> int:
        return sum([each * stride for each, stride in zip(wounds, self.strides, strict=True)])

    def wounds(self, cell: int) -> Wounds:
        own, theirs = self.at(cell)
        return own.wounds + theirs.wounds
