"""What a game master can do to a gamebook fight."""

from collections.abc import Iterator

from fracas.core.adventure.sheet import Sheet
from fracas.core.events import Json
from fracas.core.plugins.game_master import (
    Action,
    ActionGroup,
    GameMaster,
    Input,
    Scene,
    newcomer,
    setting,
    worn,
)
from fracas.core.scenario.changes import Change
from fracas.systems.gamebook.phrasebook import _
from fracas.systems.gamebook.rules import rests
from fracas.systems.gamebook.state import ENEMY


class GamebookMaster(GameMaster):
    hidden_keys = frozenset({"opponents", "wins", "wins_in_a_row", "losses", "out"})

    def on_combatant(self, scene: Scene, who: str) -> Iterator[ActionGroup]:
        fighter, mode = scene.members[who], scene.snapshot.get("options", {}).get("mode", "melee")
        stamina, skill = (_("SHIELDS"), _("WEAPONS")) if mode == "ships" else (_("STAMINA"), _("SKILL"))
        harming = (_("Do damage"), _("Mend")) if mode == "ships" else (_("Wound"), _("Heal"))
        yield from scene.gauge((who, "stamina"), fighter, stamina, harming)
        yield from scene.gauge((who, "luck"), fighter, _("LUCK"), (_("Spend"), _("Restore")))
        yield from scene.gauge((who, "skill"), fighter, skill, (_("Lower"), _("Restore")))
        supplies = _("Spend"), _("Add")
        if "provisions" in fighter:
            yield worn((who, "provisions"), _("Provisions"), fighter["provisions"], None, supplies)
        if "potion" in fighter:
            yield worn((who, "doses"), _("Doses"), fighter.get("doses", 1), None, supplies)
        if actions := _removals(scene, who, mode):
            yield ActionGroup(_("In the fight"), actions)

    def on_fight(self, scene: Scene) -> Iterator[ActionGroup]:
        def reinforce(given: Json) -> list[Change]:
            table = scene.fresh_copy(given["like"], given["name"], ("leader",))
            table |= {key: given[key] for key in ("skill", "stamina") if given[key] is not None}
            return [scene.joining(scene.side_of(given["like"]), table)]

        if len(scene.snapshot["side"]) <= ENEMY:
            return
        scores = [
            Input("skill", _("SKILL"), hint=_("the same"), least=0),
            Input("stamina", _("STAMINA"), hint=_("the same")),
        ]
        yield ActionGroup(_("Reinforcements"), [Action(_("Reinforce"), reinforce)], newcomer(scene) + scores)
        if ways := _ways_out(scene):
            note = _("The party is asked before each round whether it fights on.")
            yield ActionGroup(_("Ways out"), ways, note=note)

    def new_hero(self) -> Json:
        scores = {"skill": "1D6+6", "stamina": "2D6+12", "luck": "1D6+6"}
        return {"name": _("Hero"), **scores, "provisions": 10, "potion": "", "doses": 1}

    def rests(self, member: Json) -> list[Action]:
        sheet = Sheet({"doses": 1} | member)
        potions = {
            "strength": _("Drink for strength"),
            "skill": _("Drink for skill"),
            "fortune": _("Drink for fortune"),
        }
        meal = [_rest(sheet, "eat", _("Eat a meal"))] if "provisions" in sheet else []
        return meal + ([_rest(sheet, "drink", potions[sheet["potion"]])] if "potion" in sheet else [])


def _rest(sheet: Sheet, way: rests.Way, label: str) -> Action:
    """A meal or a potion, as a ruling. V2."""
    if way not in rests.ways(sheet):
        return Action(label, lambda _given: [], is_possible=False)
    told = rests.taken(sheet, way)[1]
    changes = [
        Change((sheet.name, told["key"]), told["now"]),
        Change((sheet.name, "provisions" if way == "eat" else "doses"), told["left"]),
    ]
    score = {"stamina": _("STAMINA"), "skill": _("SKILL"), "luck": _("LUCK")}[told["key"]]
    return Action(label, lambda _given: changes, f"{score} {told['was']} → {told['now']}")


def _removals(scene: Scene, who: str, mode: str) -> list[Action]:
    fighter = scene.members[who]
    if fighter.get("out"):
        return [setting(_("Comes back"), (who, "out"), False)]
    if type(fighter["stamina"]) is not int:  # it has yet to be rolled
        return []
    if mode == "ships":
        return [setting(_("Is destroyed"), (who, "out"), True)]
    if not scene.left(fighter, "stamina"):
        return []
    stunned = [setting(_("Is stunned"), (who, "out"), True)] if mode == "phasers" else []
    return [*stunned, setting(_("Dies"), (who, "stamina"), 0)]


def _ways_out(scene: Scene) -> list[Action]:
    """The books let only the whole party leave. G4."""
    options, ways = scene.snapshot.get("options", {}), []
    if options.get("may_escape_after") != 0:
        ways.append(setting(_("Let the party escape"), ("options", "may_escape_after"), 0))
    if not options.get("may_surrender"):
        ways.append(setting(_("Let the party surrender"), ("options", "may_surrender"), True))
    return ways
