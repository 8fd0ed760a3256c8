"""Kept armies. Nobody here strikes a blow, so a round is won on ranks and numbers alone."""

import html
import json
import re

import pytest
from playwright.sync_api import expect

from battle_lists import hero, troops
from browsing import arrive, fits, give_file, go, press
from device import Device

BLOCK = troops("Block", 10, 72, A=0, width=5)
FILE = troops("File", 5, 36, A=0, width=5)
BARON = hero("Baron", 50, A=0)
STRAY = troops("Stray", 1, 54, A=0, left_out=["Odd Hat"])


def listed(name, *units):
    return json.dumps({"system": "regiment", "name": name, "unit": list(units)}).encode()


@pytest.fixture
def phone(tmp_path, monkeypatch):
    monkeypatch.setenv("FRACAS_CORES", "1")
    device = Device(tmp_path / "phone")
    for content in (listed("Ours", BLOCK, FILE, BARON), listed("Theirs", STRAY)):
        device.call("/armies/add", files={"list.json": content})
    return device


def units(device):
    """Each card's name, with its characters."""
    cards = device.call(page="/armies/1")["html"].split('class="card unit" aria-label="')[1:]
    return {card.partition('"')[0]: re.findall(r"moving=(\w+)", card) for card in cards}


def test_a_character_stays_where_he_is_put_through_a_new_export_and_a_backup(phone, tmp_path):
    assert units(phone) == {"Block": ["Baron"], "File": []}
    phone.call("/armies/1/join", who="Baron", unit="File")
    phone.call("/armies/1/renew", files={"new.json": listed("Ours", BARON, FILE | {"models": 7}, BLOCK)})
    computer = Device(tmp_path / "computer")
    assert "Armies: 2." in computer.read(phone)["notice"]
    assert units(phone) == units(computer) == {"File": ["Baron"], "Block": []}
    phone.call("/armies/1/join", who="Baron")
    assert units(phone) == {"Baron": ["Baron"], "File": [], "Block": []}


def test_a_list_is_kept_once_and_a_deleted_one_comes_back(phone):
    assert phone.call("/armies/add", files={"list.json": listed("Theirs", STRAY)})["address"] == "/armies/2"
    phone.call("/armies/2/delete")
    assert phone.call(page="/armies/2")["status"] == 404
    phone.call("/armies/2/restore")
    assert "Left out: Odd Hat." in phone.call(page="/armies/2")["html"]


def test_what_the_rules_forbid_is_refused_and_changes_nothing(phone):
    assert phone.call("/armies/1/set", unit="Block", key="width", value="0")["refusal"]
    assert phone.call("/armies/1/join", who="Baron", unit="Nobody")["refusal"]
    assert units(phone) == {"Block": ["Baron"], "File": []}


def test_a_plans_cell_opens_its_fight(phone):
    parts = phone.job("/armies/1/plan/2/work")
    cells = re.findall(r'<a href="([^"]+)"[^>]*>([^<]+)', parts["grids"])
    assert len(cells) == 4
    fight, points = cells[1]
    assert points == "+54"  # the stray loses every round, and breaks in the end
    shown = phone.call(page=html.unescape(fight))
    assert shown["title"] == "File into Stray · Fracas"
    figures = phone.job(html.unescape(re.search(r'data-job="([^"]+)"', shown["html"])[1]))["figures"]
    assert re.search("won by File.*?100", figures)
    assert "Left out: Odd Hat." in shown["html"]


def keep_both(page):
    """Gives their numbers, since the host may hold the armies of other tests."""
    numbers = []
    for content in (listed("Ours", BLOCK, FILE), listed("Theirs", STRAY)):
        give_file(page, "Add a list", "list.json", content)
        numbers.append(arrive(page, "/armies/"))
        go(page, "/")
    return numbers


def test_three_taps_give_a_charge_on_the_first_screen(page, phone):
    assert 'href="/armies/1/charge/2"' in phone.call(page="/")["html"]
    go(page, "/armies/{}/charge/{}".format(*keep_both(page)))
    press(page, "File")
    expect(page.locator(".pick[aria-current]")).to_be_visible()
    press(page, "Stray")
    expect(page.locator("#headline .final")).to_have_text("Victory is all but certain for File.")
    expect(page.get_by_text("Stray: broken")).to_be_in_viewport()
    assert fits(page)


def test_a_plans_cell_opens_at_its_odds_and_back_returns_to_the_cell(visit, server):
    page = visit(server.url, width=390)
    page.set_viewport_size({"width": 390, "height": 300})
    go(page, "/armies/{}/plan/{}".format(*keep_both(page)))
    page.wait_for_selector("#to-do h2")
    page.locator(".heat a").last.click()
    expect(page.locator("#charge h1")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".heat a").last).to_be_in_viewport()
