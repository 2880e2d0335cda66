// A hint in words: what to do, why, what else, and what comes after.

import { el } from './dom.js';
import './live-words.js';
import { tile, tileName } from './tile.js';
import { number, say, word } from './words.js';

/** @typedef {import('./live-state.js').Hint} Hint */
/** @typedef {import('./dom.js').Child} Child */

/** A tile as the advisor words it: its letters, with or without a count and its colour before them. */
const TILE = /(\d+ × )?(?:(?:[Ww]hite|[Gg]reen|[Bb]lue|[Pp]urple|[Oo]range|[白绿蓝紫橙]色) )?\b([A-Z]{1,2}[1-5])\b/;

/**
 * A message about the game, with each tile's picture and name. It must hold no path or title.
 * @param {import('./words.js').Text} text
 */
export const sentence = (text) =>
  // Each tile adds two parts: its count and its letters.
  say(text).split(TILE).map((part, index, parts) =>
    (index % 3 === 2 ? el('span', { class: 'in-words' }, parts[index - 1], tile(part), tileName(part)) : index % 3 === 0 && part));

/** @param {Hint} hint */
export const verdict = (hint) => [
  el('p', { class: 'action', 'data-move': hint.move.name }, sentence(hint.move.words)),
  el('p', {}, say(hint.gain)),
  hint.goal && el('p', { id: 'goal' }, sentence(hint.goal)),
];

const folded = new Set(['plan', 'notices']);

/**
 * A card that stays folded or unfolded from one hint to the next.
 * @param {string} key Its title's word.
 * @param {...Child} body
 */
export function fold(key, ...body) {
  const card = el('details', { class: 'card', open: !folded.has(key) }, el('summary', { 'data-key': `fold-${key}` }, word(key)), body);
  card.ontoggle = () => (card.open ? folded.delete(key) : folded.add(key));
  return card;
}

/**
 * Rows of words, each with an optional figure.
 * @param {[words: Child, figure?: string][]} rows
 */
export const list = (rows) =>
  el('ul', { class: 'list' }, rows.map(([words, figure]) => el('li', {}, el('span', {}, words), figure && el('b', {}, figure))));

/** @param {import('./live-state.js').Move} move */
const briefly = (move) => [move.tiles.map(tile), ' ', say(move.short)];

/** @param {Hint} hint */
export function details(hint) {
  const others = list(hint.alternatives.map(({ move, score }) => [briefly(move), `≈ ${number(score)}`]));
  const plan = list(hint.plan.map(({ move, points }, index) => [[`${index + 2}. `, briefly(move)], `+${number(points)}`]));
  const outlook = [hint.goal_outcome, hint.projection, hint.army];
  return [
    fold('why',
      el('p', { id: 'why' }, word(hint.kept ? 'whyKept' : hint.goal ? 'whyGoal' : 'whyBest')),
      outlook.map((line) => line && el('p', { class: 'faint' }, sentence(line))),
      list(hint.reasons.map((reason) => [sentence(reason)]))),
    hint.alternatives.length > 0 && fold('alternatives', others),
    hint.plan.length > 0 ? fold('plan', plan) : !hint.exact && fold('plan', el('p', { class: 'faint' }, word('noPlan'))),
  ];
}
