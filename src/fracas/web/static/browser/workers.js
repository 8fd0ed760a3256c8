// The Web Workers that run Python: one for pages, one for jobs, and once a third that makes the snapshot.

import { forgetSnapshot, keepSnapshot, keptSnapshot } from "./offline.js";

const GRACE = 10_000; // ms for a dropped job to stop by itself

export class Python {
  /** It can take no more orders. */
  isDead = false;
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #kill = () => {};
  /** @type {Promise<never>} */
  #death = new Promise((_never, reject) => {
    this.#kill = () => reject(new Error("The worker has stopped."));
  });

  constructor() {
    this.#death.catch(() => {});
    this.#worker.onerror = () => this.stop();
  }

  /** @type {(order: Order, take?: (text: string) => void) => Promise<any>} */
  ask(order, take) {
    const answered = new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => {
        if ("update" in data) return take?.(data.update);
        port1.close();
        "error" in data ? reject(new Error(data.error)) : resolve(data.result);
        if (data.isFatal) this.stop();
      };
      this.#worker.postMessage(order, [port2]);
    });
    return Promise.race([answered, this.#death]);
  }

  stop() {
    this.isDead = true;
    this.#worker.terminate();
    this.#kill();
  }
}

/** Gives Python with Fracas imported, and whether it had no snapshot to start from. @param {Blob} runtime */
export async function startWorker(runtime, snapshot = keptSnapshot()) {
  const python = new Python();
  const memory = await snapshot;
  try {
    await python.ask({ kind: "start", runtime, snapshot: memory });
    performance.mark("fracas runtime");
    await python.ask({ kind: "import" });
    return { python, isCold: !memory };
  } catch (error) {
    python.stop();
    if (!memory) throw error;
    console.warn(error);
    await forgetSnapshot();
    return startWorker(runtime, Promise.resolve(undefined));
  }
}

/** @param {Blob} runtime */
export async function makeSnapshot(runtime) {
  const python = new Python();
  try {
    await python.ask({ kind: "start", runtime, isForSnapshot: true });
    await keepSnapshot(await python.ask({ kind: "snapshot" }));
  } finally {
    python.stop();
  }
}

/** Runs one job at a time. A worker that dies, or will not drop its job, is replaced. */
export class Jobs {
  #runtime;
  /** @type {Promise<Python | null>} the worker, once it is free */
  #free;

  /** @param {Blob} runtime */
  constructor(runtime) {
    this.#runtime = runtime;
    this.#free = this.#start().catch(() => null);
  }

  #start = async () => (await startWorker(this.#runtime)).python;

  /** @type {(work: Uint8Array, language: string, signal: AbortSignal, take: (update: Update) => void) => Promise<void>} */
  async run(work, language, signal, take) {
    const ready = this.#free.then((python) => (python && !python.isDead ? python : this.#start()));
    const done = ready.then(async (python) => {
      signal.throwIfAborted();
      // A busy worker hears no message, but it can look whether this address still leads anywhere.
      const lifeline = URL.createObjectURL(new Blob());
      let deadline = 0;
      const drop = () => {
        URL.revokeObjectURL(lifeline);
        deadline = setTimeout(() => python.stop(), GRACE);
      };
      signal.addEventListener("abort", drop);
      try {
        await python.ask({ kind: "run", work, language, lifeline }, (text) => take(JSON.parse(text)));
      } finally {
        signal.removeEventListener("abort", drop);
        clearTimeout(deadline);
        URL.revokeObjectURL(lifeline);
      }
    });
    this.#free = Promise.allSettled([done]).then(() => ready.catch(() => null));
    await done;
  }
}
