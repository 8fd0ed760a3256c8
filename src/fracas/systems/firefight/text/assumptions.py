"""What the odds of a firefight take for granted."""

from collections.abc import Iterator

from fracas.core.language import listed
from fracas.core.scenario.model import noted
from fracas.core.scenario.spelling import find
from fracas.systems.firefight.phrasebook import _
from fracas.systems.firefight.setup import Fighter, Setup
from fracas.systems.firefight.text import terms


def assumptions(setup: Setup) -> list[str]:
    fighters, rules = setup.fighters, setup.rules
    notes = [_("The game gives no numbers for its dice and bonuses: these odds rest on house rules.")]
    if any(each.crew for each in fighters):
        notes.append(_("All that a crew does is a house rule (F10)."))
    notes += _tactics(setup)
    if unplaced := [f.name for f in fighters if "at" not in f.sheet.model_fields_set and not f.ship]:
        notes.append(_("No position is given for {names}: 0, 0 is assumed.", names=listed(unplaced)))
    if not rules.scale.knows_metres:
        text = _(
            "1 {unit} has no size here, so the default move, step and reach, in metres, count as 0.",
            unit=rules.unit,
        )
        notes.append(text)
    for each in fighters:
        notes += [*_skills(each), *_silent_guns(each)]
    return notes + noted(each.sheet for each in fighters)


def _tactics(setup: Setup) -> Iterator[str]:
    by_tactic: dict[str, list[str]] = {}
    for each in setup.fighters:
        if each.guns and not _gunners(each) and len(setup.teams[1 - each.side]) > 1:
            by_tactic.setdefault(terms.targeting()[each.tactics.target], []).append(each.name)
    if by_tactic:
        usual, *others = sorted(by_tactic, key=lambda tactic: -len(by_tactic[tactic]))
        tactics = [usual, *(_("{tactic} for {names}", tactic=t, names=listed(by_tactic[t])) for t in others)]
        yield _(
            "Choice of target: {tactics}. The key tactics.target changes it.", tactics=_("; ").join(tactics)
        )
    if setup.rules.options.default_tactics == "simple":
        yield _("By default, a fighter dodges and spends protection only to survive.")
    else:
        yield _(
            "By default, a fighter uses nearby cover, holds actions for a better shot, "
            "and dodges and spends protection only to survive."
        )
    if all(each.tactics.morale == "fight on" for each in setup.fighters):
        yield _("Nobody flees or surrenders. The key tactics.morale changes that.")


def _gunners(ship: Fighter) -> list[Fighter]:
    return [each for each in ship.crew if "gunner" in each.sheet.station]


def _skills(fighter: Fighter) -> Iterator[str]:
    sheet, who = fighter.sheet, fighter.name
    weapons = [] if _gunners(fighter) else [fighter.body.sheet.weapon[each.slot] for each in fighter.guns]
    wanted = [skill for each in weapons if (skill := fighter.skill_for(each))]
    wanted += [fighter.skill_at(each) for each in sheet.station if each != "gunner"]
    for skill in dict.fromkeys(wanted):
        if not find(skill, sheet.skills):
            yield _("{who} has no bonus in {skill}.", who=who, skill=skill)
    # A crew has skills for when it is on foot.
    for skill in () if fighter.ship else sheet.skills:
        if not any(find(each, [skill]) for each in wanted):
            yield _("No weapon of {who} uses the skill {skill}.", who=who, skill=skill)


def _silent_guns(ship: Fighter) -> Iterator[str]:
    if gunners := _gunners(ship):
        manned = {weapon.slot for each in gunners for weapon in each.guns}
        for weapon in ship.weapons:
            if weapon.slot not in manned:
                yield _("No gunner mans {item} of {who}, so it never fires.", item=weapon.name, who=ship.name)
