"""An adventure's set-up, which never changes: its party, its encounters and its rolled scores."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from fracas.core.adventure import fights
from fracas.core.adventure.encounters import Encounter, read_encounter
from fracas.core.adventure.model import adventures_of
from fracas.core.adventure.sheet import Party, Sheet, replaced
from fracas.core.errors import InputError, within
from fracas.core.events import Json
from fracas.core.game import Game
from fracas.core.language import _
from fracas.core.plugins.army import numbered
from fracas.core.scenario.dice import Dice, read_dice
from fracas.core.scenario.model import check_sides, check_unique, named
from fracas.core.scenario.spelling import STAND_IN, find, shown

if TYPE_CHECKING:
    from fracas.core.system import System

OPPOSITION = "Opposition"
RUN_KEYS = (
    "system",
    "title",
    "rounds_fought",
    "side",
    "encounter",
    "opposition",
    "encounters_done",
    "set_aside",
)


class Score(NamedTuple):
    """One that is given as dice."""

    place: int | None  # the encounter whose enemy has it; None for the party
    who: str
    key: str
    dice: Dice


class Setup:
    def __init__(self, system: "System", data: Json) -> None:
        """Raises InputError unless every fight is sound, whatever the scores that are rolled."""
        self.system, self.data, members = system, data, system.members
        # A single fight with rolled scores is run as an adventure of one encounter.
        self.is_single = "encounter" not in data
        self.is_begun = not self.is_single and "set_aside" in data
        self._check_shape()
        aside = data.get("set_aside", {})
        self.setting = (
            Sheet(aside).without(("party", "absent")) if self.is_begun else Sheet(data).without(RUN_KEYS)
        )
        self.rules = adventures_of(system)(system, self.setting.get("options", {}))
        self.sides = [Sheet(each).without([members]) for each in data["side"]]
        if not self.is_single:
            self.sides[1:] = [Sheet(name=data.get("opposition", OPPOSITION))]
        check_unique(each.name for each in self.sides)
        tables = tuple(map(Sheet, data["side"][0].get(members, ())))
        self.party = self._one_by_one(tables)
        self.done: int = data.get("encounters_done", 0)
        self.written: list[Json] = [self._for_every_copy(each, tables) for each in data.get("encounter", ())]
        if self.is_single:
            self.written = [
                {"name": self.sides[1].name, members: data["side"][1].get(members, []), "rest": False}
            ]
        check_unique(each["name"] for each in self.written)
        self.encounters: list[Encounter] = []
        known = self.party
        for place, each in enumerate(self.written):
            with self.naming(each["name"]):
                encounter = read_encounter(self.rules, each, self.party, self.written[:place])
                enemies = self.rules.written_out(encounter.enemies, known)
            self.encounters.append(replace(encounter, enemies=enemies))
            known += enemies
        self.scores = [*self._scores(None, self.party)]
        for place, encounter in enumerate(self.encounters[self.done :], self.done):
            self.scores += self._scores(place, encounter.enemies)
        # Each fight to come, as it would be with the highest scores and no more losses.
        self.fights: dict[int, Game[Any]] = {}
        for pick in (min, max) if self.scores else (max,):
            self._check_fights(pick)

    def _check_shape(self) -> None:
        sides, members = self.data["side"], self.system.members
        if self.is_single or self.is_begun:
            with within("side"):
                check_sides(sides)
        elif len(sides) != 1:
            text = _("an adventure has one side, the party, and each encounter lists its own enemies")
            raise InputError(f"side: {text}")
        for side in sides:
            if not side.get(members):
                raise InputError(f"side {shown(side['name'])}: {members}: " + _("is missing"))
        if self.is_single and (stray := self.data.keys() & {"opposition", "encounters_done", "set_aside"}):
            raise InputError(_("{key} needs {other}", key=min(stray), other="encounter"))
        if self.data.get("encounters_done", 0) + self.is_begun > len(self.data.get("encounter", ())):
            raise InputError(_("encounters_done is more than the encounters that are listed"))

    @contextmanager
    def naming(self, encounter: str) -> Iterator[None]:
        """A message names the encounter, and not the side that stands for it in a fight."""
        if self.is_single:
            yield
            return
        with within(f"encounter {shown(encounter)}"):
            try:
                yield
            except InputError as error:
                raise InputError(str(error).replace(f"side {shown(self.sides[1].name)}: ", "")) from None

    def _one_by_one(self, party: Party) -> Party:
        """The party as its game lists it, so that a table which stands for several gives a sheet for each."""
        if not self.is_begun:
            rules, written = self.rules, {each.name: each for each in party}
            for pick in (min, max):
                game = rules.game_of(data := rules.alone(self.sides[0], self.with_scores(party, pick)))
            listed = map(Sheet, rules.snapshot(game, game.start, data)["side"][0][self.system.members])
            kept = (
                *rules.rolled_keys,
                *(key for each in party for key in rules.fitted(each, party, rules.options)),
            )
            party = tuple(
                Sheet(each | {key: value for key, value in written.get(each.name, {}).items() if key in kept})
                for each in listed
            )
        return tuple(self.rules.ready(each) for each in party if each.name != STAND_IN)

    def _for_every_copy(self, encounter: Json, tables: Party) -> Json:
        """What it says of a table of the party holds for each copy, but for that copy's own entry."""
        key, own = self.system.copies_key, {each["name"]: each for each in encounter.get("party", ())}
        for table in tables:
            if not (key and key in table and (name := find(table.name, own))):
                continue
            values = Sheet(own.pop(name)).without(["name", key])
            with self.naming(encounter["name"]):
                changed = self._one_by_one(replaced(tables, table.overridden(values)))
            for before, now in zip(self.party, changed, strict=True):
                if now.name in numbered([table.name] * table[key]):
                    kept = {k: value for k, value in values.items() if k in now or not value}
                    placed = {
                        k: now[k] for k in now if now[k] != before.get(k) or k in self.system.passing_keys
                    }
                    entry = own.pop(find(now.name, own) or "", {})
                    own[now.name] = kept | placed | entry | {"name": now.name}
            encounter = encounter | {"party": list(own.values())}
        return encounter

    def _scores(self, place: int | None, sheets: Party) -> Iterator[Score]:
        for sheet in sheets:
            for key in self.rules.rolled_keys:
                if isinstance(sheet.get(key), str):
                    yield Score(place, sheet.name, key, read_dice(sheet[key]))

    def with_scores(self, sheets: Party, pick: Callable[[list[int]], int]) -> Party:
        """With one of its values in the place of each score that is still to be rolled."""
        return tuple(
            Sheet(each | {score.key: pick(score.dice.values) for score in self._scores(None, (each,))})
            for each in sheets
        )

    def enemies(self, place: int, rolled: Sequence[int]) -> Party:
        """Those that an encounter lists, with the scores that have been rolled."""
        known = [
            (score, value) for score, value in zip(self.scores, rolled, strict=False) if score.place == place
        ]
        return tuple(
            Sheet(each | {score.key: value for score, value in known if score.who == each.name})
            if known
            else each
            for each in self.encounters[place].enemies
        )

    def label(self, score: Score) -> str:
        """As a change would name it."""
        namesakes = Counter(each.name for encounter in self.encounters for each in encounter.enemies)
        if score.place is None or namesakes[score.who] == 1:
            return f"{score.who}.{score.key}"
        return f"{self.encounters[score.place].name}.{self.system.members}.{score.who}.{score.key}"

    def begun(self) -> tuple[Json, Party]:
        """The fight in hand as a scenario, and those of the party who are absent from it."""
        data, members = Sheet(self.data).without(RUN_KEYS[3:]), self.system.members
        absent = tuple(each for each in self.party if each.name in self.data["set_aside"].get("absent", ()))
        ours = self.sides[0] | {members: [each for each in self.party if each not in absent]}
        return data | {"side": [ours, self.data["side"][1]]}, absent

    def _check_fights(self, pick: Callable[[list[int]], int]) -> None:
        rules, party = self.rules, self.with_scores(self.party, pick)
        left = {place: each.enemies for place, each in enumerate(self.encounters[: self.done])}
        if self.is_begun:
            if any(score.place is None for score in self.scores):
                raise InputError(_("a score cannot be rolled in the middle of a fight"))
            self.fights[self.done] = game = rules.game_of(self.begun()[0])
            party, left[self.done] = fights.closed(
                rules, self.fight_in_hand(), game.start, self.encounters[self.done]
            )
        for place, encounter in enumerate(self.encounters):
            if place not in left and encounter.is_fight and fights.fighters_of(rules, encounter, party):
                with self.naming(encounter.name):
                    left[place] = self._check_fight(
                        place, party, self.with_scores(encounter.enemies, pick), left
                    )

    def _check_fight(self, place: int, party: Party, listed: Party, left: dict[int, Party]) -> Party:
        """Gives its enemies. If a table stands for several, the encounter now lists them one by one."""
        encounter, survivors, are_all_there = self.encounters[place], Party(), True
        if (earlier := encounter.survivors_of) is not None:
            survivors, are_all_there = left.pop(earlier, ()), earlier >= self.done + self.is_begun
            for each in filter(self._only_places, listed) if are_all_there else ():
                named(each.name, [survivor.name for survivor in survivors])
        if not (enemies := self.with_survivors(listed, survivors) if earlier is not None else listed):
            return ()
        data = fights.opened(self.rules, self.setting, self.sides, encounter, party, enemies, are_all_there)[
            0
        ]
        self.fights[place] = game = self.rules.game_of(data)
        everyone = tuple(map(Sheet, game.snapshot(game.start)["side"][1][self.system.members]))
        if [each.name for each in everyone] != [each.name for each in enemies]:
            places = filter(self._only_places, listed)
            self.encounters[place] = replace(encounter, enemies=(*places, *everyone[len(survivors) :]))
        return everyone

    def _only_places(self, sheet: Sheet) -> bool:
        """A table with no scores says where a survivor of that name stands."""
        return sheet.keys() <= {"name", *self.system.passing_keys}

    def with_survivors(self, listed: Party, survivors: Party) -> Party:
        placed = [each.name for each in filter(self._only_places, listed)]
        newcomers = tuple(each for each in listed if each.name not in placed)
        joined = fights.joined(
            survivors, [each for each in listed if each.name in placed], placed, self.system.passing_keys
        )
        return (*map(Sheet, joined), *newcomers)

    def fight_in_hand(self) -> fights.Fight:
        data, absent = self.begun()
        game, aside = self.fights[self.done], tuple(map(Sheet, self.data["set_aside"].get("party", ())))
        names = [each.name for each in self.party]
        names += [each.name for each in game.combatants if not each.side and each.name not in names]
        return fights.Fight(game, Sheet(data), tuple(names), absent, aside)
