// Fetches the site once, keeps it for use with no network, and brings in new releases.

import { on } from "../dom.js";

const RUNTIME = new URL("../runtime.bin", import.meta.url);
const SITE = new URL("../../", import.meta.url);
const RELEASE = RUNTIME.pathname.split("/").at(-2);

/** Python and Fracas, as a tar archive. @param {(bytes: number) => void} progress told only of a download */
export async function fetchRuntime(progress) {
  // The service worker finds it in the same cache, and so does not fetch it again.
  const cache = await globalThis.caches?.open(`fracas ${SITE} ${RELEASE}`).catch(() => null);
  let packed = await (await cache?.match(RUNTIME))?.blob();
  if (!packed) {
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
    packed = await new Response(response.body?.pipeThrough(counter)).blob();
  }
  const runtime = await new Response(
    packed.stream().pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
  if (!(await cache?.match(RUNTIME))) await cache?.put(RUNTIME, new Response(packed)).catch(console.warn);
  return runtime;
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
  on("click", "[data-update]", () => {
    workers.addEventListener("controllerchange", () => location.reload());
    registration.waiting?.postMessage("take over");
  });
}

let hasAsked = false;

/** Asks the browser not to clear the saved data when it is short of room. Some browsers ask the user. */
export function askToPersist() {
  if (!hasAsked) void navigator.storage?.persist?.().catch(console.warn);
  hasAsked = true;
}
