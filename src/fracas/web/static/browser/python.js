// Starts Pyodide from the one archive that tools/build_site.py writes, so that it fetches nothing itself.
//
// A snapshot is Python's memory with Fracas already imported. It would double the download, so each browser
// makes its own after its first start, and starts from it after that.

const BLOCK = 512;
const PACKAGES = "packages/";

/** @param {Blob} packed */
const unpack = (packed) =>
  new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

/** @param {ArrayBuffer} archive */
function untar(archive) {
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  const files = new Map();
  const decoder = new TextDecoder();
  for (let at = 0; at < archive.byteLength; ) {
    /** @type {(start: number, length: number) => string} */
    const field = (start, length) =>
      decoder.decode(new Uint8Array(archive, at + start, length).slice()).split("\0")[0] ?? "";
    const name = [field(345, 155), field(0, 100)].filter(Boolean).join("/");
    if (!name) break;
    const size = Number.parseInt(field(124, 12), 8);
    files.set(name, new Uint8Array(archive, at + BLOCK, size));
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
  }
  return files;
}

/**
 * @param {Blob} runtime
 * @param {{snapshot?: Blob, isForSnapshot?: boolean}} options
 */
export async function startPython(runtime, { snapshot, isForSnapshot }) {
  const [archive, memory] = await Promise.all([unpack(runtime), snapshot && unpack(snapshot)]);
  const files = untar(archive);
  /** @type {(name: string, type: string) => Blob} */
  const blob = (name, type) => new Blob([files.get(name) ?? ""], { type });
  /** @param {string} name */
  const module = (name) => import(URL.createObjectURL(blob(name, "text/javascript")));
  const [{ loadPyodide }, { default: create }] = await Promise.all([
    module("pyodide.mjs"),
    module("pyodide.asm.mjs"),
  ]);
  /** @type {string[]} */
  const libraries = [];

  /** A snapshot points into the compiled libraries, so they are always loaded first, to the same place. @param {any} program */
  function link(program) {
    for (const path of libraries) program.loadDynamicLibrary(path, { global: false, nodelete: true }, {});
    if (memory) program._emscripten_resize_heap(memory.byteLength);
  }

  // Pyodide asks for its WebAssembly and its standard library by address.
  self.fetch = async (address) =>
    new Response(blob(String(address).split("/").at(-1) ?? "", "application/wasm"));
  return loadPyodide({
    indexURL: "/",
    createPyodideModule: (/** @type {object} */ program) =>
      create(Object.assign(program, { onRuntimeInitialized: () => link(program) })),
    lockFileContents: await blob("pyodide-lock.json", "").text(),
    env: { FRACAS_CORES: "1", PYTHONPATH: `/${PACKAGES}` },
    _makeSnapshot: isForSnapshot,
    _loadSnapshot: memory,
    /** @type {(disk: any) => Promise<void>} */
    async fsInit(disk) {
      for (const [name, content] of files) {
        if (!name.startsWith(PACKAGES)) continue;
        const path = `/${name}`;
        disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
        disk.writeFile(path, content, { canOwn: true });
        if (path.endsWith(".so")) libraries.push(path);
      }
    },
  });
}

/** @type {(pyodide: any) => Promise<Blob>} */
export function snapshotOf(pyodide) {
  const memory = new Blob([pyodide.makeMemorySnapshot()]);
  return new Response(memory.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}
