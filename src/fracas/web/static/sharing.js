// Sharing a scenario needs what only the browser knows: the site's own address, and the clipboard.

import { on, one } from "./dom.js";
import { go } from "./page.js";

on("click", "[data-share]", (button) => {
  const isStatic = !!one("link[rel=manifest]");
  const base = location.origin + (isStatic ? location.pathname : "/");
  go(`${button.dataset.share}?${new URLSearchParams({ base })}`);
});

on("click", "[data-copy]", (button) => {
  const field = document.getElementById(button.dataset.copy ?? "");
  if (!(field instanceof HTMLTextAreaElement)) return;
  field.select(); // on plain HTTP there is no clipboard, and the user copies what is selected
  void navigator.clipboard?.writeText(field.value).catch(console.warn);
});
