// Serves the site from the browser's cache. The build writes SITE above this line, with the release and its files.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const ENTRY = worker.registration.scope;
const PREFIX = `fracas ${ENTRY} `;
const CACHE = PREFIX + SITE.release;

async function fill() {
  // A web host may go on serving the entry page of the last release for a while. Then this is tried again later.
  const entry = await (await fetch(ENTRY, { cache: "reload" })).text();
  if (!entry.includes(SITE.release)) throw new Error("The entry page belongs to another release.");
  const cache = await caches.open(CACHE);
  await cache.put(ENTRY, new Response(entry, { headers: { "content-type": "text/html; charset=utf-8" } }));
  /** A release's own folder never changes. @param {string} file */
  const add = async (file) => {
    if (!file.startsWith(SITE.release)) await cache.add(new Request(file, { cache: "reload" }));
    else if (!(await cache.match(file))) await cache.add(file);
  };
  await Promise.all(SITE.files.map(add));
}

async function dropOthers() {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const path = request.url.replace(/[?#].*/, "").replace(`${ENTRY}index.html`, ENTRY);
  return (await caches.match(path, { cacheName: CACHE })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(fill()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
worker.addEventListener("message", () => worker.skipWaiting());
