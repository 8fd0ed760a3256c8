"""What pyproject.toml declares is what the code imports, at versions that constraints.txt pins."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from helpers import TESTS

ROOT = TESTS.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
LINUX = {"sys_platform": "linux", "platform_machine": "x86_64"}
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}
ARM_MAC = {"sys_platform": "darwin", "platform_machine": "arm64"}


def names(lines):
    return {canonicalize_name(Requirement(line).name) for line in lines}


def imported(*folders):
    """The distributions whose modules are imported anywhere under these folders."""
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    own = {"fracas", *(part.removesuffix(".py") for path in paths for part in path.relative_to(ROOT).parts)}
    providers, modules = packages_distributions(), set()
    for path in paths:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    found = set()
    for module in modules:
        top = module.partition(".")[0]
        if top == "arro3":  # a namespace, with a distribution for each package in it
            found.add(module)
        elif top in providers or top not in own:
            found |= set() if top in sys.stdlib_module_names else set(providers.get(top, [top]))
    return names(found) - {"fracas"}


def applying(lines, platform):
    return [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(platform)]


def pins(platform):
    pinned = applying((ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines(), platform)
    versions = {canonicalize_name(each.name): str(each.specifier).removeprefix("==") for each in pinned}
    assert len(versions) == len(pinned)
    return versions


def test_the_source_imports_just_what_is_declared():
    assert imported("src") == names(PROJECT["dependencies"] + EXTRAS["cluster"])


def test_the_tests_and_tools_import_only_what_is_declared():
    assert imported("tests", "tools") <= names(PROJECT["dependencies"] + EXTRAS["dev"])


@pytest.mark.parametrize("platform", [LINUX, INTEL_MAC, ARM_MAC])
def test_each_dependency_is_pinned_within_its_bounds(platform):
    versions = pins(platform)
    for each in applying(PROJECT["dependencies"] + EXTRAS["cluster"] + EXTRAS["dev"], platform):
        assert versions[canonicalize_name(each.name)] in each.specifier, each


@pytest.mark.parametrize(("platform", "allowed"), [(LINUX, True), (ARM_MAC, True), (INTEL_MAC, False)])
def test_only_an_intel_mac_is_held_to_a_numba_that_has_wheels_there(platform, allowed):
    bounds = [each.specifier for each in applying(PROJECT["dependencies"], platform) if each.name == "numba"]
    assert all("0.62.1" in each for each in bounds)
    assert all("0.63.0" in each for each in bounds) == allowed
