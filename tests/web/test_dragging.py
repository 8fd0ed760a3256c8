"""The table of a set-up, in a real Chromium, on both hosts."""

from playwright.sync_api import expect

import fracas
from browsing import downloaded, fits, press, set_up

SOLDIER = {"M": 4, "WS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, end):
    """With a finger, which would scroll the page if the piece did not take it."""
    screen = page.context.new_cdp_session(page)
    halfway = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    for kind, *points in (("touchStart", start), ("touchMove", halfway), ("touchMove", end), ("touchEnd",)):
        touches = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    screen.detach()


def test_a_regiment_is_dragged_turned_and_moved_by_keys(page):
    sides = [
        {"name": name, "unit": [{"name": name, "models": 9, "width": 3, "profile": SOLDIER}]}
        for name in ("Blue", "Red")
    ]
    set_up(page, {"system": "regiment", "side": sides, "contact": [{"unit": "Blue", "against": "Red"}]})
    blue, red = (page.locator(f'.piece[aria-label="{name}"]:visible') for name in ("Blue", "Red"))
    said, box = page.locator(".tabletop [role=status]"), red.locator(".rim").bounding_box()
    x, y = middle(red.locator(".rim"))
    swipe(page, middle(blue.locator(".rim")), (x + 0.9 * box["width"], y))
    expect(said).to_contain_text("Blue against Red (left flank): in contact")

    page.get_by_label("Blue against Red").select_option(label="Charge made")
    expect(said).to_contain_text("Drag a unit")
    blue.focus()
    page.keyboard.press("ArrowRight")
    expect(said).to_contain_text('a charge declared from 1"')
    expect(blue).to_be_focused()
    press(page, "Move right")
    expect(said).to_contain_text('a charge declared from 2"')

    (x, y), (knob_x, _y) = middle(blue.locator(".rim")), middle(blue.locator(".dot"))
    swipe(page, (knob_x, y), (x, y + knob_x - x))  # from behind it, a quarter turn clockwise
    expect(page.get_by_label("Facing, in degrees").first).to_have_value("0")
    (contact,) = fracas.load(downloaded(page)).to_dict()["contact"]
    assert contact == {"unit": "Blue", "against": "Red", "declared": True}
    assert fits(page)
