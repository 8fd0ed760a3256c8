"""Makes a unit's table of a draft, and notes each thing that it has to assume."""

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.importing import merged
from fracas.core.language import listed
from fracas.core.spelling import shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.kit import Kit
from fracas.systems.regiment.importing.phrasebook import _
from fracas.systems.regiment.importing.stats import Stats, base_in, dice_in
from fracas.systems.regiment.soundness import ARMOURS

# A unit is taken to use the first of these that it carries: what it paid for, rather than its hand weapon.
_PREFERRED = (
    "lance", "pike", "great weapon", "halberd", "flail", "spear", "morning star", "pair of pistols",
    "two hand weapons", "pistol", "hand weapon",
)  # fmt: skip
_USUAL_STRENGTH = {"cavalry": 2, "beast": 2, "ogre": 3, "swarm": 3, "chariot": 4, "light chariot": 3}  # R2.4
_MOST_NOTES, _LONGEST_NOTE = 100, 1000


def outfit(draft: Draft) -> Json:
    return _Outfitter(draft).table()


def champion_of(champion: Stats, like: Json, notes: list[str]) -> Json:
    """He goes by his unit's name, since lists give the same one to many champions."""
    profile = champion.profile(notes)
    return {"profile": profile | ({} if "A" in profile else {"A": like.get("A", 1)})}


