// @ts-nocheck
// Boards as grids of named cells, and moves as marks on a picture.

import { el, svg } from './dom.js';
import { word } from './words.js';

const KINDS = { XX: 'stone', '..': 'hole', '??': 'unknown' };

/** A cell from its token. The tier is written out too, so that nothing rests on colour. */
export function cell(token, { tag = 'span', more = '', brief = false, ...attributes } = {}) {
  const [name, bonus] = token.split('+');
  const kind = KINDS[name] ?? `tier${name.at(-1)}`;
  const caption = !brief && el('small', {}, bonus ? `+${bonus}` : word(kind));
  return el(tag, { class: `cell ${kind} ${more}`, 'data-name': name, ...attributes }, name, caption);
}

const holds = (move, row, col) => move?.squares.some(([r, c]) => r === row && c === col);

/** `marked` and `played` are moves to set off; with `choose`, the cells are buttons. */
export function grid(rows, { marked, played, choose } = {}) {
  const axis = (index) => el('span', { class: 'axis' }, index + 1);
  const square = (token, row, col) => {
    const more = `${holds(marked, row, col) ? 'marked' : ''} ${holds(played, row, col) ? 'played' : ''}`;
    const clickable = choose && { tag: 'button', onclick: () => choose(row, col) };
    return cell(token, { more, title: word('square', row + 1, col + 1), ...clickable });
  };
  return el('div', { class: 'grid', style: { '--cols': rows[0].length } },
    el('span'),
    rows[0].map((_, col) => axis(col)),
    rows.map((tokens, row) => [axis(row), tokens.map((token, col) => square(token, row, col))]));
}

/** A path in yellow on black, which shows on any background. */
export const outlined = (d, width) => [
  svg('path', { d, class: 'under', 'stroke-width': width * 1.9 }),
  svg('path', { d, class: 'over', 'stroke-width': width }),
];

/** Rings on a move's cells, with an arrow between them or off the board. In the picture's pixels. */
export function moveMarks({ rect: [x, y, w, h], grid: rows }, move) {
  const [across, down] = [w / rows[0].length, h / rows.length];
  const radius = Math.min(across, down) * 0.44;
  const centres = move.squares.map(([row, col]) => [x + (col + 0.5) * across, y + (row + 0.5) * down]);
  const ring = ([cx, cy]) => `M${cx - radius} ${cy}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;

  const [from, second] = centres;
  const to = second ?? [from[0] < x + w / 2 ? x - across : x + w + across, from[1]];
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const towards = ([px, py], turn, length) => [px + Math.cos(angle + turn) * length, py + Math.sin(angle + turn) * length];
  // Neighbours' rings all but touch, so their arrow starts inside them.
  const gap = Math.hypot(to[0] - from[0], to[1] - from[1]) < 3.5 * radius ? radius / 2 : radius;
  const [start, end] = [towards(from, 0, gap), towards(to, Math.PI, gap)];
  const head = (tip, turn) => `M${towards(tip, turn - 0.6, radius / 2.4)}L${tip}L${towards(tip, turn + 0.6, radius / 2.4)}`;
  const arrow = `M${start}L${end}${head(end, Math.PI)}${second ? head(start, 0) : ''}`;
  return outlined(centres.map(ring).join('') + arrow, radius / 6);
}
