// What a fight's page does without its host: the dice pad, the map's pin and the keyboard.

import { hold, keep } from "./controls.js";
import { all, on, one, pause, phrase, root } from "./dom.js";
import { say } from "./notice.js";

const SURPRISE = 1000; // ms for which a prompt that somebody else has brought takes no tap

/** @returns {HTMLInputElement | null} */
const facesField = () => one("[data-dice] [name=typed]");

on("click", "[data-face]", (button) => {
  const field = facesField();
  if (!field?.form) return;
  const dice = Number(field.form.dataset.dice);
  const faces = field.value.includes("=")
    ? []
    : (field.value.match(field.form.hasAttribute("data-digits") ? /\d/g : /\d+/g) ?? []);
  const face = button.dataset.face ?? "";
  const now = face === "back" ? faces.slice(0, -1) : [...(faces.length < dice ? faces : []), face];
  field.value = now.join(" ");
  keep(field);
  if (face !== "back" && now.length === dice) field.form.requestSubmit();
});

on("click", "[data-map]", (/** @type {SVGSVGElement} */ map, event) => {
  const field = /** @type {HTMLInputElement | null} */ (one("[data-point]", map.closest("form") ?? document));
  if (!field) return;
  const tapped = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM()?.inverse());
  const [left, top, zoom, places] = JSON.parse(map.dataset.map ?? "");
  field.value = [left + tapped.x / zoom, top - tapped.y / zoom].map((x) => +x.toFixed(places)).join(",");
  field.closest("details")?.setAttribute("open", "");
  if (field.dataset.keep) keep(field);
  one(".pin", map)?.setAttribute("transform", `translate(${tapped.x} ${tapped.y})`);
  if (innerWidth > 860) field.form?.scrollIntoView({ block: "nearest", behavior: "smooth" });
});

on("keydown", "*", (element, event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.repeat || one("dialog"))
    return;
  if (element.matches("textarea, [data-field]") || (element instanceof HTMLInputElement && element.value))
    return;
  const button = one(event.shiftKey ? "[data-redo]" : "[data-undo]");
  if (!button) return;
  event.preventDefault();
  button.click();
});

// When the prompt changes

let typesDice = false;
on("submit", "[data-dice]", () => (typesDice = true));
on("click", ".prompt .primary", () => (typesDice = false));

/** After a move made from far down the page, the next question would be out of sight above. */
function showPrompt() {
  const top = (one(".prompt")?.getBoundingClientRect().top ?? 0) + scrollY;
  const isOnSheet = before.isResting && one(".sheet.between");
  if (!isOnSheet && (before.isResting || top < scrollY)) scrollTo(0, 0);
}

const whichRoll = () => one("[data-roll]")?.dataset.roll ?? "";

let before = { prompt: "", roll: "", dice: "", lines: new Set(), isResting: false };

document.addEventListener("fracas:showing", () => {
  const lines = new Set(all(".lines li").map((each) => each.id));
  const isResting = !!one(".sheet.between");
  before = {
    prompt: one(".prompt")?.id ?? "",
    roll: whichRoll(),
    dice: facesField()?.value ?? "",
    lines,
    isResting,
  };
});

document.addEventListener("fracas:shown", ({ detail: { isAsked, isNewPlace } }) => {
  if (isNewPlace || !before.prompt || before.prompt === one(".prompt")?.id) return;
  for (const line of all(".lines li")) line.toggleAttribute("data-new", !before.lines.has(line.id));
  if (isAsked) showPrompt();
  else void hold(pause(SURPRISE));
  const field = facesField();
  if (field && before.dice && before.roll === whichRoll()) {
    field.value = before.dice;
    keep(field);
  } else if (!isAsked && before.dice) say(phrase("dice-dropped"));
  if (root.hasAttribute("data-by-keyboard") && document.activeElement === document.body)
    ((typesDice && facesField()) || one(".prompt :is(.primary, .usual)"))?.focus({ preventScroll: true });
});
