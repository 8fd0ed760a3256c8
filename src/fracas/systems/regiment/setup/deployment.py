"""Sets a scenario out on the table, and refuses a set-up that could not be."""

from dataclasses import replace

from fracas.core.errors import InputError, within
from fracas.core.scenario.model import named
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.geometry import polygons, terrain
from fracas.systems.regiment.geometry.terrain import MAPPED, Ground, Outline
from fracas.systems.regiment.measures import MM_TO_THE_INCH
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.rules import forming_up
from fracas.systems.regiment.rules.battle import Battlefield, Scene, Scored
from fracas.systems.regiment.rules.combat import linked
from fracas.systems.regiment.rules.keeping_contact import settle
from fracas.systems.regiment.scenario.model import Contact, RegimentScenario
from fracas.systems.regiment.setup import positions
from fracas.systems.regiment.setup.armies import enlist
from fracas.systems.regiment.state import FACES, FRONT, Arrival, Board, Duel, Lap, Link, Pose, Status
from fracas.systems.regiment.steps import end_of_round
from fracas.systems.regiment.troops import Armies, Body, Part


def usual_width(body: Body) -> int:
    """For a unit that gives none: five files, or four of the larger bases."""
    abreast = sum(part.models * part.spaces[0] for part in body.parts if part.rides is None)
    return min(abreast, 5 if body.base[0] < 40 else 4)


def deploy(scenario: RegimentScenario) -> tuple[Battlefield, Board]:
    armies = enlist(scenario)
    field = Battlefield(armies, scenario.options, _ground(scenario), _near(armies))
    wounds = tuple(_wounds_left(part) for part in armies.parts)
    units = tuple(_status(body, wounds) for body in armies.bodies)
    weapons = tuple(sheet.using or sheet.weapon for sheet in armies.sheets)
    burnt = frozenset(n for n, sheet in enumerate(armies.sheets) if sheet.burnt)
    scene = Scene(field, Scored(Board(wounds, units, (), (Pose(0, 0, 0, MAPPED),) * len(units), weapons)))
    positions.pose_those_given(scene)
    arrivals = _link_up(scene, scenario)
    _open_the_fight(scene, scenario)
    formed_up = forming_up.face_opening_charges(scene)
    _settle(scene)
    positions.pose_the_rest(scene)
    scene.board = scene.board._replace(duels=_duels(armies, scenario))
    if (
        len(end_of_round.lasting_duels(scene)) < len(scenario.challenge)
        and not scenario.side[0].unit[0].placed
    ):
        raise InputError("challenge: " + _("the two are not in the same combat, or it has another challenge"))
    every_link = (*scene.links, *(arrival.link for arrival in arrivals))
    if not every_link and not any(body.sheet.placed or body.sheet.fought for body in armies.bodies):
        raise InputError(
            _("nobody is in contact; add a [[contact]] that names a unit and whom it is against")
        )
    combats = tuple(bodies for _links, bodies in linked(every_link))
    board = Board(
        wounds,
        tuple(scene.units),
        tuple(scene.links),
        tuple(scene.poses),
        scene.weapons,
        arrivals,
        end_of_round.lasting_duels(scene),
        burnt,
        _turn(scene, scenario, arrivals),
        tuple(range(len(combats))) if len(armies.bodies) > 2 else (),
    )
    return replace(field, combats=combats, formed_up=formed_up), board


def _ground(scenario: RegimentScenario) -> Ground:
    def sound(place: str, points: list[list[float]]) -> Outline:
        if not polygons.is_simple(shape := terrain.outline(points)):
            raise InputError(place + ": " + _("an outline must enclose some ground, and never cross itself"))
        return shape

    pieces = [(each.kind, sound("terrain", each.outline)) for each in scenario.terrain]
    land = Ground(
        sound("edges", scenario.edges) if scenario.edges else None,
        tuple(shape for kind, shape in pieces if kind == "impassable"),
        tuple(shape for kind, shape in pieces if kind == "difficult"),
    )
    if any(land) and not any(unit.at or unit.placed for side in scenario.side for unit in side.unit):
        raise InputError(_("edges and terrain need at least one unit with a position: give it at = [x, y]"))
    return land


