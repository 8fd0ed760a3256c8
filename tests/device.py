"""The pages with no browser: the calls that the script would make, on a data folder."""

from base64 import b64decode, b64encode

from fracas.referee.referee import Referee
from fracas.referee.store import Store
from fracas.service.drafts.store import DraftStore
from fracas.service.fights import Fights
from fracas.web.routing import Host
from fracas.web.site import Call, Site
from helpers import gamebook

DUEL = gamebook([(10, 12)], [(8, 12)])


class Device:
    def __init__(self, folder, phone_links=None):
        self.fights, self.drafts = Fights(Store(folder)), DraftStore(folder)
        self._site = Site(Host(self.fights, self.drafts, phone_links, is_browser=True))

    def call(self, do="", page="/saved", files=None, **values):
        files = {name: b64encode(content).decode() for name, content in (files or {}).items()}
        return self._site.answer(Call(page=page, do=do, values=values, files=files))

    def start(self, scenario=DUEL, seed=1, moves=0):
        return self.play(self.fights.start(Referee(scenario, seed)).id, moves)

    def play(self, number, moves):
        for _move in range(moves):
            self.fights.move(number, lambda referee, _saved: referee.answer())
        return number

    def journals(self):
        return sorted(
            len(self.fights.view(each["id"]).record["journal"]) for each in self.fights.store.summaries()
        )

    def read(self, other):
        return self.call(
            "/saved/restore", files={"backup.zip": b64decode(other.call("/saved/back-up")["download"][1])}
        )

    def job(self, address):
        """Each part as the job leaves it."""
        function, arguments = self._site.work(Call(page="/", do=address))
        return {
            key: part
            for update in function(lambda *_done: None, *arguments)
            for key, part in update.parts.items()
        }
