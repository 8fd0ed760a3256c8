"""The actions that a system offers a game master. Each is a ruling, made from a few plain inputs."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any, Literal, NamedTuple

from fracas.core.events import Json
from fracas.core.language import _
from fracas.core.scenario.changes import Change
from fracas.core.scenario.spelling import fold

MOST_AT_ONCE = 10_000


class Input(NamedTuple):
    """A blank one is refused unless it has a `hint`, which says what is then taken. It then gives None."""

    key: str
    label: str
    kind: Literal["whole", "decimal", "text", "choice", "point"] = "whole"
    value: Any = ""
    options: Sequence[tuple[str, str]] = ()  # each value with its label
    hint: str = ""
    least: int = 1


class Action(NamedTuple):
    label: str
    changes: Callable[[Json], list[Change]]  # from its group's inputs, by key. It may raise InputError
    note: str = ""  # such as whether the loss will score
    is_possible: bool = True


class ActionGroup(NamedTuple):
    """Actions that share their inputs, such as wounding and healing."""

    title: str
    actions: Sequence[Action]
    inputs: Sequence[Input] = ()
    now: str = ""  # the current value
    note: str = ""


@dataclass(frozen=True)
class Scene:
    """The fight as it stands."""

    snapshot: Json
    state: Json
    members_key: str
    gauges: Mapping[str, str]
    passing_keys: frozenset[str]
    blows_would_score: bool
    is_at_opening: bool  # nothing has been answered yet in the round in hand, or the fight is over

    @cached_property
    def members(self) -> dict[str, Json]:
        return {each["name"]: each for side in self.snapshot["side"] for each in side[self.members_key]}

    def side_of(self, who: str) -> int:
        sides = enumerate(self.snapshot["side"])
        return next(n for n, side in sides if any(each["name"] == who for each in side[self.members_key]))

    def left(self, table: Json, key: str) -> int:
        return int(table[key] - table.get(self.gauges[key], 0))

    def gauge(
        self, path: tuple[str, ...], table: Json, title: str, verbs: tuple[str, str]
    ) -> list[ActionGroup]:
        """Takes from the value at the end of the path, if the table has it, or gives back what was lost."""
        if type(full := table.get(path[-1])) is not int or not full:
            return []
        return [worn(path, title, self.left(table, path[-1]), full, verbs)]

    def fresh_copy(self, who: str, name: str | None, without: Collection[str] = ()) -> Json:
        """Another like that combatant, with nothing that the fight has done to it."""
        dropped = {*self.gauges.values(), *without}

        def fresh(value: Any) -> Any:
            return [_without(each, dropped) for each in value] if isinstance(value, list) else value

        table = _without(self.members[who], dropped | self.passing_keys)
        return {key: fresh(value) for key, value in table.items()} | {"name": name or self.free_name(who)}

    def free_name(self, like: str) -> str:
        stem, taken = like.rstrip("0123456789").strip()[:90] or like, set(map(fold, self.members))
        return next(name for number in count(2) if fold(name := f"{stem} {number}") not in taken)

    def joining(self, side: int, table: Json) -> Change:
        return Change(("side", str(side + 1), self.members_key), [table], adds=True)


def _without(table: Any, keys: Collection[str]) -> Any:
    return {key: table[key] for key in table if key not in keys} if isinstance(table, dict) else table


def amount() -> Input:
    return Input("amount", _("How many"), value=1)


def worn(
    path: tuple[str, ...], title: str, left: int, full: int | None, verbs: tuple[str, str]
) -> ActionGroup:
    """Each change is a difference, so that it still holds if it must wait for the action in hand."""
    room = MOST_AT_ONCE if full is None else full - left
    less = Action(verbs[0], lambda given: [Change(path, -min(given["amount"], left), True)], "", left > 0)
    more = Action(verbs[1], lambda given: [Change(path, min(given["amount"], room), True)], "", room > 0)
    return ActionGroup(title, [less, more], [amount()], str(left) if full is None else f"{left}/{full}")


def setting(label: str, path: tuple[str, ...], value: Any, note: str = "") -> Action:
    return Action(label, lambda _given: [Change(path, value)], note)


def newcomer(scene: Scene) -> list[Input]:
    """Whom a reinforcement is like, and its name."""
    names = list(scene.members)
    return [
        Input("like", _("Another like"), "choice", names[-1], [(each, each) for each in names]),
        Input("name", _("Name"), "text", hint=_("numbered")),
    ]


class GameMaster:
    """In the language in force. A system that gives none still gets wounds, healing and reinforcements."""

    # Keys that the rules keep for themselves, which the whole form leaves out. So it does with what is lost.
    hidden_keys: frozenset[str] = frozenset()

    def on_combatant(self, scene: Scene, who: str) -> Iterator[ActionGroup]:
        for key in scene.gauges:
            yield from scene.gauge((who, key), scene.members[who], key.capitalize(), (_("Lose"), _("Regain")))

    def on_fight(self, scene: Scene) -> Iterator[ActionGroup]:
        def changes(given: Json) -> list[Change]:
            return [
                scene.joining(scene.side_of(given["like"]), scene.fresh_copy(given["like"], given["name"]))
            ]

        yield ActionGroup(_("Reinforcements"), [Action(_("Reinforce"), changes)], newcomer(scene))

    def new_hero(self) -> Json:
        """What a reader is asked at the start of an adventure, with the usual answers. Empty if nothing."""
        return {}

    def rests(self, member: Json) -> list[Action]:
        """What a member of the party can take while no encounter is ahead. None of them has inputs."""
        return []

    def show_what_is_left(self, snapshot: Json) -> None:
        """Lowers, for the whole form, any value that is no gauge but that a ruling reads as what is left."""
