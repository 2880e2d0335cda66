// A small board, by which a game or a plan is known in a list.

import { el } from './dom.js';
import { tile } from './tile.js';

/** @param {string[][]} rows */
export const miniature = (rows) =>
  el('span', { class: 'miniature', 'aria-hidden': true, style: { '--cols': rows[0].length } }, rows.flat().map((token) => tile(token)));
