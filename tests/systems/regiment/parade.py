"""Builds regiment fights, and plays them with only the dice that a test cares about."""

import fracas

SOLDIER = {"M": 4, "WS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
HORSE = {"M": 8, "WS": 3, "S": 3, "I": 3, "A": 1}
OGRES = {"type": "ogre", "W": 3, "A": 3, "S": 4, "T": 4}
CHARIOT = {"type": "chariot", "S": 5, "T": 5, "W": 4, "save": 4, "mount": HORSE | {"count": 2}} | {
    "crew": {"count": 2, "WS": 4, "S": 3, "I": 3, "A": 1, "Ld": 8}
}
DRAGON = {"M": 6, "WS": 6, "S": 6, "T": 6, "W": 6, "I": 3, "A": 5, "Ld": 8, "save": 3}


def unit(name, models=20, width=5, **keys):
    """Names from A to M are Blue's, and the rest Red's."""
    profile = SOLDIER | {key: keys.pop(key) for key in [*SOLDIER, "BS"] if key in keys}
    return {"name": name, "models": models, "width": min(width, models), "profile": profile, **keys}


def hero(name, joins=None, **keys):
    return unit(name, 1, **{"W": 2, "A": 3, "character": True} | keys) | ({"joins": joins} if joins else {})


def touch(one, other, face="front", **keys):
    return {"unit": one, "against": other, "face": face, **keys}


def charge(one, other, face="front", **keys):
    return touch(one, other, face, charged=True, **keys)


def table(*things, **keys):
    """Units and contacts, in any order. With no contact, A charges X."""
    units = [each for each in things if "name" in each]
    contacts = [each for each in things if "name" not in each] or [charge("A", "X")]
    sides = [
        {"name": "Blue", "unit": [each for each in units if each["name"] < "N"]},
        {"name": "Red", "unit": [each for each in units if each["name"] >= "N"]},
    ]
    return fracas.load({"system": "regiment", "side": sides, "contact": contacts, **keys})


def _answer(prompt, given):
    if prompt.kind == "choice":
        return given
    if prompt.shorthand is None:
        return given or [1] * prompt.dice
    if prompt.shorthand == "total":
        return {"total": prompt.dice if given is None else given}
    if given is None:
        given = prompt.dice if prompt.purpose == "wounds" else 0
    successes, sixes = given if isinstance(given, tuple) else (given, given * (prompt.need == 6))
    return {"successes": successes} | ({"sixes": sixes} if "sixes" in prompt.shorthand else {})


class Played:
    """`answers` maps "WHO: PURPOSE" to a total, successes, (successes, sixes), an option or a list of them.

    Otherwise nobody hits, every hit wounds, no save is made, totals are the lowest, and Blue wins roll-offs.
    """

    def __init__(self, scenario, answers=(), rounds=1):
        self.fight, self.prompts = fracas.Fight(scenario, seed=0), []
        self.go_on(answers, rounds)

    def go_on(self, answers=(), rounds=1, until=None):
        left = {key: list(each) if isinstance(each, list) else [each] for key, each in dict(answers).items()}
        last = self.fight.pending and self.fight.pending.round + rounds - 1
        while (prompt := self.fight.pending) and prompt.round <= last:
            key = f"{prompt.who}: {prompt.purpose}"
            if key == until:
                break
            self.prompts.append(prompt)
            given = left[key].pop(0) if left.get(key) else 6 if key == "Blue: roll-off" else None
            self.fight.answer(_answer(prompt, given))
        assert not any(left.values()), f"never asked for: {left}"
        return self

    def asked(self, key):
        return [prompt for prompt in self.prompts if f"{prompt.who}: {prompt.purpose}" == key]

    def dice(self, key):
        return [prompt.dice for prompt in self.asked(key)]

    def needs(self, key):
        return [prompt.need for prompt in self.asked(key)]

    def told(self, kind):
        """Not what a round tells before its first prompt, if it has not been played."""
        events, prompt = self.fight.events, self.fight.pending
        if prompt and self.prompts and prompt.round > self.prompts[-1].round:
            events = events[: events.index(("round", {"number": prompt.round}))]
        return [event.data for event in events if event.kind == kind]

    def tests(self, purpose="break test"):
        """What each unit needed."""
        tests = self.told("test") + self.told("hopeless_test")
        return {each["who"]: each["need"] for each in tests if each["purpose"] == purpose}

    def __getitem__(self, name):
        return self.fight.state["combatants"][name]

    @property
    def order(self):
        return [prompt.who for prompt in self.prompts if prompt.purpose == "hits"]

    @property
    def scores(self):
        """Blue's and Red's items in the latest combat, without those that are 0."""
        return tuple({k: n for k, n in each["items"].items() if n} for each in self.told("score")[-2:])

    @property
    def result(self):
        return self.told("result")[-1]["winner"], self.told("result")[-1]["margin"]


def play(*things, dice=(), rounds=1, **keys):
    return Played(table(*things, **keys), dice, rounds)
