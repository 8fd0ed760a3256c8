// Short names for what the other scripts all do to the document.

export const root = document.documentElement;

/** @type {<T extends Element = HTMLElement>(selector: string, within?: ParentNode) => T | null} */
export const one = (selector, within = document) => within.querySelector(selector);

/** @type {<T extends Element = HTMLElement>(selector: string, within?: ParentNode) => T[]} */
export const all = (selector, within = document) =>
  /** @type {never[]} */ ([...within.querySelectorAll(selector)]);

/**
 * Listens on the whole page, so that it holds for elements that come later.
 * @template {keyof DocumentEventMap} K
 * @template {Element} [T=HTMLElement]
 * @param {K} type
 * @param {string} selector
 * @param {(element: T, event: DocumentEventMap[K]) => void} handle
 */
export function on(type, selector, handle) {
  /** @param {DocumentEventMap[K]} event */
  const listener = (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(/** @type {T} */ (element), event);
  };
  document.addEventListener(type, listener, true);
}

/** One of the sentences that views/frame.py supplies, in the page's language. @param {string} name */
export const phrase = (name) => one("#phrases")?.getAttribute(`data-${name}`) ?? "";

/** Pages link by their own addresses. This lets such a link be copied, or opened in a new tab. @param {Host} host */
export function pointLinks(host) {
  for (const link of all('a[href^="/"]'))
    link.setAttribute("href", host.href(link.getAttribute("href") ?? "/"));
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
