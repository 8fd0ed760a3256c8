"""Sets a scenario out on the table, and refuses a set-up that could not be."""

from dataclasses import replace

from fracas.core.errors import InputError, within
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import find, shown
from fracas.systems.regiment.geometry import polygons, terrain
from fracas.systems.regiment.geometry.alignment import linked
from fracas.systems.regiment.geometry.terrain import MAPPED, Ground, Outline
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules import forming_up
from fracas.systems.regiment.rules.battle import AfterResults, Battle, Battlefield
from fracas.systems.regiment.rules.challenges import lasting_duels
from fracas.systems.regiment.rules.keeping_contact import settle
from fracas.systems.regiment.rules.lasting_effects import read_given, read_spent
from fracas.systems.regiment.scenario.model import Contact, Options, RegimentScenario
from fracas.systems.regiment.setup import charges, positions
from fracas.systems.regiment.setup.armies import armies_of
from fracas.systems.regiment.special_rules import every_flag, passing_flags
from fracas.systems.regiment.state import FACES, FRONT, Arrival, Board, Duel, Lap, Link, Pose, Status
from fracas.systems.regiment.steps import end_of_round
from fracas.systems.regiment.troops import Armies, Body, Part


def usual_width(body: Body) -> int:
    """For a unit that gives none: five files, four of the larger bases, or a wedge's."""
    return min(_abreast(body), body.parts[0].nature.wedge_width or (5 if body.base[0] < 40 else 4))


def _abreast(body: Body) -> int:
    """The files that it would fill in one rank, without those who keep behind."""
    behind = None if body.entry.mixed_counted else body.mixed
    parts = [
        part for part in body.parts if part.rides is None and part.rank == "front" and part is not behind
    ]
    return sum(part.models * part.spaces[0] for part in parts)


def deploy(scenario: RegimentScenario) -> tuple[Battlefield, Board]:
    armies = armies_of(scenario)
    field = Battlefield(armies, _options(scenario), _ground(scenario), _near(armies), _parents(armies))
    wounds = tuple(_wounds_left(part) for part in armies.parts)
    statuses = tuple(_status(body, wounds) for body in armies.bodies)
    weapons = tuple(entry.using or entry.weapon for entry in armies.entries)
    burnt = frozenset(n for n, entry in enumerate(armies.entries) if entry.burnt)
    battle = Battle(
        field, AfterResults(Board(wounds, statuses, (), (Pose(0, 0, 0, MAPPED),) * len(statuses), weapons))
    )
    positions.pose_those_given(battle)
    arrivals = _link_up(battle, scenario)
    _open_the_fight(battle, scenario)
    charges.check_are_free(battle, arrivals)
    as_if_made = charges.bring_into_contact(battle, arrivals)
    formed_up = forming_up.face_opening_charges(battle)
    _settle(battle)
    positions.pose_the_rest(battle)
    arrivals = charges.draw_back(battle, arrivals, as_if_made)
    battle.board = battle.board._replace(duels=_duels(armies, scenario))
    if len(lasting_duels(battle)) < len(scenario.challenge) and not scenario.side[0].unit[0].placed:
        raise InputError("challenge: " + _("the two are not in the same combat, or it has another challenge"))
    every_link = (*battle.links, *(arrival.link for arrival in arrivals))
    if not every_link and not any(body.entry.placed or body.entry.fought for body in armies.bodies):
        raise InputError(
            _("nobody is in contact; add a [[contact]] that names a unit and whom it is against")
        )
    combats = tuple(bodies for _links, bodies in linked(every_link))
    board = battle.as_board()._replace(
        arrivals=arrivals,
        duels=lasting_duels(battle),
        burnt=burnt,
        turn=_turn(battle, scenario, arrivals),
        undecided=tuple(range(len(combats))) if len(armies.bodies) > 2 else (),
    )
    return replace(field, combats=combats, formed_up=formed_up), board


def _options(scenario: RegimentScenario) -> Options:
    """A riderless monster reacts in a fight that has a declared charge, unless the scenario says. A3.10."""
    if scenario.options.monster_reactions is None and any(each.declared for each in scenario.contact):
        return scenario.options.model_copy(update={"monster_reactions": True})
    return scenario.options


def _ground(scenario: RegimentScenario) -> Ground:
    def checked(place: str, points: list[list[float]]) -> Outline:
        if not polygons.is_simple(shape := terrain.outline(points)):
            raise InputError(place + ": " + _("an outline must enclose some ground, and never cross itself"))
        return shape

    pieces = [(each.kind, checked("terrain", each.outline)) for each in scenario.terrain]
    land = Ground(
        checked("edges", scenario.edges) if scenario.edges else None,
        tuple(shape for kind, shape in pieces if kind == "impassable"),
        tuple(shape for kind, shape in pieces if kind == "difficult"),
    )
    if any(land) and not any(unit.at or unit.placed for side in scenario.side for unit in side.unit):
        raise InputError(_("edges and terrain need at least one unit with a position: give it at = [x, y]"))
    return land


