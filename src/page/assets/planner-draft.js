// The planner's game: its cells, drops, steps, mode, weights and goal, each to be corrected.

import { fold, sentence } from './advice.js';
import { grid } from './board.js';
import { $, button, closeDialog, el, warn } from './dom.js';
import { familiesOf, pickTile } from './planner-picker.js';
import { act, planner, screenshotAddress, updatePictured } from './planner-state.js';
import { posed, questionRows } from './questions.js';
import { familyName, tile, tileName } from './tile.js';
import { currentLanguage, say, word } from './words.js';

/** @typedef {import('./planner-state.js').Draft} Draft */

const MODES = ['king', 'boss', 'sequel'];
const UNKNOWN = '??';
/** What a kind that is added to a goal starts at. */
const FIRST_COUNT = 10;

/** @param {object} change */
const edit = (change) => act({ edit: change });

/** The draft as the last edit has left it. */
const latest = () => /** @type {import('./planner-state.js').Work} */ (planner.session.work).draft;

/**
 * After a `??` the next one is asked about at once, so that a grid or a cycle is filled in as fast as anyone clicks
 * or types. If `change` is refused, its own cell is asked about again.
 * @param {string[]} before
 * @param {number} index
 * @param {Promise<boolean>} change
 * @param {(index: number) => void} askAbout
 */
async function goOn(before, index, change, askAbout) {
  const next = before[index] === UNKNOWN ? before.indexOf(UNKNOWN, index + 1) : -1;
  if (next >= 0) askAbout(next);
  const isDone = await change;
  if (next >= 0 && !isDone) askAbout(index);
  if (next < 0 && isDone) closeDialog();
}

/**
 * @param {number} index In reading order.
 * @param {string} [last] What the cell before was given.
 */
function correctCell(index, last) {
  const draft = latest();
  const [cells, cols] = [draft.grid.flat(), draft.grid[0].length];
  const [row, col] = [Math.floor(index / cols) + 1, (index % cols) + 1];
  const [square, [current, bonus]] = [`r${row}c${col}`, cells[index].split('+')];
  const badge = el('input', { id: 'badge', type: 'text', inputmode: 'numeric', size: 4, value: bonus ?? '', placeholder: '0' });
  const everywhere = el('input', { id: 'everywhere', type: 'checkbox' });
  const choose = async (/** @type {string} */ name) => {
    if (everywhere.checked) return (await edit({ exchange: [current, name] })) && closeDialog();
    const typed = badge.value.normalize('NFKC').replace(/^\s*\+?/, '');
    const takesBadge = typed !== '' && /^[a-z]+[1-5]$/i.test(name.normalize('NFKC').trim());
    const change = edit({ cell: { square, name: takesBadge ? `${name}+${typed}` : name } });
    return goOn(cells, index, change, (next) => correctCell(next, name));
  };
  badge.onkeydown = (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    choose(current);
  };
  const above = [
    el('div', { class: 'row' },
      draft.screenshot ? el('img', { class: 'look', src: screenshotAddress(draft.screenshot, square), alt: '' }) : el('span'),
      el('label', {}, word('planBadge'), ' ', badge)),
    // A guess that gave a tile the wrong family is wrong in all its cells.
    draft.screenshot?.guessed && /\d$/.test(current) && el('label', { class: 'row everywhere' }, everywhere, word('planEverywhere')),
  ];
  pickTile(draft, { title: word('whatIs', word('square', row, col)), choose, current, last, others: ['XX', '..', UNKNOWN], above, example: 'planTypeCell' });
}

/**
 * @param {number} index One past the last adds a drop.
 * @param {string} [last] What the drop before was given.
 */
function correctDrop(index, last) {
  const draft = latest();
  const choose = (/** @type {string} */ name) => {
    const change = act(() => ({ edit: { drops: latest().drops.toSpliced(index, 1, name).join(' ') } }));
    return goOn(draft.drops, index, change, (next) => correctDrop(next, name));
  };
  pickTile(draft, { title: word('planWhichDrop', index + 1), choose, current: draft.drops[index], last, others: [UNKNOWN] });
}

