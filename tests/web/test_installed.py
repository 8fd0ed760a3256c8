"""The static site on a phone that has visited it once: offline, killed, in two tabs, full and updated."""

import re
import shutil
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import Error, expect

import fracas
from browsing import (
    HAS_SNAPSHOT,
    StaticServer,
    Visitor,
    arrive,
    card,
    expect_odds,
    expect_prompt,
    go,
    moves_on,
    open_fight,
    press,
    prompt_id,
    saved_fight,
    take_the_usual,
)
from helpers import gamebook
from serving import until

pytestmark = pytest.mark.xdist_group("installed site")

DUEL = gamebook([(10, 12)], [(8, 12)])
CACHES = "caches.keys()"
# The index is written last, so the blocks before it have to be taken back.
FILL_THE_DISK = """() => {
    const put = IDBObjectStore.prototype.put;
    self.isFull = true;
    IDBObjectStore.prototype.put = function (value, key) {
        if (self.isFull && key === "index") throw new DOMException("", "QuotaExceededError");
        return put.call(this, value, key);
    };
}"""


class Phone(Visitor):
    """A browser whose storage is in a folder, and so outlives it."""

    def __init__(self, launch, profile):
        super().__init__(None)
        self._launch, self._profile = launch, profile
        self.switch_on()

    def switch_on(self):
        self.context = self._launch(self._profile)
        self._contexts = [self.context]

    def tab(self, address, **options):
        return self.open_in(self.context, address, **options)

    def kill(self):
        """With no chance to write anything more, as when a phone is short of memory."""
        own = []
        for each in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if f"--user-data-dir={self._profile}" in each.cmdline():
                    own += [each, *each.children(recursive=True)]
        assert own
        for each in own:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        with suppress(Error):
            self.context.close()


@pytest.fixture(scope="module")
def launch(chromium_path, playwright):
    size = {"width": 390, "height": 844}
    return lambda profile: playwright.chromium.launch_persistent_context(
        profile, executable_path=chromium_path, viewport=size, locale="en"
    )


@pytest.fixture(scope="module")
def host(built_site, tmp_path_factory):
    folder = shutil.copytree(built_site, tmp_path_factory.mktemp("host") / "fracas")
    with StaticServer(folder) as running:
        running.folder = folder
        yield running


@pytest.fixture(scope="module")
def first_visit(launch, host, tmp_path_factory):
    """The browser's storage after it, and the address of the fight that was begun."""
    with Phone(launch, profile := tmp_path_factory.mktemp("profile")) as phone:
        page = phone.tab(host.url)
        open_fight(page, fracas.Fight(DUEL, seed=1))
        until(lambda: page.evaluate(HAS_SNAPSHOT), 180)
        phone.context.new_cdp_session(page).send("Network.clearBrowserCache")
        return profile, page.url


@pytest.fixture
def phone(launch, host, first_visit, tmp_path):
    profile, fight = first_visit
    with Phone(launch, shutil.copytree(profile, tmp_path / "profile", symlinks=True)) as own:
        own.fight = fight
        yield own
    host.is_down = False


def tap_dice(page, faces):
    asked = prompt_id(page)
    for face in faces:
        press(page.locator(".pad"), face)
    moves_on(page, asked)


def dice_given(page):
    return ["".join(map(str, entry["value"]["faces"])) for entry in saved_fight(page)["journal"]]


def state(page, name):
    return page.locator(f".states [lang=en] [data-state={name}]")


def test_with_no_network_it_starts_and_is_killed_with_no_answer_lost(phone, host):
    host.is_down = True
    page = phone.tab(phone.fight)
    assert page.evaluate(HAS_SNAPSHOT), "a snapshot that will not start is thrown away"
    for faces in ("65", "12", "34"):
        tap_dice(page, faces)
    phone.kill()

    phone.switch_on()
    page = phone.tab(phone.fight)
    assert dice_given(page) == ["65", "12", "34"]
    go(page, "/")
    for name, scores in (("Hero", ("10", "2", "")), ("Enemy", ("8", "2", ""))):
        for label, score in zip(("SKILL", "STAMINA", "LUCK"), scores, strict=True):
            card(page, name).get_by_label(label).fill(score)
    expect_odds(page, 861 / 1171)  # of the 1296 rolls, the hero wins 861 and loses 310


def test_a_second_tab_says_so_and_can_take_over(phone):
    first = phone.tab(phone.fight)
    second = phone.tab(phone.fight, ready="[lang=en] [data-state=elsewhere][data-now]")
    tap_dice(first, "65")
    press(second, "Use it here")
    expect(state(first, "elsewhere")).to_be_visible()
    expect(first.locator(".prompt")).to_have_count(0)
    arrive(second, "/fights/")
    assert dice_given(second) == ["65"]

    # On plain HTTP a browser has no locks. The later tab then has the data, and the earlier writes no more.
    phone.context.add_init_script("delete Navigator.prototype.locks")
    third = phone.tab(phone.fight)
    press(second, "Roll for me")
    expect(state(second, "elsewhere")).to_be_visible()
    tap_dice(third, "12")
    assert dice_given(third) == ["65", "12"]


def test_an_answer_that_cannot_be_stored_is_not_shown_as_taken(phone):
    page = phone.tab(phone.fight)
    asked = prompt_id(page)
    for worker in page.workers:
        worker.evaluate(FILL_THE_DISK)
    press(page, "Roll for me")
    expect(page.get_by_text("could not store it")).to_be_visible()
    expect_prompt(page, asked)
    assert dice_given(page) == []
    for worker in page.workers:
        worker.evaluate("() => void (self.isFull = false)")
    tap_dice(page, "65")
    assert dice_given(page) == ["65"]

    # A store of a later format cannot be opened at all.
    page.evaluate("new Promise((done) => (indexedDB.open('fracas', 999).onsuccess = () => done()))")
    page.reload()
    expect(state(page, "unsaved")).to_be_visible()
    go(page, "/")
    press(page, "Play")
    arrive(page, "/fights/")
    take_the_usual(page)


def test_it_can_be_installed_and_an_update_loses_nothing(phone, host, built_site):
    page = phone.tab(phone.fight)
    tools = phone.context.new_cdp_session(page)
    assert tools.send("Page.getAppManifest")["errors"] == []
    assert tools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
    tap_dice(page, "65")
    press(page.locator(".pad"), "3")

    (old,) = (each.name for each in host.folder.iterdir() if each.is_dir())
    try:
        (host.folder / old).rename(host.folder / "next")
        for path in filter(lambda each: each.is_file(), host.folder.iterdir()):
            path.write_bytes(path.read_bytes().replace(old.encode(), b"next"))
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # the player comes back to it
        expect(state(page, "update")).to_be_visible()
        host.is_down = True
        with page.expect_event("load"):
            press(page, "Use it now")
        arrive(page, "/fights/")
    finally:
        shutil.rmtree(host.folder)
        shutil.copytree(built_site, host.folder)
    expect(page.locator("script[type=module]")).to_have_attribute("src", re.compile("^next/"))
    assert [name.split()[-1] for name in page.evaluate(CACHES)] == ["next"]
    tap_dice(page, "4")
    assert dice_given(page) == ["65", "34"]
