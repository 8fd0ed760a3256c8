"""The play page in a real Chromium, at 390 by 844."""

from playwright.sync_api import expect

import fracas
from browsing import fits, open_fight, press, saved_fight


def test_the_first_screen_holds_the_roll_and_a_ruling_keeps_half_entered_dice(page):
    fight = fracas.Fight(fracas.load("landing-party"), seed=1)
    while fight.pending.purpose != "attack":
        fight.answer()
    open_fight(page, fight)
    for part in (".standings", ".question", ".roll-guide", ".pad", ".my-dice .cells"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert fits(page)

    who, seen = next(iter(fight.state["combatants"].items()))
    press(page.locator(".pad"), "4")
    page.locator(".standing a").first.click()
    stamina = page.get_by_role("form", name="STAMINA")
    stamina.get_by_label("How many").fill("3")
    press(page, "Cancel")
    page.wait_for_selector("dialog", state="detached")
    page.locator(".standing a").first.click()
    press(stamina, "Wound")
    expect(page.locator(".standing").first).to_contain_text(f"{seen['remaining'] - 1}/{seen['full']}")
    expect(page.get_by_label("Faces")).to_have_value("4")
    press(page.locator(".pad"), "5")
    expect(page.locator(".log")).to_contain_text("4+5")
    page.get_by_role("link", name="Rule G1").last.click()
    expect(page.get_by_role("dialog")).to_contain_text("Attack Strength")
    press(page, "Close")
    page.wait_for_selector("dialog", state="detached")
    assert saved_fight(page)["state"]["combatants"][who]["remaining"] == seen["remaining"] - 1


def test_the_game_master_moves_a_fighter_by_tapping_the_map(page):
    fight = fracas.Fight(fracas.load("ambush"), seed=1)
    open_fight(page, fight)
    page.get_by_role("link", name="Tyren").click()
    moving = page.get_by_role("form", name="Position")
    moving.get_by_text("Tap the map for a point").click()
    moving.locator(".picture:visible").click()
    point = [float(each) for each in moving.get_by_label("Position (x, y)").input_value().split(",")]
    press(moving, "Move there")
    page.wait_for_selector("dialog", state="detached")
    assert saved_fight(page)["state"]["combatants"]["Tyren"]["at"] == point != [0, 0]
