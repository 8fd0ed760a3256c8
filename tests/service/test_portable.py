import subprocess
import sys

PROGRAM = """
import importlib, pkgutil, sys, threading

absent = "fastapi starlette typer rich uvicorn numpy numba multiprocessing _multiprocessing"
sys.modules.update(dict.fromkeys(absent.split()))
threading.Thread.start = None

import fracas.service
for each in pkgutil.walk_packages(fracas.service.__path__, "fracas.service."):
    importlib.import_module(each.name)

from fracas.reading.duel import duel
from fracas.referee.referee import Referee
from fracas.referee.store import Store
from fracas.service import fights, jobs

saved = fights.Fights(Store())
view = saved.start(Referee(duel(["8/4", "8/4"])))
for faces in ([1, 1], [6, 6]):
    view = saved.move(view.id, lambda referee, _saved: referee.answer(faces), revision=view.revision)
[odds] = jobs.odds(lambda *_progress: None, {"record": view.record}, {})
print(round(odds.wins["You"], 6))
"""


def test_the_service_plays_and_weighs_with_no_transport_thread_process_or_numpy():
    run = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False)
    # Between equals, the hero needs one exchange and the enemy two.
    assert run.stdout.strip() == "0.75", run.stderr
