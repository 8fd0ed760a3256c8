"""The pages, in a real Chromium, on both hosts."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

import fracas
from army_lists import roster, spearmen
from browsing import (
    arrive,
    card,
    downloaded,
    expect_odds,
    expect_prompt,
    fits,
    give_file,
    go,
    moves_on,
    open_fight,
    press,
    prompt_id,
    saved_fight,
    take_the_usual,
)
from fracas.systems import system_named, system_names
from helpers import gamebook


@pytest.mark.parametrize("system", system_names())
def test_a_fight_is_set_up_weighed_played_undone_and_resumed(page, system):
    press(page.get_by_role("region", name=system_named(system).display.title(), exact=True), "New scenario")
    arrive(page, "/scenarios/")
    page.get_by_label("Title").fill(f"My {system}")
    value = page.locator(".side-1 .stat input").nth(1)
    value.fill("lots")
    expect(page.locator(".side-1 .problem:not(:empty)")).to_contain_text('not "lots"')
    expect(value).to_have_attribute("aria-invalid", "true")
    value.fill("7")
    page.locator(".wishes select").select_option("1")
    expect(page.locator(".problem:not(:empty)")).to_have_count(0)
    scenario = fracas.load(downloaded(page))
    assert scenario.title == f"My {system}"
    odds = fracas.odds(scenario, rounds=1)
    who, prospects = next(iter(odds.combatants.items()))
    mean = sum(left * chance for left, chance in prospects.remaining.items())
    expect(page.locator("#headline:not([data-stale]) .final")).to_be_visible()
    expect(page.locator(".prospects").first).to_contain_text(re.compile(f"{who}.* left: {mean:.1f}"))
    assert fits(page)

    press(page, "Play")
    arrive(page, "/fights/")
    take_the_usual(page)
    second = prompt_id(page)
    take_the_usual(page)
    third = prompt_id(page)
    press(page, "Undo")
    expect_prompt(page, second)
    press(page, "Redo")
    expect_prompt(page, third)
    expect(page.get_by_role("img", name="A drawing of the fight")).to_contain_text(who)
    expect(page.locator(".line .now")).to_contain_text("%")
    assert fits(page)

    go(page, "/")
    page.get_by_role("region", name="Your fights").get_by_role("link", name=f"My {system}").click()
    arrive(page, "/fights/")
    expect_prompt(page, third)
    press(page, "More")
    press(page, "Let Fracas finish the fight")
    expect(page.get_by_role("button", name="Fight it again")).to_be_visible()
    fight = saved_fight(page)["state"]
    assert fight["finished"]
    expect(page.locator(".question")).to_contain_text(fight["winner"] or "Undecided")


def test_the_quick_duel_remembers_the_hero_and_carries_wounds_on(page):
    for name, scores in (("Hero", ("10", "4", "")), ("Enemy", ("8", "2", ""))):
        for label, score in zip(("SKILL", "STAMINA", "LUCK"), scores, strict=True):
            card(page, name).get_by_label(label).fill(score)
    expect_odds(page, 1 - (310 / 1171) ** 2)  # of the 1296 rolls, the hero wins 861 and loses 310
    press(page, "Play")
    arrive(page, "/fights/")
    for faces in ("66", "11", "11"):
        asked = prompt_id(page)
        for face in faces:
            press(page.locator(".pad"), face)
        moves_on(page, asked)
    page.get_by_label("or total").fill("13")
    page.keyboard.press("Enter")
    expect(page.locator(".prompt .problem")).to_contain_text("2 to 12, not 13")
    page.get_by_label("or total").fill("12")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Next fight for Hero").click()
    expect(card(page, "STAMINA")).to_contain_text("2/4")
    press(page, "Fracas")
    expect_odds(page, 1 - (310 / 1171) ** 2)


def test_a_form_takes_lists_and_pasted_text_and_compares_results(page):
    duel = (
        'system = "gamebook"\nside = [{name = "Us", fighter = [{name = "A", skill = 10, stamina = 2}]},'
        '{name = "Them", fighter = [{name = "X", skill = 10, stamina = 2}]}]'
    )
    give_file(page, "Open a file", "duel.toml", duel.encode())
    arrive(page, "/scenarios/")
    expect_odds(page, 0.5)
    press(page, "Pin")
    card(page, "X").get_by_label("SKILL").fill("8")
    expect(page.locator(".pinned")).to_contain_text("+23.5")  # 861 / 1171, less a half
    expect(page.locator(".pinned")).to_contain_text("X, SKILL 10 → 8")
    page.get_by_label("Vary a value").select_option(label="A: SKILL")
    expect(page.locator(".curve tr")).to_have_count(8)
    expect(page.locator(".curve tr").nth(2).locator("th, td")).to_have_text(["8", "50.0%", "50.0%"])

    card(page, "A").get_by_label("More…").select_option(label="Shield works on")
    page.get_by_label("Add: Shield works on").focus()
    for key in ("ArrowDown", "End", "Enter"):  # only Enter picks
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Remove 6")).to_be_visible()
    press(page.locator(".side-1"), "Import or paste")
    page.get_by_placeholder("Paste a stat block").fill("CAVE TROLL SKILL 9 STAMINA 11")
    press(page, "Read the text")
    page.get_by_role("button", name=re.compile("Add: cave troll", re.IGNORECASE)).click()
    press(page, "Done")
    press(page, "Remove X")
    press(page, "Undo")
    expect(card(page, "X")).to_be_visible()
    us, them = tomllib.loads(downloaded(page).read_text())["side"]
    assert us["fighter"][0]["shield_on"] == [6]
    assert [(each["skill"], each["stamina"]) for each in them["fighter"]] == [(8, 2), (9, 11)]


def test_names_are_text_everywhere(page):
    name = "<img src=x onerror=alert(1)>{{7*7}}`${x}`</svg>&lt;"
    scenario = gamebook([(10, 12)], [(8, 12), (7, 7)]).to_dict() | {"title": "</title>" + name}
    scenario["side"][0]["name"] = scenario["side"][1]["fighter"][0]["name"] = name
    open_fight(page, fracas.Fight(fracas.load(scenario), seed=1))
    expect(page).to_have_title(f"</title>{name} · Fracas")
    for part in (".prompt", ".log", ".standings", ".drawing", ".line"):
        expect(page.locator(part)).to_contain_text(name)
    expect(page.locator(".option .chance b").first).to_contain_text("%")
    assert fits(page)
    press(page, "More")
    press(page, "Let Fracas finish the fight")
    press(page, "Change the scenario")
    arrive(page, "/scenarios/")
    expect(page.locator(".odds .details").first).to_contain_text(name)
    assert page.locator(".main img").count() == 0
    assert fits(page)


def test_a_fight_is_played_by_keyboard_and_on_the_map(page):
    fight, keys = fracas.Fight(fracas.load("ambush"), seed=1), 0
    open_fight(page, fight)
    while fight.pending.purpose != "action" or not keys:
        fight.answer()
        keys += 1
    page.locator(".prompt .primary, .prompt .usual").focus()
    for _key in range(keys):
        asked = prompt_id(page)
        page.keyboard.press("Enter")
        moves_on(page, asked)
        expect(page.locator(".prompt .primary, .prompt .usual")).to_be_focused()
    expect_prompt(page, fight.pending.id)
    x, y = fight.state["combatants"][fight.pending.who]["at"]
    page.locator(".picture:visible").scroll_into_view_if_needed()
    ring = page.locator(".picture:visible circle.move").bounding_box()
    page.mouse.click(ring["x"] + ring["width"] * 0.75, ring["y"] + ring["height"] / 2)
    press(page, "Move there")
    moves_on(page, fight.pending.id)
    moved = saved_fight(page)["state"]["combatants"][fight.pending.who]
    assert moved["at"] == pytest.approx([x + moved["speed"] / 2, y], abs=0.6)


def test_an_army_list_becomes_a_charge(page):
    give_file(page, "Open a file", "army.ros", roster(spearmen()))
    for side in (0, 1):
        page.get_by_label("Add to").select_option(index=side)
        arrive(page, "side=")
        page.locator(".recruit button").first.click()
        expect(page.locator(f".recruit .mark.side-{side}")).to_be_visible()
    press(page, "Done")
    scenario = fracas.load(downloaded(page)).to_dict()
    (charger,), (target,) = (side["unit"] for side in scenario["side"])
    assert target["name"] != charger["name"]
    assert scenario["contact"] == [{"unit": charger["name"], "against": target["name"], "charged": True}]
