"""The adventure sheet, and carrying on after a fight, with no browser."""

import re

import pytest

import fracas
from fracas.referee.referee import Referee
from fracas.web.site import Call
from playing import Player, words

HERO = {"name": "Ann", "skill": 10, "stamina": 18, "luck": 9}
ORC = {"name": "Orc", "skill": 10, "stamina": 2}


def duel(hero=HERO, **more):
    sides = [{"name": "Us", "fighter": [hero]}, {"name": "Them", "fighter": [ORC]}]
    return fracas.load({"system": "gamebook", "title": "Ford", "side": sides} | more)


class Reader(Player):
    def __init__(self, folder, **typed):
        super().__init__(folder, duel())
        self.press("Fracas").press("Start an adventure")
        self.send(self.part("new-hero"), "Begin", **typed)

    def scores(self):
        boxes = (each for each in self.part("sheet").iter() if each.get("class") == "score")
        return {words(each[0]): "".join(each[1].itertext()) for each in boxes}

    def tap(self, start):
        named = (
            each
            for each in self.page.iter("button")
            if (each.get("aria-label") or words(each)).startswith(start)
        )
        found = next(named)
        assert found.get("disabled") is None
        self.do(found.get("data-do"))
        assert "refusal" not in self.reply
        return self

    def choose(self, answer):
        self.do(f"/fights/{self.reply['watch'][1]}/choose?revision={self.reply['watch'][2]}", answer=answer)
        assert "refusal" not in self.reply
        return self

    def meet(self, **enemy):
        return self.send(self.part("next-enemy"), "Face them", **enemy)


def test_blank_scores_are_rolled(tmp_path):
    reader = Reader(tmp_path, luck=8)
    assert reader.scores()["SKILL"] == "1D6+6"
    reader.roll("3", "4 5")
    assert reader.scores() == {"STAMINA": "21/21", "LUCK": "8/8", "SKILL": "9/9", "Provisions": "10"}
    assert "Who comes next?" in words(reader.page)
    assert "Victory" not in words(reader.page)
    assert "Through every encounter so far" in words(reader.press("Fracas").page)


def test_a_reader_fights_eats_drinks_and_undoes_across_encounters(tmp_path):
    reader = Reader(tmp_path, **HERO, provisions=2, potion="fortune")
    reader.meet(**ORC)
    assert "Next: Orc Orc SKILL 10 · STAMINA 2" in words(reader.part("ahead"))
    reader.choose("go on").roll("6 6", "1 1").choose("no").roll("1 1", "6 6").choose("no")
    for _point in range(3):
        reader.tap("STAMINA: 1 less")
    assert reader.scores()["STAMINA"] == "13/18"
    reader.tap("Eat a meal").tap("Test LUCK").roll("1 2")
    assert reader.scores()["LUCK"] == "8/9"
    reader.tap("Drink for fortune").tap("STAMINA +1")
    expected = {"STAMINA": "18/19", "LUCK": "10/10", "SKILL": "10/10", "Provisions": "1", "Doses": "0"}
    assert reader.scores() == expected
    reader.meet(**ORC)
    assert "Next: Orc 2" in words(reader.part("ahead"))
    while "standings" not in reader.reply["html"]:
        reader.tap("Undo")
    assert (reader.scores()["STAMINA"], reader.scores()["Provisions"]) == ("16/18", "2")
    assert len(reader.host.fights.store.summaries()) == 2  # it, and the duel that a Player starts with


def test_enemies_are_pasted_as_the_book_prints_them(tmp_path):
    reader = Reader(tmp_path, **HERO)
    pasting = [each for each in reader.page.iter("form") if each.find("textarea") is not None]
    reader.send(pasting[0], "Face them", text="WOLF SKILL 6 STAMINA 5\nBEAR SKILL 9 STAMINA 8")
    assert "5/5" in words(reader.part("standings"))
    assert "8/8" in words(reader.part("standings"))


@pytest.mark.parametrize(("typed", "said"), [("", "Fill in “STAMINA”."), ("lots", "STAMINA: ")])
def test_a_bad_score_is_refused_by_its_label(tmp_path, typed, said):
    reader = Reader(tmp_path, **HERO).meet(skill=7, stamina=typed)
    assert reader.reply["refusal"].startswith(said)
    assert Reader(tmp_path, stamina="lots").reply["refusal"].startswith("STAMINA: ")


