"""The set-up page and its table, with no browser."""

import re
from base64 import b64encode
from math import dist
from xml.etree import ElementTree

import pytest

import fracas
from army_lists import roster, spearmen
from fracas.core.language import speaking
from fracas.core.plugins.display import Drawing, Token
from fracas.core.scenario.checked import game_of, rules_of
from fracas.reading.scenarios import examples
from fracas.referee.store import Store
from fracas.service.drafts.draft import Draft
from fracas.service.drafts.messages import in_form_words
from fracas.service.drafts.store import DraftStore
from fracas.service.fights import Fights
from fracas.systems import system_named
from fracas.web.routing import Host
from fracas.web.site import Call, Site
from fracas.web.views.drawing import draw
from fracas.web.views.markup import tag
from fracas.web.views.names import shortened
from helpers import gamebook

SOLDIER = {"M": 4, "WS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
SIDE = 100 / 25.4  # of five 20 mm bases, in inches
FIGHTS = [name for name, path in examples().items() if "[[encounter]]" not in path.read_text("utf-8")]
CHARGE = {"unit": "Blue", "against": "Red", "charged": True}


def block(name, **keys):
    return {"name": name, "models": 25, "width": 5, "profile": SOLDIER} | keys


def regiments(ours=None, theirs=None, contact=(CHARGE,), **keys):
    units = {"Us": ours or [block("Blue")], "Them": theirs or [block("Red")]}
    sides = [{"name": name, "unit": each} for name, each in units.items()]
    return {"system": "regiment", "side": sides, "contact": list(contact)} | keys


def firefight(unit="", **keys):
    def side(name, x, **more):
        gun = {"name": "Gun", "aim": 6, "damage": 2, "range": f"50{unit}"}
        sheet = {"name": name, "initiative": 4, "defence": 6, "life": 4, "weapon": [gun]}
        return {"name": f"{name}s", "fighter": [sheet | {"at": [f"{x}{unit}", 0]} | more]}

    return {"system": "firefight", "side": [side("Scout", 0), side("Pirate", 30, **keys)]}


def words(element):
    return " ".join(" ".join(element.itertext()).split())


class Setter:
    def __init__(self, folder):
        self.host = Host(Fights(Store(folder)), DraftStore(folder))
        self.site = Site(self.host)

    def open(self, scenario):
        return self._shown(Call(page=f"/scenarios/{self.host.drafts.add(Draft.of(scenario))}"))

    def new(self, system):
        return self._shown(Call(page="/", do="/scenarios/new", values={"system": system}))

    def _shown(self, call):
        self.reply = self.site.answer(call)
        assert self.reply["status"] == 200
        self.page = ElementTree.fromstring(f"<div>{self.reply['html']}</div>")
        self.number = int(re.search(r"\d+", self.reply["address"])[0])
        return self

    def do(self, action, files=None, **values):
        where = action if action.startswith("/") else f"/scenarios/{self.number}/{action}"
        values = {key: str(value) for key, value in values.items()}
        return self._shown(Call(page=self.reply["address"], do=where, values=values, files=files or {}))

    @property
    def draft(self):
        return self.host.drafts.open(self.number).draft

    @property
    def scenario(self):
        scenario, problems = self.draft.checked()
        assert problems == []
        return scenario.to_dict()

    @property
    def contacts(self):
        return self.scenario.get("contact", [])

    def id(self, name):
        return next(each.id for each in self.draft.members() if each.name == name)

    def all(self, kind):
        return [each for each in self.page.iter() if kind in each.get("class", "").split()]

    def said(self, kind):
        return " ".join(filter(None, map(words, self.all(kind))))

    def piece(self, name):
        return next(each.get("data-piece") for each in self.all("piece") if each.get("aria-label") == name)

    def drag(self, name, x, y, turn=0):
        return self.do("move", piece=self.piece(name), x=x, y=y, turn=turn, dragged="yes")

    def step(self, name, way):
        return self.do(self.all("mover")[0].get("data-do"), piece=self.piece(name), way=way)

    def type(self, name, key, value, **more):
        return self.do("type", table=self.id(name), key=key, value=value, **more)

    def choose(self, choice):
        return self.do(self.all("switch")[0].find("select").get("data-do"), choice=choice)

    def place(self, name):
        return fracas.Fight(fracas.load(self.scenario)).state["combatants"][name]["place"]

    def take(self, members):
        with self.host.drafts.editing(self.number) as saved:
            saved.notes["army"] = {"name": "List", "members": members, "warnings": []}
        return self

    def enlist(self, side, member=""):
        return self.do("enlist", side=self.draft.sides()[side].id, member=member)


@pytest.fixture
def form(tmp_path):
    return Setter(tmp_path)


# Red faces down from y = 0, and Blue faces up at it. Red's left is thus at +x.


@pytest.mark.parametrize(
    ("x", "y", "turn", "face"),
    [
        (SIDE + 0.25, SIDE, -85, "left"),  # a small gap, at a slight angle
        (-SIDE + 0.4, SIDE, 0, "right"),  # dropped on it, without turning
        (0.3, 2 * SIDE + 0.4, 175, "rear"),
    ],
)
def test_a_unit_snaps_to_the_face_that_it_is_dropped_by(form, x, y, turn, face):
    form.open(regiments()).drag("Blue", x, y, turn)
    assert form.contacts == [CHARGE | {"face": face}]
    assert form.place("Red")["at"] == [0, 0]
    assert "in contact, as a charge" in form.said("said")


def test_a_unit_dropped_well_off_centre_stays_there(form):
    form.open(regiments()).drag("Blue", 3, 0.1)
    assert form.place("Blue")["at"] == [3, 0]


def test_a_contact_on_the_movers_flank_is_no_charge_until_that_is_chosen(form):
    form.open(regiments()).step("Blue", "turn right").do("put-back").drag("Blue", 0, 0, turn=90)
    assert form.contacts == [{"unit": "Red", "against": "Blue", "face": "left", "charged": False}]
    assert "not as a charge" in form.said("said")
    assert form.choose("charged").contacts[0]["charged"]


def test_a_charger_drawn_back_declares_its_charge_while_it_can_reach(form):
    form.open(regiments()).drag("Blue", 0, -7)
    assert form.contacts == [{"unit": "Blue", "against": "Red", "declared": True}]
    assert 'declared from 7"' in form.said("said")
    assert 'declared from 8"' in form.step("Blue", "down").said("said")  # twice its Movement
    assert '9" from Red' in form.step("Blue", "down").said("said")
    assert "drag a unit against an enemy" in form.said("to-problem")
    assert form.drag("Blue", 0, 8.7).contacts == [CHARGE | {"face": "front"}]


def test_a_contact_can_be_declared_reversed_or_no_charge(form):
    form.open(regiments()).drag("Blue", 0, -7)
    assert form.choose("none").contacts == [CHARGE | {"face": "front", "charged": False}]
    assert form.choose("reversed").contacts[0] == {
        "unit": "Red",
        "against": "Blue",
        "face": "front",
        "charged": True,
    }
    assert form.choose("declared").contacts[0]["declared"]


def test_moving_one_unit_leaves_the_others_where_they_are(form):
    flank = {"unit": "Horse", "against": "Red", "face": "left", "charged": True}
    ours = [block("Blue"), block("Horse"), block("Bows", near={"Blue": 4})]
    form.open(regiments(ours, contact=[CHARGE, flank]))
    before = {name: form.place(name)["at"] for name in ("Red", "Horse", "Bows")}
    form.drag("Blue", 0, -12)
    after = {name: form.place(name)["at"] for name in before}
    for name in before:
        assert dist(after[name], after["Red"]) == pytest.approx(dist(before[name], before["Red"]), abs=0.02)
    assert form.contacts == [flank]


def test_a_unit_across_two_enemies_touches_both(form):
    theirs = [block("Red", at=[0, 0]), block("Pink", at=[SIDE + 1, 0])]
    form.open(regiments(theirs=theirs)).drag("Blue", 2.5, -0.2)
    assert {each["against"] for each in form.contacts} == {"Red", "Pink"}


def test_a_unit_is_nudged_off_a_friend_and_can_be_set_aside(form):
    form.open(regiments([block("Blue"), block("Spare")]))
    assert [each.get("aria-label") for each in form.all("idle")][:1] == ["Spare"]
    form.drag("Spare", 0, 6)  # from 5 inches behind Blue, to 1 inch within it
    assert form.place("Spare")["at"][1] == pytest.approx(-SIDE, abs=0.1)
    assert "at" not in form.step("Spare", "off").scenario["side"][0]["unit"][1]


def test_the_rest_of_an_army_waits_off_the_drawing_until_it_is_brought_on(form):
    form.open(regiments([block("Blue"), *(block(f"Spare {n}") for n in range(4))]))
    assert {each.get("aria-label") for each in form.all("piece")} == {"Blue", "Red"}
    assert "4 units are set aside" in form.said("switch")
    form.choose(form.id("Spare 2")).drag("Spare 2", SIDE, 2 * SIDE + 5, -90)
    assert form.contacts[1] == {"unit": "Spare 2", "against": "Red", "face": "left", "charged": True}


@pytest.mark.parametrize(("at", "facing"), [([0, 0.25], 180), ([0, 0], 175)])
def test_typed_positions_that_all_but_touch_are_in_contact(form, at, facing):
    form.open(regiments([block("Blue", at=[0, 0])], [block("Red", at=at, facing=facing)]))
    assert form.place("Blue")["facing"] == pytest.approx((facing + 180) % 360)
    assert "all but touch" in form.said("said")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("profile.WS", ""),
        ("models", "lots"),
        ("name", ""),
        ("name", "Red"),
        ("weapon", "lance"),
        ("joins", "Red"),
    ],
)
def test_regiments_are_drawn_while_the_form_has_a_fault(form, key, value):
    form.open(regiments()).type("Blue", key, value)
    assert form.said("to-problem")
    assert len(form.all("piece")) == 4  # in the narrow picture and in the wide one