def body_named(armies: Armies, name: str) -> Body:
    """A character's name stands for the unit that he has joined."""
    bodies = {part.entry.name: armies.bodies[part.body] for part in armies.parts}
    return bodies[named(name, bodies)]


def _near(armies: Armies) -> dict[tuple[int, int], float]:
    near: dict[tuple[int, int], float] = {}
    for body in armies.bodies:
        for name, inches in body.entry.near.items():
            with within(f"unit {shown(body.name)}: near"):
                friend = body_named(armies, name)
                if friend.side != body.side or friend is body:
                    raise InputError(_("{name} is not another unit of the same side", name=shown(name)))
                if body.entry.at and friend.entry.at:
                    raise InputError(_("both units have a position, which already gives their distance"))
                if near.get((body.index, friend.index), inches) != inches:
                    raise InputError(
                        _("two different distances to {name} are given", name=shown(friend.name))
                    )
            near[body.index, friend.index] = near[friend.index, body.index] = inches
    return near


def _parents(armies: Armies) -> dict[int, int]:
    parents = {}
    for body in armies.bodies:
        if (name := body.entry.parent) and find(name, [entry.name for entry in armies.entries]):
            with within(f"unit {shown(body.name)}: parent"):
                parent = body_named(armies, name)
                if parent.side != body.side or parent is body:
                    raise InputError(_("{name} is not another unit of the same side", name=shown(name)))
            parents[body.index] = parent.index
    return parents


def _wounds_left(part: Part) -> int:
    entry = part.entry
    if entry.casualties == entry.models or entry.fate == "wiped_out":
        return 0
    if part.kind == "champion":
        return max(0, part.W - entry.champion_wounds)
    if part.is_mount:
        return max(0, part.W - entry.mount_wounds)
    slain = entry.casualties - (entry.champion_wounds >= entry.champions_wounds)
    if entry.mixed:
        each = max(1, (entry.mixed.profile.W or 1) + entry.mixed.more_wounds)
        slain -= entry.mixed_wounds // each if entry.mixed_counted else 0
        if part.is_mixed:  # casualties beyond the first kind fall on the second
            beyond = max(0, slain - (entry.models - entry.has_champion - entry.mixed_counted))
            return max(0, (part.models - beyond) * each - entry.mixed_wounds)
    slain = max(0, slain)
    return max(0, (part.models - slain) * part.W - entry.wounds_taken)


def _status(body: Body, wounds: tuple[int, ...]) -> Status:
    entry = body.entry
    for part in body.parts:
        if part.entry.joins and part.entry.fate not in ("standing", "wiped_out"):
            with within(f"unit {shown(part.entry.name)}"):
                raise InputError(_("{key} belongs to the unit that this character joins", key="fate"))
    fate = "standing" if entry.fate == "wiped_out" else entry.fate
    return Status(
        width=max(entry.width or usual_width(body), min(body.parts[0].nature.least_width, _abreast(body))),
        fate=fate if body.survivors(wounds).living else "wiped_out",
        fought=entry.fought,
        won=entry.won_last_round,
        flags=frozenset(
            flag
            for flag in every_flag()
            for part in body.parts
            if getattr(part.entry, flag) and (part.entry is entry or flag not in passing_flags())
        ),
        afraid=entry.afraid,
        high_ground=entry.high_ground,
        obstacle=entry.defends_obstacle,
        standard="standard" in entry.command,
        trophies=entry.trophies,
        moved=bool(entry.placed and entry.placed.moved),
        given=read_given(body),
        spent=read_spent(body),
    )


def _link_up(battle: Battle, scenario: RegimentScenario) -> tuple[Arrival, ...]:
    """The contacts that are listed, then those that coordinates imply. Gives the charges still to come."""
    touching, arrivals, listed = positions.touching_enemies(battle), [], set()
    for number, contact in enumerate(scenario.contact, 1):
        with within(f"contact {number}"):
            link = _link(battle, contact)
            wait = (contact.round or 0) - 1 - scenario.rounds_fought
            if contact.declared:
                arrivals.append(charges.declared(battle, contact, link, wait))
            elif wait > 0:
                arrivals.append(Arrival(link, contact.round or 0, wait))
            # In a fight that is under way, the charge step calls off one that can no longer be made.
            if wait > 0 or (contact.declared and battle.bodies[link.unit].entry.placed):
                continue
            if (pair := frozenset(link.pair)) in listed:
                raise InputError(_("these two units already have a contact"))
            listed.add(pair)
            if battle.stands(link.unit) and battle.stands(link.against):
                if not contact.declared:
                    battle.links += (
                        positions.as_positioned(battle, link, contact.face is not None, touching),
                    )
            elif link.charged and (fled := [body for body in link.pair if _has_fled(battle, body)]):
                name = shown(battle.name(fled[0]))
                raise InputError(
                    _("{name} is not standing, so it can neither charge nor be charged", name=name)
                )
    battle.links += tuple(link for link in touching if frozenset(link.pair) not in listed)
    return tuple(arrivals)