def test_a_quick_duel_goes_on_as_an_adventure_and_leaves_the_remembered_hero(tmp_path):
    reader = Reader(tmp_path, **HERO).press("Fracas")
    remembered = [each.draft.data for each in reader.host.drafts.kept()]
    referee = Referee(duel({"name": "Ann", "skill": 10, "stamina": 18}))
    reader.number = reader.host.fights.start(referee, {"quick": "quick gamebook"}).id
    reader.go().roll("6 6", "1 1", "1 1", "6 6").tap("Next fight for Us Ann 16/18")
    assert reader.scores()["STAMINA"] == "16/18"
    assert [each.draft.data for each in reader.host.drafts.kept()] == remembered


def test_the_second_side_carries_on_under_a_new_title(tmp_path):
    sides = [
        {"name": "Us", "fighter": [ORC]},
        {"name": "Them", "fighter": [{"name": "Ann", "skill": 10, "stamina": 18}]},
    ]
    player = Player(tmp_path, duel(side=sides, title="Ford (2)"), sides=["Them"])
    player.roll("1 1", "6 6", "6 6", "1 1").press("Next fight for Them Ann 16/18")
    (saved,) = player.host.drafts.listed()
    written = saved.draft.written()
    assert written["title"] == "Ford (3)"
    assert [side["fighter"][0].get("wounds") for side in written["side"]] == [None, 2]
    boxes = {each.get("aria-label"): each for each in player.page.iter("input")}
    assert [boxes[label].get("value") for label in ("STAMINA", "STAMINA, in full")] == ["16", "18"]
    for typed, lost in (("16", 2), ("", 2), ("30", 0), ("11", 7)):
        player.do(boxes["STAMINA"].get("data-field"), value=typed)
        ann = player.host.drafts.open(saved.id).draft.written()["side"][1]["fighter"][0]
        assert (ann["stamina"], int(ann["wounds"])) == (18, lost)
    assert player.host.fights.view(player.press("Play").reply["watch"][1]).played == ["Them"]


def test_the_whole_form_gives_several_enemies_and_the_run_can_be_weighed_afterwards(tmp_path):
    reader = Reader(tmp_path, name="Ann", skill=1, stamina=1, luck=1).press(
        "Several enemies, or special rules"
    )
    reader.tap("Add: Fighter").press("Go on")
    assert list(reader.host.fights.view(2).state["combatants"]) == ["Ann", "Fighter", "Fighter 2"]
    reader.do(f"/fights/2/finish?revision={reader.reply['watch'][2]}").press("Change the scenario")
    assert reader.reply["address"].startswith("/adventures/")
    assert 'value="Fighter 2"' in reader.reply["html"]


@pytest.mark.parametrize("example", ["ambush", "knights-in-the-flank"])
def test_the_survivors_of_any_game_carry_on(tmp_path, example):
    player = Player(tmp_path, example)
    player.do(f"/fights/1/finish?revision={player.reply['watch'][2]}")
    title = player.host.fights.view(1).record["title"]
    for way in [each.get("data-do") for each in player.page.iter("button") if "Next fight" in words(each)]:
        assert player.do(way).reply["title"] == f"{title} (2) · Fracas"
    assert player.host.drafts.listed()


def test_the_chart_runs_on_through_a_second_encounter(tmp_path):
    reader = Reader(tmp_path, name="Ann", skill=10, stamina=18, luck=1).meet(skill=10, stamina=2)
    reader.roll(*["3 3"] * 6, "1 1", "6 6").meet(skill=10, stamina=2).roll("3 3")
    work = reader.site.work(Call(page="/", do=f"/fights/{reader.reply['watch'][1]}/line"))
    for update in work.function(lambda *_told: None, *work.arguments):
        points = re.search('<polyline points="([^"]*)"', update.parts["line"])[1].split()
        across = [float(each.split(",")[0]) for each in points]
        assert across == sorted(across)
    assert len(across) > 5


def test_a_reader_between_fights_is_listed_before_older_unfinished_ones(tmp_path):
    for _fight in range(4):
        Player(tmp_path, duel())
    assert "The adventure of Ann" in words(Reader(tmp_path, **HERO).press("Fracas").page)