def test_a_unit_can_be_moved_while_another_has_a_fault(form):
    form.open(regiments()).type("Red", "profile.T", "").drag("Blue", SIDE, SIDE, -90)
    assert form.type("Red", "profile.T", "3").contacts == [CHARGE | {"face": "left"}]


@pytest.mark.parametrize("name", FIGHTS)
def test_the_pieces_of_every_example_can_be_moved_and_put_back(form, name):
    scenario = fracas.load(name).to_dict()
    assert form.open(scenario).all("picture")
    for piece in list(dict.fromkeys(each.get("aria-label") for each in form.all("piece")))[:1]:
        assert form.step(piece, "down").said("said").strip() or "no room" in form.reply["refusal"]
        assert form.do("put-back").scenario == scenario


@pytest.mark.parametrize(
    "values", [{"x": "nan"}, {"x": "1e99"}, {"turn": "much"}, {"piece": "99"}, {"y": "1e9"}]
)
def test_a_bad_move_is_refused_and_changes_nothing(form, values):
    before = form.open(regiments()).scenario
    assert form.do("move", **{"piece": form.piece("Blue")} | values).reply["refusal"]
    assert form.scenario == before


def test_fighters_lines_and_obstacles_are_dragged(form):
    crates = {"name": "Crates", "at": [5, 0], "size": [1, 2]}
    form.open(firefight(count=3) | {"obstacle": [crates]}).type("Scout", "life", "")
    form.drag("Crates", 2.04, -1).drag("Pirate", -10, 0).drag("Pirate 3", 4, -6).type("Scout", "life", "4")
    assert form.scenario["obstacle"][0]["at"] == [7, -1]
    fighters = form.choose("apart").scenario["side"][1]["fighter"]
    assert {each["name"]: each["at"] for each in fighters} == {
        "Pirate": [20, 0],
        "Pirate 2": [22, 0],
        "Pirate 3": [24, 0],
    }


