// Boards as grids of tiles, and moves as marks on a picture.

import { el, svg } from './dom.js';
import { tile, tileName } from './tile.js';
import { word } from './words.js';

/** @typedef {{squares: number[][]} | null | undefined} Squares Rows and columns, from 0. */
/** @typedef {[x: number, y: number]} Point */

/**
 * A tile in a grid or a row. With `onclick` it is a button.
 * @param {string} token
 * @param {import('./dom.js').Attributes} attributes
 */
export const cell = (token, { class: more = '', ...attributes } = {}) =>
  el(attributes.onclick ? 'button' : 'span', { class: `cell ${more}`, 'data-name': token.split('+')[0], ...attributes }, tile(token));

/**
 * @param {string[][]} rows
 * @param {{marked?: Squares, played?: Squares, doubted?: Squares, choose?: (row: number, col: number) => unknown}} options
 *   The cells to set off in each way. With `choose` the cells are buttons, of which Tab stops at the first.
 */
export function grid(rows, { choose, ...setOff } = {}) {
  const axis = (/** @type {number} */ index) => el('span', { class: 'axis' }, index + 1);
  const square = (/** @type {string} */ token, /** @type {number} */ row, /** @type {number} */ col) => {
    const ways = Object.entries(setOff).filter(([, cells]) => cells?.squares.some(([r, c]) => r === row && c === col));
    const title = word('square', row + 1, col + 1);
    const clickable = choose && {
      onclick: () => choose(row, col),
      tabindex: row + col === 0 ? 0 : -1,
      'aria-label': `${title} ${tileName(token)}`,
    };
    return cell(token, { class: ways.map(([way]) => way).join(' '), title, ...clickable });
  };
  return el('div', { class: 'grid', style: { '--cols': rows[0].length } },
    el('span'),
    rows[0].map((_, col) => axis(col)),
    rows.map((tokens, row) => [axis(row), tokens.map((token, col) => square(token, row, col))]));
}

/**
 * A path in yellow on black, which shows on any background.
 * @param {string} d
 * @param {number} width
 */
export const outlined = (d, width) => [
  svg('path', { d, class: 'under', 'stroke-width': width * 1.9 }),
  svg('path', { d, class: 'over', 'stroke-width': width }),
];

/**
 * The path of a grid's lines.
 * @param {number[]} rect
 * @param {number} rows
 * @param {number} cols
 */
export function gridLines([x, y, w, h], rows, cols) {
  const shares = (/** @type {number} */ parts) => Array.from({ length: parts + 1 }, (_, index) => index / parts);
  return [...shares(cols).map((share) => `M${x + share * w} ${y}v${h}`), ...shares(rows).map((share) => `M${x} ${y + share * h}h${w}`)].join('');
}

/**
 * Rings on a move's cells, with an arrow between them or off the board. In the picture's pixels.
 * @param {{rect: number[], grid: string[][]}} view
 * @param {{squares: number[][]}} move
 */
export function moveMarks({ rect: [x, y, w, h], grid: rows }, move) {
  const [across, down] = [w / rows[0].length, h / rows.length];
  const radius = Math.min(across, down) * 0.44;
  /** @type {Point[]} */
  const centres = move.squares.map(([row, col]) => [x + (col + 0.5) * across, y + (row + 0.5) * down]);
  /** @param {Point} centre */
  const ring = ([cx, cy]) => `M${cx - radius} ${cy}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

  const [from, second] = centres;
  const to = second ?? [from[0] < x + w / 2 ? x - across : x + w + across, from[1]];
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  /** @type {(point: Point, turn: number, length: number) => Point} */
  const towards = ([px, py], turn, length) => [px + Math.cos(angle + turn) * length, py + Math.sin(angle + turn) * length];
  // Neighbours' rings all but touch, so their arrow starts inside them.
  const gap = Math.hypot(to[0] - from[0], to[1] - from[1]) < 3.5 * radius ? radius / 2 : radius;
  const [start, end] = [towards(from, 0, gap), towards(to, Math.PI, gap)];
  /** @type {(tip: Point, turn: number) => string} */
  const head = (tip, turn) => `M${towards(tip, turn - 0.6, radius / 2.4)}L${tip}L${towards(tip, turn + 0.6, radius / 2.4)}`;
  const arrow = `M${start}L${end}${head(end, Math.PI)}${second ? head(start, 0) : ''}`;
  return outlined(centres.map(ring).join('') + arrow, radius / 6);
}
