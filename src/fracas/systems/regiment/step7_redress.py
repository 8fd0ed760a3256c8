"""Step 7. Redress ranks: winners may widen their front or lap round (R19)."""

from collections.abc import Hashable

from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment import contact, ground
from fracas.systems.regiment.combat import linked_to
from fracas.systems.regiment.formation import formation_of
from fracas.systems.regiment.lines import Meeting
from fracas.systems.regiment.measures import HAIR, MM_TO_THE_INCH
from fracas.systems.regiment.scene import Scene
from fracas.systems.regiment.settling import fits, meetings_of, most_lapping, room_to_lap, settle
from fracas.systems.regiment.sheets import MOST_FILES
from fracas.systems.regiment.state import FACES, FRONT, LEFT, RIGHT, Lap, Status

EACH_FLANK = 2  # models, in one round
_REMEMBERED = 50_000


def redress(table: Table, scene: Scene, *, place: bool) -> None:
    settle(scene, place=place)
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
            settle(scene, place=place)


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
    room = sum(2 * EACH_FLANK * max(each.size[2:]) + each.size.width for each in own) / MM_TO_THE_INCH
    others = (scene.footprint(other) for other in scene.neighbours(body) if other not in bodies)
    close = [other for other in others if not all(other.is_far(each, room) for each in own)]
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
    held = {link.face for link in scene.links if link.against == body}
    if status.lap or files > EACH_FLANK * len({LEFT, RIGHT} - held) or size.files + files > MOST_FILES:
        return None
    scene.units[body] = wider = status._replace(width=size.files + files)
    possible = scene.size(body).files == wider.width and fits(scene, scene.links, scene.enemies(body)[0])
    scene.units[body] = status
    return wider if possible else None


def _lapped(scene: Scene, body: int) -> Status | None:
    """R19.3. Two more models round each open flank, and on to the rear once that flank is covered."""
    status, meetings = scene.units[body], meetings_of(scene, scene.links)
    own = [each for each in meetings if each.link.holds(body)]
    meeting = min(own, key=lambda each: each.link.face_of(body) != FRONT)
    enemy = status.lap.enemy if status.lap else meeting.link.other(body)
    meeting = next(each for each in own if each.link.holds(enemy))
    met, size, width = contact.met_face(meetings, body, enemy), scene.size(enemy), scene.bodies[body].base[0]
    before = status.lap.models if status.lap else (0, 0, 0, 0)
    models, spare, far = list(before), _spare(scene, body, meetings), (met + 2) % 4
    sides = [
        face
        for face in ((met + 1) % 4, (met + 3) % 4)
        if before[face] or _reaches(scene, body, meeting, face)
    ]
    sides = [face for face in sides if _is_open(scene, body, enemy, face)]
    covered = all(before[face] >= room_to_lap(size, face, width) for face in sides)
    for face in sides * EACH_FLANK:
        face = far if covered else face
        if spare > 0 and models[face] < room_to_lap(size, face, width) and _is_open(scene, body, enemy, face):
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


def _is_open(scene: Scene, body: int, enemy: int, face: int) -> bool:
    """Whether a face of the enemy is free of other units, their lapping models and impassable ground."""
    if any(k.holds(enemy) and k.face_of(enemy) == face for k in scene.links):
        return False
    laps = [status.lap for other, status in enumerate(scene.units) if other != body and status.lap]
    if any(lap.enemy == enemy and lap.models[face] for lap in laps):
        return False
    others = [scene.footprint(other) for other in scene.neighbours(enemy) if other != body]
    crowd: list[ground.Shape] = [*others, *scene.ground(enemy).impassable]
    if not crowd:
        return True
    theirs = scene.footprint(enemy)
    strip = tuple(theirs.strip(face, *theirs.size.span(face), scene.bodies[body].base[1]))
    return not ground.overlaps(strip, crowd)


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
