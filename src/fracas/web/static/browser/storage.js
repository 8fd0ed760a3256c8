// Keeps Python's folder in IndexedDB, in blocks, so that a move writes only the few that it changes.
// Each save is one transaction, so a killed tab leaves whole files.

export const FOLDER = "/data";

const BLOCK = 65_536;
const MOST_TAKEN = 200;

/**
 * @typedef {Map<string, Uint8Array>} Files
 * @typedef {object} Index
 * @property {string} owner the tab that may write
 * @property {Map<string, number>} sizes of the files
 * @property {string[]} taken the ids of the latest calls that changed anything
 */

/** Another tab has opened the data since. Where the browser has locks, they see to it first. */
export class Superseded extends Error {}

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * It connects afresh each time, since a phone may cut the connection of a page that is out of sight.
 * @param {(store: IDBObjectStore, index: Index | undefined) => Promise<void> | void} work
 */
async function transact(work) {
  const opening = indexedDB.open("fracas", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("blocks");
  const database = await result(opening);
  const transaction = database.transaction("blocks", "readwrite", { durability: "strict" });
  database.close(); // once the transaction is over
  const store = transaction.objectStore("blocks");
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const worked = result(store.get("index")).then((index) => work(store, index));
  await Promise.all([worked, ended]).catch((error) => {
    try {
      transaction.abort();
    } catch {
      // It has ended already.
    }
    throw error;
  });
}

/** @type {(name: string, from: number) => IDBKeyRange} */
const blocksOf = (name, from) => IDBKeyRange.bound([name, from], [name, Infinity]);

/** The blocks of `now` that differ from `before`, each with its key. @type {(now: Files, before: Files) => [[string, number], Uint8Array][]} */
function changedBlocks(now, before) {
  /** @type {[[string, number], Uint8Array][]} */
  const changed = [];
  for (const [name, content] of now) {
    const old = before.get(name) ?? new Uint8Array();
    for (let at = 0; at < content.length; at += BLOCK) {
      const [block, oldBlock] = [content.subarray(at, at + BLOCK), old.subarray(at, at + BLOCK)];
      if (indexedDB.cmp(block, oldBlock)) changed.push([[name, at], block.slice()]);
    }
  }
  return changed;
}

export class Storage {
  /** @type {string[]} */
  taken = [];
  isUsable = false;
  /** @type {Files} */
  #stored = new Map();
  #owner = `${Date.now()} ${Math.random()}`;
  #disk;

  /** @param {any} disk Pyodide's file system */
  constructor(disk) {
    this.#disk = disk;
  }

  async open() {
    try {
      await transact(async (store, index) => {
        for (const name of index?.sizes.keys() ?? []) {
          const content = new Uint8Array(index?.sizes.get(name) ?? 0);
          const blocks = await result(store.getAll(blocksOf(name, 0)));
          for (const [number, block] of blocks.entries()) content.set(block, number * BLOCK);
          this.#stored.set(name, content);
        }
        this.taken = index?.taken ?? [];
        store.put(this.#index(this.#stored, this.taken), "index");
      });
      this.isUsable = true;
    } catch (error) {
      console.warn(error); // what could be read is still shown, and nothing is written over it
    }
    this.#disk.mkdirTree(FOLDER);
    this.restore();
  }

  /** @type {(files: Files, taken: string[]) => Index} */
  #index(files, taken) {
    const sizes = new Map([...files].map(([name, content]) => [name, content.length]));
    return { owner: this.#owner, sizes, taken };
  }

  /** @returns {string[]} */
  #names() {
    const isFile = (/** @type {string} */ name) =>
      this.#disk.isFile(this.#disk.stat(`${FOLDER}/${name}`).mode);
    return this.#disk.readdir(FOLDER).filter(isFile);
  }

  /** Puts the files back as they were last stored. */
  restore() {
    for (const name of this.#names()) this.#disk.unlink(`${FOLDER}/${name}`);
    for (const [name, content] of this.#stored) this.#disk.writeFile(`${FOLDER}/${name}`, content);
  }

  /** Resolves once what has changed is on the disk. @param {string} id of the call that changed it */
  async save(id) {
    if (!this.isUsable) return;
    /** @type {Files} */
    const now = new Map(this.#names().map((name) => [name, this.#disk.readFile(`${FOLDER}/${name}`)]));
    const changed = changedBlocks(now, this.#stored);
    const shrunk = [...this.#stored].filter(([name, old]) => (now.get(name)?.length ?? -1) < old.length);
    if (!changed.length && !shrunk.length) return;
    const taken = [...this.taken, id].slice(-MOST_TAKEN);
    await transact((store, index) => {
      if (index && index.owner !== this.#owner) throw new Superseded();
      for (const [name] of shrunk) store.delete(blocksOf(name, now.get(name)?.length ?? 0));
      // With no index, the browser has cleared the store under us.
      for (const [key, block] of index ? changed : changedBlocks(now, new Map())) store.put(block, key);
      store.put(this.#index(now, taken), "index");
    });
    [this.#stored, this.taken] = [now, taken];
  }
}
