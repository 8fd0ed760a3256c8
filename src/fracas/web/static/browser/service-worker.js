// Serves the site from the browser's cache. The build writes SITE above this line, with the release and its files.

const PREFIX = `fracas ${self.registration.scope} `;
const CACHE = PREFIX + SITE.release;

async function fill() {
  const cache = await caches.open(CACHE);
  for (const file of SITE.files) {
    // A release's own folder never changes, but the entry page does.
    const isFixed = file.startsWith(SITE.release);
    if (!isFixed || !(await cache.match(file))) await cache.add(new Request(file, { cache: isFixed ? "default" : "reload" }));
  }
}

async function dropOthers() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await self.clients.claim();
}

async function answer(request) {
  const path = request.url.split(/[?#]/)[0];
  const cache = await caches.open(CACHE);
  return (await cache.match(path === self.registration.scope ? "index.html" : path)) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(fill()));
self.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
self.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
self.addEventListener("message", () => self.skipWaiting());
