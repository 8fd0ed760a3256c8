"""F1. Turns and phases, and who acts next. F7: how the fight ends."""

from fracas.core.game import Ending
from fracas.core.table import yes_or_no
from fracas.systems.firefight.rules import actions, effects, endings, wounds
from fracas.systems.firefight.state import BETWEEN_TURNS, NOBODY, Scene
from fracas.systems.firefight.tactics import choices, targets


def step(scene: Scene) -> None:
    """Opens a turn, or plays one fighter's choice; then moves on to the next who may act."""
    if scene.phase == BETWEEN_TURNS:
        _open_turn(scene)
    elif scene.to_ask:
        _ask_quick(scene)
    # A ruling may have left the queue without anyone who can act.
    elif scene.queue and scene.actions[scene.queue[0]] >= scene.phase:
        fighter = scene.setup.fighters[scene.queue[0]]
        tactic = targets.action(scene, fighter)
        action = scene.table.choose(tactic, choices.choice_of_action, scene, fighter, tactic)
        actions.perform(scene, fighter, action)
        if scene.casualty and (end := victory(scene)):
            scene.end = end
            return
    _move_on(scene)


def _open_turn(scene: Scene) -> None:
    setup, living = scene.setup, scene.everyone()
    scene.actions = [0] * len(setup.fighters)
    initiatives: tuple[set[int], set[int]] = set(), set()
    for fighter in living:
        body = scene.bodies[fighter.place]
        scene.actions[fighter.place] = wounds.allowance(scene.rules, fighter, body)
        initiatives[fighter.side].add(fighter.initiative)
        if body.granted is not None:
            scene.actions[fighter.place] = body.granted
            scene.change(fighter, granted=None)
    if initiatives[0] & initiatives[1] and scene.rules.options.ties == "roll off":
        scene.leading = scene.table.roll_off("initiative", setup.sides)
        scene.table.tell("leads", side=setup.sides[scene.leading])
    _open_phase(scene, max(initiatives[0] | initiatives[1]))


def _open_phase(scene: Scene, phase: int) -> None:
    setup = scene.setup
    scene.phase, scene.queue = phase, setup.orders[scene.leading]
    scene.waited = scene.hurried = NOBODY
    if setup.quick:
        # The lowest initiative claims first, so that a higher one can still answer it.
        scene.to_ask = tuple(each for each in reversed(scene.queue) if each in setup.quick - scene.went_first)
    if scene.table.narrating and max(scene.actions) >= phase:
        scene.table.tell(
            "phase", number=phase, actions={each.name: scene.actions[each.place] for each in scene.everyone()}
        )


def _ahead_of(scene: Scene, place: int) -> list[int]:
    """Those who would act before it in this phase, if it may act at all."""
    if scene.actions[place] < scene.phase:
        return []
    return [each for each in scene.queue[: scene.queue.index(place)] if scene.actions[each] >= scene.phase]


def _ask_quick(scene: Scene) -> None:
    """The `quick` ability goes first in one phase a turn: by default, the first in which an enemy would."""
    fighters, place = scene.setup.fighters, scene.to_ask[0]
    fighter, ahead = fighters[place], _ahead_of(scene, place)
    matters = any(fighters[each].side != fighter.side for each in ahead)
    asked = "quick", fighter.side, fighter.name
    if len(ahead) > 0 and scene.table.choose(matters, yes_or_no, *asked, phase=scene.phase):
        scene.queue = (place, *(each for each in scene.queue if each != place))
        scene.went_first |= {place}
        scene.table.tell("quick", who=fighter.name)
    scene.to_ask = scene.to_ask[1:]


def _move_on(scene: Scene) -> None:
    """In phase p, a fighter may act while it has at least p actions."""
    while True:
        while scene.to_ask:
            if _ahead_of(scene, scene.to_ask[0]):
                return None
            scene.to_ask = scene.to_ask[1:]
        queue, left, phase = scene.queue, scene.actions, scene.phase
        for place in queue:
            if left[place] >= phase:
                scene.queue = queue[queue.index(place) :]
                return None
        if scene.phase == 1:
            return _close_turn(scene)
        _open_phase(scene, scene.phase - 1)


def _close_turn(scene: Scene) -> None:
    scene.actions = [0] * len(scene.actions)
    for fighter in scene.everyone():
        effects.end_turn(scene, fighter)
    scene.end = verdict(scene)
    if not (scene.end or scene.eventful or any(targets.offensive(scene, each) for each in scene.everyone())):
        scene.end = Ending(None, "no_shot")
    scene.phase = BETWEEN_TURNS


def victory(scene: Scene) -> Ending | None:
    """A side wins when no opponent is left."""
    left = []
    for side, team in enumerate(scene.setup.teams):
        for fighter in team:
            if not scene.bodies[fighter.place].down:
                left.append(side)
                break
    if len(left) == 2:
        return None
    return Ending(left[0], "all_down") if left else Ending(None, "both_lost")


def verdict(scene: Scene) -> Ending | None:
    """Between turns, a fight also ends if nobody can be hurt."""
    if end := victory(scene):
        return end
    reason = endings.no_shot_gets_through(scene)
    return Ending(None, reason) if reason else None
