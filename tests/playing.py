"""A player at the pages, with no browser."""

from urllib.parse import quote
from xml.etree import ElementTree

import fracas
from fracas.referee.referee import Referee
from fracas.referee.store import Store
from fracas.service.drafts.store import DraftStore
from fracas.service.fights import Fights
from fracas.web.routing import Host
from fracas.web.site import Call, Site


def words(element):
    return " ".join(" ".join(element.itertext()).split())


class Player:
    """Reads a fight's page, and presses what is on it."""

    def __init__(self, folder, scenario, sides=None, seed=1):
        self.host = Host(Fights(Store(folder)), DraftStore(folder))
        referee = Referee(scenario if isinstance(scenario, fracas.Scenario) else fracas.load(scenario), seed)
        self.number = self.host.fights.start_with_tactics(referee, {"sides": sides}).id
        self.site = Site(self.host)
        self.go()

    def go(self, under=""):
        return self._shown(self.site.answer(Call(page=f"/fights/{self.number}{under}")))

    def _shown(self, reply):
        assert reply["status"] == 200
        self.reply, self.page = reply, ElementTree.fromstring(f"<div>{reply['html']}</div>")
        return self

    def do(self, address, **values):
        values = {key: str(value) for key, value in values.items()}
        return self._shown(self.site.answer(Call(page=self.reply["address"], do=address, values=values)))

    def part(self, name):
        return next(each for each in self.page.iter() if name in each.get("class", "").split())

    def press(self, label):
        found = next(
            each for each in self.page.iter() if each.tag in ("a", "button") and words(each) == label
        )
        if found.tag == "a":
            return self._shown(self.site.answer(Call(page=found.get("href"))))
        return self.do(found.get("data-do"))

    def send(self, form, label, **typed):
        values = {each.get("name"): each.get("value") for each in form.iter("input")}
        for select in form.iter("select"):
            values[select.get("name")] = next(o.get("value") for o in select if o.get("selected") is not None)
        button = next(each for each in form.iter("button") if words(each).startswith(label))
        assert button.get("disabled") is None
        return self.do(form.get("data-do"), **values | {"action": button.get("value")} | typed)

    def group(self, who, title):
        self.go(f"/ruling?who={quote(who)}")
        return next(each for each in self.page.iter("form") if each.get("aria-label") == title)

    def rule(self, who, title, label, **typed):
        return self.send(self.group(who, title), label, **typed)

    def roll(self, *rolls):
        for faces in rolls:
            self.send(self.part("my-dice"), "OK", typed=faces)
        return self

    def choose(self, answer):
        return self.do(f"/fights/{self.number}/choose?revision={self.fight.revision}", answer=answer)

    def field(self, label):
        labels = (each for each in self.page.iter("label") if words(each) == label)
        return next(labels).find("input")

    def type(self, label, value):
        return self.do(self.field(label).get("data-field"), value=value)

    @property
    def fight(self):
        return self.host.fights.view(self.number)

    def of(self, who):
        return self.fight.state["combatants"][who]
