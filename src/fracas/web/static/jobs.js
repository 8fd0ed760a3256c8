// Runs the long work that a page asks for, one job at a time and in the order of the page.

import { all, on, phrase, pointLinks, root } from "./dom.js";
import { morph } from "./morph.js";
import { Unreachable } from "./unreachable.js";

const BLINK = 200; // ms for which a first result is held back, in case a better one follows at once

/** @typedef {{address: string, isDone: boolean, memo: unknown}} Job */

/** @type {WeakMap<HTMLElement, Job>} */
const jobs = new WeakMap();
/** @type {{job: Job, stopper: AbortController} | null} */
let running = null;

/** @param {HTMLElement} owner */
const partsOf = (owner) => all(`[data-filled-by="${owner.id}"]`);

/** Call it whenever the page has changed. @param {Host} host */
export function runJobs(host) {
  for (const owner of all("[data-job]")) {
    const earlier = jobs.get(owner);
    if (earlier?.address === owner.dataset.job) continue;
    jobs.set(owner, { address: owner.dataset.job ?? "", isDone: false, memo: earlier?.memo });
    for (const part of partsOf(owner)) part.toggleAttribute("data-stale", true);
  }
  const owner = all("[data-job]").find((each) => !jobs.get(each)?.isDone);
  const job = owner && jobs.get(owner);
  if (running?.job === job) return;
  running?.stopper.abort();
  running = job ? { job, stopper: new AbortController() } : null;
  root.toggleAttribute("data-working", !!job);
  if (owner && running) void run(host, owner, running.job, running.stopper.signal);
}

/** @type {(host: Host, owner: HTMLElement, job: Job, signal: AbortSignal) => Promise<void>} */
async function run(host, owner, job, signal) {
  /** @type {Update | null} */
  let held = null;
  let isEarly = true;
  const release = () => {
    if (held && !signal.aborted) show(owner, job, held);
    pointLinks(host);
    [held, isEarly] = [null, false];
  };
  /** @param {Update} update */
  const take = (update) => {
    held = { ...held, ...update, parts: { ...held?.parts, ...update.parts } };
    if (!isEarly) release();
  };
  setTimeout(release, BLINK);
  try {
    await host.job({ page: host.address(), do: job.address, memo: job.memo }, signal, take);
  } catch (error) {
    if (signal.aborted) return;
    // It is tried again when the page is next shown.
    if (error instanceof Unreachable) {
      running = null;
      return;
    }
    console.error(error);
    take({ failure: phrase("failed") });
  }
  release();
  if (signal.aborted) return;
  job.isDone = true;
  runJobs(host);
}

/** @type {(owner: HTMLElement, job: Job, update: Update) => void} */
function show(owner, job, { parts = {}, memo, failure }) {
  job.memo = memo;
  for (const part of partsOf(owner)) {
    const html = parts[part.id];
    if (html !== undefined) morph(part, html);
    else if (failure && part.hasAttribute("data-stale")) part.replaceChildren();
    part.removeAttribute("data-stale");
  }
  if (failure)
    owner.append(Object.assign(document.createElement("p"), { className: "problem", textContent: failure }));
}

on("click", "[data-stop]", () => {
  running?.stopper.abort();
  for (const owner of all("[data-job]")) {
    const job = jobs.get(owner);
    if (job && job === running?.job) show(owner, job, { failure: phrase("stopped") });
    else if (job && !job.isDone) owner.replaceChildren();
    if (job) job.isDone = true;
  }
  running = null;
  root.removeAttribute("data-working");
});
