"""Makes a unit's table of a draft, and notes each thing that it has to assume."""

from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.plugins.importer import Recruit, merged
from fracas.core.scenario.spelling import shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.arms import add_arms, add_commands_arms
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.from_packs import FromPacks, packs_of
from fracas.systems.regiment.importing.kit import Kit
from fracas.systems.regiment.importing.saves import add_saves
from fracas.systems.regiment.importing.stats import Stats, dice_in
from fracas.systems.regiment.importing.troop_types import add_troop_type, rides_monster, troop_type
from fracas.systems.regiment.packs.library import Packs, is_known
from fracas.systems.regiment.phrasebook import _
from fracas.systems.regiment.scenario.items import forget_what_is_gone, give, left_out_note, members_of
from fracas.systems.regiment.scenario.units import Mixed

_CHARIOT_MOVEMENT = 8  # a horse's, where the list has nothing to draw it
_LANCE = 3  # its width. A1.2
_MOST_NOTES, _LONGEST_NOTE = 100, 1000


def outfit(draft: Draft) -> Recruit:
    builder = _TableBuilder(draft, packs_of(draft))
    table = builder.table()
    return Recruit(
        table, spare={"unsaid": builder.unsaid}, irrelevant=list(dict.fromkeys(builder.kit.irrelevant))
    )


def champion_of(champion: Stats, like: Json, notes: list[str]) -> Json:
    """He goes by his unit's name, since lists give the same one to many champions."""
    profile = champion.profile(notes)
    return {"profile": profile | ({} if "A" in profile else {"A": like.get("A", 1)})}


