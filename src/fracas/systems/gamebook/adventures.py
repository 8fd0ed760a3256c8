"""A gamebook party in an adventure: its rolled scores, rests and tests, and the fights that let it go on."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, cast

from fracas.core.adventure.rules import AdventureRules
from fracas.core.adventure.sheet import Party, Sheet
from fracas.core.events import Json
from fracas.core.game import Combatant, Game
from fracas.core.kernel import AdventureKernel, Outcomes
from fracas.core.table import Choice, Option, Table
from fracas.systems.gamebook import guide
from fracas.systems.gamebook.game import Gamebook, stop_is_undecided
from fracas.systems.gamebook.kernel.run import may_restore_the_party, supports_run
from fracas.systems.gamebook.phrasebook import _
from fracas.systems.gamebook.rules import luck, rests
from fracas.systems.gamebook.rules.rests import GAUGES, Way
from fracas.systems.gamebook.state import PARTY, State

if TYPE_CHECKING:
    from fracas.core.adventure.game import Adventure

_SUPPLIES = ("provisions", "potion", "doses")
_HIGHEST = {"skill": 100, "stamina": 10_000, "luck": 100}


class GamebookAdventures(AdventureRules):
    rolled_keys = ("skill", "stamina", "luck")
    tests = ("luck", "skill")
    supplies = ("provisions", "doses")
    shown_keys = _SUPPLIES
    escapes = frozenset({"escaped"})
    wear_keys = frozenset(GAUGES.values())
    least_combatant: ClassVar[Json] = {"skill": 0, "stamina": 1}

    def game_of(self, data: Json) -> Game[Any]:
        """A fight's game never sees the supplies, which play no part in it."""
        game = super().game_of(data)
        return (
            super().game_of(_with_party(data, _unsupplied)) if any(map(_is_supplied, _party(data))) else game
        )

    def begin(self, data: Json) -> tuple[Game[Any], Any]:
        """Parties that differ only in their scores share a game, in which each score is as high as can be.

        The state then says how far below that each one is.
        """
        party = _party(data)
        game = cast(Gamebook, self.shared_game(Sheet(_with_party(data, _at_the_highest))))
        if may_restore_the_party(game):  # it must then know the true initial scores
            return (game := cast(Gamebook, self.shared_game(Sheet(data)))), game.start
        counters = [
            each._replace(skill_lost=_HIGHEST["skill"] - rests.left(sheet, "skill"))
            for each, sheet in zip(game.first_counters, party, strict=False)
        ]
        start = game.start._replace(
            stamina=(*(rests.left(each, "stamina") for each in party), *game.start.stamina[len(party) :]),
            luck=(*(rests.left(each, "luck") for each in party), *game.start.luck[len(party) :]),
            counters=(*counters, *game.first_counters[len(party) :]),
            end=None,
        )
        return game, start._replace(end=game.judge(start))

    def snapshot(self, game: Game[State], state: State, data: Json) -> Json:
        def restated(written: Json, own: Json) -> Json:
            for score, lost in GAUGES.items():
                if score in own:
                    missing = own[score] - rests.left(written, score)
                    written = (
                        Sheet(written).without([lost])
                        | {score: own[score]}
                        | ({lost: missing} if missing else {})
                    )
            return written | {key: own[key] for key in _SUPPLIES if key in own}

        snapshot = game.snapshot(state)
        snapshot["side"][PARTY]["fighter"] = list(map(restated, _party(snapshot), _party(data)))
        return snapshot

    def full(self, combatant: Combatant, sheet: Json) -> int:
        return int(sheet["stamina"])

    def fitted(self, sheet: Sheet, party: Party, options: Json) -> Json:
        """A tactic for leaving lies idle where the book allows no such way out."""
        allowed = {
            "escape_at": options.get("may_escape_after") is not None,
            "surrender_at": options.get("may_surrender"),
        }
        idle = [tactic for tactic in allowed if tactic in sheet.get("tactics", ()) and not allowed[tactic]]
        return {"tactics": dict.fromkeys(idle)} if idle else {}

    def standing(self, party: Party) -> Sequence[tuple[str, int]]:
        if self.options.get("mode") == "ships":
            return super().standing(party)
        stamina = [rests.left(each, "stamina") for each in party]
        return [
            ("dead" if not left else "destroyed" if each.get("out") else "standing", left)
            for each, left in zip(party, stamina, strict=True)
        ]

    def defeat(self, party: Party) -> str | None:
        """The leader's death ends the run too. V4."""
        living = [each.name for each in self.living(party)]
        lost_leader = any(each.get("leader") and each.name not in living for each in party)
        return "all_down" if not living else "leader_dead" if lost_leader else None

    def ready(self, sheet: Sheet) -> Sheet:
        return Sheet(sheet | {"doses": sheet.get("doses", 1)}) if "potion" in sheet else sheet

    def rest(
        self, table: Table, side: str, living: Party, ahead: str, own: Mapping[str, Json]
    ) -> Sheet | None:
        """Before an encounter, each may eat any number of meals and drink a potion. V2."""
        wishes = (
            (each, rests.wanted(each, each.overridden(own.get(each.name, {})).get("tactics", {})))
            for each in living
        )
        tactic = next(((sheet, way) for sheet, way in wishes if way), None)
        if not (chosen := table.choose(tactic, _choice_of_rest, side, living, ahead)):
            return None
        sheet, told = rests.taken(*chosen)
        table.tell(chosen[1], **told)
        return sheet

    def leader(self, living: Party) -> Sheet:
        return next((each for each in living if each.get("leader")), living[0])

    def test(self, table: Table, sheet: Sheet, score: str) -> tuple[bool, Sheet]:
        """It passes if two dice do not exceed the score. A test of Luck then costs 1 Luck. V3."""
        if score == "skill":
            return luck.is_skilful(table, sheet.name, rests.left(sheet, score)), sheet
        return luck.is_lucky(table, sheet.name, rests.left(sheet, score)), self.gain(sheet, score, -1)

    def gain(self, sheet: Sheet, key: str, amount: int) -> Sheet:
        if key == "doses" and "potion" not in sheet:
            return sheet
        return super().gain(
            sheet, key, min(amount, 100 - sheet.get(key, 0)) if key in self.supplies else amount
        )

    def has_kernel(self, adventure: "Adventure") -> bool:
        return supports_run(adventure)

    def kernel(
        self, adventure: "Adventure", outcomes: Outcomes, progress: Callable[[float], None], effort: int
    ) -> AdventureKernel:
        from fracas.systems.gamebook.kernel.run_solver import RunKernel

        return RunKernel(adventure, outcomes, progress, effort)

    def assumptions(self, party: Party, by_tactics: bool) -> list[str]:
        def usual(supply: str, tactic: str) -> list[Sheet]:
            return [
                each
                for each in party
                if by_tactics and each.get(supply) and tactic not in each.get("tactics", ())
            ]

        notes = [_("A meal is eaten before an encounter whenever 4 or more STAMINA is missing.")] * bool(
            usual("provisions", "eat_when_missing")
        )
        drunk = {
            "strength": _("A potion of strength is drunk at half STAMINA or less, once no meal is left."),
            "skill": _("A potion of skill is drunk once 2 SKILL is lost."),
            "fortune": _("A potion of fortune is drunk at LUCK 5 or less."),
        }
        return notes + list(
            dict.fromkeys(drunk[each["potion"]] for each in usual("potion", "drink_when_missing"))
        )

    def holds_in_a_run(self, assumption: str) -> bool:
        return assumption != stop_is_undecided()

    def guide_rows(
        self, adventure: "Adventure", tactics: Mapping[int, Json]
    ) -> tuple[list[list[str]], list[str]]:
        return guide.rows(adventure, tactics)


def _party(data: Json) -> list[Json]:
    return list(data["side"][PARTY]["fighter"])


def _with_party(data: Json, rewritten: Callable[[Json], Json]) -> Json:
    party, enemies = data["side"]
    return data | {"side": [party | {"fighter": list(map(rewritten, party["fighter"]))}, enemies]}


def _is_supplied(sheet: Json) -> bool:
    return any(key in sheet for key in _SUPPLIES)


def _unsupplied(sheet: Json) -> Json:
    return Sheet(sheet).without(_SUPPLIES)


def _at_the_highest(sheet: Json) -> Json:
    return Sheet(sheet).without((*_SUPPLIES, *GAUGES.values())) | {
        key: most for key, most in _HIGHEST.items() if key in sheet
    }


def _choice_of_rest(side: str, living: Party, ahead: str) -> Choice[tuple[Sheet, Way] | None]:
    options: list[Option[tuple[Sheet, Way] | None]] = [Option("go on", None)]
    for sheet in living:
        for way in rests.ways(sheet):
            options.append(
                Option(
                    way if len(living) == 1 else f"{way} {sheet.name}",
                    (sheet, way),
                    rests.taken(sheet, way)[1],
                )
            )
    return Choice("rest", PARTY, side, options, {"encounter": ahead})
