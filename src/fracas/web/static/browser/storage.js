// Keeps Python's SQLite files in IndexedDB. Each save is one transaction, so a killed tab leaves whole files.

export const FOLDER = "/data";

const COUNTER = [24, 28]; // the bytes of an SQLite file's header that count its changes

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {Uint8Array} file */
const changesOf = (file) => file.subarray(...COUNTER).join();

export class Storage {
  /** @type {IDBDatabase | null} */
  #database = null;
  /** @type {Map<string, Uint8Array>} */
  #stored = new Map();
  #disk;

  /** @param {any} disk Pyodide's file system */
  constructor(disk) {
    this.#disk = disk;
  }

  /** Gives whether anything can be stored. */
  async open() {
    try {
      const opening = indexedDB.open("fracas", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("files");
      const database = await result(opening);
      const files = database.transaction("files").objectStore("files");
      const [names, contents] = await Promise.all([result(files.getAllKeys()), result(files.getAll())]);
      this.#stored = new Map(names.map((name, number) => [String(name), contents[number]]));
      this.#database = database;
    } catch (error) {
      console.warn(error);
    }
    this.#disk.mkdirTree(FOLDER);
    this.restore();
    return !!this.#database;
  }

  /** @returns {string[]} */
  #names() {
    return this.#disk.readdir(FOLDER).filter((/** @type {string} */ name) => name.endsWith(".sqlite"));
  }

  /** Puts the files back as they were last stored. */
  restore() {
    for (const name of this.#names()) this.#disk.unlink(`${FOLDER}/${name}`);
    for (const [name, content] of this.#stored) this.#disk.writeFile(`${FOLDER}/${name}`, content);
  }

  /** Resolves once the files that have changed are on the disk. */
  async save() {
    /** @type {[string, Uint8Array][]} */
    const all = this.#names().map((name) => [name, this.#disk.readFile(`${FOLDER}/${name}`)]);
    const changed = all.filter(
      ([name, now]) => changesOf(now) !== changesOf(this.#stored.get(name) ?? new Uint8Array()),
    );
    if (!this.#database || !changed.length) return;
    const transaction = this.#database.transaction("files", "readwrite", { durability: "strict" });
    for (const [name, content] of changed) transaction.objectStore("files").put(content, name);
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    for (const [name, content] of changed) this.#stored.set(name, content);
  }
}
