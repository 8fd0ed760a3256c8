"""Shares a unit's upgrades and rules out among its troopers, its mount, its champion and any second kind."""

import re
from dataclasses import replace

from fracas.core.plugins.importer import Entry
from fracas.core.scenario.spelling import fold
from fracas.systems.regiment.importing import glossary as words
from fracas.systems.regiment.importing.draft import Draft
from fracas.systems.regiment.importing.selections import Selections, is_beast
from fracas.systems.regiment.importing.stats import Stats
from fracas.systems.regiment.packs.names import mentions


def share_out(selections: Selections, draft: Draft) -> None:
    for entry in selections.entries:
        line = list(selections.line(entry))
        draft.selections += [entry.name] * (selections.champion_entry not in line)
        draft.rule_texts |= entry.rule_texts
        if selections.champion_entry in line:
            draft.champion_items += _items(selections, entry, draft)
            draft.champion_items += map(Entry, entry.rules) if entry in selections.parts else ()
        elif owner := next((each for each in line if each in selections.apart), None):
            _set_apart(selections, entry, owner, draft)
        elif any(each in selections.bearers for each in line[1:]) and words.gear_in(entry.name)[1]:
            draft.bearers_gear += words.gear_in(entry.name)[0]
        elif selections.steeds.intersection(line):
            draft.mount_rules += entry.rules if entry in selections.parts else ()
            for item in _items(selections, entry, draft):
                if _is_hide(item.name):
                    draft.mount_rules.append(item.name)
                else:
                    draft.mount_items.append(item)
        else:
            for kind in _kinds_with(selections, entry, draft):
                kind.rules += entry.rules if entry in selections.parts else ()
                kind.items += _items(selections, entry, draft)
    names = [each.name for each in selections.steeds] + ([draft.mount.name] if draft.mount else [])
    if words.BARDED(*names) and not words.UNBARDED(*names):
        draft.items.append(Entry("barding"))


def _set_apart(selections: Selections, entry: Entry, owner: Entry, draft: Draft) -> None:
    """Models that are hidden in a unit or attached to it count only as a pack explains them."""
    if entry is owner and entry not in selections.parts:
        draft.unread.append(entry.name if entry.number == 1 else f"{entry.number} × {entry.name}")


def _kinds_with(selections: Selections, entry: Entry, draft: Draft) -> list[Draft]:
    """What a mixed unit has as a whole is both kinds', unless the second are handlers."""
    if not (second := draft.mixed):
        return [draft]
    line = list(selections.line(entry))
    labels = [text for each in line for text in (each.name, each.group)]
    is_firsts = any(each in selections.counted for each in line) or mentions(labels, [draft.trooper.name])
    if selections.behind.intersection(line) or (mentions(labels, [second.name]) and not is_firsts):
        return [second]
    is_driven = (
        draft.machine
        or words.HANDLER(second.name)
        or (is_beast(draft.trooper) and not is_beast(second.trooper))
    )
    return (
        [draft]
        if is_firsts or is_driven or any(each in selections.bearers for each in line)
        else [draft, second]
    )


def _items(selections: Selections, entry: Entry, draft: Draft) -> list[Entry]:
    if entry in selections.parts:
        # Gear may be no more than a profile on the unit.
        profiles = [each for each in entry.profiles if not Stats.of(each)]
        return [
            Entry(each.name, profiles=[each]) for each in profiles if not _is_bonus(each.name, draft.mount)
        ]
    line = list(selections.line(entry))
    wrappers = [each.name * (each is not entry and words.WRAPPER(words.bare(each.name))) for each in line]
    shelves = [part for each, name in zip(line, wrappers, strict=True) for part in (name, each.group) if part]
    # Nested numbers are totals, so ten models with a rune each have ten.
    copies = max(1, entry.number // max(1, selections.parent[entry].number))
    return [replace(entry, group="::".join(reversed(shelves)), number=copies)]


def _is_bonus(name: str, mount: Stats | None) -> bool:
    """Some data has an armour profile for the point that any mount gives."""
    return bool(mount and (words.likeness(name, mount.name) > 0.85 or fold(name) in ("mount", "mounted")))


def _is_hide(name: str) -> bool:
    return words.SCALY_SKIN(re.sub(r"[0-9+]", "", words.bare(name)))
