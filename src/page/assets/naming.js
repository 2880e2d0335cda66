// @ts-nocheck
// Choosing what a tile is called.

import { cell } from './board.js';
import { dialog, el, entry } from './dom.js';
import { word } from './words.js';

const TIERS = [1, 2, 3, 4, 5];
const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/** Offers each tier of the families among `names` and of one new family, a stone and a hole. */
export function chooseName(title, note, names, choose, ...buttons) {
  const used = new Set(names.map((name) => /^([A-Z]+)\d/.exec(name)?.[1]).filter(Boolean));
  const families = [...[...used].sort(), ...LETTERS.filter((letter) => !used.has(letter)).slice(0, 1)];
  const row = (offered) => el('p', { class: 'chips' }, offered.map((name) => cell(name, { tag: 'button', onclick: () => choose(name) })));
  dialog(title, [
    note && el('p', { class: 'faint' }, note),
    families.map((family) => row(TIERS.map((tier) => family + tier))),
    row(['XX', '..']),
    entry(word('otherName'), (typed) => choose(typed.normalize('NFKC').trim().toUpperCase())),
  ], buttons);
}
