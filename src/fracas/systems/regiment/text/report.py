"""What the odds of a regiment fight add to fates and survivors, and what they take for granted."""

from collections import defaultdict
from collections.abc import Iterator

from fracas.core.events import Json
from fracas.core.game import Tallies
from fracas.core.language import listed
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules.battle import Battle, Battlefield
from fracas.systems.regiment.scenario.items import notes_of
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.scenario.units import Unit
from fracas.systems.regiment.text import charge_notes
from fracas.systems.regiment.text.assumptions import of_effects
from fracas.systems.regiment.troops import Armies, Body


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


def _like_centimetres(entry: Unit) -> float | None:
    """A Movement too fast for its kind of troops, as if copied from a Spanish list."""
    move = (entry.mount and entry.mount.profile.M) or entry.profile.M or 0
    walks = entry.troop_type == "infantry" and not entry.mount
    return move if move >= (8 if walks else 12) else None


def assumptions(
    scenario: RegimentScenario, battle: Battle, tactics_of: tuple[int, ...] = (0, 1)
) -> list[str]:
    notes = notes_of(battle.armies.entries)
    for name in map(battle.name, battle.field.formed_up):
        notes.append(
            _(
                "{name} forms up to face the first charge, which therefore strikes its front (R3.9).",
                name=name,
            )
        )
    in_play = battle.board.in_play()
    notes += charge_notes.of_declared(scenario, battle, tactics_of)
    notes += of_effects(battle)
    for body in battle.bodies:
        if battle.stands(body.index):
            notes += _of_body(battle, body, body.index in in_play)
        elif any(body.name in (each.unit, each.against) for each in scenario.contact):
            notes.append(_("{who} is out of the fight, so its contacts count for nothing.", who=body.name))
    fighting = [battle.bodies[body] for body in sorted(in_play) if battle.side(body) in tactics_of]
    if usual := listed([body.name for body in fighting if not body.entry.tactics.model_fields_set]):
        notes.append(_("{names}: pursue and overrun when they can, and keep their frontage.", names=usual))
    parts = [part for body in fighting for part in body.parts if battle.wounds[part.index]]
    issuing = (
        p.entry.tactics.challenge == "issue" or battle.part_behaviour(p.index).must_challenge for p in parts
    )
    if (
        battle.field.can_challenge
        and fighting
        and len(tactics_of) == 2
        and not (any(issuing) or battle.board.duels)
    ):
        notes.append(_('Nobody issues a challenge; challenge = "issue" would.'))
    return notes


def _of_body(battle: Battle, body: Body, in_play: bool) -> Iterator[str]:
    entry, index, who = body.entry, body.index, body.name
    if entry.width is None and entry.models > 1:
        yield _(
            "{who}: no width is given, so it is {files} wide.", who=who, files=battle.statuses[index].width
        )
    if move := _like_centimetres(entry):
        yield _(
            '{who}: M {move} is read as inches; for centimetres, write "{move} cm".',
            who=who,
            move=f"{move:g}",
        )
    enemies = [part for enemy in battle.enemies(index) for part in battle.survivors(enemy).living]
    if entry.afraid and not any(battle.part_behaviour(part).causes for part in enemies):
        yield _("{who} is afraid, but no enemy that it touches causes fear.", who=who)
    if not in_play and not battle.neighbours(index) and not any(index in pair for pair in battle.field.near):
        yield _("{who} has no contact, near or position, so it is too far away to matter.", who=who)
    elif in_play and any(battle.field.ground) and not any(battle.ground(index)):
        yield _("{who} has no position, so it is far from the edges and the terrain.", who=who)
