// The message that pops up at the foot of the page.

import { one } from "./dom.js";

const SHOWN_FOR = 8000; // ms

export const notice = /** @type {HTMLElement} */ (one("#notice"));
let fading = 0;

/** @param {string} html */
export function showNotice(html) {
  notice.innerHTML = html;
  clearTimeout(fading);
  fading = setTimeout(() => notice.replaceChildren(), one("button", notice) ? 3 * SHOWN_FOR : SHOWN_FOR);
}

/** @param {string} text */
export function say(text) {
  showNotice("");
  notice.textContent = text;
}
