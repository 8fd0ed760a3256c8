// What buttons, links, forms and fields do. views/controls.py writes them.

import { unanswered } from "./calls.js";
import { all, on, one, pause, phrase, root } from "./dom.js";
import { lasting, thisTab } from "./memory.js";
import { controlValue, setValue } from "./morph.js";
import { say } from "./notice.js";
import { act, edit, go, target } from "./page.js";

/** @typedef {import("./morph.js").Control} Control */

const DOUBLE_TAP = 400; // ms
const MOST_KEPT = 20;

let holds = 0;

/** No button takes a tap until then. @param {Promise<unknown>} until */
export async function hold(until) {
  root.toggleAttribute("data-held", ++holds > 0);
  await until;
  root.toggleAttribute("data-held", --holds > 0);
}

/** Asks once, however often the control is pressed. @type {(source: HTMLElement, values?: Record<string, string>) => void} */
function press(source, values) {
  const address = source.dataset.do;
  if (!address || unanswered(address)) return;
  const answered = act(source, address, { values });
  if (!root.hasAttribute("data-by-keyboard")) void hold(Promise.all([answered, pause(DOUBLE_TAP)]));
}

on("pointerdown", "*", () => root.removeAttribute("data-by-keyboard"));
on("keydown", "*", (element, event) => {
  root.toggleAttribute("data-by-keyboard", true);
  if (event.repeat && ["Enter", " "].includes(event.key) && element.closest(".moves")) event.preventDefault();
});

on("click", "button[data-do]", (button) => press(button));

on("submit", "form", (/** @type {HTMLFormElement} */ form, event) => {
  event.preventDefault();
  press(
    form,
    /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form, event.submitter))),
  );
});

on("click", "a[href]", (link, event) => {
  const address = target(link);
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(address, { replaces: link.hasAttribute("data-close") });
});

on("cancel", "dialog", (dialog, event) => {
  if (event.target !== dialog) return;
  event.preventDefault();
  one("[data-close]", dialog)?.click();
});

// Fields

on("input", "[data-field]", (/** @type {Control} */ field) =>
  edit(field.dataset.field ?? "", controlValue(field)),
);

/** @param {Control} control */
function pick(control) {
  void act(control, control.dataset.do ?? "", { values: { [control.name]: controlValue(control) } });
}

// An arrow key changes a closed list at once, so a menu then waits for Enter. The keys of an open list never reach the page.
let browsedAt = -Infinity;

on("keydown", "select.menu", (/** @type {HTMLSelectElement} */ menu, event) => {
  if (event.key !== "Enter") browsedAt = performance.now();
  else if (menu.value) {
    event.preventDefault();
    pick(menu);
  }
});

on("change", ":is(select, input)[data-do]", (/** @type {Control} */ control) => {
  if (!control.matches(".menu") || (control.value && performance.now() - browsedAt > 100)) pick(control);
});

// Half an answer, such as the first of two dice, outlives a reload.

/** @param {Control} field */
export function keep(field) {
  const kept = Object.entries({ ...thisTab.get("typed", {}), [field.dataset.keep ?? ""]: field.value });
  thisTab.set("typed", Object.fromEntries(kept.slice(-MOST_KEPT)));
}

on("input", "[data-keep]", keep);

document.addEventListener("fracas:shown", () => {
  /** @type {Record<string, string>} */
  const kept = thisTab.get("typed", {});
  for (const field of /** @type {Control[]} */ (all("[data-keep]")))
    setValue(field, field.value || (kept[field.dataset.keep ?? ""] ?? ""));
});

// Files

/** @type {(file: File) => Promise<[string, string]>} */
const encoded = (file) =>
  new Promise((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done([file.name, String(reader.result).split(",")[1] ?? ""]);
    reader.onerror = fail;
    reader.readAsDataURL(file);
  });

const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });

on("click", "[data-upload]", (button) => {
  picker.value = "";
  picker.onchange = async () => {
    const chosen = [...(picker.files ?? [])];
    if (chosen.reduce((sum, file) => sum + file.size, 0) > Number(phrase("most-upload")))
      return say(phrase("too-large"));
    const files = await Promise.all(chosen.map(encoded)).catch(() => say(phrase("unreadable")));
    if (files?.length)
      void hold(act(button, button.dataset.upload ?? "", { files: Object.fromEntries(files) }));
  };
  picker.click();
});

// What needs no host

on("click", "[data-unfold]", (button) => button.closest(".card")?.toggleAttribute("data-unfolded"));
on("click", "[data-skip]", () => one("#main")?.focus());
on("click", "[data-scroll-to]", (button) =>
  document.getElementById(button.dataset.scrollTo ?? "")?.scrollIntoView(),
);
on("click", "[data-theme-switch]", () => {
  const wasDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = wasDark ? "light" : "dark";
  lasting.set("theme", root.dataset.theme);
});