def test_a_bare_position_among_space_units_is_in_space_units(form):
    form.open(firefight(" su")).type("Scout", "at", "3", at="[1]")
    assert form.scenario["side"][0]["fighter"][0]["at"][1] == "3 su"
    assert form.drag("Pirate", -5, 0).scenario["side"][1]["fighter"][0]["at"][0] == "25 su"


# Importing


def test_imported_units_take_the_place_of_the_samples(form):
    form.new("regiment").take([block("Orcs"), block("Orcs 2")]).enlist(0, 0).enlist(0, 0).enlist(1, 0)
    assert [each.name for each in form.draft.members()] == ["Orcs", "Orcs 3"]
    assert [(each["unit"], each["against"]) for each in form.contacts] == [("Orcs", "Orcs 3")]


def test_a_list_that_was_read_earlier_is_offered_again(form):
    form.new("regiment").do("read", files={"army.ros": b64encode(roster(spearmen())).decode()})
    names = [each["name"] for each in form.host.drafts.open(form.number).notes["army"]["members"]]
    form.new("regiment")._shown(Call(page=f"/scenarios/{form.number}/import"))
    _blank, kept = next(each for each in form.page.iter("select") if each.get("name") == "army")
    form.do("take-army", army=kept.get("value")).enlist(0)
    assert [each["name"] for each in form.scenario["side"][0]["unit"]] == names


def test_a_sample_that_has_been_changed_stays(form):
    form.new("regiment")
    first = form.draft.members()[0].name
    form.type(first, "models", "30").take([block("Orcs")]).enlist(0, 0)
    assert [each.name for each in form.draft.members()][:2] == [first, "Orcs"]


def test_one_list_can_be_on_both_sides_with_its_heroes_and_champions(form):
    hero = {"name": "Chief", "joins": "Orcs", "profile": SOLDIER}
    form.open({"system": "regiment", "side": [{"name": "Side 1"}, {"name": "Side 2"}]})
    form.take([hero, block("Orcs", champion={"name": "Boss"})]).enlist(0).enlist(1)
    found = [[(each["name"], each.get("joins")) for each in side["unit"]] for side in form.scenario["side"]]
    assert found == [[("Chief", "Orcs"), ("Orcs", None)], [("Chief 2", "Orcs 2"), ("Orcs 2", None)]]


def test_a_hero_is_added_and_offered_only_his_own_sides_units(form):
    form.open(regiments())
    form.do(
        next(each for each in form.page.iter() if each.get("aria-label") == "Add: Character").get("data-do")
    )
    form.do("add", table=form.id("Character"), key="joins")
    joins = next(each for each in form.page.iter("select") if "key=joins" in each.get("data-field", ""))
    assert [each.text for each in joins] == ["—", "Blue"]


def test_a_contact_added_by_hand_is_a_charge(form):
    form.open(regiments(contact=[])).do("add", table=0, key="contact")
    assert form.draft.written()["contact"] == [{"charged": True}]


def test_a_champion_and_a_banner_go_with_their_chips(form):
    unit = block("Blue", command=["champion", "standard"], champion={"name": "Boss"}, items=["War Banner"])
    form.open(fracas.load(regiments([unit])).to_dict())
    for choice in ("champion", "standard"):
        form.do("drop", table=form.id("Blue"), key="command", choice=choice)
    assert form.scenario["side"][0]["unit"] == [block("Blue")]


