// Stepping through the plan with its merges, and trying a move of one's own.

import { sentence } from './advice.js';
import { grid } from './board.js';
import { $, ask, button, echo, el } from './dom.js';
import { act, planner, updatePictured } from './planner-state.js';
import { tile, tileName } from './tile.js';
import { number, say, word } from './words.js';

/** @typedef {import('./words.js').Text} Text */
/** @typedef {import('./planner-state.js').Square} Square */
/** @typedef {import('./planner-state.js').Plan} Plan */
/** @typedef {{grid: string[][], merges: {tile: string, product: string, squares: Square[], points: number}[]}} Wave */
/** @typedef {{move: {name: string, squares: Square[], words: Text}, gain: Text, waves: Wave[]}} Turn */
/** @typedef {{at: number, grid: string[][], steps: number, score: number, can_drag: boolean, next: Turn | null}} Step */

/** How many of the plan's moves have been played. */
let at = 0;
let game = -1;
/** @type {Step | undefined} The last one that has come, which stays on show until the next does. */
let step;
/** The plan and the place in it that were last asked about. */
let asked = '';
/** @type {number | null} The wave on show, in place of the board before the move. */
let wave = null;
/** @type {Square | null} The first cell of a move of the player's own. */
let picked = null;

/** @param {number} index */
function go(index) {
  at = Math.max(index, 0);
  const { work } = planner.session;
  if (work) showPlan(work);
}

/** @param {Square} square */
const named = ([row, col]) => `r${row + 1}c${col + 1}`;

/**
 * @param {number} played
 * @param {string} move
 */
async function tryMove(played, move) {
  picked = null;
  const comparison = (await act({ try: [played, move] }, 'planTrying')) && planner.session.work?.trial?.comparison;
  if (comparison) echo($('planner-result'), say(comparison));
}

/**
 * @param {Step} shown
 * @param {Square} square
 */
function pick(shown, square) {
  if (!picked) picked = square;
  else if (named(picked) === named(square)) picked = null;
  else tryMove(shown.at, `swap ${named(picked)} ${named(square)}`);
  go(at);
}

/**
 * @param {Wave} shown
 * @param {number} index
 */
function waveButton({ merges }, index) {
  const onclick = () => {
    [wave, picked] = [wave === index ? null : index, null];
    go(at);
  };
  const merge = (/** @type {Wave['merges'][0]} */ { tile: from, product, squares, points }) =>
    el('span', { class: 'merge' }, tile(from), `×${squares.length} →`, tile(product), `+${number(points)}`);
  return el('button', { class: 'wave', 'data-key': `wave-${index}`, 'aria-pressed': wave === index, onclick }, el('span', { class: 'faint' }, word('planWave', index + 1)), merges.map(merge));
}

/** @param {Step} shown */
function ownMove(shown) {
  if (planner.busy === 'planTrying') return el('p', { class: 'faint' }, word('planTrying'));
  if (!picked) return shown.steps > 0 && el('p', { class: 'faint' }, word('planTryHelp'));
  const dragged = `drag ${named(picked)}`;
  return el('p', { class: 'buttons' },
    word('planSwapWith', tileName(shown.grid[picked[0]][picked[1]])),
    shown.can_drag && button('planDragOut', () => tryMove(shown.at, dragged), { id: 'drag-out' }));
}

/**
 * @param {Step} shown
 * @param {number} length
 */
function stepCard(shown, length) {
  const { next } = shown;
  const merging = wave === null ? undefined : next?.waves[wave];
  const choose = (/** @type {number} */ row, /** @type {number} */ col) => pick(shown, [row, col]);
  return [
    el('div', { class: 'row' },
      button('previous', () => go(at - 1), { id: 'plan-previous', 'data-step': -1 }),
      el('b', { id: 'plan-place' }, next ? word('moveOf', shown.at + 1, length) : word('planEnd')),
      button('next', () => go(at + 1), { id: 'plan-next', 'data-step': 1 })),
    el('p', { class: 'faint' }, `${word('steps')} ${shown.steps} · ${word('score')} ${number(shown.score)}`),
    merging
      ? grid(merging.grid, { marked: { squares: merging.merges.flatMap(({ squares }) => squares) } })
      : grid(shown.grid, { marked: next?.move, played: picked && { squares: [picked] }, choose: shown.steps > 0 ? choose : undefined }),
    ownMove(shown),
    next && [
      el('p', { id: 'plan-move', 'data-move': next.move.name }, el('b', {}, sentence(next.move.words))),
      el('p', {}, say(next.gain)),
      next.waves.map(waveButton),
    ],
  ];
}

/**
 * @param {Plan} plan
 * @param {number | null | undefined} own The index of the player's own move.
 */
function movesCards({ moves, army }, own) {
  const line = (/** @type {Plan['moves'][0]} */ { short, tiles, points }, /** @type {number} */ index) =>
    el('button', { 'data-key': `move-${index}`, 'aria-current': index === at, tabindex: index === Math.min(at, moves.length - 1) ? 0 : -1, onclick: () => go(index) },
      el('span', { class: 'faint' }, index + 1),
      tiles.map((token) => tile(token)),
      el('span', { class: 'words' }, say(short), index === own && word('planYours')),
      el('b', {}, `+${number(points)}`));
  return [
    moves.length > 0 && el('div', { class: 'card' }, el('h2', {}, word('planMoves')), el('div', { class: 'moves' }, moves.map(line))),
    army.length > 0 && el('div', { class: 'card' },
      el('h2', {}, word('planArmy')),
      el('div', { id: 'army', class: 'buttons' }, army.map(([name, count]) => el('span', { class: 'merge' }, tile(name), `×${count}`)))),
  ];
}

/** @param {Plan} plan */
async function fetchStep(plan) {
  const [index, key] = [at, JSON.stringify([game, at, plan.moves.slice(0, at + 1)])];
  if (key === asked) return;
  asked = key;
  const answer = await ask(`planner/steps/${index}`).catch(() => null);
  if (key !== asked) return;
  // Without an answer it is asked again.
  if (answer) [step, wave, picked] = [{ ...answer, at: index }, null, null];
  else asked = '';
}

/** Scrolls the list of moves, and not the page, so that the move on show is in it. */
function revealMove() {
  const [list, line] = ['.moves', '.moves [aria-current=true]'].map((selector) => $('planner-moves').querySelector(selector));
  if (!list || !line) return;
  const [outer, inner] = [list.getBoundingClientRect(), line.getBoundingClientRect()];
  list.scrollBy(0, Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0));
}

let revealed = 0;

/** @param {import('./planner-state.js').Work} work */
export function showPlan({ plan, trial }) {
  if (game !== planner.session.game) [game, at, step] = [planner.session.game, 0, undefined];
  at = Math.min(at, plan?.moves.length ?? 0);
  if (plan) fetchStep(plan);
  const shown = plan && step;
  updatePictured($('planner-step'), [shown, wave, picked, planner.busy, plan?.moves.length], () => plan && shown && stepCard(shown, plan.moves.length));
  updatePictured($('planner-moves'), [plan?.moves, at, trial?.at], () => plan && movesCards(plan, trial?.at));
  if (revealed !== at) revealMove();
  revealed = at;
}
