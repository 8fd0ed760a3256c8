"""Each special rule and weapon is one record, from which everything else about it comes."""

import ast
import inspect
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fracas
import regiment_tables
from fracas.systems.regiment import SYSTEM
from fracas.systems.regiment.hooks import Names, Record, SpecialRule
from fracas.systems.regiment.special_rules import SPECIAL_RULES
from fracas.systems.regiment.weapons import WEAPONS
from helpers import TESTS
from systems.regiment.parade import charge, hero, play, unit

NEW_RULE = '''

@special_rule("daunting", "intimidant", "intimidante", in_kernel=True)
class Daunting(SpecialRule):
    """Enemies who touch him lose an Attack."""

    flags = (Flag("gloating", Names("Gloating", "Triomphant", "Triunfante")),)

    def touching_enemy_strikes(self, blow):
        blow.extra_attacks -= 1

    def after_result(self, table, end):
        return end.flags | {"gloating"} if end.won else end.flags
'''
USE_IT = """
import json
from fracas.core.language import speaking
from fracas.core.scenario.checked import game_of
from fracas.systems.regiment import SYSTEM
from fracas.systems.regiment.importing import glossary
from systems.regiment.parade import Played, hero, table, unit

scenario = table(unit("A", 30), hero("B", "A", rules=["intimidant"]), unit("X", A=2))
played = Played(scenario)
saved = played.fight.to_dict()["rounds"][1]["scenario"]
with speaking("es"):
    labels = SYSTEM.display.keywords()["daunting"], SYSTEM.display.labels()["gloating"]
print(json.dumps([
    sum(played.dice("X: hits")),
    [unit.get("gloating") for side in saved["side"] for unit in side["unit"]],
    labels,
    glossary.look_up("Intimidante", glossary.RULES),
    game_of(scenario).kernel() is None,
]))
"""


def test_a_new_rule_with_contact_and_state_is_one_record(tmp_path):
    shutil.copytree(Path(fracas.__file__).parent, tmp_path / "fracas")
    with (tmp_path / "fracas/systems/regiment/special_rules/rulebook.py").open("a", encoding="utf-8") as file:
        file.write(NEW_RULE)
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, TESTS)))}
    run = subprocess.run([sys.executable, "-c", USE_IT], env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    # Five models have two Attacks each, and the three that touch the hero lose one.
    assert json.loads(run.stdout) == [7, [True, None, None], ["intimidante", "Triunfante"], "daunting", True]


class Daunting(SpecialRule):
    def touching_enemy_strikes(self, blow):
        blow.extra_attacks -= 1


@pytest.mark.parametrize(("file", "weapon", "attacks"), [(1, "hand weapon", 3), (3, "spear", 7)])
def test_only_those_in_base_contact_are_touched(monkeypatch, file, weapon, attacks):
    """A hero on the corner touches two of the five. Spears behind the three in the middle lose nothing."""
    monkeypatch.setitem(SPECIAL_RULES, "shambling", Daunting(Names("shambling", "", ""), False))
    blue = unit("A"), hero("B", "A", rules=["shambling"], file=file)
    assert sum(play(*blue, unit("X", weapon=weapon), charge("A", "X")).dice("X: hits")) == attacks


def test_the_manuals_tables_are_those_of_the_records():
    page = regiment_tables.PAGE.read_text(encoding="utf-8")
    assert page == regiment_tables.rewritten(page), "run tools/regiment_tables.py"


def test_a_record_that_reads_the_first_round_says_so():
    """Or else the kernel would fight that round as any other."""
    for name, record in (SPECIAL_RULES | WEAPONS).items():
        kinds = [kind for kind in type(record).__mro__ if issubclass(kind, Record)]
        reads = any(".first_round" in inspect.getsource(kind) for kind in kinds)
        assert record.minds_first_round == reads, name


def test_no_step_or_rule_names_a_special_rule():
    words_of_events = {"fear", "regeneration", "shambling"}
    for folder in ("steps", "rules", "geometry", "setup", "saving", "kernel"):
        for module in (SYSTEM.folder / folder).glob("*.py"):
            nodes = ast.walk(ast.parse(module.read_bytes()))
            words = {node.value for node in nodes if isinstance(node, ast.Constant)}
            assert not words & (SPECIAL_RULES.keys() - words_of_events), module
