"""A fight as odds and advice see it: where it stands, and where it stood after each answer and ruling."""

from collections.abc import Sequence
from copy import deepcopy

from fracas.core.position import GameState, HistoryEntry, Position
from fracas.core.scenario.changes import Change
from fracas.core.scenario.checked import Scenario
from fracas.referee.referee import Referee


def position_of(referee: Referee) -> Position:
    """It does not follow the fight, so it is safe to weigh in another thread while play goes on."""
    record = deepcopy(referee.record())

    def changed(changes: Sequence[Change]) -> GameState:
        copy = Referee.from_record(deepcopy(record))
        copy.change(changes)
        return copy.game_state()

    scenario = None if referee.journal else Scenario(referee.rules, record["scenario"])
    return Position(
        referee.title,
        referee.rules,
        referee.game_state(),
        changed,
        scenario,
        record["latest"]["rounds_fought"],
    )


def history(referee: Referee) -> tuple[GameState, list[HistoryEntry]]:
    """The fight's start, and all that followed. After a change of rules, it starts where it went on."""
    playback, journal, entries = referee.retold()
    playback.advance()
    start, found = playback.game_state(), []
    for entry in entries:
        paused = playback.paused
        round = paused.round if paused else playback.checkpoint.round  # a ruling may follow the end
        journal.append(entry)
        if entry.kind != "answer":
            playback.rewind(len(journal) - 1)
        playback.advance()
        prompt = paused.waiting.prompt if paused and entry.kind == "answer" else None
        answer = entry.value if entry.kind != "overrule" else {**(entry.question or {}), "value": entry.value}
        if entry.kind == "change":
            logged = [each for kind, data in playback.events if kind == "ruling" for each in data["changes"]]
            answer = logged[-len(answer) :]
        found.append(
            HistoryEntry(prompt.kind if prompt else "ruling", round, prompt, answer, playback.game_state())
        )
    return start, found
