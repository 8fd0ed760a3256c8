"""A real `fracas serve`, in a process of its own."""

import os
import re
import signal
import subprocess
import sys
import time

import httpx


def environment(home):
    return os.environ | {
        "FRACAS_HOME": str(home),
        "FRACAS_LANG": "en",
        "PYTHONIOENCODING": "utf-8",
        "FRACAS_CORES": "1",
    }


def until(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class Server:
    def __init__(self, folder, *flags, command=(sys.executable, "-m", "fracas")):
        self.folder, self.home, self.port = folder, folder / "home", 0
        self._command = [*command, "serve", "--no-browser", *flags]

    def start(self, *flags):
        with (self.folder / "said").open("w") as said:
            command = [*self._command, *flags, "--port", str(self.port)]
            self._process = subprocess.Popen(
                command, stdout=said, stderr=said, cwd=self.folder, env=environment(self.home)
            )
        until(lambda: "Ctrl-C" in self.said or self._process.poll() is not None)
        found = re.search(r"(http://127\.0\.0\.1:(\d+))/(?:\?token=(\w+))?", self.said)
        assert found, self.said
        self.link, self.url, self.port, self.token = found[0], found[1], int(found[2]), found[3]
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        return self

    @property
    def said(self):
        return (self.folder / "said").read_text(encoding="utf-8")

    def kill(self):
        self.http.close()
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_error):
        self.http.close()
        self._process.send_signal(signal.SIGINT)
        try:
            code = self._process.wait(30)
        finally:
            self._process.kill()
        assert (code, "Traceback" in self.said) == (0, False), self.said
