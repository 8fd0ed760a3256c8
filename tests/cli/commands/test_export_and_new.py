import json

import fracas

WIN, LOSE = " 1 1 6 6 ", " 6 6 1 1 "


def test_exports(cli, tmp_path):
    name = "[red]<b>*x*|[/]"
    cli("duel", "8/4", "8/4", "--dice", WIN + WIN, "--set", f'Hero.name="{name}"')
    assert f"{name} wounds Enemy" in cli("replay", 1).out
    report = cli("export", 1, "--format", "markdown").out
    assert "## Round 2" in report
    assert r"\[red\]\<b\>\*x\*\|\[/\]" in report
    assert cli("export", 1, "--out", tmp_path / "f.json").code == 0
    assert json.loads((tmp_path / "f.json").read_text())["format"] == 2
    assert cli("replay", tmp_path / "f.json").out == cli("replay", 1).out
    assert "exists already" in cli("export", 1, "--out", tmp_path / "f.json").err
    cli("export", 1, "--out", tmp_path / "f.toml")
    assert fracas.load(tmp_path / "f.toml").to_dict()["side"][1]["fighter"][0]["wounds"] == 4


def test_a_starter_is_sound_and_the_schema_knows_its_keys(cli, tmp_path):
    cli("new", "gamebook", "--out", tmp_path / "mine.toml")
    assert "Ogre, Wolf" in cli("check", tmp_path / "mine.toml").out
    assert "stamina" in cli("schema", "gamebook").json["$defs"]["Fighter"]["required"]
    assert "landing-party" in cli("examples").out
    assert "Captain" in cli("examples", "landing-party").out
