"""What a game master can do to a regiment's fight."""

from collections.abc import Callable, Iterator
from functools import partial

from fracas.core.events import Json
from fracas.core.plugins.game_master import (
    Action,
    ActionGroup,
    GameMaster,
    Input,
    Scene,
    amount,
    newcomer,
    setting,
)
from fracas.core.scenario.changes import Change
from fracas.core.scenario.spelling import STAND_IN
from fracas.systems.regiment.geometry.footprint import towards
from fracas.systems.regiment.measures import CM_TO_THE_INCH, divide_up
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.model import RegimentScenario
from fracas.systems.regiment.setup.armies import armies_of
from fracas.systems.regiment.special_rules import every_flag
from fracas.systems.regiment.text.terms import called, faces
from fracas.systems.regiment.troops import Part

_WOUNDS = ("wounds_taken", "champion_wounds", "mount_wounds", "mixed_wounds")
_NOT_COPIED = (*_WOUNDS, "general", "battle_standard", "spent", "under")
_PLACE = ("placed", "at", "facing", "near", "offset", "lapping")
_PROFILE = ("M", "WS", "S", "T", "W", "I", "A", "Ld")
_FARTHEST = 360

Gain = Callable[[int, str], list[Change]]  # for so many more, or fewer, from a cause


class RegimentMaster(GameMaster):
    hidden_keys = frozenset({*_WOUNDS, *_PLACE, "first_round", "fought", "applied", "left_out", "under"})

    def on_combatant(self, scene: Scene, who: str) -> Iterator[ActionGroup]:
        unit, seen = scene.members[who], scene.state["combatants"][who]
        parts = [part for part in _parts(scene.snapshot) if part.entry.name == who]
        wounded = [part for part in parts if part.label in seen["wounds"]]
        if seen["full"] > 1 or not wounded:
            left, models = seen["full"] - unit.get("casualties", 0), partial(_more, (who, "models"))
            panic = _("Take any panic test for losses from shooting yourself.") if left > 1 else ""
            yield _losses(scene, _("Models"), left, seen["full"], models)._replace(note=panic)
        for part in wounded:
            left, full = seen["wounds"][part.label]
            title = _("Wounds") if part.label == who else _("Wounds of {who}", who=called(part.label))
            yield _losses(scene, title, left, full, partial(_more_wounds, part, left))
        yield from _uses(unit, parts)
        if who in _standing(scene) and (enemies := _enemies(scene, who)):
            yield _charge(scene, [who], enemies)
        if seen.get("place") and "placed" in unit and not seen["touching"]:
            yield _move(scene, who)
        if actions := _removals(who, seen):
            yield ActionGroup(_("In the fight"), actions)

    def on_fight(self, scene: Scene) -> Iterator[ActionGroup]:
        standing = _standing(scene)
        free = [each for each in standing if not scene.state["combatants"][each]["touching"]]
        if chargers := [each for each in dict.fromkeys(free + standing) if _enemies(scene, each)]:
            targets = dict.fromkeys(enemy for each in chargers for enemy in _enemies(scene, each))
            yield _charge(scene, chargers, list(targets))
        yield _reinforcements(scene)

    def show_what_is_left(self, snapshot: Json) -> None:
        """A ruling on a single model's Wounds is on those that it has left."""
        units = {unit["name"]: unit for side in snapshot["side"] for unit in side["unit"]}
        for part in _parts(snapshot):
            unit, (path, lost) = units[part.entry.name], _keys(part)
            if path and unit.get(lost):
                table = unit
                for key in path[:-1]:
                    table = table.setdefault(key, {})
                table["W"] = part.W - unit[lost]


