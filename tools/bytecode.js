// Replaces each .py file under a folder with its bytecode. Only Pyodide's own Python can write that.

import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } }); // a traceback then has no columns
pyodide.mountNodeFS("/mounted", process.argv[2]);
pyodide.runPython(`
import py_compile, warnings
from pathlib import Path

warnings.simplefilter("ignore")
for path in Path("/mounted").rglob("*.py"):
    name = str(path.relative_to("/mounted"))
    is_whole = "fracas" in path.parts or "pyodide" in name  # the rest do without docstrings and assertions
    py_compile.compile(path, f"{path}c", name, True, 0 if is_whole else 2, py_compile.PycInvalidationMode.UNCHECKED_HASH)
    path.unlink()
`);
