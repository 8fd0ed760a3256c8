// Starts Pyodide from the one archive that tools/build_site.py writes, so that it fetches nothing itself.

const BLOCK = 512;
const PACKAGES = "packages/";

/** @param {ArrayBuffer} archive */
function untar(archive) {
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  const files = new Map();
  const decoder = new TextDecoder();
  for (let at = 0; at < archive.byteLength; ) {
    /** @type {(start: number, length: number) => string} */
    const field = (start, length) =>
      decoder.decode(new Uint8Array(archive, at + start, length)).split("\0")[0] ?? "";
    const name = [field(345, 155), field(0, 100)].filter(Boolean).join("/");
    if (!name) break;
    const size = Number.parseInt(field(124, 12), 8);
    files.set(name, new Uint8Array(archive, at + BLOCK, size));
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
  }
  return files;
}

/** @param {ArrayBuffer} archive */
export async function startPython(archive) {
  const files = untar(archive);
  /** @type {(name: string, type: string) => Blob} */
  const blob = (name, type) => new Blob([files.get(name) ?? ""], { type });
  /** @param {string} name */
  const module = (name) => import(URL.createObjectURL(blob(name, "text/javascript")));
  // Pyodide asks for its WebAssembly and its standard library by address.
  self.fetch = async (address) =>
    new Response(blob(String(address).split("/").at(-1) ?? "", "application/wasm"));
  const pyodide = await (await module("pyodide.mjs")).loadPyodide({
    indexURL: "/",
    createPyodideModule: (await module("pyodide.asm.mjs")).default,
    lockFileContents: await blob("pyodide-lock.json", "").text(),
    env: { FRACAS_CORES: "1" },
    /** @type {(disk: any, info: {sitePackages: string}) => Promise<void>} */
    async fsInit(disk, { sitePackages }) {
      for (const [name, content] of files) {
        if (!name.startsWith(PACKAGES)) continue;
        const path = `${sitePackages}/${name.slice(PACKAGES.length)}`;
        disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
        disk.writeFile(path, content, { canOwn: true });
      }
    },
  });
  pyodide.runPython("import gc; gc.set_threshold(100_000)"); // solvers make many objects that last
  return pyodide;
}
