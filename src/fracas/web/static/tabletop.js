// Follows a finger or the arrow keys with a piece's outline. The host snaps, checks and saves the move.

import { all, on, one } from "./dom.js";
import { act } from "./page.js";

const LEAST_DRAG = 5; // pixels, below which a drag is a tap
const KEYS_REST = 450; // ms after the last arrow, when the move is sent
const KEY_TURN = 45; // degrees
const DRAG_TURN = 5;

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The move in hand, in the picture's own pixels.
 * @type {{piece: SVGGElement, x: number, y: number, turn: number, from?: DOMPoint, isTurn?: boolean} | null}
 */
let held = null;
let resting = 0;

/** @returns {HTMLSelectElement | null} */
const picker = () => one(".mover [name=piece]");

/** @param {SVGGElement} piece */
const centreOf = (piece) => /** @type {[number, number]} */ (JSON.parse(piece.dataset.centre ?? ""));

/** @param {SVGGElement} piece */
const zoomOf = (piece) => Number(piece.ownerSVGElement?.dataset.zoom);

/** @type {(piece: SVGGElement, event: PointerEvent) => DOMPoint} */
const pointOf = (piece, event) =>
  new DOMPoint(event.clientX, event.clientY).matrixTransform(
    piece.ownerSVGElement?.getScreenCTM()?.inverse(),
  );

function showChosen() {
  for (const piece of all("[data-piece]"))
    piece.toggleAttribute("data-chosen", piece.dataset.piece === picker()?.value);
}

/** @param {SVGGElement} piece */
function choose(piece) {
  const list = picker();
  if (list) list.value = piece.dataset.piece ?? "";
  showChosen();
}

function follow() {
  if (!held) return;
  const { piece, x, y, turn } = held;
  piece.setAttribute("transform", `translate(${x} ${y}) rotate(${turn} ${centreOf(piece).join(" ")})`);
}

function letGo() {
  clearTimeout(resting);
  held?.piece.removeAttribute("transform");
  held = null;
}

/** The outline stays where it is until the page is shown again. */
function putDown() {
  clearTimeout(resting);
  if (!held) return;
  const { piece, x, y, turn, from } = held;
  if (!turn && Math.hypot(x, y) < (from ? LEAST_DRAG : 0.01)) return letGo();
  held = null;
  const zoom = zoomOf(piece);
  const values = { piece: piece.dataset.piece, x: x / zoom, y: -y / zoom, turn, dragged: from ? "yes" : "" };
  void act(piece, one("[data-move]")?.dataset.move ?? "", {
    values: Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value)])),
  });
}

on("pointerdown", "[data-piece]", (/** @type {SVGGElement} */ piece, event) => {
  if (event.button || !event.isPrimary) return;
  putDown();
  choose(piece);
  const isTurn = !!(/** @type {Element} */ (event.target).closest(".knob"));
  held = { piece, x: 0, y: 0, turn: 0, from: pointOf(piece, event), isTurn };
  piece.setPointerCapture(event.pointerId);
});

document.addEventListener("pointermove", (event) => {
  if (!held?.from || !event.isPrimary) return;
  const [now, from, [x, y]] = [pointOf(held.piece, event), held.from, centreOf(held.piece)];
  const angle = Math.atan2(now.y - y, now.x - x) - Math.atan2(from.y - y, from.x - x);
  if (held.isTurn) held.turn = Math.round((angle * 180) / Math.PI / DRAG_TURN) * DRAG_TURN;
  else [held.x, held.y] = [now.x - from.x, now.y - from.y];
  follow();
});

document.addEventListener("pointerup", (event) => held?.from && event.isPrimary && putDown());
document.addEventListener("pointercancel", () => held?.from && letGo());

// Not every browser heeds touch-action inside an SVG, and the page would scroll under the finger.
document.addEventListener(
  "touchstart",
  (event) =>
    event.target instanceof Element && event.target.closest("[data-piece]") && event.preventDefault(),
  { passive: false },
);

on("keydown", "[data-piece]", (/** @type {SVGGElement} */ piece, event) => {
  const arrow = ARROWS[event.key];
  if (event.key === "Escape") letGo();
  else if (event.key === "Enter") putDown();
  else if (event.key === "Delete") one(".mover [value=off]")?.click();
  if (!arrow || held?.from || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  held ??= { piece, x: 0, y: 0, turn: 0 };
  const step = Number(one("[data-step]")?.dataset.step) * zoomOf(piece);
  if (event.shiftKey && one(".knob", piece)) held.turn += arrow[0] * KEY_TURN;
  else [held.x, held.y] = [held.x + arrow[0] * step, held.y + arrow[1] * step];
  follow();
  clearTimeout(resting);
  resting = setTimeout(putDown, KEYS_REST);
});

on("focusin", "[data-piece]", choose);
on("focusout", "[data-piece]", () => held && !held.from && putDown());
on("change", ".mover [name=piece]", showChosen);

let hadFocus = false;

document.addEventListener("fracas:showing", () => {
  hadFocus = !!document.activeElement?.matches("[data-piece]");
});

document.addEventListener("fracas:shown", () => {
  if (held && !held.piece.isConnected) letGo();
  showChosen();
  follow();
  // The picture may have been swapped for another. Only the piece that is in view can take the focus.
  if (hadFocus) for (const piece of all("[data-piece][data-chosen]")) piece.focus({ preventScroll: true });
});
