"""F1. Turns and phases, and who acts next."""

from fracas.core.caching import cached
from fracas.core.table import yes_or_no
from fracas.systems.firefight.rules import effects, endings, wounds
from fracas.systems.firefight.setup import Setup
from fracas.systems.firefight.state import BETWEEN_TURNS, NOBODY, MutableState


def open_turn(fight: MutableState) -> None:
    """Everyone gets its actions, equal initiatives roll off, and the highest sets the phases. F1."""
    setup, living = fight.setup, fight.everyone()
    fight.actions = [0] * len(setup.fighters)
    fight.went_first = fight.spent_protection = fight.attacked = NOBODY
    initiatives: tuple[set[int], set[int]] = set(), set()
    for fighter in living:
        status = fight.status[fighter.place]
        fight.actions[fighter.place] = actions = wounds.actions_per_turn(fight, fighter)
        if actions:
            initiatives[fighter.side].add(fighter.initiative)
        if status.ruled_actions is not None:
            fight.actions[fighter.place] = status.ruled_actions
            fight.change(fighter, ruled_actions=None)
    if initiatives[0] & initiatives[1] and fight.rules.options.ties == "roll off":
        fight.leading = fight.table.roll_off("initiative", setup.sides)
        fight.table.tell("leads", side=setup.sides[fight.leading])
    _open_phase(fight, max(initiatives[0] | initiatives[1]))


def _open_phase(fight: MutableState, phase: int) -> None:
    setup = fight.setup
    fight.phase, fight.queue = phase, setup.orders[fight.leading]
    fight.waited = fight.moved_or_dodged = NOBODY
    fight.to_ask = _claimants(setup, fight.leading, fight.went_first)
    if fight.table.narrating and max(fight.actions) >= phase:
        acting = (each for each in fight.everyone() if wounds.actions_per_turn(fight, each))
        actions = {each.name: fight.actions[each.place] for each in acting}
        fight.table.tell("phase", number=phase, actions=actions)


@cached
def _claimants(setup: Setup, leading: int, went_first: frozenset[int]) -> tuple[int, ...]:
    """The lowest initiative claims first, so that a higher one can still answer it."""
    return tuple(each for each in reversed(setup.orders[leading]) if each in setup.quick - went_first)


def _ahead_of(fight: MutableState, place: int) -> list[int]:
    """Those who would act before it in this phase, if it may act at all."""
    if not fight.may_act(place):
        return []
    return [each for each in fight.queue[: fight.queue.index(place)] if fight.may_act(each)]


def ask_quick(fight: MutableState) -> None:
    """A quick fighter goes first in one phase a turn: by default, the first in which an enemy would. F1."""
    fighters, place = fight.setup.fighters, fight.to_ask[0]
    fighter, ahead = fighters[place], _ahead_of(fight, place)
    matters = any(fighters[each].side != fighter.side for each in ahead)
    asked = "quick", fighter.side, fighter.name
    if len(ahead) > 0 and fight.table.choose(matters, yes_or_no, *asked, phase=fight.phase):
        fight.queue = (place, *(each for each in fight.queue if each != place))
        fight.went_first |= {place}
        fight.table.tell("quick", who=fighter.name)
    fight.to_ask = fight.to_ask[1:]


def move_on(fight: MutableState) -> None:
    """Phases count down to 1, and each lasts until nobody in it may act. F1."""
    while not _find_next(fight):
        if fight.phase == 1:
            _close_turn(fight)
            return
        _open_phase(fight, fight.phase - 1)


def _find_next(fight: MutableState) -> bool:
    """Passes over those who have nothing to decide in this phase, and says whether anyone is left."""
    while fight.to_ask:
        if _ahead_of(fight, fight.to_ask[0]):
            return True
        fight.to_ask = fight.to_ask[1:]
    for number, place in enumerate(fight.queue):
        if fight.actions[place] >= fight.phase:
            fight.queue = fight.queue[number:]
            return True
    return False


def _close_turn(fight: MutableState) -> None:
    """Actions left after phase 1 are lost, and lasting effects take their course. F1, F5."""
    fight.actions = [0] * len(fight.actions)
    for fighter in fight.setup.fighters:
        if not fight.status[fighter.place].down:
            effects.end_turn(fight, fighter)
    fight.end, fight.phase = endings.between_turns(fight), BETWEEN_TURNS