def _parts(snapshot: Json) -> tuple[Part, ...]:
    """An adventure's snapshot says more than a fight's, and between fights it has no enemy."""
    data = {key: value for key, value in snapshot.items() if key in RegimentScenario.model_fields}
    if len(data["side"]) == 1:
        enemy = {"name": STAND_IN, "profile": dict.fromkeys(_PROFILE, 1), "fought": True}
        data |= {"side": [*data["side"], {"name": STAND_IN, "unit": [enemy]}], "contact": []}
    return armies_of(RegimentScenario.model_validate(data)).parts


def _keys(part: Part) -> tuple[tuple[str, ...], str]:
    """Where its Wounds are written if it is a single model, and the key that counts those lost."""
    if part.kind == "champion":
        return ("champion", "profile", "W"), "champion_wounds"
    if part.is_mixed:
        return (), "mixed_wounds"
    if part.is_mount:
        return ("mount", "profile", "W"), "mount_wounds"
    return ("profile", "W") if part.entry.models == 1 else (), "wounds_taken"


# Losses


def _more(path: tuple[str, ...], more: int, cause: str) -> list[Change]:
    return [Change(path, f"{more} {cause}", adds=True)]


def _more_wounds(part: Part, left: int, more: int, cause: str) -> list[Change]:
    """In a unit, whole models go first."""
    who, (path, lost) = part.entry.name, _keys(part)
    if path:
        return _more((who, *path), more, cause)
    if lost == "mixed_wounds":
        return _more((who, lost), -more, cause)
    models = divide_up(left + more, part.W) - divide_up(left, part.W)
    changes = _more((who, "models"), models, cause) if models else []
    return [*changes, Change((who, lost), f"{-(left + more) % part.W} {cause}")]


def _losses(scene: Scene, title: str, left: int, full: int, gain: Gain) -> ActionGroup:
    """Losses count in the result only as blows, between the round's first die and its result."""

    def lose(label: str, cause: str, note: str) -> Action:
        return Action(label, lambda given: gain(-min(given["amount"], left), cause), note, left > 0)

    def regain(label: str, cause: str, note: str) -> Action:
        return Action(label, lambda given: gain(min(given["amount"], full - left), cause), note, left < full)

    unscored, scored = _("does not score"), _("counts in the result")
    actions = [
        lose(_("Lose to shooting or magic"), "outside", unscored),
        regain(_("Heal"), "outside", unscored),
    ]
    if scene.blows_would_score:
        actions += [lose(_("Lose to blows"), "blows", scored), regain(_("Take back blows"), "blows", scored)]
    return ActionGroup(title, actions, [amount()], f"{left}/{full}")


def _removals(who: str, seen: Json) -> list[Action]:
    unscored = _("does not score")
    if not seen["remaining"]:
        return [setting(_("Comes back"), (who, "fate"), "standing")] if seen["fate"] != "wiped_out" else []
    removed = setting(_("Is destroyed"), (who, "models"), "0 outside", unscored)
    if "joins" in seen:
        return [removed]
    if seen["fate"] == "fled":
        return [setting(_("Rallies"), (who, "fate"), "standing"), removed]
    fates = {"fled": _("Flees"), "off_table": _("Leaves the table")}
    return [*(setting(label, (who, "fate"), fate, unscored) for fate, label in fates.items()), removed]


def _uses(unit: Json, parts: list[Part]) -> Iterator[ActionGroup]:
    """Of each item or rule that works only so many times in a battle."""
    bound = (each for part in parts for each in part.effects if each.name and each.effect.per != "round")
    for name, most in {each.name: each.effect.uses for each in bound if each.effect.uses}.items():
        left, path = max(0, most - unit.get("spent", {}).get(name, 0)), (unit["name"], "spent", name)
        spend = Action(_("Spend"), partial(_one_more, path, 1), "", left > 0)
        restore = Action(_("Restore"), partial(_one_more, path, -1), "", left < most)
        yield ActionGroup(name, [spend, restore], now=f"{left}/{most}")


def _one_more(path: tuple[str, ...], more: int, _given: Json) -> list[Change]:
    return [Change(path, more, adds=True)]


