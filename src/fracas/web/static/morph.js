// Brings the document in step with new HTML, and leaves alone whatever the user is in the middle of.

// The browser and the scripts set these, so new HTML does not take them away.
const KEPT = ["open", "data-unfolded", "data-stale", "data-new"];

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/**
 * @param {Element} element
 * @param {string} html
 * @param {(control: Control) => boolean} [isUnsaved] whether what a control holds is newer than the HTML
 */
export function morph(element, html, isUnsaved = () => false) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(element, template.content, isUnsaved);
}

/** @param {Node} node */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const own = ["id", "data-field", "data-keep", "name"].map((name) => node.getAttribute(name) ?? "");
  return `${node.nodeName} ${own.join(" ")}`;
}

/** @type {(old: Element, fresh: Node, isUnsaved: (control: Control) => boolean) => void} */
function morphChildren(old, fresh, isUnsaved) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of old.childNodes) spare.get(keyOf(node))?.push(node) ?? spare.set(keyOf(node), [node]);
  const pairs = [...fresh.childNodes].map((node) => ({ node, kept: spare.get(keyOf(node))?.shift() }));
  // Those that go are taken out first, since moving a node would take the keyboard from it.
  for (const node of [...spare.values()].flat()) node.remove();
  let place = old.firstChild;
  for (const { node, kept } of pairs) {
    if (kept && kept === place) place = place.nextSibling;
    else old.insertBefore(kept ?? node, place);
    if (kept instanceof Element && node instanceof Element) morphElement(kept, node, isUnsaved);
    else if (kept && kept.nodeValue !== node.nodeValue) kept.nodeValue = node.nodeValue;
  }
}

/** @type {(old: Element, fresh: Element, isUnsaved: (control: Control) => boolean) => void} */
function morphElement(old, fresh, isUnsaved) {
  const control = old.matches("input, textarea, select") ? /** @type {Control} */ (old) : null;
  const written = control && writtenValue(control);
  for (const { name } of [...old.attributes])
    if (!fresh.hasAttribute(name) && !KEPT.includes(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (old.getAttribute(name) !== value && !KEPT.includes(name)) old.setAttribute(name, value);
  if (!old.hasAttribute("data-filled-by")) morphChildren(old, fresh, isUnsaved);
  if (control && !isUnsaved(control) && (writtenValue(control) !== written || control.dataset.do))
    setValue(control, writtenValue(control));
}

/** The value that the HTML gives it, as opposed to what has been typed. @param {Control} control */
function writtenValue(control) {
  if (control instanceof HTMLSelectElement)
    return ([...control.options].find((each) => each.defaultSelected) ?? control.options[0])?.value ?? "";
  return isCheckbox(control) ? (control.defaultChecked ? "on" : "") : control.defaultValue;
}

/**
 * @param {Control} control
 * @returns {control is HTMLInputElement & {type: "checkbox"}}
 */
const isCheckbox = (control) => control.type === "checkbox";

/** @param {Control} control */
export const controlValue = (control) =>
  isCheckbox(control) ? (control.checked ? "on" : "") : control.value;

/** @type {(control: Control, value: string) => void} */
export function setValue(control, value) {
  if (isCheckbox(control)) control.checked = !!value;
  else if (control.value !== value) control.value = value;
}
