// Sends what the user does to the host, in order, and keeps each edit and move until it has been taken.

import { pause, root } from "./dom.js";
import { lasting } from "./memory.js";
import { Unreachable } from "./unreachable.js";

const TYPING = 150; // ms for which an edit waits for the next key
const RETRY = 1000;

/**
 * @typedef {object} Errand
 * @property {string} [do] the address of an action
 * @property {string} [page] the page to show afterwards, if it is not the one in view
 * @property {Record<string, string>} [values]
 * @property {Record<string, string>} [files]
 * @property {boolean} [lasts] it is sent by the next page, if this one is closed first
 * @property {boolean} [isEdit]
 * @property {boolean} [isSent]
 * @property {(reply: Reply | null) => void} onReply given null if the host failed
 */

/** @type {(Errand & {id: string})[]} */
const queue = [];
/** Edits that could not be saved. They stay in their fields, and go again with the next. @type {Errand[]} */
const refused = [];
/** @type {Host} */
let host;
let isSending = false;
let waiting = 0;

/** @type {(id: string, call: object | undefined) => void} */
const keep = (id, call) => lasting.set("unsent", { ...lasting.get("unsent", {}), [id]: call });

/** @type {(own: Host, onReply: Errand["onReply"]) => void} */
export function startCalls(own, onReply) {
  host = own;
  for (const [id, call] of Object.entries(lasting.get("unsent", {})))
    queue.push({ ...call, id, lasts: true, onReply });
}

/** @param {Errand} errand */
function add(errand) {
  const id = `${Date.now()} ${Math.random()}`;
  queue.push({ ...errand, id });
  if (errand.lasts) keep(id, { do: errand.do, values: errand.values });
}

/** @param {Errand} errand */
export function send(errand) {
  add(errand);
  void sendAll();
}

/** As `send`, but it takes the place of an edit of the same field that is still waiting. @param {Errand} errand */
export function sendEdit(errand) {
  const last = queue.at(-1);
  if (last && last.do === errand.do && !last.isSent) keep(queue.pop()?.id ?? "", undefined);
  for (const each of refused.splice(0)) if (each.do !== errand.do) add(each);
  add({ ...errand, isEdit: true });
  clearTimeout(waiting);
  waiting = setTimeout(sendAll, TYPING);
}

/** The latest call to that address that has not been answered. @param {string | undefined} address */
export const unanswered = (address) =>
  address ? [...refused, ...queue].findLast((each) => each.do === address) : undefined;

export const isIdle = () => !queue.length;

async function sendAll() {
  if (isSending) return;
  isSending = true;
  root.toggleAttribute("data-waiting", true);
  for (let errand = queue[0]; errand; errand = queue[0]) {
    const { id, values, files } = errand;
    errand.isSent = true;
    let reply = null;
    try {
      const from = host.address();
      reply = await host.answer({ page: errand.page ?? from, do: errand.do, id, values, files });
      reply.isOvertaken = host.address() !== from;
    } catch (error) {
      if (error instanceof Unreachable) {
        root.dataset.link = "lost";
        await pause(RETRY);
        continue;
      }
      console.error(error);
    }
    queue.shift();
    if (errand.isEdit && reply?.refusal && !queue.some((each) => each.do === errand.do))
      refused.push({ ...errand, isSent: false });
    if (errand.lasts) keep(id, undefined);
    try {
      errand.onReply(reply);
    } catch (error) {
      reportError(error);
    }
    root.dataset.link = "up";
  }
  isSending = false;
  root.removeAttribute("data-waiting");
}
