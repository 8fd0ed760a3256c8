"""The regiment's part in deployments and battle plans."""

from collections.abc import Collection, Mapping, Sequence

from fracas.core.events import Json
from fracas.core.language import listed
from fracas.core.plugins.planner import Planner
from fracas.core.scenario.spelling import find
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.plans import frontages, joining
from fracas.systems.regiment.plans.joining import unit_of
from fracas.systems.regiment.plans.victory_points import IF_UNPRICED, ScoredRegiments
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.weapons import WEAPONS


class RegimentPlanner(Planner):
    has_victory_points = True
    frontage_key = "width"
    friend_keys = ("joins", "parent")
    flank = "left"

    def marks(self, unit: Json) -> Json:
        kit = [unit.get("weapon", "hand weapon"), *unit.get("gear", ()), *unit.get("command", ())]
        kit += [unit["mount"].get("name", "mount")] if "mount" in unit else []
        return {"models": unit.get("models", 1), **super().marks(unit), "with": ", ".join(kit)}

    def choices(self, unit: Json) -> Mapping[str, Sequence[str]]:
        """A magic weapon must be used."""
        carried = [unit.get("weapon", "hand weapon")]
        if not unit.get("magic_weapon"):
            carried += [each for each in (*unit.get("gear", ()), "hand weapon") if each in WEAPONS]
        return {"weapon": list(dict.fromkeys(carried))}

    def is_character(self, unit: Json) -> bool:
        return any(unit.get(key) for key in ("character", "general", "battle_standard", "joins"))

    def can_charge(self, unit: Json) -> bool:
        return unit.get("type") != "war machine"

    def check_joining(self, unit: Json, characters: Sequence[Json]) -> None:
        joining.check_joining(unit, characters)

    def suits(self, unit: Json, characters: Sequence[Json]) -> bool:
        return joining.suits(unit, characters)

    def propose(self, units: Sequence[Json], alone: Collection[str]) -> list[Json]:
        free = [each for each in units if "joins" not in each and each["name"] not in alone]
        places = joining.propose_places(units, list(filter(self.is_character, free)))
        hosts = {each["name"]: each.get("joins", "") for each in units} | places
        proposals: list[Json] = []
        for unit in units:
            name = unit["name"]
            joined = [each for each in units if find(hosts[each["name"]], [name])]
            width = None if "width" in unit else frontages.propose_width(unit, joined)
            proposals.append({"joins": places[name]} if name in places else {"width": width} if width else {})
        return proposals

    def frontages(self, unit: Json, characters: Sequence[Json]) -> list[int]:
        return frontages.widths_to_try(unit, characters)

    def approach(self, scenario: Json, declared: bool, distance: str | None) -> Json:
        contacts = [dict(each) for each in scenario["contact"]]
        for contact in contacts:
            if declared:
                contact["declared"] = contact.pop("charged")
            if distance is not None:
                contact["distance"] = distance
        return scenario | {"contact": contacts}

    def scored(self, scenario: RegimentScenario) -> ScoredRegiments:
        return ScoredRegiments(scenario)

    def scoring_notes(self, units: Sequence[Json]) -> list[str]:
        notes = [
            _(
                "A unit gives up its cost if it is destroyed or flees, and half if it ends below half "
                "strength. The general and each captured standard are worth 100 more (A3.11)."
            ),
            _("Each charge is only declared, so fear, stupidity and a volley count."),
            _("A unit that is charged does not choose to flee, unless its tactics say so."),
            _("Winners pursue, nobody issues a challenge unless he must, and nobody who flees rallies."),
        ]
        if riders := [each["name"] for each in units if unit_of(each).rides_monster]:
            notes.append(
                _("{names}: rider and monster share the cost by their Wounds.", names=listed(riders))
            )
        if unpriced := [each["name"] for each in units if "points" not in each]:
            names = listed(list(dict.fromkeys(unpriced)))
            notes.append(
                _("{names}: no cost is given, so {points} is assumed.", names=names, points=IF_UNPRICED)
            )
        return notes
