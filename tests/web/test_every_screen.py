"""Every screen, in French and in Spanish, shows no English and none of a file's keys."""

import json
from importlib import import_module
from pkgutil import iter_modules

import pytest

from battle_lists import hero, troops
from fracas.core.language import _, language, speaking
from fracas.reading.scenarios import from_mapping
from fracas.web import pages
from fracas.web.routing import ROUTES
from walker import Screen, Walker

# Words that English shares with each language, and the names of other programs.
ALLOWED = {"fr": "change charges new obstacles recharge recruit score scores", "es": "dice has new recruit"}

TROOPER = {
    "defence": 6,
    "life": 1,
    "initiative": 1,
    "weapon": [{"name": "Zz", "aim": 8, "damage": 2, "range": 9}],
}
SKIRMISH = {
    "system": "firefight",
    "side": [
        {"name": name, "fighter": [{"name": name, "at": [x, 0], **TROOPER}]} for x, name in enumerate("AB")
    ],
}
DUEL = {
    "system": "gamebook",
    "side": [
        {"name": name, "fighter": [{"name": name, "skill": 8, "stamina": 4, "luck": 7}]} for name in "AB"
    ],
}
# With no width, base or weapon in use, so that the import has notes to make.
ROWS = "Name,Models,M,WS,BS,S,T,W,I,A,Ld,Equipment,Points\nAa,2,4,3,3,3,3,1,3,1,7,halberd; spear; Zzz,20\n"
ARMY = {"system": "regiment", "name": "Bb", "unit": [troops("Cc", 2, 20, A=0), hero("Dd", 50, A=0)]}


def as_file(data):
    return {"Xx.json": json.dumps(data).encode()}


def play(walker, fight, topic, moves=3):
    """A few moves, every dialog, and then the whole log."""
    for _move in range(moves):
        if any("/roll?" in each for each in fight.buttons):
            fight = walker.press(fight, "roll")
    walker.follow(fight, topic)
    walker.press(walker.go(f"{fight.address}/ruling"), "form")
    ended = walker.press(walker.go(f"{fight.address}/more"), "finish")
    walker.go(f"{ended.address}/ruling")


def examples(walker):
    """To save time, each language opens every other one. A test of the catalogues covers the rest."""
    openings = [each for each in walker.go().buttons if "/example?" in each]
    for opening in openings[language() == "es" :: 2]:
        walker.go("/", opening)
    walker.go("/", "/adventures/example?name=night-at-the-yards")


def starters(walker):
    for opening in walker.go().buttons:
        if opening.startswith("/adventures/new?"):
            walker.go("/", opening)
        elif opening.startswith("/scenarios/new?"):
            walker.follow(form := walker.go("/", opening), opening)
            play(walker, walker.press(form, "play"), opening)
            mistype(walker, form)


def mistype(walker, form):
    """The boxes of the first combatant, filled with nonsense and then left blank."""
    for typed in ("zz", ""):
        for box in form.boxes[:8]:
            walker.call(box, "/nowhere", value=typed)
        assert walker.go(form.address).problems


def adventures(walker):
    run = {"system": "gamebook", "side": DUEL["side"][:1], "encounter": DUEL["side"][1:]}
    form = walker.go("/", "/scenarios/open", files=as_file(run))
    walker.work(form)
    walker.work(walker.press(form, "wish", best="on"))
    walker.follow(fight := walker.press(form, "play"), "adventure")
    walker.follow(walker.press(walker.go(f"{fight.address}/more"), "finish"), "adventure, at its end")
    walker.follow(
        walker.go("/", "/adventures/begin?system=gamebook", skill="9", stamina="9", luck="9"), "sheet"
    )


def small_fights(walker):
    for scenario in (DUEL, SKIRMISH):
        form = walker.go("/", "/scenarios/open", files=as_file(scenario))
        walker.work(form)
        fight = walker.press(form, "play")
        while not any("/choose?" in each for each in fight.buttons):
            fight = walker.press(fight, "roll")
        walker.work(fight)
    walker.press(fight, "choose", answer="zzz", refused=True)
    walker.work(walker.go(form.address, f"{form.address}/vary", place='[2, "life"]'))
    shared = walker.go(form.address.replace("/scenarios/", "/shared/from/"))
    walker.go("/saved", "/shared/follow", link=shared.shared)


def armies(walker):
    walker.follow(walker.go("/", "/armies/add", files={"Xx.csv": ROWS.encode()}), "army")
    walker.follow(walker.go("/", "/armies/add", files=as_file(ARMY)), "armies")
    walker.go("/armies/1", "/armies/1/set", unit="Aa", key="width", value="0", refused=True)
    walker.work(walker.go("/armies/1/plan/2"))
    walker.work(charge := walker.go("/armies/1/charge/2?unit=Aa&enemy=Cc"))
    walker.work(form := walker.press(charge, "set-up"))
    walker.press(form, "unfold")
    walker.press(walker.go("/", "/scenarios/open", files={"Xx.csv": ROWS.encode()}), "enlist")


@pytest.mark.parametrize("code", ["fr", "es"])
def test_no_screen_shows_english_or_code(tmp_path, monkeypatch, code):
    monkeypatch.setenv("FRACAS_CORES", "1")
    walker = Walker(tmp_path, code, ALLOWED[code].split())
    with speaking(code):
        for walk in (examples, starters, adventures, small_fights, armies):
            walk(walker)
        walker.follow(walker.go())
    assert walker.faults == {}
    for section in iter_modules(pages.__path__):
        import_module(f"{pages.__name__}.{section.name}")
    assert walker.visited == {(kind, each.pattern) for kind in ("page", "job") for each, _f in ROUTES[kind]}


@pytest.mark.parametrize(
    "html",
    ["<p>Your fights</p>", '<a title="Undo"></a>', "<p>weapon: épée</p>", "<p>ajoutez un [[contact]]</p>"],
)
def test_the_walk_notices(tmp_path, html):
    walker = Walker(tmp_path, "fr")
    walker.read_out("/", f"<p>Vos combats</p>{html}")
    assert list(walker.faults) == Screen(html).texts


@pytest.mark.parametrize("code", ["fr", "es"])
def test_the_word_shown_for_a_score_restored_in_full_can_be_typed(code):
    with speaking(code):
        run = {
            "system": "gamebook",
            "side": DUEL["side"][:1],
            "encounter": [{"name": "C", "change": {"luck": _("full")}}],
        }
    assert from_mapping(run).to_dict()["encounter"][0]["change"] == {"luck": "full"}
