// @ts-nocheck
// A hint in words: what to do, why, what else, and what comes after.

import { el } from './dom.js';
import { number, say, word } from './words.js';

export const verdict = (hint) => [
  el('p', { class: 'action', 'data-move': hint.move.name }, say(hint.move.words)),
  el('p', {}, say(hint.gain)),
  hint.goal && el('p', { id: 'goal' }, say(hint.goal)),
];

const folded = new Set(['plan', 'notices']);

/** A card that stays folded or unfolded from one hint to the next. */
export function fold(key, ...body) {
  const ontoggle = (event) => (event.target.open ? folded.delete(key) : folded.add(key));
  return el('details', { class: 'card', ontoggle, ...(!folded.has(key) && { open: '' }) }, el('summary', {}, word(key)), body);
}

/** Rows of words, each with an optional figure. */
export const list = (rows) =>
  el('ul', { class: 'list' }, rows.map(([words, figure]) => el('li', {}, el('span', {}, words), figure && el('b', {}, figure))));

export function details(hint) {
  const others = hint.alternatives.map(({ move, score }) => [say(move.short), `≈ ${number(score)}`]);
  const plan = hint.plan.map(({ move, points }, index) => [`${index + 2}. ${say(move.short)}`, `+${number(points)}`]);
  return [
    fold('why',
      el('p', {}, word('whyBest')),
      el('p', { class: 'faint' }, say(hint.projection)),
      list(hint.reasons.map((reason) => [say(reason)]))),
    others.length > 0 && fold('alternatives', list(others)),
    (plan.length > 0 || !hint.exact) && fold('plan', plan.length > 0 ? list(plan) : el('p', { class: 'faint' }, word('noPlan'))),
  ];
}
