"""A catalogue's options: those that a unit cannot do without, and notes of the rest."""

from dataclasses import replace

from fracas.core.language import listed
from fracas.core.plugins.importer import Entry
from fracas.core.scenario.spelling import fold, shown
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.selections import Selections, is_body, is_troops, stats_in, stats_of
from fracas.systems.regiment.phrasebook import _

_MOST_NEEDED = 3  # more are alternatives, among which Fracas cannot choose


def with_needed_options(unit: Entry) -> Entry:
    """A catalogue may leave even a unit's own models, or a rider's only mount, as options."""
    if not (needed := _needed(unit)):
        return unit

    def taking(entry: Entry) -> Entry:
        return replace(
            entry,
            children=[
                *map(taking, entry.children),
                *(_taken(each) for each in entry.offers if each in needed),
            ],
            offers=[each for each in entry.offers if each not in needed],
        )

    taken = taking(unit)
    names = listed([shown(each.name) for each in needed])
    if any(fold(each.name) == fold(unit.name) and each.points == unit.points for each in needed):
        taken.points = 0  # the entry only wraps a model of its own name, and repeats its price
    taken.doubts = [*unit.doubts, _("It is given {names}, which the catalogue only offers.", names=names)]
    return taken


def _taken(offer: Entry) -> Entry:
    return replace(offer, kind="model") if stats_of(offer) and not words.MOUNTS(offer.group) else offer


def _needed(unit: Entry) -> list[Entry]:
    offers = [
        offer
        for each in unit.walk()
        for offer in each.offers
        if not words.COMMAND(offer.group, offer.name) and not words.DETACHMENT(offer.group)
    ]
    mounts = [each for each in offers if words.MOUNTS(each.group) and is_troops(each)]
    offers = [each for each in offers if not words.MOUNTS(each.group)]
    chosen = stats_in(unit)
    if chosen and len(mounts) == 1 and not any(each.has("M") or is_body(each) for each in chosen):
        return mounts
    if words.CHARACTER(*unit.categories):
        return [] if chosen else [each for each in offers if each.kind == "model"][:1]
    models = [each for each in offers if each.kind == "model"]
    troops = [each for each in offers if is_troops(each)]
    if not chosen:
        return models[:1] or (troops if len(troops) <= _MOST_NEEDED else [])
    own = [each for each in models if words.PACK(each.name) or words.likeness(each.name, unit.name) > 0.9]
    if own and not any(each.kind == "model" or each.number > 1 for each in unit.walk()):
        return own[:1]
    if any(fold(each.name) == fold(unit.name) for each in chosen):
        return []
    return [each for each in troops if any(fold(own.name) == fold(unit.name) for own in stats_of(each))][:1]


def note_options(selections: Selections, draft: Draft) -> None:
    counted = selections.counted
    if counted and not draft.machine:
        most = counted[0].most if len(counted) == 1 else None
        if most is None:
            draft.notes.append("models: " + _("a catalogue gives no size, so this is the least allowed."))
        elif most > counted[0].number:
            draft.notes.append(
                "models: "
                + _("a catalogue gives no size, so this is the least allowed; the most is {most}.", most=most)
            )
    offered = selections.offered
    if command := [offered[role].name for role in ("champion", "standard", "musician") if role in offered]:
        draft.notes.append("command: " + _("on offer and not taken: {names}.", names="; ".join(command)))
    if options := _options(selections):
        draft.notes.append("gear: " + _("on offer and not taken: {names}.", names="; ".join(options)))
    draft.notes.append(
        _(
            "From a catalogue: it has only what is compulsory or the default, and "
            "changes that depend on other choices are not made."
        )
    )


def _options(selections: Selections) -> list[str]:
    """Without magic items, which are many, or what only the champion may take."""
    owners = [each for each in selections.entries if each not in selections.apart]
    offers = [offer for each in owners for offer in each.offers if offer not in selections.offered.values()]
    return list(
        dict.fromkeys(
            each.name
            for each in offers
            if not words.MAGIC(each.group, each.name) and not words.WRAPPER(fold(each.name))
        )
    )
