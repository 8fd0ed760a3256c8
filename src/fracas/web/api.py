"""The HTTP API, for bots and virtual tabletops. docs/web.md describes it, and so does /api/openapi.json."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Depends, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from fracas.core.errors import IllegalAction, InputError, within
from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.changes import read_change
from fracas.core.scenario.model import Model
from fracas.core.scenario.normalise import normalise
from fracas.core.scenario.spelling import printable, shown, suggestion
from fracas.core.scenario.validate import cause_of, validate
from fracas.reading.files import decode, parse
from fracas.reading.rule_index import look_up
from fracas.reading.scenarios import from_mapping
from fracas.referee.referee import Referee
from fracas.referee.store import Conflict, Saved
from fracas.service import jobs, models, saved
from fracas.service.errors import NotFound
from fracas.service.fights import Fights, FightView
from fracas.web import openapi
from fracas.web.workers import MOST_WORKERS, Busy, Workers

T = TypeVar("T")
M = TypeVar("M", bound=Model)

MOST_SAMPLES = 1_000_000
_MOST_WAITING = 32
_STATUSES: dict[type, int] = {NotFound: 404, Conflict: 409, IllegalAction: 422, Busy: 429}

Seed = Annotated[int | None, Query(ge=0, lt=2**63, description="The same seed gives the same dice.")]


def _odds_options(
    rounds: Annotated[int | None, Query(ge=1, le=1_000_000, description="Stop after so many rounds.")] = None,
    method: Literal["auto", "exact", "sampled"] = "auto",
    samples: Annotated[int | None, Query(ge=1, le=MOST_SAMPLES)] = None,
    seed: Seed = None,
    best: Annotated[bool, Query(description="The first side plays its best.")] = False,
) -> jobs.OddsOptions:
    return {"rounds": rounds, "method": method, "best": best, "samples": samples, "seed": seed}


Options = Annotated[jobs.OddsOptions, Depends(_odds_options)]


def _no_unknown_parameters(request: Request) -> None:
    described = request.app.openapi()["paths"][request.scope["route"].path][request.method.lower()]
    known = [each["name"] for each in described.get("parameters", ()) if each["in"] == "query"]
    for name in request.query_params:
        if name not in (*known, "lang", "token"):
            raise InputError(_("Unknown parameter {name}.", name=shown(name)) + " " + suggestion(name, known))


async def _body(request: Request) -> Any:
    with within(_("the body")):
        return await asyncio.to_thread(parse, decode(await request.body()))


async def _read(request: Request, model: type[M]) -> M:
    body = await _body(request) if (await request.body()).strip() else {}
    if not isinstance(body, dict):
        raise InputError(_("The body must be a JSON object."))
    # The answer is the referee's to read: it takes true and false too.
    answer = {"answer": body.pop("answer")} if "answer" in body and "answer" in model.model_fields else {}
    return validate(model, normalise(model, body) | answer)


def _reply(fight: FightView, status: int = 200) -> JSONResponse:
    return JSONResponse(fight.document().to_dict(), status)


async def _unless_abandoned(request: Request, work: Awaitable[T]) -> T:
    task = asyncio.ensure_future(work)
    try:
        while not (await asyncio.wait([task], timeout=0.2))[0]:
            if await request.is_disconnected():
                raise InputError(_("The request was abandoned."))
        return task.result()
    finally:
        task.cancel()


def _refusal(_request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        causes = (f"{each['loc'][-1]}: {cause_of(each)}" for each in error.errors())
        return JSONResponse({"error": "\n".join(causes)}, 400)
    if isinstance(error, HTTPException):
        cause = _("There is no such route. /api/openapi.json lists them.")
        return JSONResponse({"error": cause}, error.status_code, error.headers)
    status = _STATUSES.get(type(error), 400)
    return JSONResponse({"error": "\n".join(map(printable, str(error).split("\n")))}, status)


def make_api(fights: Fights, workers: Workers) -> FastAPI:
    api = FastAPI(
        title="Fracas",
        summary="Odds and refereed fights for tabletop games.",
        version=version("fracas"),
        docs_url=None,  # its page would load scripts from outside
        redoc_url=None,
        redirect_slashes=False,
        dependencies=[Depends(_no_unknown_parameters)],
        generate_unique_id_function=lambda route: route.name,
    )
    for kind in (InputError, RequestValidationError, HTTPException):
        api.add_exception_handler(kind, _refusal)
    places, waiting = asyncio.Semaphore(MOST_WORKERS // 2), 0  # the other workers are kept for the pages
    quick_place = asyncio.Lock()  # so that light work need not wait for heavy work to end

    async def weigh(request: Request, source: jobs.Source, options: jobs.OddsOptions) -> Json:
        nonlocal waiting

        async def in_turn() -> Json:
            if places.locked():
                async with quick_place:
                    if found := await workers.result(jobs.odds_if_quick, source, options):
                        return found.to_dict()
            async with places:
                return (await workers.result(jobs.odds, source, options)).to_dict()

        if waiting >= _MOST_WAITING:
            raise Busy(_("Fracas is busy with other work. Try again in a moment."))
        waiting += 1
        try:
            return await _unless_abandoned(request, in_turn())
        finally:
            waiting -= 1

    async def move(id: int, place: models.Move, make: Callable[[Referee, Saved], object]) -> JSONResponse:
        if place.revision is None and place.prompt is None:
            await asyncio.to_thread(fights.view, id)
            raise InputError(
                _("Say where the fight stands: give its revision, or the id of its pending prompt as prompt.")
            )
        return _reply(
            await asyncio.to_thread(fights.move, id, make, revision=place.revision, prompt=place.prompt)
        )

    @api.post("/odds", **openapi.takes("Scenario", gives=models.Odds))
    async def odds(request: Request, options: Options) -> Json:
        """The odds of a scenario."""
        return await weigh(request, {"scenario": await _body(request)}, options)

    @api.post("/fights", **openapi.takes("Scenario", gives=models.Fight, status=201))
    async def create_fight(request: Request, seed: Seed = None) -> JSONResponse:
        """Starts and saves a fight. It waits at every roll and choice."""
        body = await _body(request)
        return _reply(await asyncio.to_thread(lambda: fights.start(Referee(from_mapping(body), seed))), 201)

    @api.get("/fights", **openapi.takes(gives=models.Fights))
    def list_fights(search: Annotated[str, Query(description="Words that each must have.")] = "") -> Json:
        """The saved fights, the latest first."""
        return {"fights": saved.find_fights(fights.store, search)}

    @api.delete("/fights/{id}", **openapi.takes(gives=models.Fights))
    def delete_fight(id: int) -> Json:
        """Deletes a fight, and lists the others."""
        saved.delete_fight(fights.store, id)
        return list_fights()

    @api.post("/fights/{id}/restore", **openapi.takes(gives=models.Fight))
    def restore_fight(id: int) -> JSONResponse:
        """Brings a deleted fight back."""
        saved.restore_fight(fights.store, id)
        return _reply(fights.view(id))

    @api.post("/fights/{id}/rename", **openapi.takes("Renaming", gives=models.Fight))
    async def rename_fight(request: Request, id: int) -> JSONResponse:
        """Gives a fight another title."""
        await asyncio.to_thread(
            saved.rename_fight, fights.store, id, (await _read(request, saved.Renaming)).title
        )
        return _reply(await asyncio.to_thread(fights.view, id))

    @api.get("/fights/{id}", **openapi.takes(gives=models.Fight))
    def read_fight(id: int) -> JSONResponse:
        """A fight as it stands."""
        return _reply(fights.view(id))

    @api.get("/fights/{id}/odds", **openapi.takes(gives=models.Odds))
    async def fight_odds(request: Request, id: int, options: Options) -> Json:
        """The odds from where a fight stands."""
        return await weigh(request, {"record": (await asyncio.to_thread(fights.view, id)).record}, options)

    @api.post("/fights/{id}/answer", **openapi.takes("Answer", gives=models.Fight))
    async def answer(request: Request, id: int) -> JSONResponse:
        """Answers the pending prompt."""
        given = await _read(request, models.Answer)
        return await move(id, given, lambda referee, _saved: referee.answer(given.answer))

    @api.post("/fights/{id}/set", **openapi.takes("Ruling", gives=models.Fight))
    async def set_values(request: Request, id: int) -> JSONResponse:
        """A game master's ruling. It can also add an encounter to an adventure, even after the last."""
        given = await _read(request, models.Ruling)
        changes = [read_change(text) for text in given.changes]
        return await move(id, given, lambda referee, _saved: referee.change(changes))

    @api.post("/fights/{id}/undo", **openapi.takes("Move", gives=models.Fight))
    async def undo(request: Request, id: int) -> JSONResponse:
        """Takes back the last answer or ruling."""
        return await move(id, await _read(request, models.Move), lambda referee, _saved: referee.undo())

    @api.post("/fights/{id}/redo", **openapi.takes("Move", gives=models.Fight))
    async def redo(request: Request, id: int) -> JSONResponse:
        """Puts back what was last undone."""
        return await move(id, await _read(request, models.Move), lambda referee, _saved: referee.redo())

    @api.get("/rules/{number}", **openapi.takes(gives=models.Rules))
    def read_rules(number: str) -> Json:
        """What a rule says, or each rule of a section."""
        try:
            return models.Rules.of(rules=look_up(number)).to_dict()
        except InputError as error:
            raise NotFound(str(error)) from None

    openapi.complete(api)
    return api
