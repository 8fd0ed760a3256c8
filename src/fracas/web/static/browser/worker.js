// Carries out the orders of workers.js in Python, one at a time. web/browser.py is the other end.

import { snapshotOf, startPython } from "./python.js";
import { FOLDER, Storage, Superseded } from "./storage.js";

const TUNING = "import gc; gc.set_threshold(100_000)"; // imports and solvers make many objects that last

/** @type {any} */
let pyodide;
/** @type {any} */
let browser;
/** @type {any} */
let pages;
/** @type {Storage} */
let storage;

/** @param {string} lifeline */
function isDropped(lifeline) {
  const request = new XMLHttpRequest();
  request.open("GET", lifeline, false);
  try {
    request.send();
  } catch {
    return true;
  }
  return false;
}

/**
 * The reply leaves only once what it shows has been stored. Gives null if another tab has taken the data.
 * @type {(call: Call, language: string) => Promise<Reply | null>}
 */
async function answer(call, language) {
  // A page that was killed may not have noted that its last calls were answered, and sends them again.
  const asked = JSON.stringify(storage.taken.includes(call.id ?? "") ? { page: call.page } : call);
  const reply = JSON.parse(pages.answer(asked, language));
  try {
    await storage.save(call.id ?? "");
  } catch (error) {
    if (error instanceof Superseded) return null;
    if (reply.download) return reply; // a full disk must not stand in the way of a backup
    storage.restore();
    pages = browser.Pages(FOLDER);
    return JSON.parse(pages.not_stored(asked, language, error instanceof Error ? error.name : ""));
  }
  return reply;
}

/** @type {(order: Order, tell: (update: string) => void) => Promise<unknown>} */
async function carryOut(order, tell) {
  switch (order.kind) {
    case "start":
      pyodide = await startPython(order.runtime, order);
      return null;
    case "import":
      pyodide.runPython(TUNING);
      browser = pyodide.pyimport("fracas.web.browser");
      return null;
    case "snapshot":
      pyodide.runPython(`${TUNING}; import fracas.web.browser; fracas.web.browser.load_everything()`);
      return snapshotOf(pyodide);
    case "open":
      storage = new Storage(pyodide.FS);
      await storage.open();
      pages = browser.Pages(FOLDER, order.isCold);
      return storage.isUsable;
    case "answer":
      return answer(order.call, order.language);
    case "work": {
      const work = pages.work(JSON.stringify(order.call), order.language);
      if (typeof work === "string") return work;
      const bytes = work.toJs();
      work.destroy();
      return bytes;
    }
    case "run": {
      const work = pyodide.toPy(order.work);
      browser.run(work, order.language, tell, () => isDropped(order.lifeline));
      work.destroy();
      return null;
    }
  }
}

let done = Promise.resolve();

addEventListener("message", ({ data, ports: [port] }) => {
  done = done
    .then(() => carryOut(data, (update) => port?.postMessage({ update })))
    .then(
      (result) => port?.postMessage({ result }),
      // Python outlives its own exceptions, but not a fault of the machine that it runs on.
      (error) => port?.postMessage({ error: String(error), isFatal: error?.name !== "PythonError" }),
    );
});
