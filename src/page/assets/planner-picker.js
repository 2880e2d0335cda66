// Choosing a tile by its picture.

import { dialog, el, entry } from './dom.js';
import { pictured } from './planner-state.js';
import { tile } from './tile.js';
import { word } from './words.js';

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const TIERS = [1, 2, 3, 4, 5];
/** What an empty grid offers: as many as the game deals. */
const USUAL_FAMILIES = 4;

/**
 * The families in play, in order.
 * @param {import('./planner-state.js').Draft} draft
 */
export function familiesOf({ grid, drops, goal }) {
  const tokens = [...grid.flat(), ...drops, ...(goal?.wanted.map(([name]) => name) ?? [])];
  return [...new Set(tokens.flatMap((token) => /^([A-Z]+)\d/.exec(token)?.[1] ?? []))].sort();
}

/**
 * @typedef {object} Choice
 * @property {string} title
 * @property {(name: string) => unknown} choose Given what was picked or typed.
 * @property {string} [current]
 * @property {string} [last] What was picked just before, which the draft may not have yet.
 * @property {string[]} [others] What else than a tile it may be.
 * @property {number} [lowestTier]
 * @property {unknown} [above]
 * @property {string} [example] The word that tells what may be typed.
 */

/**
 * Offers each tier of the families in play, and of a new one.
 * @param {import('./planner-state.js').Draft} draft
 * @param {Choice} choice
 */
export function pickTile(draft, { title, choose, current, last = '', others = [], lowestTier = 1, above, example = 'otherName' }) {
  const used = familiesOf({ ...draft, drops: [...draft.drops, last] });
  const unused = LETTERS.filter((letter) => !used.includes(letter)).slice(0, Math.max(1, USUAL_FAMILIES - used.length));
  const offer = (/** @type {string} */ name) =>
    el('button', { class: 'pick', 'data-name': name, 'data-repeats': '', 'aria-pressed': name === current, autofocus: name === current, onclick: () => choose(name) }, tile(name));
  const tiers = TIERS.filter((tier) => tier >= lowestTier);
  const names = [...used, ...unused].sort().flatMap((family) => tiers.map((tier) => family + tier));
  const offers = pictured(() => el('div', { class: 'grid picks', style: { '--cols': tiers.length } }, [...names, ...others].map(offer)));
  dialog(title, [above, offers, entry(word(example), choose)]);
}
