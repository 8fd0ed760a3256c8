"""F5's last two layers and F6: what lost life, armour and structure do."""

from fracas.systems.firefight.setup import Fighter, HouseRules
from fracas.systems.firefight.state import Body, Scene


def endurance(rules: HouseRules, body: Body) -> int:
    """The damage that would kill or destroy it."""
    return body.life + body.structure if rules.overflow else body.life


def allowance(rules: HouseRules, fighter: Fighter, body: Body) -> int:
    """The actions that it starts a turn with."""
    if body.life == fighter.full or fighter.is_structure:
        return fighter.initiative
    return max(1, fighter.initiative - rules.wound_actions)


def suffer(scene: Scene, fighter: Fighter, damage: int) -> None:
    """Takes the damage of one shot, once shields and protection have had their share."""
    table, body = scene.table, scene.bodies[fighter.place]
    life = body.life - damage if damage < body.life else 0
    if table.narrating and body.life:
        table.tell("wound", who=fighter.name, measure=fighter.measure, was=body.life, remaining=life)
    if not life and damage >= endurance(scene.rules, body):
        table.tell(
            "destroyed" if fighter.is_structure else "dies",
            who=fighter.name,
            actions=scene.actions[fighter.place],
        )
        scene.change(fighter, life=0, down=True, fallen=False, moving=False, conditions=())
        scene.actions[fighter.place], scene.casualty = 0, True
        if scene.rules.overflow:
            scene.change(fighter, structure=0)
        return
    scene.change(fighter, life=life)
    for _point in range(damage - body.life if scene.rules.overflow else 1):
        if scene.bodies[fighter.place].structure:
            _lose_structure(scene, fighter)


def reel(scene: Scene, fighter: Fighter) -> None:
    """A character that an attack has wounded loses an action, however many shots hit, and may fall."""
    body = scene.bodies[fighter.place]
    if body.down or fighter.is_structure:
        return
    lose_actions(scene, fighter, scene.rules.wound_actions, "wound")
    if body.life <= fighter.grave_at and not body.grave:
        scene.change(fighter, grave=True, fallen=True)
        scene.table.tell("falls", who=fighter.name)
        scene.table.tally("gravely_wounded", fighter.name)


def lose_actions(scene: Scene, fighter: Fighter, count: int, cause: str) -> None:
    if lost := min(count, scene.actions[fighter.place]):
        scene.actions[fighter.place] -= lost
        if scene.table.narrating:
            left = scene.actions[fighter.place]
            scene.table.tell("loses_actions", who=fighter.name, cause=cause, lost=lost, actions=left)


def _lose_structure(scene: Scene, ship: Fighter) -> None:
    table, body = scene.table, scene.bodies[ship.place]
    structure = body.structure - 1
    scene.change(ship, structure=structure)
    working = [piece for piece in ship.pieces if piece.slot not in body.broken]
    table.tell("structure", who=ship.name, structure=structure, working=[piece.name for piece in working])
    if not working:
        return
    piece = working[table.roll(1, "equipment", ship.name, len(working)) - 1 if len(working) > 1 else 0]
    for_good = structure <= ship.grave_at
    scene.change(
        ship, broken=body.broken | {piece.slot}, lost=body.lost | {piece.slot} if for_good else body.lost
    )
    table.tell("knocked_out", who=ship.name, item=piece.name, slot_lost=for_good)
    table.tally("knocked_out", ship.name, piece.name)
    if for_good:
        table.tally("slots_lost", ship.name, piece.name)
