"""The static site in Chromium, served from this machine, beside `fracas serve`. It needs `make site`."""

import shutil
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from playwright.sync_api import sync_playwright

import fracas

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from browsing import HAS_SNAPSHOT, SITE, StaticServer, go
from serving import Server, until

ANY_ODDS = "#headline:not([data-stale]) .contender"
FINAL_ODDS = "#headline:not([data-stale]) .final"
SINCE_RUNTIME = "(performance.now() - performance.getEntriesByName('fracas runtime')[0].startTime) / 1000"
EXAMPLES = ("cave-drake", "heros-challenge", "depot-raid")


def until_shown(page, began, selector):
    page.wait_for_selector(selector, state="attached")
    return perf_counter() - began


def visit(page, address):
    began = perf_counter()
    page.goto(address)
    return until_shown(page, began, ANY_ODDS)


def example(page, title):
    """The seconds to a first estimate, and to the last word."""
    go(page, "/")
    page.wait_for_selector("html:not([data-held]) .gallery")
    began = perf_counter()
    page.locator("button.example", has_text=title).first.click()
    page.wait_for_url("**/scenarios/*")
    return until_shown(page, began, ANY_ODDS), until_shown(page, began, FINAL_ODDS)


def rows():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder)) as server,
        StaticServer(SITE) as site,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        static, served = (browser.new_context(locale="en").new_page() for _host in range(2))
        static.set_default_timeout(120_000)
        for name in ("The first visit", "A later visit"):
            seconds = visit(static, site.url)
            after = static.evaluate(SINCE_RUNTIME)
            until(lambda: static.evaluate(HAS_SNAPSHOT), 120)
            static.goto("about:blank")
            yield (
                f"{name}, to the first odds",
                f"{seconds:.1f} s, of which {after:.1f} s once Python runs",
                "",
                "",
            )
        visit(static, site.url)
        visit(served, server.url)
        for name in EXAMPLES:
            title = fracas.load(name).title
            (first, last), (_first, beside) = example(static, title), example(served, title)
            times = f"{last:.1f} s, with an estimate after {first:.1f} s"
            yield f"The odds of `{name}`", times, f"{beside:.1f} s", f"{last / beside:.1f}"


if __name__ == "__main__":
    for row in rows():
        print("|", " | ".join(row), "|", flush=True)
