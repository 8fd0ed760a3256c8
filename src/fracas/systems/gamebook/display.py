"""Gamebook fights on the web table: an adventure sheet, and who faces whom."""

from collections.abc import Sequence
from typing import Any, Literal

from fracas.core.events import Event, Json
from fracas.core.plugins.display import Display, Drawing, Layout, Shape, Stroke, Token
from fracas.core.plugins.tabletop import Arrangement, Tabletop
from fracas.core.prompt import Prompt
from fracas.core.scenario.model import Model
from fracas.systems.gamebook import rolls
from fracas.systems.gamebook.game_master import GamebookMaster
from fracas.systems.gamebook.phrasebook import _
from fracas.systems.gamebook.rules.special import SPECIALS
from fracas.systems.gamebook.scenario import Effect, Fighter, GamebookScenario

_LABEL_AT: tuple[Literal["left", "right"], ...] = "left", "right"  # by side


class _LineUp(Tabletop):
    """Nobody has a place, so the drawing only shows the two sides."""

    def arrange(self, scenario: Json, game: Any) -> Arrangement | None:
        shapes: list[Shape] = []
        for side, own in enumerate(scenario["side"]):
            for row, each in enumerate(fighters := own.get("fighter", ())):
                full, lost = (_whole(each.get(key)) for key in ("stamina", "wounds"))
                at, name = (side, len(fighters) / 2 - row), each.get("name", "?")
                shapes.append(Token(at, name, side, max(0, full - lost), full, label_at=_LABEL_AT[side]))
        return Arrangement(Drawing(shapes)) if shapes else None

    def may_name(self, key: str, other: Json, is_friend: bool | None) -> bool:
        return not is_friend


def _whole(typed: object) -> int:
    return int(text) if (text := str(typed)[:9]).isdecimal() else 0


