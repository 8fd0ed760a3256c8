"""What the browser tests share: a plain web host, a watchful browser, and a player's usual gestures."""

import json
import re
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from helpers import TESTS

SITE = TESTS.parent / "site"
HAS_SNAPSHOT = """async () => {
    const address = document.querySelector("link[rel=icon]").href.replace("icon.svg", "snapshot.bin");
    return !!navigator.serviceWorker.controller && !!(await caches.match(address));
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def handle(self):
        if not self.server.is_down:
            with suppress(ConnectionError):  # a browser may hang up
                super().handle()

    def log_message(self, *_said):
        pass


class StaticServer(ThreadingHTTPServer):
    """Serves a folder as a subfolder of a site, with no special header."""

    is_down = False

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Quiet, directory=folder.parent))
        self.url = f"http://127.0.0.1:{self.server_port}/{folder.name}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)


class Visitor:
    """The scripts of its pages must raise nothing, and must ask no other site."""

    def __init__(self, browser):
        self._browser, self._contexts, self._faults = browser, [], []

    def open(self, address, width=1280, **options):
        context = self._browser.new_context(
            viewport={"width": width, "height": 844}, **{"locale": "en"} | options
        )
        self._contexts.append(context)
        return self.open_in(context, address)

    def open_in(self, context, address, ready="html[data-link=up]"):
        context.set_default_timeout(90_000)
        page, site, fault = context.new_page(), "/".join(address.split("/")[:3]) + "/", self._faults.append
        page.faults = self._faults
        page.on("pageerror", lambda error: fault(error))
        page.on("dialog", lambda dialog: fault(dialog))
        page.on(
            "console", lambda said: re.search("Security Policy|Traceback", said.text) and fault(said.text)
        )
        context.on(
            "request", lambda asked: asked.url.removeprefix("blob:").startswith(site) or fault(asked.url)
        )
        page.goto(address)
        page.wait_for_selector(ready)
        return page

    def start_afresh(self, page):
        page.set_viewport_size({"width": 390, "height": 844})
        go(page, "/")
        page.wait_for_selector(".gallery")
        page.get_by_role("link", name="English").click()
        page.wait_for_selector("html[lang=en]:not([data-held])")

    def check(self):
        faults = list(self._faults)
        self._faults.clear()
        assert faults == []

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        for context in self._contexts:
            context.close()
        self.check()


def go(page, address):
    """As a link would, on either host."""
    page.evaluate(
        "(href) => { const a = document.body.appendChild(Object.assign(document.createElement('a'), {href}));"
        "a.click(); a.remove(); }",
        address,
    )
    arrive(page, re.escape(address) + "$")


def arrive(page, address):
    """Gives the number that the address ends with."""
    expect(page).to_have_url(re.compile(address))
    page.wait_for_selector("html[data-link=up]")
    return page.url.partition("?")[0].rpartition("/")[2]


def press(within, name):
    """A button, or a link that looks like one."""
    button, link = (within.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
    button.or_(link).first.click()


def card(page, name):
    return page.get_by_role("group", name=name, exact=True)


def give_file(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    content = json.dumps(content).encode() if isinstance(content, dict) else content
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def set_up(page, scenario):
    """From the start page."""
    give_file(page, "Open a file", "scenario.json", scenario)
    return arrive(page, "/scenarios/")


def open_fight(page, fight):
    """From the start page."""
    give_file(page, "Open a file", "fight.json", fight.to_dict())
    return arrive(page, "/fights/")


def downloaded(page, button="Download"):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path()


def saved_fight(page):
    press(page, "More")
    record = json.loads(downloaded(page, "Saved fight").read_bytes())
    press(page, "Close")
    page.wait_for_selector("dialog", state="detached")
    return record


def prompt_id(page):
    return page.get_attribute("[data-prompt]", "data-prompt")


def expect_prompt(page, wanted):
    expect(page.locator("[data-prompt]")).to_have_attribute("data-prompt", wanted)


def moves_on(page, asked):
    page.wait_for_selector(f'[data-prompt="{asked}"]', state="detached")


def take_the_usual(page):
    asked = prompt_id(page)
    page.locator(".prompt .primary, .prompt .usual").click()
    moves_on(page, asked)


def expect_odds(page, chance):
    figure = page.locator("#headline:not([data-stale]):has(.final) .contender.side-0 strong")
    expect(figure).to_contain_text(f"{100 * chance:.1f}%")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