# The table


def _standing(scene: Scene) -> list[str]:
    everyone = scene.state["combatants"].items()
    return [name for name, each in everyone if each["fate"] == "standing" and "joins" not in each]


def _enemies(scene: Scene, who: str) -> list[str]:
    """Those that it does not touch yet."""
    touching, side = scene.state["combatants"][who]["touching"], scene.side_of(who)
    return [each for each in _standing(scene) if scene.side_of(each) != side and each not in touching]


def _charge(scene: Scene, chargers: list[str], targets: list[str]) -> ActionGroup:
    def changes(how: str, given: Json) -> list[Change]:
        contact = {key: given[key] for key in ("unit", "against", "face")} | {how: True}
        if given["distance"] is not None:
            contact["distance"] = _inches(scene, given["distance"])
        if given["when"] == "next":
            contact["round"] = scene.state["round"] + 1
        return [Change(("contact",), [contact], adds=True)]

    moments = [("now", _("now")), ("next", _("next round"))]
    inputs = [
        Input("unit", _("Charger"), "choice", chargers[0], [(each, each) for each in chargers]),
        Input("against", _("Against"), "choice", targets[0], [(each, each) for each in targets]),
        Input("face", _("Into its"), "choice", "front", list(faces().items())),
        Input("when", _("When"), "choice", "now" if scene.is_at_opening else "next", moments),
        Input("distance", _("Distance ({unit})", unit=_unit(scene)), "decimal", hint=_("if known"), least=0),
    ]
    actions = [
        Action(_("Declare it"), partial(changes, "declared"), _("with tests and the reaction")),
        Action(_("It strikes home"), partial(changes, "charged"), _("no tests, no reaction")),
    ]
    return ActionGroup(_("Add a charge"), actions, inputs)


def _unit(scene: Scene) -> str:
    return "cm" if scene.state["lengths"] == "cm" else '"'


def _inches(scene: Scene, length: float) -> float:
    return round(length / CM_TO_THE_INCH, 3) if _unit(scene) == "cm" else length


def _move(scene: Scene, who: str) -> ActionGroup:
    placed, unit = scene.members[who]["placed"], _unit(scene)

    def changes(given: Json) -> list[Change]:
        ahead, right = (_inches(scene, given[key] or 0) for key in ("ahead", "right"))
        facing = (placed["facing"] + (given["turn"] or 0)) % 360
        at = [round(each, 3) for each in towards((placed["at"][0], placed["at"][1]), facing, ahead, right)]
        values = {"at": at, "facing": facing}
        return [Change((who, "placed", key), values[key]) for key in values if values[key] != placed[key]]

    labels = {
        "turn": _("Turn right (°)"),
        "ahead": _("Forward ({unit})", unit=unit),
        "right": _("To the right ({unit})", unit=unit),
    }
    inputs = [Input(key, label, "decimal", hint="0", least=-_FARTHEST) for key, label in labels.items()]
    note = _("It turns first. A minus sign goes the other way.")
    return ActionGroup(_("Position"), [Action(_("Move"), changes)], inputs, note=note)


def _reinforcements(scene: Scene) -> ActionGroup:
    def changes(given: Json) -> list[Change]:
        unit = scene.fresh_copy(given["like"], given["name"], (*_NOT_COPIED, *every_flag()))
        if "champion" in unit:  # no two may have one name
            unit["champion"] = {key: value for key, value in unit["champion"].items() if key != "name"}
        if models := int(given["models"] or 0):
            unit |= {"models": models, "width": min(models, unit.get("width", models))}
        return [scene.joining(scene.side_of(given["like"]), unit)]

    inputs = [*newcomer(scene), Input("models", _("Models"), hint=_("the same"))]
    note = _("It stands apart until you add its charge.")
    return ActionGroup(_("Reinforcements"), [Action(_("Reinforce"), changes)], inputs, note=note)
