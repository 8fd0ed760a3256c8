"""Fracas as a user gets it: built into a wheel, and installed far from the checkout."""

import json
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

from helpers import TESTS
from serving import Server, environment


def needed(requirements, extras, found):
    for each in map(Requirement, requirements):
        applies = not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in ("", *extras))
        if applies and (key := (each.name, frozenset(each.extras))) not in found:
            found.add(key)
            needed(distribution(each.name).requires or (), each.extras, found)
    return found


def install(folder):
    """Only the declared dependencies are linked in, so an undeclared one fails, and no network is needed."""
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=TESTS.parent,
        check=True,
    )
    venv.create(folder / "venv", symlinks=True)
    paths = sysconfig.get_paths("venv", {"base": folder / "venv"})
    python = Path(paths["scripts"], "python")
    subprocess.run(
        [*pip, "--python", python, "install", "--no-deps", "--no-index", *folder.glob("*.whl")], check=True
    )
    project = tomllib.loads((TESTS.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for name, _extras in needed(project["dependencies"], (), set()):
        package = distribution(name)
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (link := Path(paths["purelib"], top)).exists():
                link.symlink_to(package.locate_file(top))
    return Path(paths["scripts"], "fracas")


def test_the_wheel_gives_odds_plays_and_serves(tmp_path):
    command = install(tmp_path)

    def run(*arguments):
        env = environment(tmp_path / "home")
        return subprocess.run(
            [command, *arguments], cwd=tmp_path, env=env, capture_output=True, check=True
        ).stdout

    examples = json.loads(run("examples", "--json"))["examples"]
    for name in {each["system"]: each["name"] for each in examples}.values():
        assert json.loads(run("play", name, "--auto", "--seed", "1", "--json"))["finished"]
    assert "Qui gagne" in run("odds", "cave-drake", "--lang", "fr").decode()
    with Server(tmp_path, command=[command]) as server:
        page = server.http.get("/", headers={"accept-language": "es"}).text
        assert "DESTREZA" in page
        assert server.http.get("/static/serve.js").status_code == 200
        assert server.http.get("/fights/1").status_code == 200
        assert (
            server.http.post("/api/odds", content=run("examples", "cave-drake")).json()["method"] == "exact"
        )
