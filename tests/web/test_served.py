"""What only `fracas serve` does: several browsers at one table, and outages."""

import re

from playwright.sync_api import expect

from browsing import (
    arrive,
    expect_prompt,
    press,
    prompt_id,
    take_the_usual,
)
from helpers import gamebook
from serving import Server, until

PHONE = {"width": 390, "has_touch": True}
DUEL = gamebook([(10, 12)], [(8, 12)]).to_dict()


def start_fight(server, scenario):
    number = server.http.post("/api/fights?seed=1", json=scenario).json()["id"]
    return f"{server.url}/fights/{number}", lambda: server.http.get(f"/api/fights/{number}").json()


def test_two_browsers_and_the_terminal_stay_in_step(visit, server, cli, monkeypatch):
    address, fight = start_fight(server, DUEL)
    one, other = visit(address), visit(address, **PHONE)
    one.get_by_role("button", name="Roll for me").dblclick(delay=120)
    until(lambda: fight()["revision"] > 1)
    expect_prompt(other, fight()["pending"]["id"])
    assert fight()["revision"] == 2

    # A tap made while offline arrives after the fight has moved on.
    other.context.set_offline(True)
    expect(other.get_by_text("No connection to Fracas")).to_be_visible()
    press(other, "Roll for me")
    take_the_usual(one)
    other.context.set_offline(False)
    expect_prompt(other, prompt_id(one))
    expect(other.get_by_text("No connection to Fracas")).to_be_hidden()
    assert fight()["revision"] == 3

    # The terminal moves while a ruling is being written.
    other.get_by_title("Change X").click()
    other.get_by_role("form", name="STAMINA").get_by_label("How many").fill("9")
    monkeypatch.setenv("FRACAS_HOME", str(server.home))
    expect_prompt(one, cli("resume", fight()["id"], "--dice", "3 4", "--json").json["pending"]["id"])
    expect_prompt(other, prompt_id(one))
    assert fight()["combatants"]["X"]["remaining"] > 1
    press(other, "Wound")
    expect(one.locator(".log")).to_contain_text("for X, “STAMINA” goes from 10 to 1")


def test_an_outage_and_a_restart_lose_nothing(visit, tmp_path):
    with Server(tmp_path, "--lan") as server:
        server.http.get(server.link)
        address, fight = start_fight(server, DUEL)
        page = visit(server.link, **PHONE)
        page.get_by_role("link", name="Français").click()
        press(page, "Inviter un téléphone")
        expect(page.get_by_role("dialog")).to_contain_text(re.compile(f"{server.token}|aucun réseau"))
        press(page, "Fermer")
        press(page, "Clair ou sombre")
        table = page.context.new_page()
        table.goto(address)
        arrive(table, "/fights/")
        press(table.locator(".pad"), "5")
        skill, stamina = (page.get_by_label(label).first for label in ("HABILETÉ", "ENDURANCE"))
        skill.fill("1x")
        expect(page.locator(".problem:not(:empty)")).to_be_visible()

        server.kill()
        expect(page.get_by_text("Pas de connexion")).to_be_visible()
        stamina.fill("23")
        press(table.locator(".pad"), "2")
        server.start()
        expect(page.get_by_text("Pas de connexion")).to_be_hidden()
        page.reload()
        expect(page.locator(".problem:not(:empty)")).to_be_visible()
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
        expect(skill).to_have_value("1x")
        expect(stamina).to_have_value("23")
        elsewhere = visit(server.link)
        expect(elsewhere.get_by_label("STAMINA").first).to_have_value("23")
        server.http.get(server.link)
        assert until(
            lambda: [each["data"]["dice"] for each in fight()["events"] if "dice" in each["data"]]
        ) == [[5, 2]]