class _TableBuilder:
    def __init__(self, draft: Draft, packs: Packs) -> None:
        self.draft, self.packs, self.notes = draft, packs, [*draft.doubts, *draft.notes]
        self.unit: Json = {"name": draft.name, "models": draft.models}
        self.kit = Kit(packs, left_out=list(draft.left_out), notes=self.notes)
        self.steed, self.champion = self.kit.beside(), self.kit.beside()

    def table(self) -> Json:
        self.unit = unit = self.parts()
        kit = self.kit
        self._army()
        if left_out := list(dict.fromkeys(name[:_LONGEST_NOTE] for name in kit.left_out)):
            unit["left_out"] = left_out[:_MOST_NOTES]
            self.notes.insert(0, left_out_note(unit["left_out"]))
        return {**unit, "notes": fitted(self.notes)}

    def parts(self) -> Json:
        """Its table, without the report."""
        draft, unit, kit = self.draft, self.unit, self.kit
        for item in draft.items:
            kit.add_item(item)
        for rule in draft.rules:
            kit.add_rule(rule, draft.rule_texts.get(rule, ""))
        kit.add_names(draft.unread)
        self._profiles()
        if draft.character:
            unit["character"] = True
        # A leader who was bought as one of the models is a champion too, though not of the command.
        is_led = (draft.champion or "champion" in draft.command) and self._has_champion()
        unit["command"] = [each for each in draft.command if each != "champion" or is_led]
        self._mixed()
        self._nature()
        self._from_packs()
        self._check_profile()
        self.kind = add_troop_type(unit, draft, kit)
        add_arms(unit, draft, kit, self.kind)
        add_commands_arms(unit, draft, kit, self.champion)
        add_saves(unit, draft, kit)
        self._rules()
        if draft.mixed and self.kind not in ("ogre", "monster"):
            unit["models"] += draft.mixed.models
        whole = _without_blanks(merged(unit, draft.given))
        forget_what_is_gone(whole)
        return whole

    def _from_packs(self) -> None:
        """The packs write into the table, and the kit then goes on from what they made of it."""
        draft, unit, kit = self.draft, self.unit, self.kit
        for item in draft.champion_items:
            self.champion.add_item(item)
        unit["gear"], unit["rules"] = list(dict.fromkeys(kit.gear)), list(dict.fromkeys(kit.rules))
        packs = FromPacks(unit, draft, self.packs, kit)
        packs.give(kit.found)
        packs.give(self.steed.found, "mount")
        packs.give(self.champion.found, "champion")
        packs.give_rows(troop_type(unit, draft, unit["rules"])[0])
        self.unsaid = packs.unsaid
        kit.gear, kit.rules, kit.effects = (unit.pop(key, []) for key in ("gear", "rules", "effects"))
        if draft.special_attacks and any(each.get("on") == "its turn to strike" for each in kit.effects):
            unit["profile"]["A"] = 0
            for told in (self.notes, draft.doubts):
                told.remove(draft.special_attacks)

    def _army(self) -> None:
        army = self.packs.army
        if is_known(army):
            self.unit["army"] = army[:100]
        elif army:
            self.kit.assume(
                "army", _("no pack is for {army}, so it has no army-wide rules.", army=shown(army))
            )
        else:
            self.kit.assume("army", _("the list gives none, so it has no army-wide rules."))

    def _mixed(self) -> None:
        """The second kind is outfitted as a unit is, and the unit answers for its items."""
        if not (draft := self.draft.mixed):
            return
        draft.army, draft.origin = self.packs.army, self.draft.origin
        builder = _TableBuilder(draft, packs_of(draft))
        try:
            table = builder.parts()
        except InputError as error:
            self.draft.mixed = None
            self.kit.left_out.append(draft.name)
            self.kit.assume("mixed", f"{draft.name}: {error}")
            return
        self.unit["mixed"] = {
            key: table[key] for key in table if key in Mixed.model_fields and key != "items"
        }
        for name, changes in table.get("applied", {}).items():
            give(self.unit, name, {})
            self.unit["applied"][name] += [f"mixed.{each}" for each in changes]
        self.kit.left_out += builder.kit.left_out
        self.kit.irrelevant += builder.kit.irrelevant
        self.notes += [f"mixed: {note}" for note in builder.notes if not note.startswith("base:")]

    def _has_champion(self) -> bool:
        if self.draft.character or rides_monster(self.unit):
            self.kit.left_out.append(_("its champion"))
            self.draft.champion_items.clear()
            return False
        if self.draft.champion:
            like = self.unit.get("crew", self.unit)["profile"]
            self.unit["champion"] = champion_of(self.draft.champion, like, self.notes)
        else:
            self.kit.assume("champion", _("the list gives him no profile, so he has one Attack more."))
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
            for item in draft.mount_items:
                self.kit.add_item(item)
        if draft.crew and not draft.mount:
            self.kit.assume("mount", _("the list has no profile for what draws it, so no beast attacks."))
        if draft.machine:
            self.notes.append(_("Its crew fight, and the machine itself is left out."))

    def _check_profile(self) -> None:
        profile = self.unit["profile"]
        if "W" in profile and not self.draft.trooper.has("W") and not self.draft.crew:  # a pack gave it
            profile |= {key: 0 for key in ("WS", "S", "I", "A") if key not in profile}
        missing = [key for key in ("WS", "S", "T", "W", "I", "A", "Ld") if key not in profile]
        if missing and not self.draft.crew:
            raise InputError(_("the list gives it no {keys}", keys=", ".join(missing)))

    def _count(self, key: str, count: int | None) -> None:
        # Several Attacks are one large beast's, or the whole crew's.
        likely = 2 if self.unit[key]["profile"].get("A") in (1, 2) else 1
        self.unit[key]["count"] = count or likely
        if not count:
            self.kit.assume(key, _("the list gives no count, so {value} is assumed.", value=likely))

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
        if words.PUSHED(mount.name):  # it goes at the pace of those who push it
            profile |= {
                key: self.unit["profile"][key]
                for key in ("M", "Ld")
                if key not in profile and key in self.unit["profile"]
            }
        if draft.crew:
            self._count("mount", draft.mount_count)
        elif draft.models > 1 and profile.get("W", 1) > 1:
            profile["W"] = 1
            self.kit.assume(
                "mount", _("only a lone rider's mount has wounds of its own, so these are cavalry.")
            )
        own = self.steed
        for item in draft.mount_items:
            (own if own.is_in_packs(item) else self.kit).add_item(item)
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
        for key in own.graded.keys() & {"impact_hits", "unit_strength"}:  # which are the whole model's
            self.kit.graded.setdefault(key, own.graded.pop(key))
        self.kit.left_out += [f"{key} {figure} ({mount.name})" for key, figure in own.graded.items()]
        if own.rules:
            table["rules"] = list(dict.fromkeys(own.rules))

    def _steed(self, mount: Stats, own: Kit) -> None:
        """A steed's save is a bonus to its rider's, and "+2" is for barding or else for a thick skin."""
        barded = "barding" in self.kit.gear
        doubled = mount.cells.get("save") == "+2" and not (barded and words.BARDED(mount.name))
        if (doubled or words.THICK_SKINNED(mount.name)) and "thick-skinned" not in own.rules:
            own.rules.append("thick-skinned")
            self.kit.assume("mount", _("{name} is taken to be thick-skinned.", name=mount.name))
        profile = self.unit["mount"]["profile"]
        # Spanish data gives a barded steed a profile of its own, and R7.2 would slow it again.
        is_slowed = words.BARDED(mount.name) and not words.LIGHT_BARDING(mount.name)
        if barded and mount.in_cm and is_slowed and "M" in profile:
            profile["M"] += 1
            note = _("the list's Movement allows for barding, so M is {value} before it.", value=profile["M"])
            self.kit.assume("mount", note)

    def _nature(self) -> None:
        """Lists often leave out that a unit is undead or daemonic."""
        draft, rules = self.draft, self.kit.rules
        if not draft.army or {"undead", "daemonic"}.intersection(rules):
            return
        tags = (draft.name, *draft.rules, *draft.categories)
        names = (draft.name, (draft.crew or draft.trooper).name)
        if words.UNDEAD_ARMY(draft.army) and not words.ALIVE(*tags) and not words.HIRED(*tags):
            rules.append("undead")
            self.kit.assume(
                "rules",
                _("the list does not say so, but a unit of {army} is taken to be undead.", army=draft.army),
            )
        elif "unbreakable" not in rules and (
            words.DAEMONS_RULE(*draft.rules)
            or words.DAEMON(*names)
            or (words.CHAOS_ARMY(draft.army) and words.CHAOS_DAEMON(*names))
        ):
            rules.append("daemonic")
            self.kit.assume("rules", _("the list does not say so, but it is taken to be daemonic."))

    def _rules(self) -> None:
        draft, unit, kit = self.draft, self.unit, self.kit
        rules, draft_rules = kit.rules, [words.look_up(each, words.RULES) for each in draft.rules]
        if "skirmishers" in draft_rules and "skirmishers" in rules and draft.origin.is_built:
            self.kit.assume(
                "rules",
                _("it is taken to skirmish, though lists show that rule even where it is only an option."),
            )
        if (regeneration := kit.graded.get("regeneration")) and 2 <= regeneration <= 6:
            rules[:] = [each for each in rules if each != "regeneration"]
            kit.effects.append({"regeneration": regeneration})
        impact = kit.graded.get("impact_hits") or (draft.crew and dice_in(draft.trooper.cells.get("A", "")))
        usual = "D3" if self.kind == "light chariot" else "D6" if self.kind == "chariot" else None
        # R9.5. A chariot's own figure may count its scythes already.
        has_own = "impact_hits" in unit or any("impact_hits" in each for each in kit.effects)
        if (
            impact
            and not has_own
            and impact != usual
            and not (impact == f"{usual}+1" and "scythes" in unit.get("gear", ()))
        ):
            unit["impact_hits"] = impact
            if draft.mount and not draft.crew:
                unit["impact_strength"] = unit["mount"]["profile"]["S"]
        if "multiple_wounds" in kit.graded:
            unit["multiple_wounds"] = kit.graded["multiple_wounds"]
        if rules:
            unit["rules"] = list(dict.fromkeys(rules))
        if kit.effects:
            unit["effects"] = kit.effects
        given = (rule for each in kit.effects for rule in each.get("rules", ()))
        if "lance formation" in (*rules, *given) and draft.models >= _LANCE and "width" not in draft.given:
            unit["width"] = _LANCE
            self.kit.assume("width", _("it is taken to be in Lance formation, which is 3 wide."))
        if kit.missile_rules and "missile" in unit:
            rules = [*unit["missile"].get("rules", ()), *kit.missile_rules]
            unit["missile"] = unit["missile"] | {"rules": list(dict.fromkeys(rules))}


def _without_blanks(table: Json) -> Json:
    """What the packs looked at, and left empty."""
    for member in reversed(members_of(table)):
        for key in [key for key, value in member.items() if value in ([], {})]:
            del member[key]
    return table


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