def _has_fled(battle: Battle, body: int) -> bool:
    """Not one that a game master has only just told to flee from a charge."""
    status = battle.statuses[body]
    return status.fate not in ("standing", "wiped_out") and (
        status.moved or not battle.bodies[body].entry.placed
    )


def _link(battle: Battle, contact: Contact) -> Link:
    unit, against = body_named(battle.armies, contact.unit), body_named(battle.armies, contact.against)
    if unit.side == against.side:
        raise InputError(
            _("{unit} and {other} are on the same side", unit=shown(unit.name), other=shown(against.name))
        )
    face = FACES.index(contact.face or "front")
    charged = contact.declared or (contact.round is not None if contact.charged is None else contact.charged)
    if charged and unit.parts[0].is_chariot and face == FRONT and against.entry.defends_obstacle:
        raise InputError(_("a chariot cannot charge across a defended obstacle"))
    offset = None if contact.offset is None else round(contact.offset * MM_TO_THE_INCH, 2)
    return Link(
        unit.index,
        against.index,
        face,
        charged,
        offset,
        contact.makes_way,
        contact.distance if charged else None,
    )


def _open_the_fight(battle: Battle, scenario: RegimentScenario) -> None:
    """Whose first round it is, and who has lapped round."""
    for body in battle.bodies:
        entry, links = body.entry, [link for link in battle.links if link.holds(body.index)]
        usual = not scenario.rounds_fought or all(link.charged for link in links)
        first_round = usual if entry.first_round is None else entry.first_round
        battle.change(
            body.index, first_round=first_round, fought=entry.fought or bool(links and not first_round)
        )
        if entry.lapping and battle.stands(body.index):
            with within(f"unit {shown(body.name)}: lapping"):
                name, enemies = entry.lapping.against, battle.enemies(body.index)
                enemy = body_named(battle.armies, name).index if name else next(iter(enemies), -1)
                if enemy not in enemies and not entry.placed:
                    raise InputError(_("it touches no such enemy"))
            # A charge sends lapping models back (R19.8).
            if not any(link.charged and link.against == body.index for link in links):
                battle.change(
                    body.index, lap=Lap(enemy, tuple(getattr(entry.lapping, face) for face in FACES))
                )


def _settle(battle: Battle) -> None:
    links, statuses = battle.links, list(battle.statuses)
    settle(battle)
    # In a fight that is under way, casualties can part units and recall lapping models. That is no error.
    for link in links:
        if link not in battle.links and (link.charged or not battle.bodies[link.unit].entry.placed):
            names = {"unit": shown(battle.name(link.unit)), "other": shown(battle.name(link.against))}
            raise InputError(_("there is no room for {unit} on that face of {other}", **names))
    for body, before in zip(battle.bodies, statuses, strict=True):
        lap = battle.statuses[body.index].lap
        if before.lap and any(before.lap.models) and lap != before.lap and not body.entry.placed:
            with within(f"unit {shown(body.name)}: lapping"):
                raise InputError(_("it has too few spare models for that, or the enemy's face has no room"))
    held = battle.weapons
    end_of_round.release(battle)
    battle.weapons = tuple(entry.using or now for entry, now in zip(battle.armies.entries, held, strict=True))


def _duels(armies: Armies, scenario: RegimentScenario) -> tuple[Duel, ...]:
    able = {part.entry.name: part for part in armies.parts if part.kind != "troopers" and not part.is_mount}
    able |= {part.label: part for part in able.values()}
    duels = []
    for number, challenge in enumerate(scenario.challenge, 1):
        with within(f"challenge {number}"):
            one, other = (able[named(name, able)] for name in (challenge.challenger, challenge.accepter))
            if one.side == other.side:
                names = {"unit": shown(one.label), "other": shown(other.label)}
                raise InputError(_("{unit} and {other} are on the same side", **names))
        duels.append(Duel(one.index, other.index))
    return tuple(duels)


def _turn(battle: Battle, scenario: RegimentScenario, arrivals: tuple[Arrival, ...]) -> int:
    sides = battle.armies.sides
    if scenario.turn:
        with within("turn"):
            return sides.index(named(scenario.turn, sides))
    charges = [link for link in (*battle.links, *(arrival.link for arrival in arrivals)) if link.charged]
    return battle.side(charges[0].unit) if charges else 0