def body_named(armies: Armies, name: str) -> Body:
    """A character's name stands for the unit that he has joined."""
    bodies = {part.sheet.name: armies.bodies[part.body] for part in armies.parts}
    return bodies[named(name, bodies)]


def _near(armies: Armies) -> dict[tuple[int, int], float]:
    near: dict[tuple[int, int], float] = {}
    for body in armies.bodies:
        for name, inches in body.sheet.near.items():
            with within(f"unit {shown(body.name)}: near"):
                friend = body_named(armies, name)
                if friend.side != body.side or friend is body:
                    raise InputError(_("{name} is not another unit of the same side", name=shown(name)))
                if body.sheet.at and friend.sheet.at:
                    raise InputError(_("both units have a position, which already gives their distance"))
                if near.get((body.index, friend.index), inches) != inches:
                    raise InputError(
                        _("two different distances to {name} are given", name=shown(friend.name))
                    )
            near[body.index, friend.index] = near[friend.index, body.index] = inches
    return near


def _wounds_left(part: Part) -> int:
    sheet = part.sheet
    if sheet.casualties == sheet.models or sheet.fate == "wiped_out":
        return 0
    if part.kind == "champion":
        return max(0, part.W - sheet.champion_wounds)
    if part.kind == "troopers" and sheet.rides_monster:
        return max(0, part.W - sheet.mount_wounds)
    champion_w = (sheet.champion and sheet.champion.profile.W) or part.W
    slain = max(0, sheet.casualties - (sheet.champion_wounds >= champion_w))
    return max(0, (part.models - slain) * part.W - sheet.wounds_taken)


def _status(body: Body, wounds: tuple[int, ...]) -> Status:
    sheet = body.sheet
    for part in body.parts:
        if part.sheet.joins and part.sheet.fate not in ("standing", "wiped_out"):
            with within(f"unit {shown(part.sheet.name)}"):
                raise InputError(_("{key} belongs to the unit that this character joins", key="fate"))
    fate = "standing" if sheet.fate == "wiped_out" else sheet.fate
    return Status(
        width=sheet.width or usual_width(body),
        fate=fate if body.muster(wounds).living else "wiped_out",
        fought=sheet.fought,
        won=sheet.won_last_round,
        frenzy_lost=sheet.frenzy_lost,
        afraid=sheet.afraid,
        high_ground=sheet.high_ground,
        obstacle=sheet.defends_obstacle,
        standard="standard" in sheet.command,
        trophies=sheet.trophies,
        terror_tested=sheet.terror_tested,
        moved=bool(sheet.placed and sheet.placed.moved),
    )


def _link_up(scene: Scene, scenario: RegimentScenario) -> tuple[Arrival, ...]:
    """The contacts that are listed, then those that coordinates imply. Gives the charges still to come."""
    touching, arrivals, listed = positions.touching_enemies(scene), [], set()
    for number, contact in enumerate(scenario.contact, 1):
        with within(f"contact {number}"):
            link = _link(scene, contact)
            wait = (contact.round or 0) - 1 - scenario.rounds_fought
            if wait > 0:
                arrivals.append(Arrival(link, contact.round or 0, wait))
                continue
            if (pair := frozenset(link[:2])) in listed:
                raise InputError(_("these two units already have a contact"))
            listed.add(pair)
            if scene.stands(link.unit) and scene.stands(link.against):
                scene.links.append(positions.as_positioned(scene, link, contact.face is not None, touching))
            elif link.charged and (fled := [body for body in link[:2] if _has_fled(scene, body)]):
                name = shown(scene.name(fled[0]))
                raise InputError(
                    _("{name} is not standing, so it can neither charge nor be charged", name=name)
                )
    scene.links += [link for link in touching if frozenset(link[:2]) not in listed]
    return tuple(arrivals)


