"""The moves of a fight. Each names the revision at which it was offered, and is refused at any other."""

from collections.abc import Callable

from fracas.core.errors import InputError
from fracas.core.language import _
from fracas.core.prompt import Prompt
from fracas.core.scenario.changes import read_value
from fracas.referee.referee import Referee
from fracas.referee.store import Saved
from fracas.service.fights import FightView, leave_to_tactics, played_sides, run_briefly
from fracas.service.game_master import is_at_opening
from fracas.web.routing import Done, Request, action, address, out_of_date
from fracas.web.views.notes import refusing_in_form_words


def move_address(fight: FightView, move: str, **values: object) -> str:
    return address(f"/fights/{fight.id}/{move}", revision=fight.revision, **values)


def make(
    request: Request, number: int, move: Callable[[Referee], object], *, goes_on: bool = True
) -> FightView:
    """The tactics then go on, for any side that nobody plays."""

    def whole(referee: Referee, saved: Saved) -> None:
        with refusing_in_form_words(referee.rules):
            move(referee)
        if goes_on:
            _go_on(referee, saved)

    return request.host.fights.move(number, whole, revision=request.number("revision"))


def _go_on(referee: Referee, saved: Saved, follows: bool = True) -> None:
    """With nobody playing, they stop where a round opens, so that a game master can step in."""
    if played_sides(referee, saved):
        leave_to_tactics(referee, saved, follows)
    elif (asked := referee.pending) and not is_at_opening(referee.record()):
        run_briefly(referee, lambda prompt: prompt.kind == "choice" and prompt.round == asked.round, follows)


def shorthand(prompt: Prompt) -> list[str]:
    """The counts that may be given in place of a roll's faces."""
    return prompt.shorthand.split(" and ") if prompt.shorthand and prompt.dice > 1 else []


def _pending(referee: Referee) -> Prompt:
    if not referee.pending:
        raise out_of_date()
    return referee.pending


@action("/fights/{id}/roll")
def roll(request: Request, number: int) -> None:
    make(request, number, Referee.answer)


@action("/fights/{id}/roll-on")
def roll_on(request: Request, number: int) -> None:
    """Until the next choice, or the end of the round."""
    played = request.host.fights.view(number).played

    def move(referee: Referee) -> None:
        round = _pending(referee).round
        referee.answer()
        run_briefly(referee, lambda prompt: prompt.round == round and prompt.side not in played)

    make(request, number, move)


@action("/fights/{id}/dice")
def dice(request: Request, number: int) -> None:
    def move(referee: Referee) -> None:
        prompt, faces = _pending(referee), request.text("typed").strip()
        counts = {key: request.text(key).strip() for key in shorthand(prompt)}
        if faces and any(counts.values()):
            raise InputError(_("Give the faces or the count, not both."))
        if not faces and not any(counts.values()):
            raise InputError(_("Tap or type the faces that you rolled."))
        # A phone's number pad has no space, and no face of these dice has two digits.
        if faces.isdecimal() and len(faces) == prompt.dice and prompt.sides < 10:
            if prompt.dice == 2 and int(faces) <= 2 * prompt.sides and "0" not in faces:
                text = _(
                    "{typed} could be a total, or two faces. Tap the faces, or type it as the total.",
                    typed=faces,
                )
                raise InputError(text)
            faces = " ".join(faces)
        referee.answer(faces or {key: read_value(value or "0") for key, value in counts.items()})

    make(request, number, move)


@action("/fights/{id}/choose")
def choose(request: Request, number: int) -> None:
    """An option, a typed answer, or a verb with a point of the map."""
    answer = f"{request.text('verb')} {request.text('answer')}".strip()
    make(request, number, lambda referee: referee.answer(answer or "?"))


@action("/fights/{id}/undo")
def undo(request: Request, number: int) -> None:
    make(request, number, Referee.undo, goes_on=False)


@action("/fights/{id}/redo")
def redo(request: Request, number: int) -> None:
    make(request, number, Referee.redo, goes_on=False)


@action("/fights/{id}/finish")
def finish(request: Request, number: int) -> Done:
    make(request, number, lambda referee: run_briefly(referee, lambda _prompt: True, follows=False))
    return Done(stay=f"/fights/{number}")


@action("/fights/{id}/play-side")
def play_side(request: Request, number: int) -> None:
    side, wanted = request.text("side"), bool(request.text("wanted"))

    def move(referee: Referee, saved: Saved) -> None:
        played = played_sides(referee, saved)
        saved.settings["sides"] = [
            each for each in referee.sides if (wanted if each == side else each in played)
        ]
        _go_on(referee, saved, follows=False)

    request.host.fights.move(number, move)