/**
 * A box whose value is sent when it is left. A value that is refused gives way to the one that holds.
 * @param {string} id
 * @param {string | number} value
 * @param {(typed: string) => object} change
 * @param {import('./dom.js').Attributes} attributes
 */
function field(id, value, change, attributes = { inputmode: 'decimal', size: 4 }) {
  const input = el('input', { id, type: 'text', value, ...attributes });
  input.onchange = async () => {
    if (!(await edit(change(input.value)))) input.value = input.defaultValue;
  };
  return input;
}

/**
 * @param {unknown} label
 * @param {HTMLElement} control
 * @param {object | false} [confirmation] The edit that vouches for a value which is only assumed.
 */
const row = (label, control, confirmation) =>
  el('div', { class: 'row' },
    el('label', { for: control.id }, label),
    el('span', { class: 'buttons' },
      confirmation && button('planAssumed', () => edit(confirmation).then(() => $(control.id).focus()), { class: 'assumed', title: word('planConfirm'), 'data-for': control.id }),
      control));

/**
 * @param {string} id
 * @param {[value: string, key: string][]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
function select(id, options, chosen, choose) {
  const box = el('select', { id }, options.map(([value, key]) => el('option', { value, selected: value === chosen }, word(key))));
  box.onchange = () => choose(box.value);
  return box;
}

/** @param {Draft} draft */
function board({ grid: rows, origin, screenshot, problem }) {
  const unknown = rows.flat().filter((token) => token.startsWith(UNKNOWN)).length;
  const choose = (/** @type {number} */ down, /** @type {number} */ across) => correctCell(down * rows[0].length + across);
  const { undo } = planner.session;
  return [
    el('h2', {}, word('planCorrect')),
    grid(rows, { played: problem, choose }),
    // Before the notes, which come and go, so that it stays under the pointer.
    undo && el('p', {}, el('button', { id: 'planner-undo', 'data-repeats': '', onclick: () => act({ undo: null }) }, word('planUndo', undo[currentLanguage()]))),
    problem && el('p', { id: 'problem', class: 'warning' }, sentence(problem.words)),
    unknown > 0 && el('p', { id: 'unread', class: 'warning' }, word(screenshot ? 'planUnread' : 'planUnfilled', unknown)),
    screenshot?.guessed && el('p', { id: 'guessed', class: 'faint' }, word('planGuessed')),
    origin === 'text' && el('p', { class: 'faint' }, word('planOtherLetters')),
    screenshot && el('img', { class: 'screenshot', src: screenshotAddress(screenshot), alt: word('planScreenshot') }),
  ];
}

/** @param {Draft} draft */
function drops({ drops: tokens, cycle, assumed }) {
  const slot = (/** @type {string} */ token, /** @type {number} */ index) =>
    el('button', { class: 'pick', 'data-key': `drop-${index}`, onclick: () => correctDrop(index) }, tile(token));
  const known = tokens.filter((token) => token !== UNKNOWN).length;
  return [
    row(word('planCycle'), field('plan-cycle', cycle, (typed) => ({ cycle: typed })), assumed.includes('cycle') && { cycle: `${cycle}` }),
    el('h2', {}, word('drops')),
    el('div', { id: 'plan-drops', class: 'buttons' }, tokens.map(slot), cycle === 0 && button('planAdd', () => correctDrop(tokens.length), { id: 'add-drop' })),
    el('p', {}, field('plan-typed-drops', tokens.join(' '), (typed) => ({ drops: typed }), { class: 'wide', spellcheck: false, placeholder: 'A1 B1 ?? C1', 'aria-label': word('drops') })),
    el('p', { class: 'faint' }, cycle === 0 ? word('planNoCycle') : known === cycle ? word('cycleKnown') : word('planCyclePart', known, cycle)),
  ];
}

