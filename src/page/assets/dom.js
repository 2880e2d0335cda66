// Building elements and talking to the advisor. Strings only ever become text nodes.

import { currentLanguage, say, word } from './words.js';

export const $ = (id) => document.getElementById(id);

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.entries(value).forEach(([key, setting]) => element.style.setProperty(key, setting));
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

export const el = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Replaces an element's children, leaving out those that are null or false. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (key, onclick, attributes = {}) => el('button', { type: 'button', onclick, ...attributes }, word(key));

const drawnFrom = new WeakMap();

/** Refills an element only when its data changed, so that focus, scrolling and clicks survive polling. */
export function update(element, data, draw) {
  const key = JSON.stringify([currentLanguage(), data]);
  if (drawnFrom.get(element) !== key) fill(element, draw());
  drawnFrom.set(element, key);
}

/** The advisor's answer. A refusal is thrown with its `text` in both languages. */
export async function ask(path, body) {
  const response = await fetch(`api/${path}`, body === undefined ? {} : { method: 'POST', body });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error.en), { text: answer.error });
  return answer;
}

export const explain = (error) => (error.text ? say(error.text) : word('stopped'));

const TOAST_MS = 6000;
let toastTimer;

export function toast(message) {
  fill($('toast'), message).showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $('toast').hidePopover(), TOAST_MS);
}

/** Asks for a change, and resolves to whether it was made. */
export async function mend(change) {
  try {
    await ask('mend', JSON.stringify(change));
    $('dialog').close();
    return true;
  } catch (error) {
    toast(explain(error));
    return false;
  }
}

export function dialog(title, body, ...buttons) {
  const footer = el('div', { class: 'buttons' }, buttons, button('cancel', () => $('dialog').close()));
  fill($('dialog'), el('h2', {}, title), body, footer);
  if (!$('dialog').open) $('dialog').showModal();
}

/** A line to type in, with its button. */
export function entry(placeholder, submit) {
  const input = el('input', { type: 'text', placeholder, 'aria-label': placeholder, required: '' });
  const onsubmit = (event) => {
    event.preventDefault();
    submit(input.value);
  };
  return el('form', { class: 'buttons', onsubmit }, input, el('button', {}, word('apply')));
}
