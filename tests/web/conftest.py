import os
import shutil

import pytest

from browsing import SITE, StaticServer, Visitor
from serving import Server


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests that share the static page run in one process, so that Python starts once for them."""
    for item in items:
        on_either = getattr(item, "callspec", None) and item.callspec.params.get("page")
        if on_either == "static" or "static_page" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("static page"))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def built_site():
    if not (SITE / "index.html").exists():
        pytest.skip("`make site` has not been run; it needs npm")
    return SITE


@pytest.fixture(scope="session")
def static_site(built_site):
    with StaticServer(built_site) as running:
        yield running


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=90_000)
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def chromium_path():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    return path or pytest.skip("Chromium is not on PATH, or named by CHROMIUM")


@pytest.fixture(scope="session")
def chromium(chromium_path, playwright):
    return playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def visit(chromium):
    """Opens an address in a new browser."""
    with Visitor(chromium) as visitor:
        yield visitor.open


@pytest.fixture(scope="session")
def static_page(chromium, static_site):
    """Python takes seconds to start in a browser, so the tests share one page."""
    with Visitor(chromium) as visitor:
        yield visitor, visitor.open(static_site.url, width=390, has_touch=True)


@pytest.fixture(params=["served", "static"])
def page(request):
    """The start page on each host, on a phone. It may hold the data of other tests."""
    if request.param == "served":
        yield request.getfixturevalue("visit")(
            request.getfixturevalue("server").url, width=390, has_touch=True
        )
        return
    visitor, shared = request.getfixturevalue("static_page")
    visitor.start_afresh(shared)
    yield shared
    visitor.check()
