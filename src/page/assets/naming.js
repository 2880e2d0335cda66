// Saying what a picture shows.

import { cell } from './board.js';
import { ask, dialog, el, entry, explain, mend, toast } from './dom.js';
import { latest } from './live-state.js';
import './live-words.js';
import { familyName, tileName } from './tile.js';
import { word } from './words.js';

const TIERS = [1, 2, 3, 4, 5];
const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/**
 * The letters of a tile's family. A stone, a hole and an unread cell have none.
 * @param {string} token
 */
export const familyOf = (token) => /^([A-Z]+)\d/.exec(token)?.[1];

/** Those on the board in view, or else among the drops of the game. */
export const familiesInPlay = () => new Set([...(latest().view?.grid.flat() ?? []), ...(latest().game?.drops ?? [])].map(familyOf));

/**
 * The families among `tokens`, those in play first.
 * @param {string[]} tokens
 */
export function familiesAmong(tokens) {
  const [all, inPlay] = [[...new Set(tokens.flatMap((token) => familyOf(token) ?? []))].sort(), familiesInPlay()];
  return [...all.filter((family) => inPlay.has(family)), ...all.filter((family) => !inPlay.has(family))];
}

/**
 * Shows a picture, and offers each tier of the families among `names` and of one new family, a stone and a hole.
 * @param {{title: string, picture: string, notes: string[], names: string[]}} question
 * @param {(name: string) => unknown} choose
 * @param {...import('./dom.js').Child} buttons They come before the names, of which there may be a hundred.
 */
export function chooseName({ title, picture, notes, names }, choose, ...buttons) {
  const used = familiesAmong(names);
  const unused = LETTERS.find((letter) => !used.includes(letter));
  /** @type {(label: string, offered: string[]) => HTMLElement} */
  const row = (label, offered) =>
    el('div', { class: 'choices' },
      el('span', { class: 'faint' }, label),
      el('span', { class: 'chips' }, offered.map((name) => cell(name, { onclick: () => choose(name) }))));
  const tiers = (/** @type {string} */ family) => TIERS.map((tier) => family + tier);
  const chooseTyped = async (/** @type {string} */ typed) => {
    const [name, badge] = typed.normalize('NFKC').toUpperCase().split('+').map((part) => part.trim());
    if ((await choose(name)) && badge) toast(word('nameBadge', name));
  };
  dialog(title, [
    el('div', { class: 'clicked' }, el('img', { src: picture, alt: '' }), el('div', {}, notes.map((note) => el('p', { class: 'faint' }, note)), buttons)),
    used.map((family) => row(familyName(family), tiers(family))),
    unused && row(word('nameNewFamily'), tiers(unused)),
    row(word('nameNoTile'), ['XX', '..']),
    entry(word('otherName'), chooseTyped),
  ]);
}

/**
 * Asks what a cell holds just now. The answer is for that picture, wherever it is by then.
 * @param {number} row
 * @param {number} col
 */
export async function correctCell(row, col) {
  try {
    const { id, name } = await ask('looks', JSON.stringify([row, col]));
    const { view, tiles } = latest();
    const question = {
      title: word('whatIs', word('square', row + 1, col + 1)),
      picture: `api/looks/${id}`,
      notes: [word('nameNow', tileName(name)), word('allAlike')],
      names: [...(view?.grid.flat() ?? []), ...tiles.map((tile) => tile.name)],
    };
    chooseName(question, (chosen) => mend({ look: { id, name: chosen } }));
  } catch (error) {
    toast(explain(error));
  }
}
