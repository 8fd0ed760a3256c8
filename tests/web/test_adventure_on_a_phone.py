"""A reader's adventure in a real Chromium, at 390 by 844."""

from playwright.sync_api import expect

from browsing import arrive, card, fits, moves_on, press, prompt_id


def test_a_reader_keeps_the_sheet_and_meets_an_enemy(page):
    press(page, "Start an adventure")
    hero = page.get_by_role("dialog")
    for label, score in (("SKILL", "10"), ("STAMINA", "18"), ("LUCK", "9")):
        hero.get_by_role("textbox", name=label).fill(score)
    press(hero, "Begin")
    arrive(page, "/fights/")
    press(page, "STAMINA: 1 less")
    expect(card(page, "STAMINA")).to_contain_text("17/18")
    page.get_by_role("button", name="Eat a meal").click()
    expect(card(page, "Provisions")).to_contain_text("9")
    enemy = page.get_by_role("form", name="Next enemy")
    expect(enemy).to_be_in_viewport(ratio=1)
    assert fits(page)
    for label, typed in (("Name", "Orc"), ("SKILL", "6"), ("STAMINA", "4")):
        enemy.get_by_label(label).fill(typed)
    press(enemy, "Face them")
    expect(page.locator(".standings")).to_contain_text("4/4")
    asked = prompt_id(page)
    press(page, "Undo")
    moves_on(page, asked)
    expect(card(page, "STAMINA")).to_contain_text("18/18")
