// Where the planner starts from: a screenshot, the live board, pasted text, an empty grid or a kept plan.

import { sentence } from './advice.js';
import { $, ask, button, closeDialog, dialog, el, fill, update, warn } from './dom.js';
import { miniature } from './miniature.js';
import { cancelReading, currentReading, openFiles } from './planner-reading.js';
import { act, openFile, planner } from './planner-state.js';
import { namesInUse } from './tile.js';
import { number, say, word } from './words.js';

/** @typedef {import('./words.js').Text} Text */
/** @typedef {{id: string, grid: string[][], mode: string, steps: number, moves: number, score: number, goal: Text | null}} KeptPlan */

const SIDES = [3, 4, 5, 6, 7, 8, 9, 10];
const USUAL_SIDE = 6;
const MOST_REFUSALS = 4;

function paste() {
  const text = el('textarea', { id: 'pasted', rows: 10, spellcheck: false, 'aria-label': word('planPaste'), placeholder: 'A1 A1 B1\nB1 C1 A1\nC1 B1 C2' });
  const refusal = el('p', { class: 'warning', role: 'alert' });
  const open = async () => {
    if (text.value.trim() === '') fill(refusal, word('planPasteFirst'));
    else if (await openFile(new Blob([text.value]))) closeDialog();
    else fill(refusal, planner.refusals);
    planner.refusals = [];
  };
  dialog(word('planPaste'), [text, refusal], button('planOpen', open, { class: 'primary' }));
}

function empty() {
  const keys = ['rows', 'cols'];
  const sides = keys.map((key) => el('select', { id: `empty-${key}` }, SIDES.map((side) => el('option', { selected: side === USUAL_SIDE }, side))));
  const open = async () => (await act({ start: { empty: sides.map((side) => Number(side.value)) } })) && closeDialog();
  dialog(word('planEmpty'), keys.map((key, index) => el('label', { class: 'row' }, el('span', {}, word(key)), sides[index])), button('planOpen', open, { class: 'primary' }));
}

/** It outlasts a redraw, during which its chooser may be open. */
const chooser = el('input', { id: 'file', type: 'file', accept: 'video/*,image/*,.zip,.yaml,.yml,.txt', multiple: '', hidden: true });
chooser.onchange = () => {
  if (chooser.files?.length) openFiles([...chooser.files]);
  chooser.value = '';
};
$('planner').append(chooser);

/** @param {boolean} hasLiveBoard */
function starts(hasLiveBoard) {
  const [{ session, busy }, reading] = [planner, currentReading()];
  if (reading) {
    return [
      el('h2', {}, word(reading.done === null ? 'planWorkingOut' : 'planReadingGame')),
      el('div', { class: 'row' }, el('progress', { id: 'reading', 'aria-label': word('planReading') }), button('cancel', cancelReading, { id: 'cancel-reading' })),
    ];
  }
  return [
    el('h2', {}, word('planStart')),
    el('div', { class: 'buttons' },
      button('planFile', () => chooser.click(), { id: 'start-file', class: session.work ? null : 'primary' }),
      button('planLive', () => act({ start: { live: null } }), { id: 'start-live', disabled: !hasLiveBoard }),
      button('planPaste', paste, { id: 'start-text' }),
      button('planEmpty', empty, { id: 'start-empty' })),
    el('p', { class: 'faint', role: 'status' }, word(busy === 'planReading' ? busy : 'planDropHere')),
  ];
}

/** @type {{plans: KeptPlan[], unread: Text[]} | undefined} */
let kept;
/** What the list was last asked for at. */
let keptAt = '';

/** @param {KeptPlan} plan */
function keptPlan({ id, grid, mode, steps, moves, score, goal }) {
  const onclick = async () => (await act({ start: { kept: id } })) && scrollTo(0, 0);
  return el('button', { 'data-key': `kept-${id}`, onclick }, miniature(grid),
    el('span', {},
      el('b', {}, goal ? sentence(goal) : word('planPoints', number(score))),
      word(mode),
      el('span', { class: 'faint' }, word('planLength', steps, moves))));
}

/**
 * @param {boolean} hasLiveBoard
 * @param {boolean} hasOpened
 */
export function showStart(hasLiveBoard, hasOpened) {
  const [{ session, busy, refusals }, reading] = [planner, currentReading()];
  update($('planner-start'), [hasLiveBoard, Boolean(session.work), busy === 'planReading', reading && reading.done === null], () => starts(hasLiveBoard));
  // The bar moves with no redraw, which would take the button beside it from under the pointer.
  if (typeof reading?.done === 'number') $('reading')?.setAttribute('value', String(reading.done));
  const more = refusals.length > MOST_REFUSALS ? [word('planMoreLeftOut', refusals.length - MOST_REFUSALS)] : [];
  warn($('planner-failure'), [...refusals.slice(0, MOST_REFUSALS), ...more, ...(session.failure ? [say(session.failure)] : [])]);

  const now = JSON.stringify([session.game, session.work?.plan?.kept]);
  if (hasOpened || now !== keptAt) {
    keptAt = now;
    ask('planner/kept').then((answer) => {
      if (keptAt === now) kept = answer;
    }, () => null);
  }
  update($('planner-kept'), [kept, namesInUse()], () => kept && [
    el('h2', {}, word('planKeptPlans')),
    kept.plans.length > 0 ? el('div', { class: 'boards' }, kept.plans.map(keptPlan)) : el('p', { class: 'faint' }, word('planNoneKept')),
    kept.unread.map((cause) => el('p', { class: 'warning' }, say(cause))),
  ]);
}
