"""What the odds take for granted about charges: those that are declared, and those that are already made."""

from collections.abc import Iterator

from fracas.core.kernel import Outcomes, TooLarge
from fracas.core.language import decimal, listed
from fracas.core.scenario.spelling import printable
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules import missiles, reactions
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.charge_moves import USUAL_MOVEMENT, USUAL_SHARE, charge_move, movement
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.shortcuts import charge_step_within
from fracas.systems.regiment.state import Arrival, Board, Link
from fracas.systems.regiment.text.charge_report import MISSES
from fracas.systems.regiment.text.terms import called, length

_MOST_RUNS = 2000  # of the charge step. A volley that hits several kinds of model can take a million


def of_declared(scenario: RegimentScenario, battle: Battle, tactics_of: tuple[int, ...]) -> list[str]:
    arrivals, unit = [each for each in battle.board.arrivals if each.declared], scenario.options.show_lengths
    contacts, notes = [each for each in scenario.contact if each.declared], list[str]()
    for contact, arrival in zip(contacts, arrivals, strict=True):
        link, who = arrival.link, battle.name(arrival.link.unit)
        if not all(map(battle.stands, link.pair)):
            continue
        if not movement(battle, link.unit):
            notes.append(
                _(
                    "{who}: no Movement is given, so it charges as if that were {M}.",
                    who=who,
                    M=USUAL_MOVEMENT,
                )
            )
        is_measured = arrival.is_due and all(battle.bodies[body].entry.at for body in link.pair)
        if contact.distance is None and not is_measured:
            text = _(
                "{who}: no distance is given, so the charge starts from {distance}, "
                "three quarters of its move.",
                who=who,
                distance=length(link.distance or 0, unit),
            )
            notes.append(text)
        if arrival.is_due and battle.side(link.against) in tactics_of:
            others = [each.link for each in arrivals if each.is_due and each.link.against == link.against]
            notes += _of_reaction(battle, link, others)
    return list(dict.fromkeys(notes))


def _of_reaction(battle: Battle, charge: Link, charges: list[Link]) -> Iterator[str]:
    body, who = charge.against, battle.name(charge.against)
    tactic = battle.bodies[body].entry.tactics.reaction
    shooters = [each for part in battle.bodies[body].parts for each in missiles.shooters_of(part)]
    bars = [reactions.bar_to_shooting(battle, each, charges) for each in charges]
    reasons = {
        "engaged": _("it is in combat"),
        "rule": _("a rule forbids it"),
        "unarmed": _("nobody in its front rank has both a missile weapon and a Ballistic Skill"),
        "facing": _("it does not face the charger"),
        "close": _("a charger starts within half of its move"),
    }
    is_asked = shooters or "reaction" in battle.bodies[body].entry.tactics.model_fields_set
    if tactic == reactions.FLEE and (bar := reactions.bar_to_fleeing(battle, body)):
        yield _("{who} cannot flee from the charge, since {why}.", who=who, why=reasons[bar])
    elif tactic in (reactions.SHOOT, reactions.COUNTER) and is_asked and all(bars):
        yield _("{who} cannot stand and shoot, since {why}.", who=who, why=reasons[bars[0]])
    elif tactic in (reactions.SHOOT, reactions.COUNTER) and shooters:
        yield _(
            "{who}: stands and shoots, at a charger who has no cover; tactics.reaction can say otherwise.",
            who=who,
        )
        for shooter in shooters:
            for effect in (each for own in shooter.missile.effects for each in own.with_nested()):
                if effect.assumes:
                    yield f"{called(shooter.striker.label)}: {printable(effect.assumes.shown())}"
    for detachment in (each for each, parent in battle.field.parents.items() if parent == body):
        is_busy = detachment in battle.board.in_play() or not battle.stands(detachment)
        if not is_busy and detachment not in reactions.detachments_of(battle, body):
            yield _(
                '{who} is not within 3" of {parent}, so it gives no support; near can say that it is.',
                who=battle.name(detachment),
                parent=who,
            )


def of_made(field: Battlefield, start: Board, outcomes: Outcomes) -> list[str]:
    """For each charge that is taken as made: what its declaration could have changed, if anything."""
    made = [*start.links, *(each.link for each in start.arrivals if not each.declared)]
    battle, notes = Battle(field, AfterResults(start)), []
    for link in made:
        is_new = link.charged and not field.armies.bodies[link.unit].entry.placed
        if is_new and all(map(battle.stands, link.pair)) and (risks := _risks(battle, link, outcomes)):
            text = _(
                "The charge of {who} on {enemy} is taken as made. "
                "If it were only declared (declared = true): {risks}.",
                who=battle.name(link.unit),
                enemy=battle.name(link.against),
                risks=listed(risks),
            )
            notes.append(text)
    return notes


def _risks(battle: Battle, link: Link, outcomes: Outcomes) -> list[str]:
    start, charger, target = battle.board, battle.bodies[link.unit], link.against
    inches = USUAL_SHARE * charge_move(battle, link.unit) if link.distance is None else link.distance
    charge = Arrival(link._replace(distance=inches), 0, 0, declared=True)
    links = tuple(each for each in start.links if not each.holds(link.unit))
    declared = start._replace(links=links, arrivals=(charge,))
    try:
        boards, tallies = outcomes(charge_step_within(_MOST_RUNS, battle.field), declared)
    except TooLarge:
        return [_("its tests and the shots at it could change the odds")]
    missed = sum(tallies.get(("charge", charge.key, each), 0.0) for each in MISSES if each != "called_off")
    is_hurt = [
        chance
        for board, chance in boards.items()
        if charger.wounds_of(board.wounds) != charger.wounds_of(start.wounds)
    ]
    is_afraid = [
        chance
        for board, chance in boards.items()
        if board.statuses[target].afraid > start.statuses[target].afraid
    ]
    countered = sum(chance for key, chance in tallies.items() if key[0] == "counter-charge")
    risks = [
        (missed, _("contact is made {chance} of the time", chance=_percent(1 - missed))),
        (
            sum(is_hurt),
            _("the charger is hurt on the way {chance} of the time", chance=_percent(sum(is_hurt))),
        ),
        (
            sum(is_afraid),
            _("fear spoils the target's blows {chance} of the time", chance=_percent(sum(is_afraid))),
        ),
        (countered, _("a detachment counter-charges {chance} of the time", chance=_percent(countered))),
    ]
    return [text for chance, text in risks if chance]


def _percent(chance: float) -> str:
    """Never rounded to a certainty."""
    if not 1e-9 < chance < 1 - 1e-9:
        return _("{number}%", number=round(100 * chance))
    return _("{number}%", number=decimal(min(99.9, max(0.1, 100 * chance))))
