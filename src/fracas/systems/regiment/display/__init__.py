"""Regiments on the web table: their profiles, and their ranks of bases."""

from collections.abc import Sequence

from fracas.core.events import Event, Json
from fracas.core.plugins.display import Display, Drawing, Layout
from fracas.core.plugins.tabletop import Tabletop
from fracas.core.prompt import Prompt
from fracas.core.scenario.model import Model
from fracas.systems.regiment.display import labels, rolls
from fracas.systems.regiment.display.field import draw_field
from fracas.systems.regiment.display.game_master import RegimentMaster
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.effects import Effect
from fracas.systems.regiment.scenario.model import Challenge, Contact, RegimentScenario, Terrain
from fracas.systems.regiment.scenario.units import Lapping, Member, Mount, Unit
from fracas.systems.regiment.special_rules import every_flag

_SOLDIER = {"M": 4, "WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
_HERO = _SOLDIER | {"WS": 5, "S": 4, "T": 4, "W": 2, "I": 5, "A": 3, "Ld": 8}


class RegimentDisplay(Display):
    def title(self) -> str:
        return _("Regiment")

    def blurb(self) -> str:
        return _("Warhammer 6th edition close combat, from the first blow to the pursuit.")

    def layouts(self) -> dict[type[Model], Layout]:
        return {
            RegimentScenario: Layout(shown="contact", side_names="turn"),
            Unit: Layout(
                line="profile",
                shown="models width base weapon gear command rules",
                groups={
                    _("Characters"): "character joins file rank general battle_standard champion",
                    _("Army"): "army items keywords mixed parent missile",
                    _("Arms and armour"): "save ward scaly_skin magic_weapon multiple_wounds impact_hits "
                    "impact_strength effects",
                    _("Tactics"): "tactics",
                    _("On the table"): "near at facing afraid high_ground defends_obstacle",
                    _("In mid-fight"): "casualties wounds_taken champion_wounds mount_wounds mixed_wounds "
                    "spent under first_round "
                    "won_last_round fought burnt using lapping trophies fate placed "
                    + " ".join(every_flag()),
                },
                names="joins near parent",
                new={"models": 20, "width": 5, "profile": _SOLDIER},
                others={_("Character"): {"name": _("Character"), "character": True, "profile": _HERO}},
                tucked="items champion mount crew mixed missile effects notes army keywords points type "
                "unit_strength under spent placed",
                named_apart="champion",
                names_itself="items",
                hidden="applied",
                warning="left_out",
            ),
            Mount: Layout(line="profile", new={"profile": {"M": 8, "WS": 3, "S": 3, "I": 3, "A": 1}}),
            Member: Layout(line="profile"),
            Effect: Layout(line="WS S T I A Ld", shown="when", names="against", is_folded=True),
            Lapping: Layout(line="front right rear left", names="against"),
            Contact: Layout(
                shown="unit against face charged declared distance",
                names="unit against",
                new={"charged": True},
            ),
            Challenge: Layout(names="challenger accepter"),
            Terrain: Layout(shown="kind", new={"outline": [[-4, 8], [4, 12]]}),
        }

    def labels(self) -> dict[str, str]:
        return labels.keys()

    def keywords(self) -> dict[str, str]:
        return labels.keywords()

    def rewordings(self) -> dict[str, str]:
        return labels.rewordings()

    def tabletop(self) -> Tabletop:
        from fracas.systems.regiment.display.tabletop import RegimentTabletop  # only a form needs it

        return RegimentTabletop()

    def game_master(self) -> RegimentMaster:
        return RegimentMaster()

    def roll_needs(self, told: Sequence[Event]) -> str:
        return rolls.needs(told)

    def roll_meaning(self, prompt: Prompt, told: Sequence[Event]) -> str:
        return rolls.meaning(told)

    def draw(self, state: Json, prompt: Prompt | None, events: Sequence[Json]) -> Drawing:
        return draw_field(state, prompt, events)
