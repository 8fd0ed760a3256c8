// Replaces each .py file under a folder with its bytecode. Only Pyodide's own Python can write that.

import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/mounted", process.argv[2]);
pyodide.runPython(`
import py_compile, warnings
from pathlib import Path

warnings.simplefilter("ignore")
for path in Path("/mounted").rglob("*.py"):
    name = str(path.relative_to("/mounted"))
    py_compile.compile(path, f"{path}c", name, doraise=True, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    path.unlink()
`);
