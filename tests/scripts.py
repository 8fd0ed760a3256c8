"""Runs a user's script in an interpreter of its own."""

import os
import subprocess
import sys


def python(code, tmp_path, **environment):
    script = tmp_path / "script.py"
    script.write_text(code)
    run = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, env=os.environ | environment, timeout=200
    )
    assert run.returncode == 0, run.stderr
    return run
