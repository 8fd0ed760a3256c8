"""Writes the page that needs no server: `python tools/build_site.py [FOLDER]`, after `npm install`.

Python, its libraries and Fracas go into one file, which the page unpacks. A plain web host compresses
nothing, so the file is compressed here. All but the entry page lie in a folder named for their content, so
that a browser never mixes two releases.
"""

import gzip
import hashlib
import io
import json
import shutil
import subprocess
import sys
import tarfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from fracas.core.language import LANGUAGES, compiled_catalogue
from fracas.web.views import shell
from site_licences import licences

ROOT = Path(__file__).parent.parent
PYODIDE = ROOT / "node_modules" / "pyodide"
MARK = ".nojekyll"  # tells GitHub Pages to serve the files as they are, and tells us that the folder is ours
MOST_BYTES = 12_000_000  # of the whole site

LIBRARIES = [
    "annotated-types",
    "babel",
    "charset-normalizer",
    "defusedxml",
    "et-xmlfile",
    "markupsafe",
    "openpyxl",
    "pydantic",
    "segno",
    "tomlkit",
    "typing-extensions",
    "typing-inspection",
]
UNUSED = ["*.so", "*.c", "*.pyi", "*.pyc", "__pycache__", "RECORD", "direct_url.json"]
UNUSED_PACKAGES = "fracas/cli fracas/web/static pydantic/v1 pydantic/mypy.py babel/messages"
UNUSED_STANDARD = """
    _pydatetime.py _pydecimal.py _pyio.py _pyrepl bdb.py cProfile.py doctest.py ftplib.py imaplib.py
    mailbox.py modulefinder.py optparse.py pdb.py pickletools.py plistlib.py poplib.py profile.py pstats.py
    pyclbr.py pydoc.py smtplib.py socketserver.py trace.py unittest wave.py wsgiref xmlrpc
    http/cookiejar.py http/server.py logging/config.py logging/handlers.py
"""


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, cwd=ROOT)


def remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def gather_packages(into: Path) -> None:
    """Those in pure Python come from this environment, at its pinned versions."""
    for name in (*LIBRARIES, "fracas"):
        for file in distribution(name).files or ():
            if file.parts[0] != ".." and (name != "fracas" or file.parts[0].endswith(".dist-info")):
                (into / file).parent.mkdir(parents=True, exist_ok=True)
                if Path(file.locate()).exists():
                    shutil.copy(file.locate(), into / file)
    shutil.copytree(ROOT / "src" / "fracas", into / "fracas")
    for path in [each for pattern in UNUSED for each in into.rglob(pattern)] + [
        into / p for p in UNUSED_PACKAGES.split()
    ]:
        remove(path)
    for path in (into / "babel" / "locale-data").glob("*.dat"):
        if path.stem not in (*LANGUAGES, "root"):
            path.unlink()
    for path in list(into.rglob("*.po")):  # reading one takes a browser about a second
        path.with_suffix(".mo").write_bytes(compiled_catalogue(path))
        path.unlink()


def pyodide_info() -> dict[str, str]:
    return json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"]


def gather_pydantic_core(into: Path) -> None:
    info = pyodide_info()
    platform = f"--platform=pyemscripten_{info['abi_version']}_wasm32", f"--python-version={info['python']}"
    quietly = "--quiet", "--disable-pip-version-check", "--root-user-action=ignore", "--no-compile"
    wanted = "--no-deps", "--only-binary=:all:", "-c", "constraints.txt", "pydantic-core"
    run(sys.executable, "-m", "pip", "install", *quietly, *platform, "--target", into, *wanted)


def bundle() -> dict[str, bytes]:
    """The archive, and the licences of what it holds."""
    with TemporaryDirectory() as name:
        packages, standard = Path(name) / "packages", Path(name) / "standard"
        gather_packages(packages)
        gather_pydantic_core(packages)
        notices = licences(packages)
        for path in list(packages.glob("*.dist-info")):
            if not path.name.startswith("fracas"):  # its own names the systems
                remove(path)
        shutil.unpack_archive(PYODIDE / "python_stdlib.zip", standard)
        for each in UNUSED_STANDARD.split():
            remove(standard / each)
        run(shutil.which("node") or "node", "tools/bytecode.js", name)
        with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
            for path in sorted(standard.rglob("*.*")):
                archive.writestr(zipfile.ZipInfo(path.relative_to(standard).as_posix()), path.read_bytes())
        files = {"python_stdlib.zip": zipped.getvalue()}
        for each in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"):
            files[each] = (PYODIDE / each).read_bytes()
        files["pyodide-lock.json"] = json.dumps({"info": pyodide_info(), "packages": {}}).encode()
        for path in sorted(filter(Path.is_file, packages.rglob("*"))):
            files[path.relative_to(name).as_posix()] = path.read_bytes()
    with tarfile.open(None, "w", packed := io.BytesIO(), format=tarfile.USTAR_FORMAT) as tar:
        for path_name, content in files.items():
            member = tarfile.TarInfo(path_name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    # The mark tells a browser how the text is encoded, which a plain web host does not.
    return {
        "runtime.bin": gzip.compress(packed.getvalue(), mtime=0),
        "licences.txt": notices.encode("utf-8-sig"),
    }


def app_icon(size: int) -> bytes:
    """A phone's home screen wants a picture with no transparent corners."""
    from matplotlib.figure import Figure
    from matplotlib.patches import Circle, RegularPolygon

    figure = Figure((1, 1), size, facecolor="#1f6f8b")
    for x, y in ((0.32, 0.7), (0.68, 0.3)):
        figure.add_artist(Circle((x, y), 0.085, color="white", linewidth=0))
    figure.add_artist(RegularPolygon((0.5, 0.5), 4, radius=0.12, color="#ffc38a", linewidth=0))
    figure.savefig(picture := io.BytesIO(), format="png", metadata={"Software": None})
    return picture.getvalue()


def write_site(folder: Path, bundled: dict[str, bytes]) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / MARK).exists():
        sys.exit(f"{folder} holds other files, so it is left alone.")
    served = (path for path in sorted(shell.STATIC.rglob("*")) if path.suffix in (".js", ".css", ".svg"))
    files = {path.relative_to(shell.STATIC).as_posix(): path.read_bytes() for path in served}
    worker = files.pop("browser/service-worker.js").decode()
    files |= bundled | {f"icon-{size}.png": app_icon(size) for size in (192, 512)}
    everything = [*files.values(), shell.static_document("", 0).encode(), worker.encode()]
    release = hashlib.sha256(b"".join(everything)).hexdigest()[:12]
    files = {f"{release}/{name}": content for name, content in files.items()}
    files["manifest.json"] = json.dumps(shell.manifest(f"{release}/"), indent=1).encode()
    listed = json.dumps({"release": release, "files": list(files)})
    files |= {"service-worker.js": f"const SITE = {listed};\n\n{worker}".encode(), MARK: b""}
    files["index.html"] = shell.static_document(f"{release}/", len(bundled["runtime.bin"])).encode()
    if (size := sum(map(len, files.values()))) > MOST_BYTES:
        sys.exit(f"The site would hold {size / 1e6:.2f} MB, and may hold {MOST_BYTES / 1e6:g}.")
    remove(folder)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    print(f"{folder} holds {size / 1e6:.1f} MB.")


if __name__ == "__main__":
    write_site(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "site", bundle())
