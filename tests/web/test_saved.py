"""Saved things, backups and links, by the calls that the page's script makes."""

import html
import re
import zlib
from base64 import urlsafe_b64encode

import pytest
from playwright.sync_api import expect

import fracas
from browsing import arrive, expect_odds, go, open_fight, press, set_up
from device import DUEL, Device
from fracas.core.language import speaking
from fracas.referee import store
from fracas.service.drafts.draft import Draft
from helpers import gamebook


@pytest.fixture
def phone(tmp_path):
    return Device(tmp_path / "phone")


@pytest.fixture
def computer(tmp_path):
    return Device(tmp_path / "computer")


@pytest.mark.parametrize("example", ["cave-drake", "battle-line", "ambush", "sunken-tower"])
def test_a_renamed_fight_goes_on_as_it_would_have(phone, example):
    number, twin = (phone.start(fracas.load(example), moves=9) for _each in range(2))
    phone.call(f"/saved/fights/{number}/rename", title=" Été  1 ")
    one, other = (phone.fights.view(phone.play(each, 2)).record for each in (number, twin))
    assert (one["title"], one["journal"], one["events"]) == ("Été 1", other["journal"], other["events"])
    assert re.findall(r'id="fight-(\d+)"', phone.call(page="/saved?search=ETE")["html"]) == [str(number)]
    assert phone.call(f"/saved/fights/{number}/rename", title=" ")["refusal"] == "Title: must not be blank"


def test_a_deleted_fight_comes_back_until_its_time_is_up(phone, monkeypatch):
    first, second, third = (phone.start(moves=moves) for moves in (1, 2, 3))
    phone.call(f"/saved/fights/{first}/delete")
    assert phone.call(f"/saved/fights/{first}/delete")["refusal"] == "There is no fight 1."
    assert (phone.journals(), phone.call(page=f"/fights/{first}")["status"]) == ([2, 3], 404)
    phone.call(f"/saved/fights/{first}/restore")
    assert phone.journals() == [1, 2, 3]
    monkeypatch.setattr(store, "DELETED_DAYS", -1)
    for number in (second, third):
        phone.call(f"/saved/fights/{number}/delete")
    assert phone.call(f"/saved/fights/{second}/restore")["refusal"] == "There is no deleted fight 2."


def test_a_backup_adds_what_is_new_and_brings_a_fight_up_to_date(phone, computer):
    number = phone.start(moves=2)
    phone.drafts.add(Draft.of(DUEL.to_dict() | {"title": "Mine"}), listed=True)
    computer.start(seed=2, moves=1)
    assert "Fights: 1. Scenarios: 1." in computer.read(phone)["notice"]
    assert "here already" in computer.read(phone)["notice"]
    phone.play(number, 3)
    computer.read(phone)
    phone.read(computer)
    assert phone.journals() == computer.journals() == [1, 5]
    assert [each.draft.title() for each in computer.drafts.listed()] == ["Mine"]


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04", b'{"format": 1}'])
def test_another_file_is_not_taken_for_a_backup(phone, content):
    assert phone.call("/saved/restore", files={"x.zip": content})["refusal"]


def test_a_link_carries_a_scenario(phone, computer):
    scenario = fracas.load("heros-challenge").to_dict()
    shown = phone.call(page=f"/shared/from/{phone.drafts.add(Draft.of(scenario))}?base=https://site.test/")[
        "html"
    ]
    link = html.unescape(re.search(r">(https://site.test/#.*?)<", shown)[1])
    offered = computer.call("/shared/follow", link=link)
    assert computer.drafts.listed() == []
    computer.call(offered["address"].replace("/shared", "/shared/take"))
    assert computer.drafts.listed()[0].draft.checked().scenario.to_dict() == scenario
    assert "cut short" in computer.call("/shared/follow", link=link[:-9])["refusal"]


@pytest.mark.parametrize(
    "text",
    [b" " * 5_000_000, b"[]", b"\xff", b'{"system": "regiment", "side": [{"unit": [{"from": "a.ros:B"}]}]}'],
    ids=range(4),
)
def test_a_strangers_link_is_refused_unless_it_is_a_whole_scenario(phone, text):
    assert phone.call(page=f"/shared?s={urlsafe_b64encode(zlib.compress(text)).decode()}")["status"] == 400


def test_the_commands_rename_find_and_delete(cli):
    for _fight in range(2):
        cli("play", "cave-drake", "--auto", "--json")
    cli("rename", 2, "The", "long", "night")
    assert [(each["id"], each["title"]) for each in cli("fights", "night", "--json").json["fights"]] == [
        (2, "The long night")
    ]
    assert "--undo" in cli("delete", 1, 2).out
    assert cli("replay", 1).code == 2
    cli("delete", 1, "--undo")
    assert [each["id"] for each in cli("fights", "--json").json["fights"]] == [1]


def test_so_does_the_api(server):
    at = f"/api/fights/{server.http.post('/api/fights', json=DUEL.to_dict()).json()['id']}"
    assert server.http.post(f"{at}/rename", json={"title": "Quagmire"}).json()["title"] == "Quagmire"
    assert len(server.http.get("/api/fights?search=quag").json()["fights"]) == 1
    assert [server.http.request(verb, at).status_code for verb in ("DELETE", "GET", "DELETE")] == [
        200,
        404,
        404,
    ]
    assert server.http.post(f"{at}/restore").json()["title"] == "Quagmire"


def test_on_the_page_a_double_tap_deletes_one_and_a_link_opens(page):
    for title in ("Zebra one", "Zebra two"):
        open_fight(page, fracas.Fight(fracas.load(DUEL.to_dict() | {"title": title})))
        go(page, "/")
    go(page, "/saved?search=zebra")
    rows = page.locator(".with-button")
    rows.first.get_by_role("button").dblclick(delay=120)
    expect(rows).to_have_count(1)
    press(page, "Undo")
    expect(rows).to_have_count(2)
    go(page, "/")
    set_up(page, gamebook([(10, 2)], [(8, 2)]).to_dict())
    press(page, "Share")
    page.goto(page.get_by_label("Link", exact=True).input_value())
    press(page, "Open it, and keep a copy")
    arrive(page, "/scenarios/")
    expect_odds(page, 861 / 1171)  # of the 1296 rolls, the hero wins 861 and loses 310


def test_an_untouched_quick_duel_follows_the_language_and_stays_out_of_backups(tmp_path):
    phone, computer = Device(tmp_path / "phone"), Device(tmp_path / "computer")
    phone.call(page="/")
    with speaking("fr"):
        assert 'value="Héros"' in phone.call(page="/")["html"]
    computer.call(page="/")
    assert "here already" in computer.read(phone)["notice"]
