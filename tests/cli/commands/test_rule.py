import pytest

from fracas.systems import system_names


def rules(cli, *arguments):
    return cli("rule", *arguments, "--json").json["rules"]


def test_a_number_gives_its_line_a_section_its_rules_and_nothing_every_game(cli):
    [line] = rules(cli, "r13.2")
    assert (line["system"], line["number"]) == ("regiment", "R13.2")
    assert cli("rule", "R13.2").out.split() == ["R13.2", *line["text"].split()]
    assert line in rules(cli, "R13")
    assert {each["number"].partition(".")[0] for each in rules(cli, "R13")} == {"R13"}
    assert {each["system"] for each in rules(cli)} == set(system_names())


def test_an_unknown_number_gets_a_suggestion(cli):
    run = cli("rule", "R13.99")
    assert (run.code, run.out, "Did you mean" in run.err) == (2, "", True)


@pytest.mark.parametrize(("language", "word"), [("en", "rule"), ("fr", "règle"), ("es", "regla")])
def test_a_prompt_prints_a_rule_and_its_help_says_so(cli, language, word):
    out = cli("duel", "8/4", "8/4", "--my-dice", "--lang", language, typed=f"{word} R13.2\n?\n").out
    assert cli("rule", "R13.2", "--lang", language).out in out
    assert "`fracas rule" in out
    assert cli("export", 1).json["journal"] == []
