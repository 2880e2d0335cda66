// One saved game, move by move: what each cost against its hint, and what was only luck.

import { sentence } from './advice.js';
import { grid } from './board.js';
import { $, button, el, update } from './dom.js';
import { dateOf } from './games-list.js';
import { act } from './planner-state.js';
import { namesInUse, withPictures } from './tile.js';
import { number, points, say, word } from './words.js';

/** @typedef {import('./words.js').Text} Text */
/** @typedef {{squares: [number, number][], words: Text}} Played */
/** @typedef {{verdict: 'followed' | 'departed' | 'unjudged', cost: number, luck: number | null, why?: Text}} Judgement */
/**
 * @typedef {object} Move
 * @property {string[][]} grid
 * @property {number} steps
 * @property {number} score
 * @property {Played | null} hint
 * @property {Played[]} played
 * @property {boolean | null} followed
 * @property {boolean} hidden Whether some drops were unknown when it was made.
 * @property {Text | null} note
 * @property {Judgement | null} judgement Null while it is being worked out.
 */

const WORST_SHOWN = 3;
/** The height of a bar that stands for nothing, in percent. */
const LOWEST_BAR = 12;

let at = 0;
/** @type {string | undefined} */
let gameShown;

/** @param {number} value */
const signed = (value) => `${value < 0 ? '−' : '+'}${number(Math.abs(value))}`;
/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {Move} move */
function verdict({ judgement, hidden }) {
  if (!judgement) return el('p', { class: 'faint' }, word('reviewJudging'));
  const { cost, luck, why } = judgement;
  const words = {
    followed: word('reviewFollowed'),
    departed: cost > 0 ? word(hidden ? 'reviewExpectedCost' : 'reviewCost', number(cost)) : word('reviewAsGood'),
    unjudged: word('reviewNotJudged', why ? say(why) : ''),
  };
  return [
    el('p', { id: 'judgement', 'data-verdict': judgement.verdict }, el('b', {}, words[judgement.verdict])),
    luck !== null && el('p', { id: 'luck' }, word('reviewLuck', signed(luck))),
  ];
}

/**
 * @param {Move[]} moves
 * @param {(index: number) => void} go
 */
function position(moves, go) {
  const { grid: rows, steps, score, hint, played, followed, note } = moves[at];
  return el('div', { class: 'card' },
    el('div', { class: 'row' },
      button('previous', () => go(at - 1), { id: 'previous', 'data-step': -1 }),
      el('b', {}, word('moveOf', at + 1, moves.length)),
      button('next', () => go(at + 1), { id: 'next', 'data-step': 1 })),
    el('p', { class: 'faint' }, `${word('steps')} ${steps} · ${word('score')} ${number(score)}`),
    grid(rows, { marked: hint, played: followed ? null : played[0] }),
    hint && el('p', {}, word('reviewAdvised'), sentence(hint.words)),
    // Later moves were made on other boards, so only the first is marked.
    played.map((move, index) => (index > 0 || !followed) && el('p', {}, word(index > 0 ? 'reviewThen' : 'reviewPlayed'), sentence(move.words))),
    verdict(moves[at]),
    note && el('p', { class: 'faint' }, say(note)));
}

/**
 * A bar for each move.
 * @param {{size: number, kind: string}[]} bars
 * @param {(index: number) => void} go
 */
function chart(bars, go) {
  const most = Math.max(1, ...bars.map(({ size }) => size));
  // The buttons and the arrow keys reach every move too.
  return el('div', { class: 'bars', 'aria-hidden': true }, bars.map(({ size, kind }, index) => el('button', {
    class: kind,
    style: { height: `${LOWEST_BAR + ((100 - LOWEST_BAR) * size) / most}%` },
    title: word('moveOf', index + 1, bars.length),
    tabindex: -1,
    'aria-current': index === at,
    onclick: () => go(index),
  })));
}

/**
 * @param {Move[]} moves
 * @param {(index: number) => void} go
 */
function choices(moves, go) {
  const count = (/** @type {string | undefined} */ kind) => moves.filter(({ judgement }) => judgement?.verdict === kind).length;
  const costs = moves.map(({ judgement }) => judgement?.cost ?? 0);
  const worst = [...costs.entries()].filter(([, cost]) => cost > 0).sort(([, a], [, b]) => b - a).slice(0, WORST_SHOWN);
  const jump = (/** @type {[number, number]} */ [index, cost]) =>
    el('button', { class: 'worst', 'data-key': `worst-${index}`, onclick: () => go(index) }, word('moveOf', index + 1, moves.length), el('b', {}, ` −${number(cost)}`));
  const [followed, departed] = ['followed', 'departed'].map(count);
  // Of several moves that were seen as one change, only the first had a hint.
  const unjudged = count('unjudged') + sum(moves.map(({ played }) => played.slice(1).length));
  const total = () => {
    if (count(undefined) > 0) return word('reviewJudging');
    if (followed + departed === 0) return word('reviewNoneJudged');
    return sum(costs) > 0 ? word('reviewLosses', number(sum(costs))) : word('reviewNoLosses', followed + departed);
  };
  return el('div', { class: 'card' },
    el('h2', {}, word('reviewChoices')),
    el('p', { id: 'tally' }, word('reviewTally', followed, departed, unjudged)),
    chart(costs.map((size, index) => ({ size, kind: size > 0 ? 'lossy' : (moves[index].judgement?.verdict ?? 'unjudged') })), go),
    el('p', { id: 'losses' }, total()),
    el('div', { class: 'buttons' }, worst.map(jump)));
}

/**
 * @param {Move[]} moves
 * @param {(index: number) => void} go
 */
function fortune(moves, go) {
  const lucks = moves.map(({ judgement }) => judgement?.luck ?? null);
  const known = lucks.filter((luck) => luck !== null);
  const kind = (/** @type {number | null} */ luck) => (luck === null ? 'unjudged' : luck < 0 ? 'unlucky' : 'lucky');
  return known.length > 0 && el('div', { class: 'card' },
    el('h2', {}, word('reviewFortune')),
    chart(lucks.map((luck) => ({ size: Math.abs(luck ?? 0), kind: kind(luck) })), go),
    el('p', { id: 'total-luck' }, word('reviewTotalLuck', signed(sum(known)), known.length)),
    el('p', { class: 'faint' }, word('reviewLuckHelp')));
}

/**
 * @param {import('./games-list.js').Game | undefined} game
 * @param {Move[]} moves
 */
export function showReview(game, moves) {
  if (game?.id !== gameShown) [gameShown, at] = [game?.id, 0];
  at = Math.max(Math.min(at, moves.length - 1), 0);
  const go = (/** @type {number} */ index) => {
    at = index;
    showReview(game, moves);
  };
  const plan = async () => (await act({ start: { game: game?.id } })) && $('tab-planner').click();
  update($('review'), [game, moves.map(({ judgement }) => judgement), at, namesInUse()], () => game?.played && moves.length > 0 && [
    el('div', { class: 'card heading' },
      el('span', {},
        el('b', { id: 'final-score' }, word('reviewPoints', points(game.played.score, !game.played.estimated))),
        el('span', { class: 'faint' }, ` ${word(game.played.mode)} · ${dateOf(game)}`)),
      button('reviewPlan', plan, { id: 'plan-game' })),
    el('div', { class: 'columns even' }, withPictures(game.cast, () => position(moves, go)), el('div', {}, choices(moves, go), fortune(moves, go))),
  ]);
}
