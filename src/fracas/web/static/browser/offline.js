// Fetches the site once, keeps it for use with no network, and brings in new releases.

import { on } from "../dom.js";

const RUNTIME = new URL("../runtime.bin", import.meta.url);
const SNAPSHOT = new URL("../snapshot.bin", import.meta.url); // only ever in the cache
const SITE = new URL("../../", import.meta.url);
const RELEASE = RUNTIME.pathname.split("/").at(-2);

/** The service worker has the same one. There is none on plain HTTP, or if storage is switched off. */
const cache = (async () => caches.open(`fracas ${SITE} ${RELEASE}`))().catch(() => undefined);

/** @param {URL} address */
const kept = (address) =>
  cache.then(async (own) => (await own?.match(address))?.blob()).catch(() => undefined);

/** @type {(address: URL, content: Blob) => Promise<void>} */
const keep = async (address, content) =>
  (await cache)?.put(address, new Response(content)).catch(console.warn);

export const canKeep = async () => !!(await cache);
export const keptSnapshot = () => kept(SNAPSHOT);
export const keepSnapshot = (/** @type {Blob} */ snapshot) => keep(SNAPSHOT, snapshot);
export const forgetSnapshot = async () => (await cache)?.delete(SNAPSHOT);
export const forgetRuntime = async () => (await cache)?.delete(RUNTIME);

/** Python and Fracas, as a compressed archive. @param {(bytes: number) => void} progress told only of a download */
export async function fetchRuntime(progress) {
  const found = await kept(RUNTIME);
  if (found) return found;
  progress(0);
  const response = await fetch(RUNTIME);
  if (!response.ok) throw new Error(`${RUNTIME}: ${response.status}`);
  let bytes = 0;
  const counter = new TransformStream({
    transform(piece, out) {
      bytes += piece.length;
      progress(bytes);
      out.enqueue(piece);
    },
  });
  const fetched = await new Response(response.body?.pipeThrough(counter)).blob();
  void keep(RUNTIME, fetched);
  return fetched;
}

/** A new release waits until the user takes it, or closes every tab. @param {() => void} offer */
export async function keepForOffline(offer) {
  const workers = navigator.serviceWorker;
  const registration = await workers?.register(new URL("service-worker.js", SITE)).catch(console.warn);
  if (!registration) return;
  const look = () => registration.waiting && registration.active && offer();
  const follow = () => registration.installing?.addEventListener("statechange", look);
  registration.addEventListener("updatefound", follow);
  follow();
  look();
  // An installed page may stay open for weeks, and the browser looks for a release only when it loads.
  document.addEventListener(
    "visibilitychange",
    () => document.hidden || registration.update().catch(() => {}),
  );
  on("click", "[data-update]", () => {
    const { waiting } = registration;
    if (!waiting) return location.reload(); // another tab has taken it already
    waiting.addEventListener("statechange", () => waiting.state === "activated" && location.reload());
    waiting.postMessage("take over");
  });
}

let hasAsked = false;

/** Asks the browser not to clear the saved data when it is short of room. Some browsers ask the user. */
export function askToPersist() {
  if (!hasAsked) void navigator.storage?.persist?.().catch(console.warn);
  hasAsked = true;
}
