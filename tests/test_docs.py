"""The examples in the README and the manual are run as they are written."""

import re
import shlex
import tomllib

import pytest

import fracas
from helpers import TESTS

PAGES = [TESTS.parent / "README.md", *sorted((TESTS.parent / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_work_and_its_links_lead_somewhere(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "console")).splitlines():
        if line.startswith("$ fracas "):
            run = cli(*shlex.split(line, comments=True)[2:])
            assert run.code == 0, (line, run.err)
    for code in blocks(page, "python"):
        exec(code, {})
    for text in blocks(page, "toml"):
        if "system" in (data := tomllib.loads(text)):
            assert fracas.load(data).system == data["system"]
    for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists(), link