class GamebookDisplay(Display):
    def title(self) -> str:
        return _("Gamebook")

    def blurb(self) -> str:
        return _("Fighting Fantasy duels and melees, with Luck, phasers and ships.")

    def quick(self) -> Json:
        hero = {"name": _("Hero"), "skill": 10, "stamina": 18, "luck": 9}
        enemy = {"name": _("Enemy"), "skill": 9, "stamina": 12}
        sides = [{"name": each["name"], "fighter": [each]} for each in (hero, enemy)]
        return {"system": "gamebook", "side": sides}

    def layouts(self) -> dict[type[Model], Layout]:
        return {
            GamebookScenario: Layout(shown="options.mode options.may_surrender"),
            Fighter: Layout(
                line="skill stamina luck",
                groups={
                    _("Tactics"): "tactics phaser",
                    _("In an adventure"): "provisions potion doses",
                    _("Special rules"): " ".join(SPECIALS),
                    _("In mid-fight"): "wounds luck_spent skill_lost opponents wins wins_in_a_row losses out",
                },
                names="opponents",
                new={"skill": 7, "stamina": 8},
            ),
            Effect: Layout(shown="when whom stamina", new={"when": "wounds", "stamina": -1}),
        }

    def labels(self) -> dict[str, str]:
        return {
            "fighter": _("Fighter"),
            "skill": _("SKILL"),
            "stamina": _("STAMINA"),
            "luck": _("LUCK"),
            "leader": _("Leader"),
            "non_combatant": _("Non-combatant"),
            "target": _("Attacks first"),
            "Tactics.luck": _("Tests Luck"),
            "keep_luck": _("Keeps this much LUCK"),
            "luck_on_blows": _("Tests on his blows from LUCK"),
            "luck_on_wounds": _("Tests on his wounds from LUCK"),
            "luck_at_stamina": _("And only up to STAMINA"),
            "eat_when_missing": _("Eats when this much is missing"),
            "drink_when_missing": _("Drinks when this much is missing"),
            "provisions": _("Provisions"),
            "potion": _("Potion"),
            "doses": _("Doses"),
            "when": _("When"),
            "every": _("Once in every"),
            "on": _("Only on a die showing"),
            "test": _("Avoided by a test of"),
            "whom": _("Falls on"),
            "blow": _("Is a free blow"),
            "kills": _("Kills"),
            "Effect.stamina": _("Change of STAMINA"),
            "Effect.skill": _("Change of SKILL"),
            "Effect.luck": _("Change of LUCK"),
            "losses": _("Exchanges lost"),
            "rounds_fought": _("Rounds already fought"),
            "on_stop": _("A stop counts as"),
            "surrender_at": _("Surrenders at STAMINA"),
            "escape_at": _("Escapes at STAMINA"),
            "phaser": _("Phaser set to"),
            **{key: special.label() for key, special in SPECIALS.items()},
            "wounds": _("STAMINA lost"),
            "luck_spent": _("LUCK spent"),
            "skill_lost": _("SKILL lost"),
            "opponents": _("Opponents"),
            "wins": _("Exchanges won"),
            "wins_in_a_row": _("Wins in a row"),
            "out": _("Out of the fight"),
            "mode": _("Kind of fight"),
            "ties": _("On a tie"),
            "outnumbered": _("When outnumbered"),
            "spare_enemies": _("Spare enemies"),
            "may_surrender": _("The first side may surrender"),
            "may_escape_after": _("May escape after round"),
            "stop_after_rounds": _("Stop after round"),
            "fires_first": _("Fires first"),
            "ship_destroyed": _("A ship is destroyed"),
        }

    def keywords(self) -> dict[str, str]:
        return {
            "melee": _("hand to hand"),
            "phasers": _("phasers"),
            "ships": _("ships: WEAPONS and SHIELDS"),
            "reroll": _("roll again"),
            "pass": _("nobody is wounded"),
            "same roll": _("one roll against all"),
            "fresh roll": _("a fresh roll against each"),
            "highest wins": _("the highest roll wins"),
            "one at a time": _("one at a time"),
            "fewest opponents": _("go to whoever has fewest"),
            "all roll": _("everyone rolls for them"),
            "party": _("the first side"),
            "enemy": _("the second side"),
            "hit at 0": _("when hit at 0 SHIELDS"),
            "at 0": _("at 0 SHIELDS"),
            "first": _("the first listed"),
            "weakest": _("the weakest"),
            "strongest": _("the strongest"),
            "never": _("never"),
            "to survive": _("to survive"),
            "always": _("always"),
            "kill": _("kill"),
            "stun": _("stun"),
            "wound": _("wound"),
            "strength": _("strength"),
            "potion=skill": _("skill"),
            "fortune": _("fortune"),
            "skill": _("SKILL"),
            "luck": _("LUCK"),
            "margin": _("the margin between the totals"),
            "higher die": _("the higher die"),
            "lower die": _("the lower die"),
            "both dice": _("both dice"),
            "start": _("before his first exchange"),
            "each round": _("each round"),
            "wounds": _("when he wounds"),
            "is wounded": _("when he is wounded"),
            "opponent": _("his opponent"),
            "self": _("himself"),
            "undecided": _("undecided"),
            "win": _("a win for the first side"),
            "lose": _("a defeat for the first side"),
            "doubles": _("any double"),
            "double 6": _("a double 6"),
        }

    def labels_in(self, scenario: Json) -> dict[str, str]:
        is_ships = scenario.get("options", {}).get("mode") == "ships"
        return {"skill": _("WEAPONS"), "stamina": _("SHIELDS")} if is_ships else {}

    def rewordings(self) -> dict[str, str]:
        both = {"key": "{key}", "other": "{needed}"}
        alike = [
            _("{key} needs {other}", **both),
            _("{key} cannot go with {other}", **both),
            _("{lost} cannot be more than {full}", lost="{key}", full="{needed}"),
            _("only the first side can leave a fight, so {key} cannot apply", key="{key}"),
        ]
        return dict(zip(alike, alike, strict=True)) | {
            _("These keys play no part in this kind of fight: {keys}.", keys="{keys}"): _(
                "These play no part in this kind of fight: {keys}.", keys="{keys}"
            ),
            _("say what it does: blow, stamina, skill, luck or kills"): _(
                "say what it does: it strikes a free blow, changes a score, or kills"
            ),
            _("damage is what a wound costs, so write its dice without a minus sign"): _(
                "this is what a wound costs, so write its dice without a minus sign"
            ),
            _("out applies to phasers and ships; in a melee, give wounds"): _(
                "this applies to phasers and ships; in a melee, give the STAMINA lost"
            ),
        }

    def tabletop(self) -> Tabletop:
        return _LineUp()

    def game_master(self) -> GamebookMaster:
        return GamebookMaster()

    def roll_needs(self, told: Sequence[Event]) -> str:
        return rolls.needs(told)

    def roll_meaning(self, prompt: Prompt, told: Sequence[Event]) -> str:
        return rolls.meaning(prompt, told)

    def draw(self, state: Json, prompt: Prompt | None, events: Sequence[Json]) -> Drawing:
        """Two columns, ordered so that no lines cross."""
        everyone = state["combatants"]
        sides = list(dict.fromkeys(each["side"] for each in everyone.values()))
        at: dict[str, tuple[float, float]] = {}
        row = 0
        for group in _engagements(everyone):
            columns = [[name for name in group if everyone[name]["side"] == side] for side in sides]
            rows = max(map(len, columns))
            for side, names in enumerate(columns):
                top = row + (rows - len(names)) / 2
                at |= {name: (side, -(top + n)) for n, name in enumerate(names)}
            row += rows
        shapes: list[Shape] = []
        for name, each in everyone.items():
            side, is_acting = sides.index(each["side"]), bool(prompt and prompt.who == name)
            is_out, label_at = each["fate"] != "standing", _LABEL_AT[side]
            gauge = each["remaining"], each["full"]
            shapes.append(Token(at[name], name, side, *gauge, is_out, is_acting, label_at))
            shapes += [Stroke(at[name], at[other], "link") for other in each["opponents"] if not side]
        return Drawing(shapes)


def _engagements(everyone: Json) -> list[list[str]]:
    """Those who are joined by their opponents, group by group; then all the others as one group."""
    groups: list[list[str]] = []
    for name, each in everyone.items():
        if each["opponents"] and not any(name in group for group in groups):
            group = [name]
            for member in group:
                group += [other for other in everyone[member]["opponents"] if other not in group]
            groups.append(group)
    return [*groups, [name for name, each in everyone.items() if not each["opponents"]]]
