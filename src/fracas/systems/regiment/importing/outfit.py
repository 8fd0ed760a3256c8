"""Makes a unit's table of a draft, and notes each thing that it has to assume."""

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.language import listed
from fracas.core.plugins.importer import merged
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.kit import Kit
from fracas.systems.regiment.importing.saves import add_saves
from fracas.systems.regiment.importing.stats import Stats, dice_in
from fracas.systems.regiment.importing.troop_types import add_troop_type, rides_monster
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.vocabulary import ARMOURS

_CHARIOT_MOVEMENT = 8  # a horse's, where the list has nothing to draw it
# A unit is taken to use the first of these that it carries: what it paid for, rather than its hand weapon.
_PREFERRED = (
    "lance", "pike", "great weapon", "halberd", "flail", "spear", "morning star", "pair of pistols",
    "two hand weapons", "pistol", "hand weapon",
)  # fmt: skip
_MOST_NOTES, _LONGEST_NOTE = 100, 1000


def outfit(draft: Draft) -> Json:
    return _TableBuilder(draft).table()


def champion_of(champion: Stats, like: Json, notes: list[str]) -> Json:
    """He goes by his unit's name, since lists give the same one to many champions."""
    profile = champion.profile(notes)
    return {"profile": profile | ({} if "A" in profile else {"A": like.get("A", 1)})}


class _TableBuilder:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.notes = draft, [*draft.doubts, *draft.notes]
        self.unit: Json = {"name": draft.name, "models": draft.models}
        self.kit = Kit(left_out=list(draft.left_out), notes=self.notes)

    def table(self) -> Json:
        draft, unit, kit = self.draft, self.unit, self.kit
        for item in draft.items:
            kit.add_item(item)
        for rule in draft.rules:
            kit.add_rule(rule, draft.rule_texts.get(rule, ""))
        self._profiles()
        self.kind = add_troop_type(unit, draft, kit)
        self._weapons()
        add_saves(unit, draft, kit)
        self._nature()
        self._rules()
        self._handlers()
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
        if self.draft.character or rides_monster(self.unit):
            self.kit.left_out.append(_("its champion"))
            return False
        if self.draft.champion:
            like = self.unit.get("crew", self.unit)["profile"]
            self.unit["champion"] = champion_of(self.draft.champion, like, self.notes)
        else:
            self._assume("champion", _("the list gives him no profile, so he has one Attack more."))
        return True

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
        elif draft.crew and not profile.get("M"):
            told = {"name": draft.trooper.name, "key": "M", "cell": profile.get("M", "-")}
            profile["M"] = _CHARIOT_MOVEMENT
            self.notes.append(
                _(
                    "{name} has {key} {cell} in the list, and {value} stands in for it.",
                    value=profile["M"],
                    **told,
                )
            )
        elif "M" not in profile:
            profile["M"] = 0
            self.notes.append(
                _("The list gives {name} no {keys}, so 0 is assumed.", name=draft.name, keys="M")
            )
        if not draft.mount:
            self.kit.left_out += [
                _("{name}, which is for its mount", name=each) for each in self.kit.mount_rules
            ]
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
            own.add_rule(rule, draft.rule_texts.get(rule, ""))
        own.rules += [*own.mount_rules, *self.kit.mount_rules]
        if not draft.crew and not rides_monster(self.unit):
            self._steed(mount, own)
        if rides_monster(self.unit):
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
        elif own.scaly:
            self.kit.left_out.append(f"{own.scaly} ({mount.name})")
        self.kit.left_out += [f"{key} {figure} ({mount.name})" for key, figure in own.graded.items()]
        if own.rules:
            table["rules"] = list(dict.fromkeys(own.rules))

    def _steed(self, mount: Stats, own: Kit) -> None:
        """A steed's save is a bonus to its rider's, and "+2" is for barding or else for a thick skin."""
        barded = "barding" in self.kit.gear
        doubled = mount.cells.get("save") == "+2" and not (barded and words.BARDED(mount.name))
        if (doubled or words.THICK_SKINNED(mount.name)) and "thick-skinned" not in own.rules:
            own.rules.append("thick-skinned")
            self._assume("mount", _("{name} is taken to be thick-skinned.", name=mount.name))
        profile = self.unit["mount"]["profile"]
        # Spanish data gives a barded steed a profile of its own, and R7.2 would slow it again.
        if barded and mount.in_cm and words.BARDED(mount.name) and "M" in profile:
            profile["M"] += 1
            note = _("the list's Movement allows for barding, so M is {value} before it.", value=profile["M"])
            self._assume("mount", note)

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

    def _nature(self) -> None:
        """Lists often leave out that a unit is undead or daemonic."""
        draft, rules = self.draft, self.kit.rules
        if not draft.army or {"undead", "daemonic"}.intersection(rules):
            return
        tags = (draft.name, *draft.rules, *draft.categories)
        names = (draft.name, (draft.crew or draft.trooper).name)
        if words.UNDEAD_ARMY(draft.army) and not words.ALIVE(*tags) and not words.HIRED(*tags):
            rules.append("undead")
            self._assume(
                "rules",
                _("the list does not say so, but a unit of {army} is taken to be undead.", army=draft.army),
            )
        elif "unbreakable" not in rules and (
            words.DAEMONS_RULE(*draft.rules)
            or words.DAEMON(*names)
            or (words.CHAOS_ARMY(draft.army) and words.CHAOS_DAEMON(*names))
        ):
            rules.append("daemonic")
            self._assume("rules", _("the list does not say so, but it is taken to be daemonic."))

    def _handlers(self) -> None:
        """Beasts test on their handlers' Leadership."""
        handlers, own = self.draft.handlers, self.unit["profile"].get("Ld", 0)
        if handlers and own < (theirs := handlers.number("Ld") or 0) <= 10:
            self.unit["effects"] = [*self.kit.effects, {"name": _name(handlers), "Ld": theirs - own}]
            note = _("it is taken to use the Ld {value} of {name}.", value=theirs, name=handlers.name)
            self._assume("effects", note)

    def _rules(self) -> None:
        draft, unit, kit = self.draft, self.unit, self.kit
        rules = kit.rules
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
