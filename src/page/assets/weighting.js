// What sets a game apart from one played for plain points, other than a goal.

import { el } from './dom.js';
import { familyName, tile } from './tile.js';
import { word } from './words.js';

/** @typedef {{weights: Record<string, number>, per_bonus: number, refill: boolean}} Weighting */

/** @param {Weighting} weighting */
export const isPlain = ({ weights, per_bonus, refill }) => Object.keys(weights).length === 0 && per_bonus === 0 && refill;

/** @param {Weighting} weighting */
export const weightingInWords = ({ weights, per_bonus, refill }) => [
  Object.entries(weights).map(([family, weight]) => el('span', { class: 'in-words' }, tile(`${family}1`), `${familyName(family)} ×${weight}`)),
  per_bonus > 0 && el('span', {}, word('perBonusShare', Math.round(100 * per_bonus))),
  !refill && el('span', {}, word('noRefill')),
];
