// Starts the page with the browser as its host: Python runs in one worker for pages, and in another for jobs.

import { start } from "../app.js";
import { all, on, one, root } from "../dom.js";
import { lasting } from "../memory.js";
import { refresh } from "../page.js";
import { askToPersist, fetchRuntime, keepForOffline } from "./offline.js";

const LANGUAGES = ["en", "fr", "es"];
const LOCK = "fracas data";
const PATIENCE = 800; // ms for which a page that is being reloaded may still hold the lock

/** @type {(state: string, isNow?: boolean) => void} */
function report(state, isNow = true) {
  for (const line of all(`[data-state=${state}]`)) line.toggleAttribute("data-now", isNow);
}

// The language

const query = new URLSearchParams(location.search);
const wishes = [query.get("lang"), lasting.get("language", ""), ...navigator.languages];
let language = wishes.map((wish) => wish?.slice(0, 2) ?? "").find((code) => LANGUAGES.includes(code)) ?? "en";
root.lang = language;
if (query.has("lang")) lasting.set("language", language);
history.replaceState(null, "", location.pathname + location.hash);

on("click", ".languages a", (link, event) => {
  event.preventDefault();
  language = link.lang;
  lasting.set("language", language);
  refresh();
});

// The workers

/** @type {Worker[]} */
const workers = [];

/**
 * Gives a function that sends the worker an order, and resolves with its result.
 * @returns {(order: Order, take?: (text: string) => void) => Promise<any>}
 */
function startWorker() {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  workers.push(worker);
  return (order, take) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      worker.onerror = reject;
      port1.onmessage = ({ data }) => {
        if ("update" in data) return take?.(data.update);
        port1.close();
        "error" in data ? reject(new Error(data.error)) : resolve(data.result);
      };
      worker.postMessage(order, [port2]);
    });
}

/** Only one tab may hold the saved data, since each works on a copy of it. @param {boolean} steal */
function holdTheData(steal) {
  if (!navigator.locks) return Promise.resolve(); // on plain HTTP
  const waiting = setTimeout(report, PATIENCE, "elsewhere");
  return new Promise((granted) => {
    const keep = () => {
      clearTimeout(waiting);
      report("elsewhere", false);
      granted(undefined);
      return new Promise(() => {});
    };
    navigator.locks.request(LOCK, { steal }, keep).catch(giveWay);
  });
}

function giveWay() {
  for (const worker of workers) worker.terminate();
  one("#page")?.replaceChildren();
  report("elsewhere");
}

on("click", "[data-reload]", () => location.reload());
on("click", "[data-take-over]", () => {
  location.replace(`?take-over${location.hash}`);
});

async function begin() {
  const bar = /** @type {HTMLProgressElement} */ (one("#loaded"));
  const [pages, jobs] = [startWorker(), startWorker()];
  const held = holdTheData(query.has("take-over"));
  const runtime = await fetchRuntime((bytes) => {
    report("loading");
    bar.value = bytes;
  });
  report("loading", false);
  report("starting");
  bar.removeAttribute("value");
  const jobsReady = jobs({ kind: "start", runtime });
  await Promise.all([pages({ kind: "start", runtime }), held]);
  performance.mark("fracas runtime");
  report("unsaved", !(await pages({ kind: "open" })));
  document.addEventListener("fracas:shown", () => report("starting", false), { once: true });
  start({
    address: () => location.hash.slice(1) || "/",
    href: (address) => `#${address}`,
    async answer(call) {
      if (call.do) askToPersist();
      return JSON.parse(await pages({ kind: "answer", call: JSON.stringify(call), language }));
    },
    async job(call, signal, take) {
      const work = await pages({ kind: "work", call: JSON.stringify(call), language });
      if (typeof work === "string") return take(JSON.parse(work));
      await jobsReady;
      signal.throwIfAborted();
      // A busy worker hears no message, but it can look whether this address still leads anywhere.
      const lifeline = URL.createObjectURL(new Blob());
      signal.addEventListener("abort", () => URL.revokeObjectURL(lifeline));
      await jobs({ kind: "run", work, language, lifeline }, (text) => take(JSON.parse(text)));
      URL.revokeObjectURL(lifeline);
    },
  });
  await keepForOffline(() => report("update"));
}

begin().catch((error) => {
  console.error(error);
  for (const state of ["loading", "starting"]) report(state, false);
  report("failed");
});
