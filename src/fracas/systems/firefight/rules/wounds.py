"""F5's last two layers and F6: what lost life, armour and structure do."""

from typing import Any

from fracas.systems.firefight.setup import Fighter, HouseRules
from fracas.systems.firefight.state import MutableState, Status


def damage_to_kill(rules: HouseRules, status: Status) -> int:
    """A fighter goes down at 0 life or armour; with `overflow`, its structure must go too. F5."""
    return status.life + status.structure if rules.overflow else status.life


def actions_per_turn(fight: MutableState, fighter: Fighter) -> int:
    """A turn gives as many actions as initiative; fewer to the wounded, but at least one. F1, F6."""
    if fighter.body.crew and not _has_work(fight, fighter):
        return 0
    if fight.status[fighter.place].life == fighter.full or fighter.is_structure:
        return fighter.initiative
    return max(1, fighter.initiative - fight.rules.options.wound_actions)


def _has_work(fight: MutableState, fighter: Fighter) -> bool:
    """A passenger has no actions, and nor has a ship whose crew does everything. F10."""
    fires = fighter.guns and fight.mans(fighter, "gunner")
    return bool(fighter.sheet.station or fight.mans(fighter, "pilot") or fires or fight.devices(fighter))


def suffer(fight: MutableState, fighter: Fighter, damage: int) -> None:
    """What a shot has left comes off life or armour, and costs a ship structure too. F5."""
    table, status = fight.table, fight.status[fighter.place]
    life = max(0, status.life - damage)
    if table.narrating and status.life:
        table.tell("wound", who=fighter.name, measure=fighter.measure, was=status.life, remaining=life)
    if damage >= damage_to_kill(fight.rules, status):
        leave(fight, fighter, fate_if_lost(fighter))
        return
    fight.change(fighter, life=life)
    for _point in range(damage - status.life if fight.rules.overflow else 1):
        if fight.status[fighter.place].structure:
            _lose_structure(fight, fighter)


def fate_if_lost(fighter: Fighter) -> str:
    return "destroyed" if fighter.is_structure else "dead"


def leave(fight: MutableState, fighter: Fighter, fate: str) -> None:
    """Whoever dies, flees or gives up is out of the fight, and takes its crew with it. F5, F9, F10."""
    fight.table.tell(
        "dies" if fate == "dead" else fate, who=fighter.name, actions=fight.actions[fighter.place]
    )
    fight.change(fighter, **out_of_the_fight(fate))
    if fate == "destroyed" and fight.rules.overflow:
        fight.change(fighter, structure=0)
    fight.actions[fighter.place], fight.casualty = 0, True
    for each in fighter.crew:
        aboard = fight.status[each.place]
        if (shared := fate_aboard(fight.rules, fate, aboard.fate)) != aboard.fate:
            fight.table.tell("shares_fate", who=each.name, ship=fighter.name, fate=shared)
            fight.change(each, **out_of_the_fight(shared))
            fight.actions[each.place] = 0


def out_of_the_fight(fate: str) -> dict[str, Any]:
    """What that fate changes in a status."""
    gone = {"fate": fate, "down": True, "fallen": False, "moving": False, "conditions": (), "fleeing": 0}
    return gone | {"life": 0} if fate in ("dead", "destroyed") else gone


def fate_aboard(rules: HouseRules, ship: str, own: str) -> str:
    """A crew shares the fate of its ship. A wreck spares only those who have left it. F10."""
    if ship == "destroyed" and own in ("standing", "taken_out"):
        return rules.options.wrecked_crew
    return ship if own == "standing" else own


def after_wound(fight: MutableState, fighter: Fighter) -> None:
    """A wounded character loses an action, however many shots hit, and falls if it is grave. F6."""
    status = fight.status[fighter.place]
    if status.down or fighter.is_structure:
        return
    lose_actions(fight, fighter, fight.rules.options.wound_actions, "wound")
    if status.life <= fighter.grave_at and not status.grave:
        fight.change(fighter, grave=True, fallen=True)
        fight.table.tell("falls", who=fighter.name)
        fight.table.tally("gravely_wounded", fighter.name)


def stunnable(fight: MutableState, target: Fighter) -> Fighter:
    """A stun on a ship falls on whoever has the most actions left, of the ship and its crew. F10."""
    return max((target, *target.crew), key=lambda each: fight.actions[each.place]) if target.crew else target


def lose_actions(fight: MutableState, fighter: Fighter, count: int, cause: str) -> None:
    if lost := min(count, fight.actions[fighter.place]):
        fight.actions[fighter.place] -= lost
        left = fight.actions[fighter.place]
        fight.table.tell("loses_actions", who=fighter.name, cause=cause, lost=lost, actions=left)


def _lose_structure(fight: MutableState, ship: Fighter) -> None:
    """Each point of structure knocks out a working piece, for good if the damage is grave. F6."""
    table, status = fight.table, fight.status[ship.place]
    structure = status.structure - 1
    fight.change(ship, structure=structure)
    working = [piece for piece in ship.pieces if piece.slot not in status.broken]
    if table.narrating:
        table.tell("structure", who=ship.name, structure=structure, working=[piece.name for piece in working])
    if not working:
        return
    face = table.roll(1, "equipment", ship.name, len(working)) if len(working) > 1 else 1
    piece, for_good = working[face - 1], structure <= ship.grave_at
    lost = status.lost | {piece.slot} if for_good else status.lost
    fight.change(ship, broken=status.broken | {piece.slot}, lost=lost)
    table.tell("knocked_out", who=ship.name, item=piece.name, slot_lost=for_good)
    table.tally("knocked_out", ship.name, piece.name)
    if for_good:
        table.tally("slots_lost", ship.name, piece.name)
