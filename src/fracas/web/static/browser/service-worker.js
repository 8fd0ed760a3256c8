// Serves the site from the browser's cache. The build writes SITE above this line, with the release and its files.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `fracas ${worker.registration.scope} `;
const CACHE = PREFIX + SITE.release;

async function fill() {
  const cache = await caches.open(CACHE);
  for (const file of SITE.files) {
    // A release's own folder never changes, but the entry page does.
    const isFixed = file.startsWith(SITE.release);
    if (!isFixed || !(await cache.match(file)))
      await cache.add(new Request(file, { cache: isFixed ? "default" : "reload" }));
  }
}

async function dropOthers() {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const path = request.url.replace(/[?#].*/, "");
  const cache = await caches.open(CACHE);
  return (await cache.match(path === worker.registration.scope ? "index.html" : path)) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(fill()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
worker.addEventListener("message", () => worker.skipWaiting());
