"""The page, in a real Chromium."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

import fracas
from army_lists import roster, spearmen
from fracas.systems import system_named, system_names
from helpers import gamebook
from serving import Server, until

PHONE = {"width": 390, "has_touch": True}
DUEL = gamebook([(10, 12)], [(8, 12)]).to_dict()


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def card(page, name):
    return page.get_by_role("group", name=name, exact=True)


def arrive(page, address):
    page.wait_for_url(re.compile(address))
    page.wait_for_selector("html[data-link=up]")
    return page.url.rpartition("/")[2]


def prompt_id(page):
    return page.get_attribute("[data-prompt]", "data-prompt")


def expect_prompt(page, wanted):
    expect(page.locator("[data-prompt]")).to_have_attribute("data-prompt", wanted)


def take_the_usual(page):
    asked = prompt_id(page)
    page.locator(".prompt .primary, .prompt .usual").click()
    page.wait_for_selector(f'[data-prompt="{asked}"]', state="detached")


def expect_odds(page, chance):
    figure = page.locator(".headline:not(.small)[data-state=final] .contender.side-0 strong")
    expect(figure).to_contain_text(f"{100 * chance:.1f}%")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def start_fight(server, scenario):
    number = server.http.post("/api/fights?seed=1", json=scenario).json()["id"]
    return f"{server.url}/fights/{number}", lambda: server.http.get(f"/api/fights/{number}").json()


def new_scenario(visit, server, system, **options):
    page = visit(server.url + "/", **options)
    press(page.get_by_role("region", name=system_named(system).display.title(), exact=True), "New scenario")
    arrive(page, "/scenarios/")
    return page


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Download")
    return download.value.path()


@pytest.mark.parametrize("system", system_names())
def test_a_fight_is_set_up_weighed_played_undone_and_resumed(visit, server, system):
    page = new_scenario(visit, server, system, **PHONE)
    page.get_by_label("Title").fill(f"My {system}")
    value = page.locator(".side-1 .stat input").nth(1)
    value.fill("lots")
    expect(page.locator(".side-1 .problem:not(:empty)")).to_contain_text('not "lots"')
    expect(value).to_have_attribute("aria-invalid", "true")
    value.fill("7")
    page.locator(".wishes select").select_option("2")
    expect(page.locator(".problem:not(:empty)")).to_have_count(0)
    scenario = fracas.load(downloaded(page))
    assert scenario.title == f"My {system}"
    odds = fracas.odds(scenario, rounds=2)
    who, prospects = next(iter(odds.combatants.items()))
    mean = sum(left * chance for left, chance in prospects.remaining.items())
    expect(page.locator(".headline[data-state=final]")).to_have_count(2)
    expect(page.locator(".prospects").first).to_contain_text(re.compile(f"{who}.* left: {mean:.1f}"))
    assert fits(page)

    press(page, "Play")
    at = "/api/fights/" + arrive(page, "/fights/")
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

    page = visit(server.url + "/")
    page.get_by_role("region", name="Your fights").get_by_role("link", name=f"My {system}").click()
    arrive(page, "/fights/")
    expect_prompt(page, third)
    press(page, "More")
    press(page, "Let Fracas finish the fight")
    expect(page.get_by_role("button", name="Fight it again")).to_be_visible()
    fight = server.http.get(at).json()
    assert fight["finished"]
    expect(page.locator(".question")).to_contain_text(fight["winner"] or "Undecided")


def test_the_quick_duel_remembers_the_hero_and_carries_wounds_on(visit, server):
    page = visit(server.url + "/")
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
        page.wait_for_selector(f'[data-prompt="{asked}"]', state="detached")
    page.get_by_label("or total").fill("13")
    page.keyboard.press("Enter")
    expect(page.locator(".prompt .problem")).to_contain_text("2 to 12, not 13")
    page.get_by_label("or total").fill("12")
    page.keyboard.press("Enter")
    press(page, "Next fight, with the survivors")
    arrive(page, "/$")
    expect(card(page, "Hero").get_by_label("STAMINA lost", exact=True)).to_have_value("2")
    expect_odds(page, 861 / 1171)


def test_a_form_takes_lists_and_pasted_text_and_compares_results(visit, server, tmp_path):
    page = visit(server.url + "/")
    path = tmp_path / "duel.toml"
    path.write_text(
        'system = "gamebook"\nside = [{name = "Us", fighter = [{name = "A", skill = 10, stamina = 2}]},'
        '{name = "Them", fighter = [{name = "X", skill = 10, stamina = 2}]}]'
    )
    with page.expect_file_chooser() as chooser:
        press(page, "Open a file")
    chooser.value.set_files(path)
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
    press(other, "Change X")
    other.get_by_role("dialog").get_by_label("STAMINA").fill("1")
    monkeypatch.setenv("FRACAS_HOME", str(server.home))
    expect_prompt(one, cli("resume", fight()["id"], "--dice", "3 4", "--json").json["pending"]["id"])
    press(other, "Apply the ruling")
    expect(other.get_by_text("apply it again")).to_be_visible()
    assert fight()["combatants"]["X"]["remaining"] > 1
    press(other, "Apply the ruling")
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
        with page.expect_event("load"), table.expect_event("load"):
            server.start()
        expect(page.locator(".problem:not(:empty)")).to_be_visible()
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
        expect(skill).to_have_value("1x")
        expect(stamina).to_have_value("23")
        elsewhere = visit(server.link)
        expect(elsewhere.get_by_label("STAMINA").first).to_have_value("23")
        arrive(table, "/fights/")
        press(table.locator(".pad"), "2")
        server.http.get(server.link)
        assert until(
            lambda: [each["data"]["dice"] for each in fight()["events"] if "dice" in each["data"]]
        ) == [[5, 2]]


def test_names_are_text_everywhere(visit, server):
    name = "<img src=x onerror=alert(1)>{{7*7}}`${x}`</svg>&lt;"
    scenario = gamebook([(10, 12)], [(8, 12), (7, 7)]).to_dict() | {"title": "</title>" + name}
    scenario["side"][0]["name"] = scenario["side"][1]["fighter"][0]["name"] = name
    page = visit(start_fight(server, scenario)[0], **PHONE)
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


def test_a_fight_is_played_by_keyboard_and_on_the_map(visit, server):
    address, fight = start_fight(server, fracas.load("ambush").to_dict())
    page = visit(address)
    page.locator(".prompt .primary, .prompt .usual").focus()
    while fight()["pending"]["purpose"] != "action" or fight()["revision"] < 2:
        asked = prompt_id(page)
        page.keyboard.press("Enter")
        page.wait_for_selector(f'[data-prompt="{asked}"]', state="detached")
        expect(page.locator(".prompt .primary, .prompt .usual")).to_be_focused()
    who = fight()["pending"]["who"]
    x, y = fight()["combatants"][who]["at"]
    ring = page.locator(".picture:visible circle.move").bounding_box()
    page.mouse.click(ring["x"] + ring["width"] * 0.75, ring["y"] + ring["height"] / 2)
    asked = prompt_id(page)
    press(page, "Move there")
    page.wait_for_selector(f'[data-prompt="{asked}"]', state="detached")
    moved = fight()["combatants"][who]
    assert moved["at"] == pytest.approx([x + moved["speed"] / 2, y], abs=0.6)


def test_a_whole_side_is_given_a_tactic(visit, server):
    side = new_scenario(visit, server, "firefight").locator("section.side-1")
    side.get_by_label("More…").first.select_option(label="Morale")
    side.get_by_role("combobox", name="Morale").select_option(label="surrender")
    expect(side.page.locator(".odds").first).to_contain_text("surrendered")
    assert tomllib.loads(downloaded(side.page).read_text())["side"][1]["tactics"] == {"morale": "surrender"}


def test_an_army_list_becomes_a_charge(visit, server):
    page = visit(server.url + "/", **PHONE)
    with page.expect_file_chooser() as chooser:
        press(page, "Open a file")
    chooser.value.set_files({"name": "army.ros", "mimeType": "text/xml", "buffer": roster(spearmen())})
    for side in (0, 1):
        page.get_by_label("Add to").select_option(index=side)
        page.locator(".recruit button").first.click()
        expect(page.locator(f".recruit .mark.side-{side}")).to_be_visible()
    press(page, "Done")
    scenario = fracas.load(downloaded(page)).to_dict()
    (charger,), (target,) = (side["unit"] for side in scenario["side"])
    assert target["name"] != charger["name"]
    assert scenario["contact"] == [{"unit": charger["name"], "against": target["name"], "charged": True}]
