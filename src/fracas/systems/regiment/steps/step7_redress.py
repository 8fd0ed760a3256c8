"""Step 7. Redress ranks: winners may widen their front or lap round (R19)."""

from fracas.core.caching import cached
from fracas.core.table import Choice, Option, Table
from fracas.systems.regiment.geometry import contact
from fracas.systems.regiment.geometry.alignment import Meeting, linked_to
from fracas.systems.regiment.geometry.formation import Formation
from fracas.systems.regiment.measures import HAIR
from fracas.systems.regiment.rules import clear_ground, lapping
from fracas.systems.regiment.rules.battle import Battle
from fracas.systems.regiment.rules.keeping_contact import meetings_of, most_lapping
from fracas.systems.regiment.scenario.units import MOST_FILES
from fracas.systems.regiment.state import FACES, FRONT, LEFT, RIGHT, Lap, Status
from fracas.systems.regiment.troops import Armies

EACH_FLANK = 2  # models, in one round


def redress(table: Table, battle: Battle) -> None:
    """All close their ranks, and a winner that is still in combat may widen or lap round. R19.1 to R19.3."""
    clear_ground.close_ranks(table, battle)
    winners = [
        body
        for body in sorted(battle.result)
        if battle.won(body) and not battle.statuses[body].first_round and battle.enemies(body)
    ]
    if winners:
        table.tell("step", number=7)
    for body in winners:
        before = battle.statuses[body]
        after = table.choose(_tactic(battle, body), _choice, battle, body)
        if table.narrating:
            _tell(table, battle, body, before, after)
        if after != before:
            battle.statuses[body] = after
            if after.width != before.width and (layout := clear_ground.for_formation(battle, body)):
                clear_ground.take_places(battle, layout)
            clear_ground.close_ranks(table, battle)


def _tactic(battle: Battle, body: int) -> Status:
    """A unit that is to lap round widens until its front reaches a corner."""
    tactic = battle.bodies[body].entry.tactics.redress
    if tactic == "none":
        return battle.statuses[body]
    lapped = _lapped(battle, body) if tactic == "lap" else None
    wider = (_widened(battle, body, files) for files in range(2 * EACH_FLANK, 0, -1))
    return lapped or next(filter(None, wider), battle.statuses[body])


def _choice(battle: Battle, body: int) -> Choice[Status]:
    options = [Option("none", battle.statuses[body])]
    for files in range(1, 2 * EACH_FLANK + 1):
        if wider := _widened(battle, body, files):
            options.append(Option(f"expand {files}", wider, {"width": wider.width}))
    if lapped := _lapped(battle, body):
        options.append(Option("lap", lapped))
    return Choice("redress", battle.side(body), battle.name(body), options)


def _tell(table: Table, battle: Battle, body: int, before: Status, after: Status) -> None:
    who = battle.name(body)
    if after.lap and after.lap != before.lap:
        faces = {FACES[face]: models for face, models in enumerate(after.lap.models) if models}
        table.tell("laps", who=who, enemy=battle.name(after.lap.enemy), faces=faces)
    elif after.width != before.width:
        table.tell("expands", who=who, width=after.width)
    else:
        table.tell("closes_ranks", who=who)


def _widened(battle: Battle, body: int, files: int) -> Status | None:
    """With models from the rear, on flanks that no enemy holds, and only if there is room. R19.2."""
    status, size = battle.statuses[body], battle.size(body)
    held = {link.face for link in battle.links_of(body) if link.against == body}
    if status.lap or files > EACH_FLANK * len({LEFT, RIGHT} - held) or size.files + files > MOST_FILES:
        return None
    battle.statuses[body] = wider = status._replace(width=size.files + files)
    possible = battle.size(body).files == wider.width and clear_ground.for_formation(battle, body)
    battle.statuses[body] = status
    return wider if possible else None


def _lapped(battle: Battle, body: int) -> Status | None:
    """Two more models round each open flank, and on to the rear once that flank is covered. R19.3."""
    status, meetings = battle.statuses[body], meetings_of(battle, linked_to(body, battle.links).links)
    if (spare := _spare(battle, body, meetings)) <= 0:
        return None
    own = [each for each in meetings if each.link.holds(body)]
    meeting = min(own, key=lambda each: each.link.face_of(body) != FRONT)
    enemy = status.lap.enemy if status.lap else meeting.link.other(body)
    meeting = next(each for each in own if each.link.holds(enemy))
    met = contact.met_face(meetings, body, enemy)
    before = status.lap.models if status.lap else (0, 0, 0, 0)
    models, far = list(before), (met + 2) % 4
    flanks = [
        face
        for face in ((met + 1) % 4, (met + 3) % 4)
        if before[face] or _reaches(battle, body, meeting, face)
    ]
    most = lapping.open_faces(battle, body, enemy, (*flanks, far))
    sides = [face for face in flanks if face in most]
    covered = all(before[face] >= most[face] for face in sides)
    for face in sides * EACH_FLANK:
        face = far if covered else face
        if spare > 0 and models[face] < most.get(face, 0):
            models[face], spare = models[face] + 1, spare - 1
    return status._replace(lap=Lap(enemy, tuple(models))) if tuple(models) != before else None


def _reaches(battle: Battle, body: int, meeting: Meeting, face: int) -> bool:
    """Whether its front reaches that corner of the enemy. One engaged on its flank need not (R19.9)."""
    link, offset = meeting
    if link.face_of(body) != FRONT:
        return True
    met = link.face_of(link.other(body))
    (low, high), half = battle.size(link.other(body)).span(met), battle.size(body).width / 2
    return offset + half >= high - HAIR if face == (met + 1) % 4 else offset - half <= low + HAIR


def _spare(battle: Battle, body: int, meetings: tuple[Meeting, ...]) -> int:
    """Unengaged troopers: those behind the front rank, or in a single rank all but the command. R19.9."""
    if battle.bodies[body].mixed:  # its two kinds keep their order
        return 0
    bodies = {each for meeting in meetings for each in meeting.link.pair}
    formations = tuple([(each, battle.formation(each)) for each in bodies])
    free = _unengaged(battle.armies, body, meetings, formations)
    return min(free, most_lapping(battle, body) - battle.statuses[body].lapping)


@cached
def _unengaged(
    armies: Armies, body: int, meetings: tuple[Meeting, ...], standing: tuple[tuple[int, Formation], ...]
) -> int:
    formations = dict(standing)
    engaged = {own.cell for own, _enemy in contact.touching_bases(meetings, formations) if own.body == body}
    rows = formations[body].rows
    return sum(
        armies.parts[part].kind == "troopers" and (rank, place) not in engaged
        for rank, row in enumerate(rows)
        for place, part in enumerate(row)
        if rank or len(rows) == 1
    )
