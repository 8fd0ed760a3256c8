"""What each host owes to every page."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from playwright.sync_api import expect

import fracas
from army_lists import workbook
from browsing import give_file, go, press, set_up
from build_site import LIBRARIES, MOST_BYTES
from fracas.referee.store import Store
from fracas.service.drafts.store import DraftStore
from fracas.service.fights import Fights
from fracas.systems import system_named
from fracas.web.routing import Host
from fracas.web.site import Call, Site
from helpers import TESTS
from serving import Server

INTRUDER = """() => new Promise((done) => {
    const broken = [];
    document.addEventListener("securitypolicyviolation", (event) => {
        if (broken.push(event.effectiveDirective) === 3) done([broken.sort(), window.hasRun ?? false]);
    });
    document.body.append(Object.assign(document.createElement("script"), { text: "window.hasRun = true" }));
    const button = document.body.appendChild(document.createElement("i"));
    button.setAttribute("onclick", "window.hasRun = true");
    button.click();
    fetch("data:,not the site's own").catch(() => {});
})"""


def test_no_script_runs_and_nothing_is_fetched_but_the_sites_own(page):
    assert page.evaluate(INTRUDER) == [["connect-src", "script-src-attr", "script-src-elem"], False]
    page.evaluate("new Promise(requestAnimationFrame)")
    page.faults[:] = [each for each in page.faults if "Security Policy" not in str(each)]


def test_a_spreadsheet_is_read_and_each_language_is_spoken(page):
    rows = [
        ["Name", "Models", "M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"],
        ["Levée", 20, 4, 3, 3, 3, 3, 1, 3, 1, 7],
    ]
    give_file(page, "Open a file", "army.xlsx", workbook(Army=rows))
    expect(page.get_by_text("Levée").first).to_be_attached()
    go(page, "/")
    for language, skill in (("Français", "HABILETÉ"), ("Español", "DESTREZA")):
        page.get_by_role("link", name=language).click()
        expect(page.get_by_label(skill).first).to_be_visible()
        expect(page.locator("#headline .contender").first).to_contain_text(re.compile(r"\d,\d"))


def test_long_odds_refine_in_view_hold_up_no_tap_and_can_be_stopped(page):
    set_up(page, fracas.load("depot-raid").to_dict())
    rough = page.locator("#headline:not([data-stale]):not(:has(.final)) .contender.side-0 strong")
    expect(rough).not_to_have_text(rough.text_content())
    page.get_by_label("Title").fill("While it works")
    expect(page).to_have_title("While it works · Fracas")
    expect(page.locator("html")).to_have_attribute("data-working", "")
    press(page, "Stop")
    expect(page.locator("#headline")).to_contain_text("Stopped.")
    go(page, "/")
    expect(page.locator("#headline .final")).to_be_visible()


def test_what_the_first_release_stored_opens_in_the_pages(tmp_path):
    (tmp_path / "home").mkdir()
    for name, dump in (("fights", "store"), ("scenarios", "scenarios")):
        with closing(sqlite3.connect(tmp_path / "home" / f"{name}.sqlite")) as database:
            database.executescript((TESTS / "fixtures" / f"format-1-{dump}.sql").read_text(encoding="utf-8"))
    shown = {
        "/": ["You / The enemy", "Ambush at the landing pad", "Adventurer"],
        "/fights/1": ["Hero", "data-prompt"],
        "/scenarios/1": ["Three crew against four aliens", "Captain"],
        "/scenarios/2": ["Tyren"],
        "/scenarios/3": ["Marauders", "Marshal"],
        "/scenarios/4/import": ["Spears"],
    }
    with Server(tmp_path) as server:
        for address, texts in shown.items():
            reply = server.http.get(address)
            assert (reply.status_code, [each for each in texts if each not in reply.text]) == (200, []), (
                address
            )


def test_an_action_that_is_sent_again_is_done_once_and_leads_to_the_same_page(tmp_path):
    site = Site(Host(Fights(Store(tmp_path)), DraftStore(tmp_path)))
    new = "/scenarios/new?system=gamebook"
    first, again, other = (site.answer(Call(page="/", do=new, id=id))["address"] for id in "aab")
    assert "/" != first == again != other


def test_the_site_is_small_and_ships_the_licences_of_what_it_bundles(built_site):
    assert sum(each.stat().st_size for each in built_site.rglob("*")) <= MOST_BYTES == 12_000_000
    (path,) = built_site.glob("*/licences.txt")
    assert path.relative_to(built_site).as_posix() in (built_site / "index.html").read_text(encoding="utf-8")
    text = path.read_text(encoding="utf-8-sig").lower().replace("_", "-")
    for name in (*LIBRARIES, "pydantic-core", "fracas"):
        assert re.search(rf"^{name} [\d.]+\n=", text, re.MULTILINE), name
    assert "mozilla public license version 2.0" in text
    assert "python software foundation license" in text


def test_the_static_site_weighs_plays_and_keeps_a_duel_in_firefox(static_site):
    path = os.environ.get("FIREFOX") or shutil.which("firefox-esr")
    if not path:
        pytest.skip("firefox-esr is not on PATH, or named by FIREFOX")
    command = ["node", TESTS / "web" / "firefox.js", path, static_site.url]
    seen = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    duel = fracas.load(system_named("gamebook").display.quick())
    assert seen["odds"].startswith(f"{100 * fracas.odds(duel).wins['Hero']:.1f}%")
    assert seen["reloaded"] == seen["second"]