def _has_fled(scene: Scene, body: int) -> bool:
    """Not one that a game master has only just told to flee from a charge."""
    status = scene.units[body]
    return status.fate not in ("standing", "wiped_out") and (
        status.moved or not scene.bodies[body].sheet.placed
    )


def _link(scene: Scene, contact: Contact) -> Link:
    unit, against = body_named(scene.armies, contact.unit), body_named(scene.armies, contact.against)
    if unit.side == against.side:
        raise InputError(
            _("{unit} and {other} are on the same side", unit=shown(unit.name), other=shown(against.name))
        )
    face = FACES.index(contact.face or "front")
    charged = contact.round is not None if contact.charged is None else contact.charged
    if charged and unit.parts[0].is_chariot and face == FRONT and against.sheet.defends_obstacle:
        raise InputError(_("a chariot cannot charge across a defended obstacle"))
    offset = None if contact.offset is None else round(contact.offset * MM_TO_THE_INCH, 2)
    return Link(unit.index, against.index, face, charged, offset, contact.makes_way)


def _open_the_fight(scene: Scene, scenario: RegimentScenario) -> None:
    """Whose first round it is, and who has lapped round."""
    for body in scene.bodies:
        sheet, links = body.sheet, [link for link in scene.links if link.holds(body.index)]
        usual = not scenario.rounds_fought or all(link.charged for link in links)
        first_round = usual if sheet.first_round is None else sheet.first_round
        scene.change(
            body.index, first_round=first_round, fought=sheet.fought or bool(links and not first_round)
        )
        if sheet.lapping and scene.stands(body.index):
            with within(f"unit {shown(body.name)}: lapping"):
                name, enemies = sheet.lapping.against, scene.enemies(body.index)
                enemy = body_named(scene.armies, name).index if name else next(iter(enemies), -1)
                if enemy not in enemies and not sheet.placed:
                    raise InputError(_("it touches no such enemy"))
            # R19.8. A charge sends lapping models back.
            if not any(link.charged and link.against == body.index for link in links):
                scene.change(
                    body.index, lap=Lap(enemy, tuple(getattr(sheet.lapping, face) for face in FACES))
                )


def _settle(scene: Scene) -> None:
    links, units = list(scene.links), list(scene.units)
    settle(scene, place=False)
    # In a fight that is under way, casualties can part units and recall lapping models. That is no error.
    for link in links:
        if link not in scene.links and (link.charged or not scene.bodies[link.unit].sheet.placed):
            names = {"unit": shown(scene.name(link.unit)), "other": shown(scene.name(link.against))}
            raise InputError(_("there is no room for {unit} on that face of {other}", **names))
    for body, before in zip(scene.bodies, units, strict=True):
        lap = scene.units[body.index].lap
        if before.lap and any(before.lap.models) and lap != before.lap and not body.sheet.placed:
            with within(f"unit {shown(body.name)}: lapping"):
                raise InputError(_("it has too few spare models for that, or the enemy's face has no room"))
    held = scene.weapons
    end_of_round.release(scene)
    scene.weapons = tuple(sheet.using or now for sheet, now in zip(scene.armies.sheets, held, strict=True))


def _duels(armies: Armies, scenario: RegimentScenario) -> tuple[Duel, ...]:
    able = {part.sheet.name: part for part in armies.parts if part.kind != "troopers"}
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


def _turn(scene: Scene, scenario: RegimentScenario, arrivals: tuple[Arrival, ...]) -> int:
    sides = scene.armies.sides
    if scenario.turn:
        with within("turn"):
            return sides.index(named(scenario.turn, sides))
    charges = [link for link in (*scene.links, *(arrival.link for arrival in arrivals)) if link.charged]
    return scene.side(charges[0].unit) if charges else 0
