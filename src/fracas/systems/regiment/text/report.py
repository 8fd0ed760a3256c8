"""What the odds of a regiment fight add to fates and survivors, and what they take for granted."""

from collections import defaultdict

from fracas.core.events import Json
from fracas.core.game import Tallies
from fracas.core.language import listed
from fracas.core.scenario.model import noted
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules import forming_up
from fracas.systems.regiment.rules.battle import Battlefield, Scene
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.scenario.units import Unit
from fracas.systems.regiment.troops import Armies


def report(field: Battlefield, whole: Tallies, first_round: Tallies) -> Json:
    armies = field.armies
    fought = sorted({key[1] for key in first_round if key[0] == "result"})
    chances = {"breaks": "broke", "panics": "panicked", "loses_standard": "captured"}
    return {
        "first_round": [_first_round(armies, bodies, first_round) for bodies in fought],
        "combats": [
            {
                "units": [armies.bodies[body].name for body in bodies],
                "wins": {
                    name: min(1.0, whole.get(("combat", number, side), 0.0))
                    for side, name in enumerate(armies.sides)
                },
            }
            for number, bodies in enumerate(field.combats if len(armies.bodies) > 2 else ())
        ],
        "units": {
            body.name: {name: min(1.0, whole.get((key, body.index), 0.0)) for name, key in chances.items()}
            | {"breaks_at_once": min(1.0, first_round.get(("broke", body.index), 0.0))}
            for body in armies.bodies
        },
    }


def _first_round(armies: Armies, bodies: tuple[int, ...], tallies: Tallies) -> Json:
    wins, wipe_outs = dict.fromkeys(armies.sides, 0.0), dict.fromkeys(armies.sides, 0.0)
    margins: defaultdict[int, float] = defaultdict(float)
    for key, chance in tallies.items():
        if key[:2] == ("result", bodies):
            winner, margin = key[2:]
            if winner is not None:
                wins[armies.sides[winner]] += chance
            if margin is not None:
                margins[-margin if winner else margin] += chance
            elif winner is not None:
                wipe_outs[armies.sides[winner]] += chance
    return {
        "units": [armies.bodies[body].name for body in bodies],
        "wins": {side: min(1.0, chance) for side, chance in wins.items()},
        "draw": margins.get(0, 0.0),
        "wipes_out": wipe_outs,
        "margin": {
            str(margin): margins[margin] for margin in sorted(margins)
        },  # above 0, the first side wins
    }


def _like_centimetres(sheet: Unit) -> float | None:
    """A Movement too fast for its kind of troops, as if copied from a Spanish list."""
    move = (sheet.mount and sheet.mount.profile.M) or sheet.profile.M or 0
    walks = sheet.troop_type == "infantry" and not sheet.mount
    return move if move >= (8 if walks else 12) else None


def assumptions(scenario: RegimentScenario, scene: Scene, tactics_of: tuple[int, ...] = (0, 1)) -> list[str]:
    notes = noted(scene.armies.sheets) + forming_up.assumptions(scene)
    in_play = {
        body for link in (*scene.links, *(each.link for each in scene.board.arrivals)) for body in link[:2]
    }
    for body in scene.bodies:
        sheet, index = body.sheet, body.index
        if not scene.stands(index):
            if any(sheet.name in (each.unit, each.against) for each in scenario.contact):
                notes.append(
                    _("{who} is out of the fight, so its contacts count for nothing.", who=body.name)
                )
            continue
        if sheet.width is None and sheet.models > 1:
            notes.append(
                _(
                    "{who}: no width is given, so it is {files} wide.",
                    who=body.name,
                    files=scene.units[index].width,
                )
            )
        if move := _like_centimetres(sheet):
            notes.append(
                _(
                    '{who}: M {move} is read as inches; for centimetres, write "{move} cm".',
                    who=body.name,
                    move=f"{move:g}",
                )
            )
        if sheet.afraid and not any(
            scene.part_temper(p).causes for e in scene.enemies(index) for p in scene.muster(e).living
        ):
            notes.append(_("{who} is afraid, but no enemy that it touches causes fear.", who=body.name))
        if (
            index not in in_play
            and not scene.neighbours(index)
            and not any(index in pair for pair in scene.field.near)
        ):
            notes.append(
                _("{who} has no contact, near or position, so it is too far away to matter.", who=body.name)
            )
        elif index in in_play and any(scene.field.ground) and not any(scene.ground(index)):
            notes.append(
                _("{who} has no position, so it is far from the edges and the terrain.", who=body.name)
            )
    fighting = [scene.bodies[body] for body in sorted(in_play) if scene.side(body) in tactics_of]
    if usual := [body.name for body in fighting if not body.sheet.tactics.model_fields_set]:
        notes.append(
            _("{names}: pursue and overrun when they can, and keep their frontage.", names=listed(usual))
        )
    challenge = [part.sheet.tactics.challenge for body in fighting for part in body.parts]
    if (
        scene.field.challenges
        and fighting
        and "issue" not in challenge
        and not scene.board.duels
        and len(tactics_of) == 2
    ):
        notes.append(_('Nobody issues a challenge; challenge = "issue" would.'))
    return notes
