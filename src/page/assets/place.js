// Keeping the player's place through a redraw: the focus, what is being typed, and how far lists are scrolled.
// An element is found again by its `id` or `data-key`, or else by where it stands.

/** @typedef {{selector: string, typed?: {value: string, start: number | null, end: number | null}}} Focus */

/** @type {WeakMap<Element, Focus>} A focus whose element is away for now, as a hint's is between two hints. */
const waiting = new WeakMap();

/**
 * @param {Element} root
 * @param {Element} element
 * @returns {string}
 */
function selectorOf(root, element) {
  const [key, parent] = [element.getAttribute('data-key'), element.parentElement];
  if (element === root || !parent) return ':scope';
  if (element.id) return `#${CSS.escape(element.id)}`;
  if (key) return `[data-key="${CSS.escape(key)}"]`;
  return `${selectorOf(root, parent)} > ${element.localName}:nth-child(${[...parent.children].indexOf(element) + 1})`;
}

/**
 * @param {Element | null} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
const takesText = (element) =>
  element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && ['text', 'number'].includes(element.type));

/**
 * @param {Element} root
 * @returns {Focus | undefined}
 */
function focusIn(root) {
  const active = document.activeElement;
  if (!active || active === document.body) return waiting.get(root);
  if (active === root || !root.contains(active)) return undefined;
  const typed = takesText(active) ? { value: active.value, start: active.selectionStart, end: active.selectionEnd } : undefined;
  return { selector: selectorOf(root, active), typed };
}

/**
 * @param {Element} root
 * @param {Focus} focus
 */
function refocus(root, { selector, typed }) {
  const element = root.querySelector(selector);
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
  if (typed && takesText(element)) {
    element.value = typed.value;
    if (typed.start !== null) element.setSelectionRange(typed.start, typed.end);
  }
  return element !== null && element === document.activeElement;
}

/**
 * Runs `redraw`, which replaces what is in `root`.
 * @param {Element} root
 * @param {() => void} redraw
 */
export function keepPlace(root, redraw) {
  const focus = focusIn(root);
  const scrolled = [...root.querySelectorAll('*')]
    .filter((element) => element.scrollTop > 0)
    .map((element) => ({ selector: selectorOf(root, element), top: element.scrollTop }));
  const drafts = [...root.querySelectorAll('input, textarea')]
    .filter(takesText)
    .filter(({ value, defaultValue }) => value !== defaultValue)
    .map((box) => ({ selector: selectorOf(root, box), typed: box.value, held: box.defaultValue }));
  redraw();
  // What was typed stays until the value that it was to replace has changed.
  for (const { selector, typed, held } of drafts) {
    const box = root.querySelector(selector);
    if (takesText(box) && box.defaultValue === held) box.value = typed;
  }
  waiting.delete(root);
  if (focus && !refocus(root, focus)) waiting.set(root, focus);
  for (const { selector, top } of scrolled) root.querySelector(selector)?.scrollTo({ top });
}

// Escape takes back what was typed. In a dialog it closes that.
addEventListener('keydown', ({ key, target }) => {
  if (key === 'Escape' && target instanceof Element && takesText(target) && !target.closest('dialog')) target.value = target.defaultValue;
});
