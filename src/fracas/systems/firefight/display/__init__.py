"""Firefights on the web table: their character sheets, and their map."""

from collections.abc import Sequence

from fracas.core.events import Event, Json
from fracas.core.plugins.display import Display, Drawing, Layout
from fracas.core.plugins.tabletop import Tabletop
from fracas.core.prompt import Prompt
from fracas.core.scenario.model import Model
from fracas.systems.firefight.display import labels, rolls
from fracas.systems.firefight.display.game_master import FirefightMaster
from fracas.systems.firefight.display.map import draw_map
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.scenario.effects import Condition, Effects, Item
from fracas.systems.firefight.scenario.model import Fighter, FirefightScenario, Obstacle, Side, Weapon


class FirefightDisplay(Display):
    def title(self) -> str:
        return _("Firefight")

    def blurb(self) -> str:
        return _("Phased science-fiction combat on a map, for characters, vehicles and ships.")

    def layouts(self) -> dict[type[Model], Layout]:
        of_items = {_("Effects"): " ".join(Effects._fields), _("In mid-fight"): "used knocked_out slot_lost"}
        dice = "options.easy options.normal options.hard options.dodge_die options.aim_margin"
        rifle = {"aim": 6, "damage": 3, "range": 50}
        return {
            FirefightScenario: Layout(
                shown="obstacle",
                groups={
                    _("Dice"): dice,
                    _("Circumstances"): "options.circumstances",
                    _("House rules"): "options",
                },
            ),
            Side: Layout(groups={_("Tactics"): "tactics"}),
            Fighter: Layout(
                line="initiative defence life|armour protection shields dodge",
                shown="at cover weapon",
                groups={
                    _("Vehicle or ship"): "armour structure life",
                    _("Several of a kind"): "count spacing",
                    _("Crew"): "aboard station mans",
                    _("Tactics"): "tactics",
                    _("In mid-fight"): "wounds armour_lost structure_lost shields_lost protection_spent "
                    "gravely_wounded fallen moving actions exploit_phase condition "
                    "fate fleeing evading lined_up power_used",
                },
                names="like aboard",
                tucked="notes",
                new={"initiative": 5, "defence": 6, "life": 6, "weapon": [rifle | {"name": _("Rifle")}]},
            ),
            Weapon: Layout(line="aim damage burst range", groups=of_items, new=rifle),
            Item: Layout(shown="target uses", groups=of_items),
            Condition: Layout(shown="turns"),
            Obstacle: Layout(shown="kind at size", new={"at": [5, 0], "size": [1, 2]}),
        }

    def labels(self) -> dict[str, str]:
        return labels.keys()

    def keywords(self) -> dict[str, str]:
        return labels.keywords()

    def rewordings(self) -> dict[str, str]:
        return labels.rewordings()

    def tabletop(self) -> Tabletop:
        from fracas.systems.firefight.display.tabletop import FirefightTabletop  # only a form needs it

        return FirefightTabletop()

    def other_answers(self, prompt: Prompt) -> str:
        if prompt.purpose != "action":
            return ""
        return _("Such as: attack NAME with WEAPON · move behind NAME · step towards NAME · use ITEM on NAME")

    def game_master(self) -> FirefightMaster:
        return FirefightMaster()

    def roll_needs(self, told: Sequence[Event]) -> str:
        return rolls.needs(told)

    def roll_meaning(self, prompt: Prompt, told: Sequence[Event]) -> str:
        return rolls.meaning(told)

    def draw(self, state: Json, prompt: Prompt | None, events: Sequence[Json]) -> Drawing:
        return draw_map(state, prompt, events)
