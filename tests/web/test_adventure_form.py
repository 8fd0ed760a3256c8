"""An adventure's form and its odds, with no browser."""

import pytest

import fracas
from fracas.service import backup
from fracas.service.adventures.draft import AdventureDraft
from fracas.service.adventures.store import AdventureDrafts
from fracas.service.army_store import ArmyStore
from fracas.service.drafts.store import DraftStore
from fracas.web.opening import open_form
from fracas.web.routing import Request
from fracas.web.site import Call
from playing import Player, words
from runs import hero, run


class Author(Player):
    def __init__(self, folder, source=None):
        super().__init__(folder, "landing-party")
        self.press("Fracas")
        if source:
            where = open_form(Request(self.host, "/", {}), source, listed=True).go
            self._shown(self.site.answer(Call(page=where)))

    def labelled(self, label):
        return next(
            each for each in self.page.iter() if each.get("aria-label") == label and each.tag != "section"
        )

    def tap(self, label):
        return self.do(self.labelled(label).get("data-do"))

    def written(self):
        number = self.reply["watch"][1]
        return AdventureDrafts(self.host.drafts).open(number).draft.checked().scenario.to_dict()

    def names(self):
        return [each["name"] for each in self.written()["encounter"]]

    def results(self, part):
        job = next(each for each in self.page.iter() if each.get("id") == part).get("data-job")
        work = self.site.work(Call(page=self.reply["address"], do=job))
        return [each.parts for each in work.function(lambda *_told: None, *work.arguments)]


def pit():
    return run(hero(luck="1D2+6"), {"name": "Pit", "test": "luck", "fail": "dead"}).to_dict()


@pytest.mark.parametrize("name", ["sunken-tower", "night-at-the-yards"])
def test_a_bundled_adventure_opens_whole_and_is_played(tmp_path, name):
    author = Author(tmp_path).do(f"/adventures/example?name={name}")
    assert author.written() == fracas.load(name).to_dict()
    author.press("Play")
    assert author.reply["address"].startswith("/fights/")
    assert fracas.load(name).to_dict()["side"][0]["fighter"][0]["name"] in words(author.part("sheet"))


@pytest.mark.parametrize("system", ["gamebook", "firefight", "regiment"])
def test_a_new_adventure_is_sound_and_is_played_to_its_end(tmp_path, system):
    author = Author(tmp_path).do(f"/adventures/new?system={system}")
    assert author.names() == ["Encounter 1"]
    _kind, number, revision = author.press("Play").reply["watch"]
    assert "Reinforce" in words(author.press("Game master").page)
    author.do(f"/fights/{number}/finish?revision={revision}")
    assert "Fight it again" in words(author.page)


@pytest.mark.parametrize("system", ["firefight", "regiment"])
def test_any_party_can_meet_its_encounters_as_they_come(tmp_path, system):
    author = Author(tmp_path).do(f"/adventures/new?system={system}").tap("Remove Encounter 1").press("Play")
    assert "Cancel" in words(author.press("Game master").page)
    author.press("Cancel").press("Several enemies, or special rules")
    if system == "regiment":
        menus = author.tap("Add: Contact").page.iter("select")
        first, second = [each for each in menus if each.get("data-field", "").endswith(("=unit", "=against"))]
        author.do(first.get("data-field"), value=first[1].get("value"))
        author.do(second.get("data-field"), value=second[-1].get("value"))
    author.press("Go on")
    assert "refusal" not in author.reply
    assert author.host.fights.view(2).state["adventure"]["stage"] == "fight"


def test_encounters_are_added_reordered_removed_and_put_back(tmp_path):
    author = Author(tmp_path, pit()).press("Add an encounter")
    assert author.names() == ["Pit", "Encounter"]
    assert author.tap("Move Encounter earlier").names() == ["Encounter", "Pit"]
    assert author.tap("Remove Pit").names() == ["Encounter"]
    author.do(f"/scenarios/{author.reply['watch'][1]}/put-back")
    assert author.written()["encounter"][1] == pit()["encounter"][0]


def test_an_encounter_follows_a_hero_who_is_renamed(tmp_path):
    author = Author(tmp_path).do("/adventures/example?name=sunken-tower")
    box = next(each for each in author.page.iter("input") if each.get("value") == "Hero")
    author.do(box.get("data-field"), value="Ann")
    assert author.written()["encounter"][2]["party"][0]["name"] == "Ann"


def test_the_odds_come_in_steps_with_where_it_is_lost_and_by_score(tmp_path):
    first, *_between, last = Author(tmp_path, pit()).results("headline")
    assert "A first estimate" in first["headline"]
    assert "65.3%" in last["headline"]  # two dice are at most 7 in 21 of 36, and at most 8 in 26
    for figure in ("34.7%", "58.3%", "72.2%"):
        assert figure in last["details"]


def test_a_backup_holds_the_encounters(tmp_path):
    author = Author(tmp_path, pit())
    content, _damaged = backup.back_up(author.host.fights.store, author.host.drafts, ArmyStore(tmp_path))
    other = DraftStore(tmp_path / "other")
    backup.restore(content, author.host.fights.store, other, ArmyStore(tmp_path))
    assert AdventureDrafts(other).open(other.listed()[0].id).draft.checked().scenario.to_dict() == pit()


def test_an_adventure_is_downloaded_and_its_file_opens(tmp_path):
    author = Author(tmp_path, pit()).press("Download")
    call = Call(page="/", do="/scenarios/open", files=dict([author.reply["download"]]))
    assert author._shown(author.site.answer(call)).written() == pit()


def test_best_play_brings_the_table_of_advice(tmp_path):
    orc = {"name": "Cave", "fighter": [{"name": "Orc", "skill": 9, "stamina": 4}]}
    author = Author(tmp_path, run(hero(luck=9), orc).to_dict())
    (found,) = author.do(f"/scenarios/{author.reply['watch'][1]}/wish", best="on").results("guide")
    assert "<td>Cave</td>" in found["guide"]


@pytest.mark.parametrize(
    ("encounter", "said"),
    [
        ({"fail": {"stamina": -2}}, "an outcome needs a test to pass or fail"),
        ({"who": "Ann"}, "naming whom it falls on needs a test, a gain or a loss"),
        ({"test": "luck"}, '"Ann" has no LUCK to test'),
        ({"party": [{"name": "Ann", "provisions": 2}]}, "“Provisions” carries on from one encounter"),
    ],
)
def test_an_encounters_faults_are_in_the_forms_words(encounter, said):
    party = {"name": "Us", "fighter": [{"name": "Ann", "skill": 9, "stamina": 9}]}
    source = {"system": "gamebook", "side": [party], "encounter": [{"name": "Pit"} | encounter]}
    ((_place, cause),) = AdventureDraft.of(source).checked().problems
    assert cause.startswith(said)
