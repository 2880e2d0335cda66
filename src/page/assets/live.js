// The Live tab: the game as the advisor sees it.

import { details, fold, list, verdict } from './advice.js';
import { cell, grid, gridLines, moveMarks, outlined } from './board.js';
import { $, button, el, mend, svg, update } from './dom.js';
import { cropDoubts, showDoubts } from './doubts.js';
import { latest, setLatest } from './live-state.js';
import './live-words.js';
import { correctCell } from './naming.js';
import { followFrame, point } from './pointing.js';
import { posed, questionRows } from './questions.js';
import { showSettings } from './settings.js';
import { chooseSource } from './sources.js';
import { showUndo } from './undo.js';
import { number, points, say, word } from './words.js';

/** @typedef {import('./live-state.js').State} State */

const picture = /** @type {HTMLImageElement} */ ($('frame'));
picture.onload = () => cropDoubts(latest());

/** @type {number | undefined} */
let frameShown;

/** @param {string} status */
function remedies(status) {
  const primary = { class: 'primary' };
  const source = button('chooseSource', () => chooseSource(latest()), primary);
  const corners = button('markBoard', () => point('board'));
  switch (status) {
    case 'source': return [source];
    case 'board': return [source, corners];
    case 'unread': return [button('learn', () => mend({ learn: null }), { ...primary, id: 'learn' }), corners];
    case 'paused': return [button('resume', () => mend({ pause: false }), primary)];
    default: return [];
  }
}

/**
 * The player's mark, if the board is not there.
 * @param {State} state
 */
const misfit = ({ mark, status }) => (mark?.fit === 'gave-way' || (mark?.fit === 'unconfirmed' && ['unread', 'hint'].includes(status)) ? mark : null);

/**
 * What a hint rests on that may be wrong. It stands beside the hint, as a player looks at nothing else.
 * @param {import('./live-state.js').Hint} hint
 * @param {State} state
 */
function caveats({ unread }, state) {
  const [fit, squares] = [misfit(state)?.fit, unread.map(([row, col]) => word('square', row + 1, col + 1))];
  return [
    unread.length > 0 && el('p', { id: 'partial', class: 'warning' }, word('livePartial', squares.join(' '))),
    fit && el('p', { id: 'mark-caveat', class: 'warning' }, word(fit === 'gave-way' ? 'markGaveWay' : 'markUnconfirmed')),
  ];
}

/** @param {State} state */
function showWarnings(state) {
  const [fit, isEstimate, counter] = [misfit(state)?.fit, state.game?.score_estimated, state.game?.overruled_counter ?? null];
  /** @type {(id: string, words: string, ...buttons: HTMLElement[]) => HTMLElement} */
  const warning = (id, words, ...buttons) =>
    el('div', { id, class: 'card' }, words, buttons.length > 0 && el('div', { class: 'buttons' }, buttons));
  update($('warnings'), [fit, isEstimate, counter], () => [
    fit && warning('misfit', word(fit === 'gave-way' ? 'markGaveWay' : 'markUnconfirmed'),
      button('markAgain', () => point('board')),
      button('markRemove', () => mend({ board: null }), { id: 'remove-mark' })),
    isEstimate && warning('estimated', word('liveEstimated'), button('liveSetScore', () => $('score').focus())),
    counter !== null && warning('overruled', word('liveOverruled', counter)),
  ]);
}

/** @param {State} state */
function showFrame(state) {
  const [{ frame, view, hint }, mark] = [state, misfit(state)];
  $('stage').hidden = !frame;
  followFrame(state);
  if (!frame) return;
  // One at a time, so that a slow machine skips frames and never queues them.
  if (frame.number !== frameShown && picture.complete) {
    frameShown = frame.number;
    picture.src = `api/frame?${frame.number}`;
  }
  for (const layer of [$('marks'), $('handles')]) layer.setAttribute('viewBox', `0 0 ${frame.size.join(' ')}`);
  update($('marks'), [view?.rect, hint?.move, mark], () => [
    mark && svg('g', { class: 'misfit' }, outlined(gridLines(mark.rect, mark.rows, mark.cols), 1.5)),
    view && hint && moveMarks(view, hint.move),
  ]);
}

/** @type {string[][]} The last board at rest, so that tiles in flight do not reword a question. */
let atRest = [];

/** @param {State} state */
function showQuestions({ game, view, status, families }) {
  if (view && status !== 'busy') atRest = view.grid;
  const [card, questions] = [$('questions'), posed(game?.questions ?? [], atRest)];
  update(card, [questions, families], () => questionRows(card, questions, 'askLive', (link) => mend({ link })));
}

/** @param {State} state */
function totals({ game, hint, status }) {
  if (!game) return {};
  const score = points(game.score, !game.score_estimated);
  const projected = hint ? points(hint.projected, hint.exact) : status === 'over' ? score : '…';
  return { steps: game.steps_assumed ? `${number(game.steps)} ${word('assumed')}` : number(game.steps), score, projected };
}

/** @param {import('./live-state.js').Game} game */
function drops({ drops: tokens, cycle }) {
  const known = tokens.filter((token) => token !== '??').length;
  const summary = !cycle ? word('noCycle') : known === cycle ? word('cycleKnown') : word('cyclePart', known, cycle);
  return [
    el('h2', {}, word('drops')),
    el('div', { class: 'chips' }, tokens.map((token) => cell(token))),
    el('p', { class: 'faint' }, summary),
  ];
}

/** @param {State} state */
export function showLive(state) {
  setLatest(state);
  const { status, message, view, hint, game, notices, families } = state;
  showUndo(state);
  $('verdict').className = `card verdict ${status}`;
  update($('verdict'), [status, message, hint, families, misfit(state)?.fit], () =>
    hint ? [verdict(hint), caveats(hint, state)] : [el('p', {}, say(message)), el('div', { class: 'buttons' }, remedies(status))]);
  showFrame(state);
  showQuestions(state);
  showWarnings(state);
  update($('totals'), totals(state), () =>
    Object.entries(totals(state)).map(([key, value]) =>
      el('div', { class: 'card' }, el('dt', {}, word(key)), el('dd', { id: `total-${key}` }, value))));
  const doubted = { squares: status === 'busy' ? [] : state.doubts.map(({ square }) => square) };
  update($('read'), [view?.grid, hint?.move, doubted, families], () =>
    view && [el('h2', {}, word('clickToCorrect')), grid(view.grid, { marked: hint?.move, doubted, choose: correctCell })]);
  showDoubts(state);
  // Between two hints the last one's reasons keep their place and the focus, unseen, so that the settings do not jump.
  $('advice').classList.toggle('between', !hint);
  if (status !== 'busy') update($('advice'), [hint, families], () => hint && details(hint));
  update($('drops'), game && [game.drops, game.cycle], () => game && drops(game));
  update($('notices'), notices, () => notices.length > 0 && fold('notices', list(notices.map((notice) => [say(notice)]))));
  showSettings(state);
}
