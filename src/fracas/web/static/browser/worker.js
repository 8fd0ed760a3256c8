// Carries out the orders of start.js in Python, one at a time. web/browser.py is the other end.

import { startPython } from "./python.js";
import { FOLDER, Storage } from "./storage.js";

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

/** The reply leaves only once what it shows has been stored. @type {(call: string, language: string) => Promise<string>} */
async function answer(call, language) {
  const reply = pages.answer(call, language);
  try {
    await storage.save();
    return reply;
  } catch (error) {
    storage.restore();
    pages = browser.Pages(FOLDER);
    return pages.not_stored(call, language, error instanceof Error ? error.name : "");
  }
}

/** @type {(order: Order, tell: (update: string) => void) => Promise<unknown>} */
async function carryOut(order, tell) {
  switch (order.kind) {
    case "start":
      pyodide = await startPython(order.runtime);
      browser = pyodide.pyimport("fracas.web.browser");
      return null;
    case "open":
      storage = new Storage(pyodide.FS);
      pages = browser.Pages(FOLDER);
      return storage.open();
    case "answer":
      return answer(order.call, order.language);
    case "work": {
      const work = pages.work(order.call, order.language);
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
      (error) => port?.postMessage({ error: String(error) }),
    );
});
