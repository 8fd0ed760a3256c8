// Starts the page with `fracas serve` as its host. calls.py is the other end.

import { start } from "./app.js";
import { Unreachable } from "./unreachable.js";

// A phone that has left the network gets no error, only silence. A call that is sent again is not done twice.
const PATIENCE = 20_000; // ms

/** @type {(route: string, call: Call, signal?: AbortSignal) => Promise<Response>} */
async function post(route, call, signal) {
  const response = await fetch(`/call/${route}`, {
    method: "POST",
    body: JSON.stringify(call),
    signal,
  }).catch(lost);
  if (response.status === 401) location.reload(); // the page that comes says why
  if (!response.ok) throw new (response.status === 401 ? Unreachable : Error)(await response.text());
  return response;
}

/** @returns {never} */
function lost() {
  throw new Unreachable();
}

start({
  address: () =>
    location.hash.startsWith("#/") ? location.hash.slice(1) : location.pathname + location.search,
  href: (address) => address,
  answer: async (call) =>
    (await (call.files ? post("upload", call) : post("page", call, AbortSignal.timeout(PATIENCE))))
      .json()
      .catch(lost),
  watch: async (call, signal) => (await post("watch", call, signal)).json(),
  async job(call, signal, take) {
    const reader = (await post("job", call, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
    let unread = "";
    while (reader) {
      const piece = await reader.read().catch(lost);
      if (piece.done) return;
      const lines = (unread + piece.value).split("\n");
      unread = lines.pop() ?? "";
      for (const line of lines) take(JSON.parse(line));
    }
  },
});
