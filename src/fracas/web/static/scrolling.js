// A new page starts at its top, and the Back button returns to where one was left.

/** @type {Map<string, number>} */
const leftAt = new Map();
let wanted = 0;

history.scrollRestoration = "manual";

// A page that a job fills is at first too short to be scrolled that far.
const growing = new ResizeObserver(() => scrollTo(0, wanted));

for (const kind of ["pointerdown", "wheel", "keydown"])
  addEventListener(kind, () => growing.disconnect(), { passive: true });

/** @param {string} path */
export function leave(path) {
  leftAt.set(path, scrollY);
}

/** @type {(path: string, how: {isBack: boolean}) => void} */
export function arrive(path, { isBack }) {
  wanted = (isBack && leftAt.get(path)) || 0;
  scrollTo(0, wanted);
  growing.disconnect();
  if (scrollY < wanted - 1) growing.observe(document.body);
}
