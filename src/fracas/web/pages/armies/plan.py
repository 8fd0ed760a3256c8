"""The battle plan between two kept armies: what to do, and a grid whose cells open their fights."""

from collections.abc import Iterator
from functools import lru_cache

from markupsafe import Markup

from fracas.analysis.batch.runner import Runner
from fracas.analysis.batch.tasks import Request as Wishes
from fracas.analysis.odds import Progress
from fracas.analysis.plan.matchups import USUAL, Matchup, Result, Scorer
from fracas.analysis.plan.matrix import parties_of
from fracas.analysis.plan.plan import Planning
from fracas.core.language import _
from fracas.reading.charge import Party
from fracas.service import kept_armies
from fracas.service.army_store import KeptArmy
from fracas.web.pages.armies.pairing import both, choice_of_armies
from fracas.web.routing import Page, Request, Update, Work, address, fingerprint, job, page
from fracas.web.views.armies import armies_of
from fracas.web.views.live import filled_by, live, stop_button
from fracas.web.views.markup import Content, tag
from fracas.wording import heat, plans


@page("/armies/{id}/plan/{id}")
def plan(request: Request, ours: int, theirs: int) -> Page:
    both(request, ours, theirs)
    key = fingerprint(*(armies_of(request).open(number) for number in (ours, theirs)))
    waiting = tag("p", "note", _("Working out the odds…"))
    content = (
        tag("div", "page-heading", tag("h1", "", _("Battle plan")), stop_button()),
        tag(
            "div",
            "column plan",
            choice_of_armies(request, "plan", ours, theirs),
            live("to-do", address(f"/armies/{ours}/plan/{theirs}/work", key=key), "card", waiting),
            filled_by("to-do", "grids", "column"),
            filled_by("to-do", "answers", "gallery"),
        ),
    )
    return Page(_("Battle plan"), content)


@job("/armies/{id}/plan/{id}/work")
def work(request: Request, ours: int, theirs: int) -> Work:
    return Work(_plan, tuple(armies_of(request).open(number) for number in (ours, theirs)))


@lru_cache(2)
def _runner(_ours: KeptArmy, _theirs: KeptArmy) -> Runner:
    """It knows the fights that it has run, so a player who opens one and comes back does not wait again."""
    return Runner(Wishes())


def _plan(progress: Progress, ours: KeptArmy, theirs: KeptArmy) -> Iterator[Update]:
    one, other = kept_armies.deployed(ours), kept_armies.deployed(theirs)
    units, enemies = parties_of(one), parties_of(other)

    def grids(results: list[Result]) -> Content:
        return [_grid(ours.id, theirs.id, enemies, results, charging) for charging in (True, False)]

    def under_way(work: str, share: float) -> Content:
        return tag("label", "inline", tag("progress", max=1, value=f"{share:.2f}"), plans.work_labels()[work])

    with _runner(ours, theirs) as runner:
        planning, scorer, results = (
            Planning(one, other, runner, progress),
            Scorer(one.rules, runner, progress),
            [],
        )
        for done, unit in enumerate(units, 1):  # a first look, which fills the grid a row at a time
            row = [Matchup((unit,), enemy, charging) for enemy in enemies for charging in (True, False)]
            results += scorer.results(row, USUAL, (0, 1))
            yield Update.of(
                to_do=under_way("matrix", done / (len(units) + 1)), grids=grids(results), answers=None
            )
        found = planning.begin()
        first, by_unit = _section(plans.what_to_do(found)), _section(plans.unit_by_unit(found.matrix))
        assumed = (tag("p", "note", each.text) for each in plans.assumed(found.matrix))
        yield Update.of(
            to_do=(first, assumed),
            grids=grids(found.matrix.results),
            answers=_cards(by_unit, under_way("characters", 0.5)),
        )
        found = planning.complete(found)
    sections = map(_section, (plans.hard_enemies(found), plans.characters(found), plans.frontages(found)))
    scoring = one.rules.planner().scoring_notes([*one.members, *other.members])
    notes = tag(
        "ul", "notes", (tag("li", "", each) for each in (*scoring, *plans.method_notes(found.matrix)))
    )
    yield Update.of(answers=_cards(by_unit, *sections, notes))


def _cards(*contents: Content) -> Content:
    return [tag("section", "card", each) for each in contents if each]


def _section(section: plans.Section) -> Content:
    lines = [tag("li", "within" if depth else "", text) for text, depth in section.lines]
    return [tag("h2", "", section.title), tag("ul", "plain answers", lines)] if lines else None


def _grid(ours: int, theirs: int, enemies: list[Party], results: list[Result], charging: bool) -> Markup:
    own = [each for each in results if each.matchup.charging == charging]
    heads = (tag("th", "", tag("span", "", plans.name_of(each)), scope="col") for each in enemies)
    rows = (
        tag(
            "tr",
            "",
            tag("th", "", plans.name_of(own[first].matchup.ours[0]), scope="row"),
            (_cell(ours, theirs, each) for each in own[first : first + len(enemies)]),
        )
        for first in range(0, len(own), len(enemies))
    )
    return tag(
        "section",
        "card",
        tag("h2", "", _("You charge") if charging else _("They charge")),
        tag("p", "note", _("Victory points that you win, less those that you lose. Tap a fight to open it.")),
        tag("div", "scrolls", tag("table", "heat", tag("tr", "", tag("td"), heads), rows), tabindex=0),
    )


def _cell(ours: int, theirs: int, result: Result) -> Markup:
    unit, enemy = result.matchup.ours[0].names[0], result.matchup.enemy.names[0]
    if not result.matchup.charging:
        ours, theirs, unit, enemy = theirs, ours, enemy, unit
    net, plus_or_minus, margin = ("?" if result.failed else plans.points(result)).partition("±")
    fight = address(f"/armies/{ours}/charge/{theirs}", unit=unit, enemy=enemy)
    about = _("{unit} into {enemy}", unit=unit, enemy=enemy)
    shown = tag("a", "", net, tag("small", "", plus_or_minus + margin), href=fight, title=about)
    return tag("td", f"heat{heat.heat(result)}", shown)
