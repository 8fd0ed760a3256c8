import os
import shutil

import pytest

from serving import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Chromium is not on PATH, or named by CHROMIUM"
        )
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens an address in a new browser. Its scripts must raise nothing, and it must ask no other site."""
    contexts, faults = [], []

    def open_(address, width=1280, **options):
        context = browser.new_context(viewport={"width": width, "height": 844}, **{"locale": "en"} | options)
        contexts.append(context)
        context.set_default_timeout(60_000)
        page, site = context.new_page(), "/".join(address.split("/")[:3]) + "/"
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on(
            "request",
            lambda asked: asked.url.removeprefix("blob:").startswith(site) or faults.append(asked.url),
        )
        page.goto(address)
        page.wait_for_selector("html[data-link=up]")
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []
