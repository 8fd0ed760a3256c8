import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fracas
from fracas.reading.scenarios import examples
from fracas.referee.referee import Referee
from fracas.service.drafts import rulings
from fracas.service.drafts.draft import Draft, Place
from fracas.service.drafts.fields import form_of, label_of
from fracas.service.drafts.values import differences, values_between
from fracas.systems import system_named, system_names
from helpers import CASES, gamebook

STARTERS = [system_named(name).folder / "starter.toml" for name in system_names()]
FIGHTS = {name: path for name, path in examples().items() if "[[encounter]]" not in path.read_text("utf-8")}
FILES = [*FIGHTS.values(), *STARTERS]
FILES += [path for path in sorted(CASES.glob("*.toml")) if path.name.split("-")[0] in system_names()]


def draft_of(source):
    return Draft(json.loads(json.dumps(Draft.of(fracas.load(source).to_dict()).data)))


def called(draft, name):
    return next(each for each in reversed(list(draft.parts())) if each.name == name).id


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_scenario_comes_out_of_its_form_as_it_went_in(path):
    assert draft_of(path).checked().scenario._model == fracas.load(path)._model


@pytest.mark.parametrize("path", STARTERS, ids=system_names())
@given(data=st.data())
def test_whatever_is_done_to_a_form_gives_a_scenario_or_a_placed_problem(path, data):
    draft = draft_of(path)
    for _edit in range(8):
        part = data.draw(st.sampled_from(list(draft.parts())))
        field = data.draw(st.sampled_from([each for each in part.form.fields.values() if each.key != "side"]))
        place = Place(part.id, field.key)
        draft.add(place)
        typed = data.draw(st.sampled_from(["", " 3 ", "-1", "2,5", "x", "1e999", "#2", "4+", "never"]))
        draft.type(place, {"pair": [0], "rows": [0, 0]}.get(field.kind, []), typed)
        if part.parent and part.parent.parent and data.draw(st.booleans()):
            data.draw(st.sampled_from([draft.copy, lambda table: draft.remove(Place(table))]))(part.id)
    scenario, problems = draft.checked()
    assert bool(scenario) != bool(problems)
    assert {place.table for place, _cause in problems} <= {each.id for each in draft.parts()}


def test_a_problem_is_placed_at_its_field():
    draft = draft_of("ambush")
    tyren = called(draft, "Tyren")
    weapon = draft.part(tyren).values["weapon"][0]["_id"]
    draft.type(Place(tyren, "name"), [], 'Ty": ren')
    draft.type(Place(tyren, "defence"), [], "")
    draft.type(Place(weapon, "aim"), [], "high")
    draft.type(Place(0, "options.easy.mixed"), [], "9")
    assert dict(draft.checked().problems) == {
        Place(0, "options.easy.mixed"): 'must be at most 6, not "9"',
        Place(tyren, "defence"): "is missing",
        Place(weapon, "aim"): 'must be a whole number, not "high"',
    }


def test_a_name_is_followed_through_a_change_and_forgotten_with_its_owner():
    draft = draft_of(gamebook([(9, 9, {"opponents": ["X"]})], [(8, 8), (7, 7)]).to_dict())
    draft.type(Place(called(draft, "X"), "name"), [], "Orc")
    assert draft.written()["side"][0]["fighter"][0]["opponents"] == ["Orc"]
    draft.copy(called(draft, "Orc"))
    draft.remove(Place(called(draft, "Orc")))
    party, enemy = draft.checked().scenario.to_dict()["side"]
    assert "opponents" not in party["fighter"][0]
    assert [(each["name"], each["skill"]) for each in enemy["fighter"]] == [("Y", 7), ("Orc 2", 8)]


def test_a_ruling_holds_only_what_was_changed_and_sets_what_is_left():
    referee = Referee(gamebook([(9, 10, {"wounds": 4, "leader": True})], [(8, 8)]), 1)
    before, after = (rulings.as_it_stands(referee.rules, referee.record()["latest"]) for _n in range(2))
    hero = called(after, "A")
    assert after.part(hero).values["stamina"] == 6
    for key, typed in (("stamina", "7"), ("skill", "9"), ("leader", "")):
        after.type(Place(hero, key), [], typed)
    after.add(Place(called(after, "Enemy"), "fighter"))
    changes = rulings.changes(before, after)
    assert list(map(str, changes))[:2] == ["A.stamina = 7", "A.leader = false"]
    referee.change(changes)
    left = {name: (each["remaining"], each["full"]) for name, each in referee.state["combatants"].items()}
    assert left == {"A": (7, 10), "X": (8, 8), "Fighter": (8, 8)}
    assert differences(before, after) == ["A, STAMINA 6 → 7", "A, Leader yes → no", "+ Fighter"]


@pytest.mark.parametrize("path", FIGHTS.values(), ids=list(FIGHTS))
def test_any_fight_takes_a_ruling_from_its_form(path):
    referee = Referee(fracas.load(path), 1)
    referee.run(lambda _prompt: len(referee.journal) < 2)
    before, after = (rulings.as_it_stands(referee.rules, referee.record()["latest"]) for _n in range(2))
    last = after.members()[-1]
    after.type(Place(last.id, "points"), [], "12,5")
    referee.change(rulings.changes(before, after), reopens=True)
    referee.run(lambda prompt: prompt.round < 3)
    assert referee.record()["latest"]["side"][1][referee.rules.members][-1]["points"] == 12.5


@pytest.mark.parametrize("system", ["gamebook", "firefight", "regiment"])
def test_every_key_and_keyword_has_a_label_and_every_layout_real_keys(system):
    rules = system_named(system)
    models, words = [rules.model], rules.display.keywords()
    for model in models:
        form = form_of(rules, model)
        layout = form.layout
        for key in " ".join([layout.line, layout.shown, layout.names]).replace("|", " ").split():
            assert form.listed(key), key
        for key, field in form.fields.items():
            plain = key.rpartition(".")[2]
            assert (
                label_of(rules.display, model, plain) or field.label != plain.replace("_", " ").capitalize()
            )
            assert all(value in words for value, _label in field.choices if isinstance(value, str)), key
            models += [field.model] * bool(field.model and field.model not in models)


def test_a_curve_keeps_its_ends_and_has_few_points():
    assert values_between("7", " 4") == [4, 5, 6, 7]
    many = values_between(1, 1000)
    assert (many[0], many[-1], len(many)) == (1, 1000, 25)


def test_an_adventure_is_not_taken_for_a_fight():
    with pytest.raises(fracas.InputError, match="An adventure cannot be opened here"):
        Draft.of(fracas.load("sunken-tower").to_dict())


def test_dice_and_effects_come_out_of_a_form_as_they_went_in():
    effect = {"when": "wounds", "every": 3, "on": [1, 2], "test": "luck", "stamina": "-1D3"}
    scenario = gamebook([("1D6+6", 9, {"luck": 7})], [(8, 8, {"damage": "1D6", "effect": [effect]})])
    assert draft_of(scenario.to_dict()).checked().scenario.to_dict()["side"] == scenario.to_dict()["side"]
