// Building elements and talking to the advisor. Strings only ever become text nodes.

import { keepPlace } from './place.js';
import { currentLanguage, say, word } from './words.js';

/** @typedef {unknown} Child A node, text, a number or a list of them. Null, undefined and false are left out. */
/** @typedef {Record<string, unknown>} Attributes `on…` is a listener, `style` an object. Null and undefined are left out. */

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The attributes that hold by being there, whatever their value. */
const SWITCHES = ['autofocus', 'checked', 'disabled', 'hidden', 'open', 'required', 'selected'];

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || (value === false && SWITCHES.includes(name))) continue;
    if (name.startsWith('on')) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === 'style') for (const [key, setting] of Object.entries(value)) element.style.setProperty(key, setting);
    else element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const el = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const shown = children.flat(Infinity).filter((child) => child || child === 0);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/**
 * @param {string} key Its word.
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Attributes} attributes
 */
export const button = (key, onclick, attributes = {}) => el('button', { type: 'button', onclick, ...attributes }, word(key));

let mayRepeat = false;

// The second click of a double click lands on whatever the first has put there. It counts only if both are on
// controls that are for clicking fast.
addEventListener('click', (event) => {
  if (!(event.target instanceof Element)) return;
  const [wasRepeatable, isRepeatable] = [mayRepeat, event.target.closest('[data-step], [data-repeats]') !== null];
  if (event.detail < 2) mayRepeat = isRepeatable;
  if (event.detail < 2 || (wasRepeatable && isRepeatable) || !event.target.closest('button, input[type=checkbox]')) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/** Whether a control is held down. Were it redrawn now, or pushed aside by a redraw, its click would be lost. */
let isPressed = false;

addEventListener('pointerdown', ({ target }) => {
  isPressed = target instanceof Element && target.closest('button, a, summary, input[type=checkbox]') !== null;
}, true);
const release = () => {
  isPressed = false;
};
for (const type of ['click', 'pointercancel', 'dragend', 'contextmenu']) addEventListener(type, release, true);
addEventListener('pointerup', () => setTimeout(release), true);
addEventListener('blur', release);

/**
 * Refills an element if its data changed, and keeps the player's place in it.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child} draw
 */
export function update(element, data, draw) {
  if (isPressed) return;
  const key = JSON.stringify([currentLanguage(), data]);
  if (drawnFrom.get(element) !== key) keepPlace(element, () => fill(element, draw()));
  drawnFrom.set(element, key);
}

/** The advisor's "no", with its reason in both languages. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {import('./words.js').Text} text
   */
  constructor(status, text) {
    super(text.en);
    this.status = status;
    this.text = text;
  }
}

/**
 * The advisor's answer. With a body, it is asked by POST.
 * @param {string} path
 * @param {BodyInit} [body]
 * @throws {Refusal}
 */
export async function ask(path, body) {
  const response = await fetch(`api/${path}`, body === undefined ? {} : { method: 'POST', body });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

/** @param {unknown} error What `ask` threw. */
export const explain = (error) => (error instanceof Refusal ? say(error.text) : word('unreachable'));

const TOAST_MS = 6000;
let toastTimer = 0;

/** @param {Child} message */
export function toast(message) {
  // Shown anew, so that it lies over a dialog that has opened since.
  $('toast').hidePopover();
  fill($('toast'), message).showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $('toast').hidePopover(), TOAST_MS);
}

/**
 * Says what `element` has just come to say, unless it is where the player is looking.
 * @param {Element} element
 * @param {Child} message
 */
export function echo(element, message) {
  const { top, bottom, height } = element.getBoundingClientRect();
  if (height === 0 || top < 0 || bottom > innerHeight || document.querySelector('dialog[open]')) toast(message);
}

/** @type {WeakMap<Element, string>} */
const warned = new WeakMap();

/**
 * Has `card` hold these warnings, and makes sure that new ones are seen.
 * @param {Element} card
 * @param {string[]} warnings
 */
export function warn(card, warnings) {
  update(card, warnings, () => warnings.map((words) => el('p', {}, words)));
  if (warnings.length > 0 && warned.get(card) !== warnings.join()) echo(card, warnings.join(' '));
  warned.set(card, warnings.join());
}

/**
 * Asks before something is lost, over any dialog that is open.
 * @param {string} question
 * @param {string} yes The word for going ahead.
 * @returns {Promise<boolean>}
 */
export function confirmed(question, yes) {
  const box = /** @type {HTMLDialogElement} */ ($('confirm'));
  const buttons = [button(yes, () => box.close('yes'), { id: 'confirm-yes' }), button('cancel', () => box.close(''), { id: 'confirm-no', autofocus: true })];
  fill(box, el('p', { id: 'confirm-title' }, question), el('div', { class: 'buttons' }, buttons));
  box.returnValue = '';
  box.showModal();
  return new Promise((resolve) => box.addEventListener('close', () => resolve(box.returnValue === 'yes'), { once: true }));
}

/** Long enough for any browser to have begun to save it. */
const DOWNLOAD_MS = 60_000;

/**
 * Saves what the advisor has at `path` among the downloads.
 * @param {string} path
 * @param {string} name
 * @throws {Refusal}
 */
export async function download(path, name) {
  const response = await fetch(`api/${path}`);
  if (!response.ok) throw new Refusal(response.status, (await response.json()).error);
  const link = el('a', { href: URL.createObjectURL(await response.blob()), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
}

const theDialog = () => /** @type {HTMLDialogElement} */ ($('dialog'));

/** @type {Element | null} What had the focus before the dialog. */
let opener = null;

// The browser gives the focus back only to an element that has not been redrawn meanwhile.
theDialog().addEventListener('close', () => {
  const key = opener?.getAttribute('data-key');
  const again = key ? document.querySelector(`[data-key="${CSS.escape(key)}"]`) : document.getElementById(opener?.id ?? '');
  if (!opener?.isConnected && again instanceof HTMLElement) again.focus({ preventScroll: true });
});

export const closeDialog = () => theDialog().close();

/**
 * @param {Child} title
 * @param {Child} body
 * @param {...Child} buttons
 */
export function dialog(title, body, ...buttons) {
  const footer = el('div', { class: 'buttons' }, buttons, button('cancel', closeDialog));
  // Whoever has typed one answer will type the next, and whoever has picked one by keyboard will pick it from there.
  const focused = theDialog().open ? document.activeElement : null;
  const [isTyping, name] = [focused?.closest('form'), focused?.getAttribute('data-name')];
  const again = isTyping ? 'form input' : `[data-name="${CSS.escape(name ?? '')}"]`;
  fill(theDialog(), el('h2', { id: 'dialog-title' }, title), body, footer);
  if (theDialog().open) {
    const next = theDialog().querySelector(again) ?? theDialog().querySelector('button');
    if (next instanceof HTMLElement) next.focus();
  } else {
    opener = document.activeElement;
    theDialog().showModal();
  }
}

/** Gives a function that runs requests one at a time, so that none overtakes another. */
export function queue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {<T>(request: () => Promise<T>) => Promise<T>} */
  return (request) => {
    const answered = last.then(request);
    last = answered.catch(() => null);
    return answered;
  };
}

const inTurn = queue();

/**
 * Asks for a change, and resolves to whether it was made.
 * @param {object} change
 */
export async function mend(change) {
  try {
    await inTurn(() => ask('mend', JSON.stringify(change)));
    closeDialog();
    return true;
  } catch (error) {
    toast(explain(error));
    return false;
  }
}

/**
 * A line to type in, with its button.
 * @param {string} placeholder
 * @param {(typed: string) => unknown} submit
 */
export function entry(placeholder, submit) {
  const input = el('input', { type: 'text', placeholder, 'aria-label': placeholder, required: true });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit(input.value);
  };
  return el('form', { class: 'buttons', onsubmit }, input, el('button', {}, word('apply')));
}
