"""What must hold of a game master's rulings, at any prompt of any system."""

import json
from contextlib import suppress
from importlib import import_module

import fracas
from conformance.checks import odds_are_the_mean_of_what_may_follow
from fracas.core.language import LANGUAGES, speaking
from fracas.systems import system_named
from fracas.wording.narration import narrate


def gauge_of(system, combatant):
    """The key for what the standings count. A gamebook's ships keep their shields under the first."""
    gauges = system_named(system).gauges
    return combatant["measure"] if combatant["measure"] in gauges else next(iter(gauges))


def on_what_is_left(random, system, state):
    """A ruling, whom it is on, and what it must leave them."""
    name, now = random.choice([each for each in state["combatants"].items() if each[1]["fate"] == "standing"])
    key, left, amount = f'"{name}".{gauge_of(system, now)}', now["remaining"], random.randint(0, now["full"])
    ruling, expected = random.choice(
        [(f"{key}={amount}", amount), (f"{key}-=2", max(0, left - 2)), (f"{key}+=1", left + 1)]
    )
    return ruling, name, expected


def on_anything_else(random, system, state):
    own = getattr(import_module(f"conformance.scenarios.{system}"), "ruling", None)
    return own(random, state) if own else "title=Ruled"


def figures_in_the_log(system, fight):
    """What the log last said was left to each. Each loss must start from the figure before."""
    if not any("remaining" in event.data for event in fight.events):
        return {}
    everyone, said = fight.state["combatants"], {}
    for kind, data in fight.events:
        if kind in ("score", "eat", "drink", "encounter", "fight_over"):  # an adventure moves on
            said = {}
        facts = data["changes"] if kind == "ruling" and not data["deferred"] else []
        told = [
            (fact["who"], fact["was"], fact["now"])
            for fact in facts
            if fact["who"] in everyone and fact["keys"] == [gauge_of(system, everyone[fact["who"]])]
        ]
        if "remaining" in data and data.get("who") in everyone:
            told.append((data["who"], data.get("was"), data["remaining"]))
        for who, was, now in told:
            assert was is None or said.get(who, was) == was or not now or not was, (kind, data)
            said[who] = now
    return said


def rulings_say_what_is_true_now(scenario, random, moves=40):
    system, fight = scenario.system, fracas.Fight(scenario, seed=random.randrange(1000))
    for _move in range(moves):
        if not (prompt := fight.pending):
            break
        before = fight.to_dict()
        if random.random() < 0.75 or all(
            each["fate"] != "standing" for each in fight.state["combatants"].values()
        ):
            fight.answer(random.choice(prompt.options) if prompt.options and random.random() < 0.5 else None)
        else:
            ruling, name, expected = on_what_is_left(random, system, before["state"])
            if random.random() < 0.4:
                ruling, name = on_anything_else(random, system, before["state"]), None
            try:
                fight.set(ruling)
            except fracas.InputError:
                assert fight.to_dict() == before
                continue
            if name:
                told = [event.data for event in fight.events if event.kind == "ruling"]
                waiting = [fact["who"] for each in told[:-1] if each["deferred"] for fact in each["changes"]]
                # It may wait for the action in hand only if it takes someone out or adds to the full count.
                is_plain = 0 < expected <= before["state"]["combatants"][name]["full"] and name not in waiting
                assert not (told[-1]["deferred"] and is_plain), ruling
                assert told[-1]["changes"][0]["now"] == expected or name in waiting, ruling
            after = fight.to_dict()
            fight.undo()
            assert fight.to_dict() == before | {"undone": after["journal"][-1:]}
            fight.redo()
            assert fight.to_dict() == after
        standings = fight.state["combatants"]
        for who, left in figures_in_the_log(system, fight).items():
            assert standings[who]["fate"] != "standing" or standings[who]["remaining"] == left, who
    saved = json.loads(json.dumps(fight.to_dict()))
    assert fracas.Fight.from_dict(saved).to_dict() == saved
    rulings_are_sentences(system, fight)
    last_round = fight.state["round"] + 2
    while fight.pending and fight.pending.round < last_round:  # nothing that was accepted blocks the fight
        fight.answer()


def rulings_are_sentences(system, fight):
    for language in LANGUAGES:
        with speaking(language):
            for event in fight.events:
                if event.kind.startswith("ruling"):
                    text = narrate(system_named(system).words, event).text
                    assert text.endswith("."), text
                    assert not set(text) & set("={}[]_"), text


def odds_build_on_a_ruling(scenario, random):
    fight = fracas.Fight(scenario, seed=random.randrange(1000))
    for _move in range(random.randrange(8)):
        if fight.pending:
            fight.answer()
    if fight.pending and any(each["fate"] == "standing" for each in fight.state["combatants"].values()):
        with suppress(fracas.InputError):
            fight.set(on_what_is_left(random, scenario.system, fight.state)[0])
    odds_are_the_mean_of_what_may_follow(fight)
