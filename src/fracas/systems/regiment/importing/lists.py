"""The units of a roster or a catalogue."""

from collections.abc import Iterator
from dataclasses import replace

from fracas.core.army import check_size
from fracas.core.errors import InputError
from fracas.core.events import Json
from fracas.core.importing import BuiltList, Entry, Force, Muster, Recruit
from fracas.core.spelling import fold, shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.outfit import champion_of, fitted, outfit
from fracas.systems.regiment.importing.phrasebook import _
from fracas.systems.regiment.importing.roles import Casting
from fracas.systems.regiment.importing.selections import is_troops, stats_of


def muster_of(built: BuiltList) -> Muster:
    muster, skipped, unresolved = Muster(), [], []
    check_size(sum(len(force.entries) for force in built.forces))
    for force in built.forces:
        shared = [rule for each in force.entries if words.ARMY_RULES(each.name) for rule in each.rules]
        notes = list(built.notes)
        if force.rules and not built.is_catalogue:
            rules = {"army": force.army or "-", "names": "; ".join(force.rules)}
            notes.append(_("Rules that are listed for {army} as a whole are left out: {names}.", **rules))
        muster.warnings += notes
        for entry in (unit for each in force.entries for unit in _units(each, built.is_catalogue)):
            try:
                if is_troops(entry):
                    recruit = _recruit(entry, force, shared, built.is_catalogue, muster)
                    recruit.table["notes"] = fitted([*recruit.table["notes"], *notes])
                    muster.recruits.append(recruit)
                elif entry.unresolved:
                    unresolved.append(entry.name)
                elif entry.kind in ("unit", "model") or any(each.points for each in entry.walk()):
                    raise InputError(_("the list gives it no profile"))
                else:
                    skipped.append(entry.name or "?")
            except InputError as error:
                muster.leave_out(shown(entry.name), error)
        check_size(len(muster.recruits))
    if unresolved:
        muster.warnings.append(
            _("These are described in another file, and are left out: {names}.", names="; ".join(unresolved))
        )
    if skipped:
        muster.warnings.append(
            _("These are not troops, and are left out: {names}.", names="; ".join(dict.fromkeys(skipped)))
        )
    for key in ("general", "battle_standard"):
        _keep_one(key, muster)
    return muster


def _units(entry: Entry, is_catalogue: bool) -> Iterator[Entry]:
    """An entry without its detachments, and then each of them."""
    detached: list[Entry] = []

    def pruned(parent: Entry) -> Entry:
        own: list[Entry] = []
        has_models = any(each.kind == "model" for each in parent.children)
        for child in parent.children:
            (detached if _is_detachment(child, has_models) else own).append(child)
        offers = [each for each in parent.offers if not words.DETACHMENT(each.group)]
        return replace(parent, children=[pruned(child) for child in own], offers=offers)

    yield pruned(entry)
    for each in () if is_catalogue else detached:
        yield from _units(each, is_catalogue)


def _is_detachment(child: Entry, among_models: bool) -> bool:
    if words.DETACHMENT(child.group, child.name):
        return is_troops(child)
    # BattleScribe itself writes no groups: there, it is a regiment inside another that has its own models.
    return (
        child.kind != "model"
        and any(each.kind == "model" for each in child.children)
        and among_models
        and any(stats.has("WS", "T", "W") for each in child.walk() for stats in stats_of(each))
        and not words.CREW(child.name)
    )


def _recruit(
    entry: Entry, force: Force, army_rules: list[str], is_catalogue: bool, muster: Muster
) -> Recruit:
    casting = Casting(entry)
    draft = casting.draft(force.army or "-")
    draft.left_out += army_rules
    draft.doubts += [doubt for each in casting.entries for doubt in each.doubts]
    draft.given["points"] = round(sum(each.points for each in casting.entries), 2)
    if entry.label:
        draft.notes.insert(0, _("In the list it is called {name}.", name=shown(entry.label)))
    spare: Json = {}
    if len(casting.counted) == 1 and casting.counted[0].number == draft.models > 0 and not draft.crew:
        spare["points_each"] = casting.counted[0].points / draft.models
    if is_catalogue:
        _describe_choices(casting, draft)
    table = outfit(draft)
    if casting.offered_champion:
        try:
            spare["champion"] = champion_of(casting.offered_champion, table.get("crew", table)["profile"], [])
        except InputError as error:
            table["notes"] = fitted([*table["notes"], f"{casting.offered_champion.name}: {error}"])
    muster.warnings += [f"{entry.name}: {doubt}" for doubt in draft.doubts]
    return Recruit(table, aliases=[entry.label] if entry.label else [], spare=spare)


def _describe_choices(casting: Casting, draft: Draft) -> None:
    if casting.counted and not draft.machine:
        most = casting.counted[0].most if len(casting.counted) == 1 else None
        if most is None:
            draft.notes.append("models: " + _("a catalogue gives no size, so this is the least allowed."))
        elif most > casting.counted[0].number:
            draft.notes.append(
                "models: "
                + _("a catalogue gives no size, so this is the least allowed; the most is {most}.", most=most)
            )
    command = [
        casting.offered[role] for role in ("champion", "standard", "musician") if role in casting.offered
    ]
    if command:
        draft.notes.append(
            "command: "
            + _("on offer and not taken: {names}.", names="; ".join(each.name for each in command))
        )
    if options := options_of(casting):
        draft.notes.append("gear: " + _("on offer and not taken: {names}.", names="; ".join(options)))
    draft.notes.append(
        _(
            "From a catalogue: it has only what is compulsory or the default, and "
            "changes that depend on other choices are not made."
        )
    )


def options_of(casting: Casting) -> list[str]:
    """Without magic items, which are many, or what only the champion may take."""
    owners = [each for each in casting.entries if each not in casting.apart]
    offers = [offer for each in owners for offer in each.offers if offer not in casting.offered.values()]
    return list(
        dict.fromkeys(
            each.name
            for each in offers
            if not words.MAGIC(each.group, each.name) and not words.WRAPPER(fold(each.name))
        )
    )


def _keep_one(key: str, muster: Muster) -> None:
    """Allied forces may each have one, and a side has one only."""
    holders = [each.table for each in muster.recruits if each.table.get(key)]
    for table in holders[1:]:
        del table[key]
        note = _("a side has only one, and that is taken to be {name}.", name=holders[0]["name"])
        table["notes"] = fitted([*table["notes"], f"{key}: {note}"])