def test_an_imported_unit_is_short_warns_first_and_keeps_its_books(form):
    unit = block(
        "Blue", command=["standard"], items=["War Banner"], left_out=["Odd Hat"], notes=["weapon: assumed"]
    )
    scenario = fracas.load(regiments([unit])).to_dict()
    card = form.open(scenario).all("side-0")
    card = next(each for side in card for each in side.iter() if each.get("role") == "group")
    assert words(card).startswith("Left out: Odd Hat")
    assert "War Banner" in form.said("fold")
    assert "Blue: Odd Hat" in words(form.all("odds")[0])
    assert "effects+" not in form.do("unfold", table=form.id("Blue")).reply["html"]
    assert form.scenario == scenario
    assert "notes" not in form.type("Blue", "weapon", "spear").scenario["side"][0]["unit"][0]


def test_a_form_with_a_blank_is_not_downloaded(form):
    assert "download" not in form.open(regiments()).type("Blue", "profile.S", "").do("download").reply


def test_ships_have_weapons_and_shields_and_numbers_call_up_digits(form):
    form.open(gamebook([(9, 9)], [(8, 8)]).to_dict() | {"options": {"mode": "ships"}})
    assert form.said("stat").startswith("WEAPONS SHIELDS")
    assert {each.find("input").get("inputmode") for each in form.open(regiments()).all("stat")} == {"decimal"}


# Words


def test_problems_are_worded_with_the_forms_labels(form):
    with speaking("es"):
        form.open(regiments()).type("Blue", "profile.WS", "")
        assert words(form.all("to-problem")[0]) == "Blue: HA: falta"
        assert "[[" not in form.open(regiments(contact=[])).said("problem")
    with speaking("fr"):
        form.open(gamebook([(9, 9)], [(8, 8)]).to_dict()).type("A", "tactics.luck", "always")
        assert not re.search("luck|tactics", form.said("problem"), re.IGNORECASE)
        assert "CHANCE" in form.said("problem")
    assert "Add at least one: Unit" in form.open(
        {"system": "regiment", "side": [{"name": "A"}, {"name": "B"}]}
    ).said("problem")


@pytest.mark.parametrize("language", ["en", "fr", "es"])
@pytest.mark.parametrize("name", FIGHTS)
def test_no_note_of_an_example_shows_a_key(name, language):
    with speaking(language):
        scenario = fracas.load(name)
        notes = game_of(scenario).assumptions()
        worded = "\n".join(in_form_words(rules_of(scenario), note) for note in notes)
    assert not re.search(r"[a-z][_.][a-z]| = ", worded)


def test_a_blank_is_missing_and_a_name_is_left_alone():
    rules = system_named("gamebook")
    assert in_form_words(rules, "skill: must be a whole number, not None") == "SKILL: is missing"
    assert (
        in_form_words(rules, 'nobody here is called "skill_lost".') == 'nobody here is called "skill_lost".'
    )


# Drawings


def test_long_names_stay_apart():
    names = [
        f"The Grand Company of {who} of the Northern Marches" for who in ("Spearmen", "Archers", "Axemen")
    ]
    names += [f"Imperial Stormtrooper Veteran {n}" for n in (1, 2, 12)]
    for most in (10, 16, 24):
        short = {shortened(name, most, names) for name in names}
        assert len(short) == len(names)
        assert max(map(len, short)) <= most


def test_a_label_is_nearest_its_own_token_or_tied_to_it():
    tokens = [
        Token((30 * side, 2 * n), f"Trooper {side}{n}", side, 4, 4) for side in (0, 1) for n in range(5)
    ]
    picture = ElementTree.fromstring(tag("div", "", draw(Drawing(tokens, "m"), ""))).find("div/svg")
    spots = {
        each.find("title").text: list(map(float, re.findall(r"[\d.]+", each.get("transform"))))
        for each in picture.findall("g")
        if "token" in each.get("class")
    }
    labels = [each for each in picture.findall("g") if "caption" in each.get("class")]
    assert len(labels) == len(tokens)
    for label in labels:
        texts = label.findall("text")
        middle = float(texts[0].get("x")), sum(float(each.get("y")) - 4.5 for each in texts) / len(texts)
        assert (
            label.find("path") is not None
            or min(spots, key=lambda n: dist(spots[n], middle)) == texts[0].text
        )