class _Outfitter:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.notes = draft, [*draft.doubts, *draft.notes]
        self.unit: Json = {"name": draft.name, "models": draft.models}
        self.kit = Kit(left_out=list(draft.left_out), notes=self.notes)
        self.fighter = draft.crew or draft.trooper

    def table(self) -> Json:
        draft, unit, kit = self.draft, self.unit, self.kit
        for item in draft.items:
            kit.add_item(item)
        for rule in draft.rules:
            kit.add_rule(rule)
        self._profiles()
        self._type()
        self._base()
        self._weapons()
        self._saves()
        self._rules()
        if draft.character:
            unit["character"] = True
        if command := [each for each in draft.command if each != "champion" or self._has_champion()]:
            unit["command"] = command
        if left_out := list(dict.fromkeys(kit.left_out)):
            self.notes.append(_("Left out: {names}.", names="; ".join(left_out)))
        return {**merged(unit, draft.given), "notes": fitted(self.notes)}

    def _assume(self, key: str, why: str) -> None:
        """The key comes first, to say what to set instead, and so that the note goes once that is done."""
        self.notes.append(f"{key}: {why}")

    def _has_champion(self) -> bool:
        if self.draft.character or self._rides_monster():
            self.kit.left_out.append(_("its champion"))
            return False
        if self.draft.champion:
            like = self.unit.get("crew", self.unit)["profile"]
            self.unit["champion"] = champion_of(self.draft.champion, like, self.notes)
        else:
            self._assume("champion", _("the list gives him no profile, so he has one Attack more."))
        return True

    def _rides_monster(self) -> bool:
        return bool(not self.draft.crew and self.unit.get("mount", {}).get("profile", {}).get("W", 1) > 1)

    def _profiles(self) -> None:
        draft, unit = self.draft, self.unit
        # A chariot's dice for Attacks are its impact hits.
        keys = ("M", "S", "T", "W", "Ld") if draft.crew else words.CHARACTERISTICS
        profile = unit["profile"] = draft.trooper.profile(self.notes, keys)
        if draft.crew:
            crew = draft.crew.profile(self.notes, ("WS", "BS", "S", "I", "A", "Ld"))
            unit["crew"] = {"name": _name(draft.crew), "profile": crew}
            self._count("crew", draft.crew_count)
            if "Ld" not in crew and "Ld" not in profile:
                raise InputError(_("the list gives it no {keys}", keys="Ld"))
        elif missing := [key for key in ("WS", "S", "T", "W", "I", "A", "Ld") if key not in profile]:
            raise InputError(_("the list gives it no {keys}", keys=", ".join(missing)))
        if draft.mount:
            self._mount(draft.mount)
        elif "M" not in profile:
            profile["M"] = 0
            self.notes.append(
                _("The list gives {name} no {keys}, so 0 is assumed.", name=draft.name, keys="M")
            )
        if draft.crew and not draft.mount:
            self._assume("mount", _("the list has no profile for what draws it, so no beast attacks."))
        if draft.machine:
            self.notes.append(_("Its crew fight, and the machine itself is left out."))

    def _count(self, key: str, count: int | None) -> None:
        # Several Attacks are one large beast's, or the whole crew's.
        likely = 2 if self.unit[key]["profile"].get("A") in (1, 2) else 1
        self.unit[key]["count"] = count or likely
        if not count:
            self._assume(key, _("the list gives no count, so {value} is assumed.", value=likely))

    def _mount(self, mount: Stats) -> None:
        draft, profile = self.draft, mount.profile(self.notes)
        table = self.unit["mount"] = {"name": _name(mount), "profile": profile}
        if missing := [key for key in ("WS", "S", "I", "A") if key not in profile]:
            profile |= dict.fromkeys(missing, 0)
            self.notes.append(
                _(
                    "The list gives {name} no {keys}, so 0 is assumed.",
                    name=mount.name,
                    keys=", ".join(missing),
                )
            )
        if draft.crew:
            self._count("mount", draft.mount_count)
        elif draft.models > 1 and profile.get("W", 1) > 1:
            profile["W"] = 1
            self._assume("mount", _("only a lone rider's mount has wounds of its own, so these are cavalry."))
        own = Kit(left_out=self.kit.left_out, notes=self.notes)
        for rule in draft.mount_rules:
            own.add_rule(rule)
        if self._rides_monster():
            saves = [
                each
                for each in (
                    mount.save("save"),
                    own.graded.pop("save", None),
                    own.graded.pop("scaly_skin", None),
                )
                if each
            ]
            ward = own.graded.pop("ward", None) or mount.save("ward")
            table |= ({"save": min(saves)} if saves else {}) | ({"ward": ward} if ward and ward > 1 else {})
        elif (
            not draft.crew
            and "thick-skinned" not in own.rules
            and (mount.cells.get("save") == "+2" or words.THICK_SKINNED(mount.name))
        ):
            own.rules.append("thick-skinned")
            self._assume("mount", _("{name} is taken to be thick-skinned.", name=mount.name))
        self.kit.left_out += [f"{key} {figure} ({mount.name})" for key, figure in own.graded.items()]
        if own.rules:
            table["rules"] = list(dict.fromkeys(own.rules))

    def _type(self) -> None:
        draft, unit = self.draft, self.unit
        stated = words.look_up(
            str(draft.given.get("type") or draft.trooper.cells.get("type", "")).split(",")[0], words.TYPES
        )
        if "type" in draft.given and stated:
            kind = draft.given["type"] = stated
        elif draft.crew:
            light = words.LIGHT_CHARIOT(
                *draft.rules, draft.trooper.cells.get("type", ""), *(each.name for each in draft.items)
            )
            kind = "light chariot" if light else "chariot"
        elif draft.machine:
            kind = "war machine"
        elif draft.mount:
            kind = "infantry" if self._rides_monster() else "cavalry"
        elif stated and stated not in ("cavalry", "war machine"):
            kind = stated
        else:
            kind = self._likely_type()
            if kind != "infantry":
                self._assume("type", _("the list gives none, so {value} is assumed.", value=shown(kind)))
        self.kind = kind
        if not self._rides_monster():
            unit["type"] = kind
        self._unit_strength()

    def _likely_type(self) -> str:
        draft, profile = self.draft, self.unit["profile"]
        base = base_in(draft.trooper.cells.get("base", ""))
        width = base[0] if isinstance(base, list) else base
        if words.SWARM(draft.name, *draft.rules):
            return "swarm"
        if draft.character:
            big = (width or 0) >= 40 or draft.trooper.number("unit_strength") == 3
            if (width or 0) >= 50 and profile["W"] >= 5:
                return "monster"
            if big or (profile["W"] >= 3 and words.OGRE(draft.army, draft.name)):
                return "ogre"
            return "monster" if profile["W"] >= 5 else "infantry"
        if draft.models == 1 and profile["M"] <= 5 and profile["W"] <= 4 and profile["WS"] >= 4:
            return "infantry"  # a hero, in a table that does not say so
        if profile["W"] >= 3:
            if profile["S"] <= 3:
                return "swarm"
            return (
                "monster"
                if profile["W"] >= 4 and draft.models == 1 and not words.OGRE(draft.army)
                else "ogre"
            )
        if "flying" in self.kit.rules:
            return "flyer"
        return (
            "beast" if isinstance(base, list) or (profile["M"] >= 7 and not profile.get("BS")) else "infantry"
        )

    def _unit_strength(self) -> None:
        """A rider's cell is his own and not the model's, and so is a crewman's."""
        draft, wounds = self.draft, self.unit["profile"].get("W", 1)
        stated = self.kit.graded.get("unit_strength")
        if not stated and (draft.crew or not (draft.mount or draft.machine)):
            stated = draft.trooper.number("unit_strength")
        elif not stated and draft.mount and not self._rides_monster():
            cells = (each.number("unit_strength") or 0 for each in (draft.trooper, draft.mount))
            stated = max((each for each in cells if each > 2), default=None)
        usual = wounds if self.kind == "monster" else _USUAL_STRENGTH.get(self.kind, 1)
        if stated and stated > max(10, wounds):
            self._assume("unit_strength", _("the list's {value} is taken for a slip.", value=stated))
        elif stated and stated != usual:
            self.unit["unit_strength"] = stated

    def _base(self) -> None:
        draft = self.draft
        bearer = draft.mount if draft.mount and not draft.crew else draft.trooper
        if "base" in draft.given:
            return
        if base := base_in(bearer.cells.get("base", "")):
            self.unit["base"] = base
        elif self.kind == "infantry" and not draft.mount and words.BROAD(draft.name, draft.trooper.name):
            self.unit["base"] = 25  # R2.5
            self._assume("base", _("the list gives none, so {value} is assumed.", value="25 mm"))
        else:
            kind = "monster" if self._rides_monster() else self.kind
            self._assume(
                "base", _("the list gives none, so the usual one of {value} is assumed.", value=shown(kind))
            )

    def _weapons(self) -> None:
        draft, unit, kit = self.draft, self.unit, self.kit
        chariot = "chariot" in self.kind
        on_foot = not (draft.mount or chariot or self.kind == "cavalry")
        barred = ["lance", "barding"] if on_foot else ["two hand weapons", "pike"]
        barred += [] if chariot else ["scythes"]
        suits = sorted({each for each in kit.gear if each in ARMOURS}, key=ARMOURS.__getitem__)
        barred += suits[:-1] + ["shield"] * ("magic shield" in kit.gear)
        gear = [each for each in dict.fromkeys(kit.gear) if each not in barred]
        kit.left_out += [
            _("{gear}, which it cannot use", gear=shown(each)) for each in barred if each in kit.gear
        ]
        carried = [each for each in _PREFERRED if each in gear or each == "hand weapon"]
        if (weapon := draft.given.pop("weapon", None)) is not None:
            unit["weapon"] = weapon
        elif kit.magic_weapon:  # R8.2
            name, weapon = kit.magic_weapon
            unit |= {"weapon": "hand weapon" if weapon in barred else weapon, "magic_weapon": True}
            self._assume("weapon", _("{name} is magical, so it must be used.", name=name))
        else:
            unit["weapon"] = carried[0]
            if len(carried) > 1:
                others = listed([shown(each) for each in carried[1:]])
                self._assume(
                    "weapon",
                    _(
                        "the list does not say which is used; {value} is assumed, rather than {others}.",
                        value=shown(carried[0]),
                        others=others,
                    ),
                )
        if gear := [each for each in gear if each not in ("hand weapon", unit["weapon"])]:
            unit["gear"] = gear

    def _saves(self) -> None:
        """A list's own save may or may not include the gear, so the two are compared and never added."""
        unit, graded = self.unit, self.kit.graded
        if "scaly_skin" in graded:
            unit["scaly_skin"] = graded["scaly_skin"]
        if wards := [each for each in (graded.get("ward"), self.fighter.save("ward")) if each and each > 1]:
            unit["ward"] = min(wards)
        if "save" in self.draft.given:
            if self.kit.gear or self.draft.mount:
                self._assume(
                    "save",
                    _(
                        "the list's {value}+ is taken as its whole save, and no gear is added.",
                        value=self.draft.given["save"].rstrip("+"),
                    ),
                )
            return
        cells = (self.fighter.save("save"), self.draft.trooper.save("save"), graded.get("save"))
        if not (stated := min(filter(None, cells), default=None)):
            return
        gear = unit.get("gear", ())
        shield = "shield" in gear or "magic shield" in gear
        points = sum(ARMOURS.get(each, 0) for each in gear) + 7 - unit.get("scaly_skin", 7) + shield
        if self.kind == "cavalry":
            points += (
                1
                + ("barding" in gear)
                + ("thick-skinned" in (*self.kit.rules, *unit.get("mount", {}).get("rules", ())))
            )
        points += sum(each.get("save", 0) for each in self.kit.effects)
        parry = "shield" in gear and self.kind != "cavalry" and not self.draft.mount  # R7.3
        if 7 - stated > points + parry:
            unit["save"] = stated
            self.kit.effects = [each for each in self.kit.effects if "save" not in each]
            self._assume(
                "save",
                _("the list's {value}+ is taken as its whole save, and no gear is added.", value=stated),
            )
        elif 7 - stated != points:
            self._assume(
                "save",
                _("it is worked out from the gear, and the list's {value}+ is not added.", value=stated),
            )

    def _rules(self) -> None:
        draft, unit, kit = self.draft, self.unit, self.kit
        rules = kit.rules
        living = words.ALIVE(draft.name, *draft.rules, *draft.categories)
        if words.UNDEAD_ARMY(draft.army) and "undead" not in rules and not living:
            rules.append("undead")
            self._assume(
                "rules",
                _("the list does not say so, but a unit of {army} is taken to be undead.", army=draft.army),
            )
        if "skirmishers" in rules and draft.army:
            self._assume(
                "rules",
                _("it is taken to skirmish, though lists show that rule even where it is only an option."),
            )
        if (regeneration := kit.graded.get("regeneration")) and 2 <= regeneration <= 6:
            rules[:] = [each for each in rules if each != "regeneration"]
            kit.effects.append({"regeneration": regeneration})
        impact = kit.graded.get("impact_hits") or (draft.crew and dice_in(draft.trooper.cells.get("A", "")))
        usual = "D3" if self.kind == "light chariot" else "D6" if self.kind == "chariot" else None
        # R9.5. A chariot's own figure may count its scythes already.
        if impact and impact != usual and not (impact == f"{usual}+1" and "scythes" in unit.get("gear", ())):
            unit["impact_hits"] = impact
            if draft.mount and not draft.crew:
                unit["impact_strength"] = unit["mount"]["profile"]["S"]
        if "multiple_wounds" in kit.graded:
            unit["multiple_wounds"] = kit.graded["multiple_wounds"]
        if rules:
            unit["rules"] = list(dict.fromkeys(rules))
        if kit.effects:
            unit["effects"] = kit.effects
        if named := [each["name"] for each in kit.effects if "name" in each]:
            self._assume("effects", _("the rulebook's powers are given to {names}.", names=listed(named)))


def _name(stats: Stats) -> str | None:
    return stats.name[:100].strip() or None


def fitted(notes: list[str]) -> list[str]:
    """Within a unit's limits. A long note goes on in the next."""
    pieces = [
        note[at : at + _LONGEST_NOTE]
        for note in dict.fromkeys(notes)
        for at in range(0, len(note), _LONGEST_NOTE)
    ]
    return pieces[:_MOST_NOTES]