/** @param {Draft} draft */
function goal(draft) {
  const [aim, wanted] = [draft.goal?.aim ?? 'points', draft.goal?.wanted ?? []];
  const collect = (/** @type {[string, string | number][]} */ kinds) =>
    kinds.length > 0 ? { collect: kinds.map(([name, count]) => [name, `${count}`]) } : { no_goal: null };
  /** @param {string} chosen @param {number} index */
  const pick = (chosen, index) => {
    const others = chosen === aim ? wanted : [];
    const change = (/** @type {string} */ name) =>
      chosen === 'make' ? { make: name } : collect(others.toSpliced(index, 1, [name, others[index]?.[1] ?? FIRST_COUNT]));
    const choose = async (/** @type {string} */ name) => (await edit(change(name))) && closeDialog();
    pickTile(draft, { title: word(chosen === 'make' ? 'planMake' : 'planCollect'), choose, current: others[index]?.[0], lowestTier: chosen === 'make' ? 2 : 1 });
  };
  const aims = select('plan-goal', [['points', 'planForPoints'], ['make', 'planMake'], ['collect', 'planCollect']], aim, (chosen) => {
    // The goal is another only once its tile has been picked.
    aims.value = aim;
    return chosen === 'points' ? edit({ no_goal: null }) : pick(chosen, 0);
  });
  const kind = (/** @type {[string, number]} */ [name, count], /** @type {number} */ index) =>
    el('div', { class: 'row' },
      el('span', {}, el('button', { class: 'pick', 'data-key': `goal-${index}`, onclick: () => pick(aim, index) }, tile(name)), ' ', tileName(name)),
      aim === 'collect' && el('span', { class: 'buttons' },
        field(`plan-count-${index}`, count, (typed) => collect([...wanted.slice(0, index), [name, typed], ...wanted.slice(index + 1)]), { inputmode: 'numeric', size: 4, 'aria-label': tileName(name) }),
        button('planRemove', () => edit(collect(wanted.toSpliced(index, 1))))));
  return [row(word('planGoal'), aims), wanted.map(kind), aim === 'collect' && button('planAdd', () => pick(aim, wanted.length), { id: 'add-kind' })];
}

/** @param {Draft} draft */
function weights(draft) {
  const weight = (/** @type {string} */ family) =>
    row([tile(`${family}1`), ' ', familyName(family)], field(`plan-weight-${family}`, draft.weighting.weights[family] ?? 1, (typed) => ({ weight: { family, weight: typed } })));
  return [
    el('p', { class: 'faint' }, word('planWeightsHelp')),
    familiesOf(draft).map(weight),
    row(word('planPerBonus'), field('plan-per-bonus', draft.weighting.per_bonus, (typed) => ({ per_bonus: typed }))),
  ];
}

/** @param {Draft} draft */
function game(draft) {
  const { mode, steps, weighting: { refill }, assumed } = draft;
  return [
    el('div', { class: 'card' },
      row(word('mode'), select('plan-mode', MODES.map((name) => [name, name]), mode, (name) => edit({ mode: name })), assumed.includes('mode') && { mode }),
      row(word('steps'), field('plan-steps', steps, (typed) => ({ steps: typed })), assumed.includes('steps') && { steps: `${steps}` }),
      goal(draft),
      row(word('planRefill'), el('input', { id: 'plan-refill', type: 'checkbox', checked: refill, onchange: () => edit({ refill: !refill }) })),
      refill && drops(draft)),
    fold('planWeights', weights(draft)),
  ];
}

/** @param {Draft} draft */
export function showDraft(draft) {
  const { grid: rows, origin, problem, questions: open, missing, ...rest } = draft;
  warn($('planner-missing'), missing.map(say));
  const [card, questions] = [$('planner-questions'), posed(open, rows)];
  updatePictured(card, questions, () => questionRows(card, questions, 'askPlanner', (link) => edit({ link })));
  updatePictured($('planner-board'), [rows, origin, problem, planner.session.undo], () => board(draft));
  updatePictured($('planner-game'), [rest, familiesOf(draft)], () => game(draft));
}
