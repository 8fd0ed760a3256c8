"""Step 7. Redress ranks: winners may widen their front or lap round (R19)."""

from collections.abc import Hashable

from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.geometry import contact
from fracas.systems.regiment.geometry.alignment import Meeting
from fracas.systems.regiment.geometry.formation import formation_of
from fracas.systems.regiment.measures import HAIR, MM_TO_THE_INCH
from fracas.systems.regiment.rules import clear_ground, lapping
from fracas.systems.regiment.rules.battle import Scene
from fracas.systems.regiment.rules.combat import linked_to
from fracas.systems.regiment.rules.keeping_contact import meetings_of, most_lapping
from fracas.systems.regiment.scenario.units import MOST_FILES
from fracas.systems.regiment.state import FACES, FRONT, LEFT, RIGHT, Lap, Status

EACH_FLANK = 2  # models, in one round
_REMEMBERED = 50_000


def redress(table: Table, scene: Scene, *, place: bool) -> None:
    clear_ground.close_ranks(table, scene, place=place)
    winners = [
        body
        for body in sorted(scene.verdict)
        if scene.won(body) and not scene.units[body].first_round and scene.enemies(body)
    ]
    if winners:
        table.tell("step", number=7)
    for body in winners:
        before = scene.units[body]
        after = table.choose(_tactic(scene, body), _choice, scene, body)
        if table.narrating:
            _tell(table, scene, body, before, after)
        if after != before:
            scene.units[body] = after
            if place and after.width != before.width and (layout := clear_ground.for_formation(scene, body)):
                clear_ground.take_places(scene, layout)
            clear_ground.close_ranks(table, scene, place=place)


def _tactic(scene: Scene, body: int) -> Status:
    """A unit that is to lap round widens until its front reaches a corner."""
    tactic = scene.bodies[body].sheet.tactics.redress
    if tactic == "none":
        return scene.units[body]
    known, key = scene.field.remembered, (body, _surroundings(scene, body))
    if (status := known.get(key)) is None:
        if len(known) > _REMEMBERED:
            known.clear()
        lapped = _lapped(scene, body) if tactic == "lap" else None
        wider = (_widened(scene, body, files) for files in range(2 * EACH_FLANK, 0, -1))
        status = known[key] = lapped or next(filter(None, wider), scene.units[body])
    return status


def _surroundings(scene: Scene, body: int) -> Hashable:
    """All that a change of formation depends on: its own combat, and whoever stands close to that."""
    links, bodies = linked_to(body, scene.links)
    own = [scene.footprint(each) for each in bodies]
    reach = sum(2 * EACH_FLANK * max(each.size[2:]) / MM_TO_THE_INCH + each.diagonal for each in own)
    close = lapping.crowd(scene, scene.footprint(body), reach + scene.field.deepest_base, bodies)
    return links, *own, *close, *((scene.units[each], scene.muster(each)) for each in bodies)


def _choice(scene: Scene, body: int) -> Choice[Status]:
    options = [Option("none", scene.units[body])]
    for files in range(1, 2 * EACH_FLANK + 1):
        if wider := _widened(scene, body, files):
            options.append(Option(f"expand {files}", wider, {"width": wider.width}))
    if lapped := _lapped(scene, body):
        options.append(Option("lap", lapped))
    return Choice("redress", scene.side(body), scene.name(body), options)


def _tell(table: Table, scene: Scene, body: int, before: Status, after: Status) -> None:
    who = scene.name(body)
    if after.lap and after.lap != before.lap:
        faces = {FACES[face]: models for face, models in enumerate(after.lap.models) if models}
        table.tell("laps", who=who, enemy=scene.name(after.lap.enemy), faces=faces)
    elif after.width != before.width:
        table.tell("expands", who=who, width=after.width)
    else:
        table.tell("closes_ranks", who=who)


def _widened(scene: Scene, body: int, files: int) -> Status | None:
    """R19.2. With models from the rear, on flanks that no enemy holds, and only if there is room."""
    status, size = scene.units[body], scene.size(body)
    held = {link.face for link in scene.links_of(body) if link.against == body}
    if status.lap or files > EACH_FLANK * len({LEFT, RIGHT} - held) or size.files + files > MOST_FILES:
        return None
    scene.units[body] = wider = status._replace(width=size.files + files)
    possible = scene.size(body).files == wider.width and clear_ground.for_formation(scene, body)
    scene.units[body] = status
    return wider if possible else None


def _lapped(scene: Scene, body: int) -> Status | None:
    """R19.3. Two more models round each open flank, and on to the rear once that flank is covered."""
    status, meetings = scene.units[body], meetings_of(scene, linked_to(body, scene.links)[0])
    own = [each for each in meetings if each.link.holds(body)]
    meeting = min(own, key=lambda each: each.link.face_of(body) != FRONT)
    enemy = status.lap.enemy if status.lap else meeting.link.other(body)
    meeting = next(each for each in own if each.link.holds(enemy))
    met = contact.met_face(meetings, body, enemy)
    before = status.lap.models if status.lap else (0, 0, 0, 0)
    models, spare, far = list(before), _spare(scene, body, meetings), (met + 2) % 4
    sides = [
        face
        for face in ((met + 1) % 4, (met + 3) % 4)
        if before[face] or _reaches(scene, body, meeting, face)
    ]
    sides = [face for face in sides if lapping.is_open(scene, body, enemy, face)]
    most = {
        face: lapping.places(scene, body, enemy, face) if lapping.is_open(scene, body, enemy, face) else 0
        for face in (*sides, far)
    }
    covered = all(before[face] >= most[face] for face in sides)
    for face in sides * EACH_FLANK:
        face = far if covered else face
        if spare > 0 and models[face] < most[face]:
            models[face], spare = models[face] + 1, spare - 1
    return status._replace(lap=Lap(enemy, tuple(models))) if tuple(models) != before else None


def _reaches(scene: Scene, body: int, meeting: Meeting, face: int) -> bool:
    """Whether its front reaches that corner of the enemy. One engaged on its flank need not (R19.9)."""
    link, offset = meeting
    if link.face_of(body) != FRONT:
        return True
    met = link.face_of(link.other(body))
    (low, high), half = scene.size(link.other(body)).span(met), scene.size(body).width / 2
    return offset + half >= high - HAIR if face == (met + 1) % 4 else offset - half <= low + HAIR


def _spare(scene: Scene, body: int, meetings: tuple[Meeting, ...]) -> int:
    """R19.9. Unengaged troopers: those behind the front rank, or in a single rank all but the command."""
    bodies = {each for meeting in meetings for each in meeting.link[:2]}
    formations = {
        each: formation_of(scene.bodies[each], scene.units[each], scene.muster(each)) for each in bodies
    }
    engaged = {
        cell
        for one, _face, own, other, _where, theirs in contact.touching_cells(meetings, formations)
        for who, cell in ((one, own), (other, theirs))
        if who == body
    }
    rows, status = formations[body].rows, scene.units[body]
    free = sum(
        scene.armies.parts[part].kind == "troopers" and (rank, place) not in engaged
        for rank, row in enumerate(rows)
        for place, part in enumerate(row)
        if rank or len(rows) == 1
    )
    return min(free, most_lapping(scene, body) - status.lapping)
