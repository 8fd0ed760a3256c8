// Shows the pages that the host writes, and keeps the one in view up to date.

import { isIdle, send, sendEdit, startCalls, unanswered } from "./calls.js";
import { all, one, pause, phrase, pointLinks, root } from "./dom.js";
import { runJobs } from "./jobs.js";
import { morph, setValue } from "./morph.js";
import { notice, say, showNotice } from "./notice.js";
import { arrive, leave } from "./scrolling.js";

const RESPITE = 200; // ms

/** @type {Host} */
let host;
let shownAt = ""; // the address of what is on the screen
let watching = new AbortController();

/** @param {Host} own */
export function start(own) {
  host = own;
  shownAt = host.address();
  startCalls(host, (reply) => finish(reply, null));
  refresh();
  addEventListener("popstate", refresh);
  addEventListener("online", refresh);
  addEventListener("offline", refresh);
  // A browser has few connections to a server, so a tab that is out of sight gives up its own.
  document.addEventListener("visibilitychange", () => (document.hidden ? watching.abort() : refresh()));
}

export function refresh() {
  watching.abort();
  send({ onReply: (reply) => (reply ? show(reply, { isAsked: false }) : showFailure()) });
}

/** A page that cannot be written must still leave a way out. */
function showFailure() {
  say(phrase("failed"));
  if (host.address() !== shownAt || (!one("#main") && shownAt !== "/")) go("/");
}

/** @type {(address: string, options?: {replaces?: boolean}) => void} */
export function go(address, { replaces = false } = {}) {
  send({
    page: address,
    onReply: (reply) => (reply ? show({ ...reply, is_new_page: !replaces }) : say(phrase("failed"))),
  });
}

/** The address of the page that a link leads to, if it is one of ours. @param {Element} link */
export const target = (link) => link.getAttribute("href")?.match(/^#?(\/.*)/s)?.[1];

/** @type {(field: string, value: string) => void} */
export function edit(field, value) {
  watching.abort();
  sendEdit({ do: field, values: { value }, lasts: true, onReply: (reply) => finish(reply, null) });
}

/**
 * Asks for an action. Resolves once the page shows what came of it.
 * @param {Element} source the control that asked for it
 * @param {string} address
 * @param {{values?: Record<string, string>, files?: Record<string, string>}} [given]
 * @returns {Promise<void>}
 */
export function act(source, address, given = {}) {
  watching.abort();
  notice.replaceChildren();
  const box = source.closest(".dialog") ?? source.closest(".card");
  return new Promise((done) => {
    /** @param {Reply | null} reply */
    const onReply = (reply) => {
      finish(reply, box);
      done();
    };
    send({ do: address, ...given, lasts: !!source.closest(".prompt"), onReply });
  });
}

/** @type {(reply: Reply | null, box: Element | null) => void} */
function finish(reply, box) {
  if (!reply) {
    say(phrase("failed"));
    return refresh();
  }
  show(reply);
  if (reply.download) download(...reply.download);
  if (reply.notice) showNotice(reply.notice);
  if (!reply.refusal) return;
  const line = box?.isConnected && !reply.conflict ? one("[data-refusal]", box) : null;
  if (line) line.textContent = reply.refusal;
  else say(reply.refusal);
  (line ?? one(".form .problem:not(:empty)"))?.scrollIntoView({ block: "center" });
}

/** @type {(name: string, base64: string) => void} */
function download(name, base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} address */
const pathOf = (address) => address.split("?")[0] ?? "";

/** A dialog lies at an address under that of its page, as in /fights/3/more. @param {Reply} reply */
function leadsElsewhere(reply) {
  const steps = one("dialog") || reply.html.includes("<dialog") ? 3 : undefined;
  const [from, to] = [shownAt, reply.address].map((each) =>
    pathOf(each).split("/").slice(0, steps).join("/"),
  );
  return from !== to;
}

/** @type {(reply: Reply, options?: {isAsked?: boolean}) => void} */
function show(reply, { isAsked = true } = {}) {
  if (reply.isOvertaken) return; // a refresh follows
  const page = /** @type {HTMLElement} */ (one("#page"));
  const isNewPlace = leadsElsewhere(reply);
  if (isNewPlace) leave(pathOf(shownAt));
  if (reply.address !== host.address())
    history[reply.is_new_page ? "pushState" : "replaceState"](null, "", host.href(reply.address));
  shownAt = reply.address;
  document.dispatchEvent(new CustomEvent("fracas:showing"));
  document.body.append(notice);
  if (isNewPlace || root.lang !== reply.language) page.replaceChildren();
  if (!reply.html.includes("<dialog")) /** @type {HTMLDialogElement | null} */ (one("dialog"))?.close();
  morph(page, reply.html, (control) => !!unanswered(control.dataset.field ?? control.dataset.do));
  [document.title, root.lang] = [reply.title, reply.language];
  pointLinks(host);
  for (const field of /** @type {HTMLInputElement[]} */ (all("[data-field]")))
    setUnsaved(field, unanswered(field.dataset.field)?.values?.value);
  const dialog = /** @type {HTMLDialogElement | null} */ (one("dialog"));
  if (dialog && !dialog.open) dialog.showModal();
  dialog?.append(notice); // or it could not be tapped
  if (isNewPlace) arrive(pathOf(shownAt), { isBack: !isAsked });
  if (reply.focus) focusOn(reply.focus);
  document.dispatchEvent(new CustomEvent("fracas:shown", { detail: { isAsked, isNewPlace } }));
  runJobs(host);
  void watch(reply.watch);
}

/** @type {(field: HTMLInputElement, value: string | undefined) => void} */
function setUnsaved(field, value) {
  if (value !== undefined) setValue(field, value);
}

/** @param {string} id */
function focusOn(id) {
  const added = document.getElementById(id);
  const field = added && one("input, select", added);
  field?.scrollIntoView({ block: "nearest" });
  // On a phone, focus would throw up the keyboard over what has just been added.
  if (!root.hasAttribute("data-by-keyboard") && !matchMedia("(hover: hover)").matches) return;
  field?.focus();
  if (field instanceof HTMLInputElement) field.select();
}

/** @param {unknown} shown what the page shows, and its revision */
async function watch(shown) {
  watching.abort();
  if (!host.watch || document.hidden || !isIdle()) return;
  watching = new AbortController();
  const { signal } = watching;
  try {
    while (!(await host.watch({ page: shownAt, watch: shown }, signal)));
  } catch {
    await pause(RESPITE); // the refresh then waits for the host to be back
  }
  if (!signal.aborted) refresh();
}
