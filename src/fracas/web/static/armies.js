// On a phone, a charge's odds lie above the lists that it is picked from.

import { on, one } from "./dom.js";

let isPicking = false;

on("click", "[data-to-top]", () => (isPicking = true));

document.addEventListener("fracas:shown", () => {
  if (isPicking && one("#charge")) scrollTo(0, 0);
  isPicking = false;
});
