"""Goes through the pages with no browser, and notes any English or code in what they show."""

import re
import tomllib
from collections import Counter
from functools import cache
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit

import messages
from device import Device
from fracas.web.routing import ROUTES

SPOKEN = ("aria-label", "title", "placeholder", "alt", "label")
CODE = re.compile(
    r'[a-z]_[a-z]|[a-z]{3}\.[a-z]{3}|\w \+?= (["\[{]|true)|\[\[|`|--[a-z]|fracas [a-z]|\bNone\b|[{}]'
)


def words_of(text):
    return re.findall(r"[^\W\d_]{3,}", re.sub(r"\{\w+\}", " ", text).lower())


@cache
def english(code):
    """The words that the English texts use, and their translations never or seldom do."""
    theirs, ours = Counter(), Counter()
    for folder in messages.folders():
        pairs = list(messages.read(folder, code).items())
        for path in filter(lambda path: path.exists(), (folder / "names.toml", folder.parent / "rules.toml")):
            table = tomllib.loads(path.read_text("utf-8"))
            pairs += [(each.get("en", key), each[code]) for key, each in table.items()]
        for message, translation in pairs:
            theirs.update(words_of(" ".join(messages.forms(message))))
            ours.update(words_of(" ".join(messages.forms(translation))))
    return {word for word, count in theirs.items() if count > 4 * ours[word]}


class Screen(HTMLParser):
    """What is shown or spoken, and where the links, buttons and jobs lead."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.links, self.buttons, self.jobs, self.boxes = [], [], [], [], []
        self.problems = html.count('aria-invalid="true"')
        self._is_link, self.shared = False, ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self._is_link = attributes.get("id") == "link"
        if "lang" not in attributes:  # the choice of language names each in its own
            self.texts += [attributes[key] for key in SPOKEN if attributes.get(key)]
        if attributes.get("type") == "text" and attributes.get("value"):
            self.texts.append(attributes["value"])
        leads = {"href": self.links, "data-do": self.buttons, "data-job": self.jobs, "data-field": self.boxes}
        for key, found in leads.items():
            if (attributes.get(key) or "").startswith("/"):
                found.append(attributes[key])

    def handle_data(self, data):
        if self._is_link:
            self.shared += data
        elif data.strip():
            self.texts.append(data)


class Walker(Device):
    def __init__(self, folder, code, allowed=()):
        super().__init__(folder, phone_links=["http://127.0.0.1/"])
        self.english = english(code) - set(allowed)
        self.faults, self.visited, self._followed = {}, set(), set()

    def read_out(self, where, html):
        screen = Screen(html)
        for text in screen.texts:
            if found := sorted(self.english.intersection(words_of(text))) or CODE.search(text):
                self.faults.setdefault(text, f"{where}: {found}")
        return screen

    def note(self, kind, address):
        path = urlsplit(address).path
        self.visited |= {(kind, each.pattern) for each, _function in ROUTES[kind] if each.fullmatch(path)}

    def go(self, page="/", do="", refused=False, **values):
        """Shows a page, perhaps after an action. The screen that it gives knows its `address`."""
        reply = self.call(do, page, **values)
        assert (reply["status"], "refusal" in reply) == (200, refused), (page, do, reply.get("refusal"))
        self.note("page", reply["address"])
        self.read_out(do, f"<p>{reply.get('refusal', '')}</p>{reply['notice']}")
        screen = self.read_out(reply["address"], reply["html"])
        screen.address = reply["address"]
        return screen

    def press(self, screen, action, **values):
        """The first button of the screen whose action has that name."""
        do = next(each for each in screen.buttons if urlsplit(each).path.endswith(f"/{action}"))
        return self.go(screen.address, do, **values)

    def follow(self, screen, topic=""):
        """One link of each kind, and then theirs. For a new topic, each kind is followed again."""
        for link in screen.links:
            parts = urlsplit(link)
            kind = topic, re.sub(r"\d+", "", parts.path), tuple(dict(parse_qsl(parts.query)))
            if kind not in self._followed and not (topic and link == "/"):
                self._followed.add(kind)
                self.follow(self.go(link), topic)

    def work(self, screen):
        for address in screen.jobs:
            self.note("job", address)
            self.read_out(address, "".join(f"<p>{part}</p>" for part in self.job(address).values()))
