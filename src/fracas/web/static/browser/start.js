// Starts the page with the browser as its host: Python runs in one worker for pages, and in another for jobs.

import { start } from "../app.js";
import { all, on, one, pause, root } from "../dom.js";
import { lasting } from "../memory.js";
import { refresh } from "../page.js";
import { askToPersist, canKeep, fetchRuntime, forgetRuntime, keepForOffline } from "./offline.js";
import { Jobs, makeSnapshot, startWorker } from "./workers.js";

const LANGUAGES = ["en", "fr", "es"];
const LOCK = "fracas data";
const PATIENCE = 800; // ms for which a page that is being reloaded may still hold the lock
const LULL = 2000; // ms without a job, after which the snapshot is made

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

// The saved data

/** @type {import("./workers.js").Python | undefined} */
let pages;
let hasEnded = false;

/** Only one tab may hold the saved data, since each works on a copy of it. @param {boolean} steal */
function holdTheData(steal) {
  if (!navigator.locks) return Promise.resolve(); // on plain HTTP, where storage.js sees to it
  const waiting = setTimeout(report, PATIENCE, "elsewhere");
  return new Promise((granted) => {
    const keep = () => {
      clearTimeout(waiting);
      report("elsewhere", false);
      granted(undefined);
      return new Promise(() => {});
    };
    navigator.locks.request(LOCK, { steal }, keep).catch((error) => {
      if (error.name === "AbortError") void end("elsewhere");
      else void keep(); // locks are switched off, with the rest of storage
    });
  });
}

/**
 * Takes the page away, and says why. It never resolves, so a call that waits on it is left for the next page.
 * @type {(state: string) => Promise<never>}
 */
function end(state) {
  if (!hasEnded) {
    pages?.stop();
    one("#page")?.replaceChildren();
    for (const other of ["loading", "starting", "elsewhere"]) report(other, false);
    report(state);
  }
  hasEnded = true;
  return new Promise(() => {});
}

on("click", "[data-reload]", () => location.reload());
on("click", "[data-take-over]", () => location.replace(`?take-over${location.hash}`));

// The host

/** @param {Order} order */
async function askPages(order) {
  try {
    return (await pages?.ask(order)) ?? end("elsewhere");
  } catch (error) {
    if (!pages?.isDead) throw error;
    console.error(error);
    return end("stopped");
  }
}

/** @type {(jobs: Jobs) => Host} */
const hostWith = (jobs) => ({
  address: () => location.hash.slice(1) || "/",
  href: (address) => `#${address}`,
  answer(call) {
    if (call.do) askToPersist();
    return askPages({ kind: "answer", call, language });
  },
  async job(call, signal, take) {
    const work = await askPages({ kind: "work", call, language });
    if (typeof work === "string") take(JSON.parse(work));
    else await jobs.run(work, language, signal, take);
  },
});

/** @param {Blob} runtime */
async function afterColdStart(runtime) {
  await pause(0); // so that the first job goes first
  refresh(); // the first page left out what was slow to load
  do await pause(LULL);
  while (root.hasAttribute("data-working"));
  if (await canKeep()) await makeSnapshot(runtime).catch(console.warn);
}

async function begin() {
  const bar = /** @type {HTMLProgressElement} */ (one("#loaded"));
  const held = holdTheData(query.has("take-over"));
  const runtime = await fetchRuntime((bytes) => {
    report("loading", !hasEnded);
    bar.value = bytes;
  });
  report("loading", false);
  report("starting", !hasEnded);
  bar.removeAttribute("value");
  const [starting, jobs] = [startWorker(runtime), new Jobs(runtime)];
  const { python, isCold } = await starting.catch(async (error) => {
    if (navigator.onLine) await forgetRuntime(); // it may have come damaged
    throw error;
  });
  void keepForOffline(() => report("update"));
  report("starting", !one("[data-state=elsewhere][data-now]"));
  await held;
  if (hasEnded) return python.stop();
  pages = python;
  report("unsaved", !(await askPages({ kind: "open", isCold })));
  const shown = new Promise((done) => document.addEventListener("fracas:shown", done, { once: true }));
  start(hostWith(jobs));
  await shown;
  report("starting", false);
  if (isCold) await afterColdStart(runtime);
}

begin().catch((error) => {
  console.error(error);
  void end("failed");
  void keepForOffline(() => report("update")); // a later release may start
});
