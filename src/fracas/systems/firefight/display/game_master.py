"""What a game master can do to a firefight."""

from collections.abc import Iterator

from fracas.core.errors import InputError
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
from fracas.systems.firefight.geometry.distances import Point, Scale, Written, read_point
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.text import terms

_DAMAGE = ("gravely_wounded", "knocked_out", "slot_lost")
_BESIDE = {"m": 2.0}  # how far from its like a newcomer stands, by the map's unit
_BESIDE_IN_LARGE_UNITS = 0.5


class FirefightMaster(GameMaster):
    hidden_keys = frozenset({"like", "count", "spacing", "fleeing", "power_used"})

    def on_combatant(self, scene: Scene, who: str) -> Iterator[ActionGroup]:
        fighter, seen = scene.members[who], scene.state["combatants"][who]
        is_up = seen["fate"] == "standing" and "at" in seen
        for key, title, verbs in (
            ("life", _("Life"), (_("Wound"), _("Heal"))),
            ("armour", _("Armour"), (_("Do damage"), _("Mend"))),
        ):
            for group in scene.gauge((who, key), fighter, title, verbs):
                yield group._replace(note=_("Neither shields nor protection stop this."))
        if actions := _removals(who, fighter, seen):
            yield ActionGroup(_("In the fight"), actions)
        if is_up and not seen["aboard"]:
            yield _move(scene, who)
            yield ActionGroup(_("Posture"), _postures(who, seen))
        yield from scene.gauge((who, "shields"), fighter, _("Shields"), (_("Lower"), _("Restore")))
        yield from scene.gauge((who, "structure"), fighter, _("Structure"), (_("Lower"), _("Restore")))
        yield from scene.gauge((who, "protection"), fighter, _("Protection"), (_("Spend"), _("Restore")))
        if is_up and seen["order"] and seen["full_actions"]:
            yield worn((who, "actions"), _("Actions"), seen["actions"], None, (_("Spend"), _("Add")))
        yield from _items(scene, who)

    def on_fight(self, scene: Scene) -> Iterator[ActionGroup]:
        if "unit" not in scene.state:  # between an adventure's fights
            return
        yield _reinforcements(scene)
        for each in scene.snapshot.get("obstacle", ()):
            yield from scene.gauge((each["name"], "armour"), each, each["name"], (_("Do damage"), _("Mend")))


def _items(scene: Scene, who: str) -> Iterator[ActionGroup]:
    for key in ("weapon", "equipment", "special"):
        for item in scene.members[who].get(key, ()):
            path = who, key, item["name"]
            if item.get("knocked_out") and not item.get("slot_lost"):
                mend = setting(_("Mend"), (*path, "knocked_out"), False)
                yield ActionGroup(item["name"], [mend], note=_("Knocked out"))
            yield from scene.gauge((*path, "uses"), item, item["name"], (_("Spend"), _("Restore")))


def _point(typed: str) -> Point:
    if (point := read_point(typed)) is None:
        raise InputError(_("Give a point as two numbers, such as 3,4, or tap the map."))
    return point


def _written(scene: Scene, point: Point) -> list[Written]:
    return [Scale(scene.state["unit"], {}).written(each) for each in point]


def _move(scene: Scene, who: str) -> ActionGroup:
    def changes(given: Json) -> list[Change]:
        return [Change((who, "at"), _written(scene, _point(given["to"])))]

    now, to = terms.point(scene.state["combatants"][who]["at"]), Input("to", _("Position (x, y)"), "point")
    return ActionGroup(_("Position"), [Action(_("Move there"), changes)], [to], now)


def _postures(who: str, seen: Json) -> list[Action]:
    cover = _("Leaves cover") if seen["cover"] else _("Takes cover")
    actions = [setting(cover, (who, "cover"), not seen["cover"])]
    if seen["measure"] == "life":
        actions.append(
            setting(_("Gets up") if seen["fallen"] else _("Falls"), (who, "fallen"), not seen["fallen"])
        )
    return actions


def _removals(who: str, fighter: Json, seen: Json) -> list[Action]:
    if fighter.get("fate", "standing") != "standing":
        return [setting(_("Comes back"), (who, "fate"), "standing")]
    if seen["fate"] != "standing":
        return []
    fates = {"fled": _("Flees"), "surrendered": _("Surrenders"), "taken_out": _("Is taken out")}
    end = _("Dies") if seen["measure"] == "life" else _("Is destroyed")
    leaving = [setting(label, (who, "fate"), fate) for fate, label in fates.items()]
    return [*leaving, setting(end, (who, seen["measure"]), 0)]


def _reinforcements(scene: Scene) -> ActionGroup:
    def changes(given: Json) -> list[Change]:
        like, everyone = given["like"], scene.state["combatants"]
        table = scene.fresh_copy(like, given["name"], _DAMAGE)
        if given["at"]:
            table["at"] = _written(scene, _point(given["at"]))
        elif ship := everyone[like]["aboard"]:
            table["aboard"] = ship
        else:
            table["at"] = _written(scene, _beside(scene, like))
        return [scene.joining(scene.side_of(like), table)]

    place = Input("at", _("Position (x, y)"), "point", hint=_("beside its like"))
    return ActionGroup(_("Reinforcements"), [Action(_("Reinforce"), changes)], [*newcomer(scene), place])


def _beside(scene: Scene, who: str) -> Point:
    """The nearest free place in line with that fighter."""
    everyone, gap = scene.state["combatants"], _BESIDE.get(scene.state["unit"], _BESIDE_IN_LARGE_UNITS)
    x, y = everyone[who]["at"]

    def is_free(up: float) -> bool:
        taken = [(each["at"], (gap, gap)) for each in everyone.values()]
        taken += [(each["at"], each["size"]) for each in scene.state["obstacles"].values()]
        return all(abs(x - at[0]) > size[0] / 2 or abs(up - at[1]) > size[1] / 2 for at, size in taken)

    places = (y + way * step * gap for step in range(1, 200) for way in (1, -1))
    return x, next(filter(is_free, places), y)
