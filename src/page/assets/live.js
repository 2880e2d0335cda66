// @ts-nocheck
// The live tab: the game as the advisor sees it, and its settings.

import { details, fold, list, verdict } from './advice.js';
import { cell, grid, moveMarks } from './board.js';
import { $, button, el, mend, update } from './dom.js';
import { chooseName } from './naming.js';
import { point } from './pointing.js';
import { chooseSource } from './sources.js';
import { number, say, word } from './words.js';

let state;
let frameShown;

$('choose-source').onclick = () => chooseSource(state);
$('mode').onchange = (event) => mend({ mode: event.target.value });
$('overlay').onchange = (event) => mend({ overlay: event.target.checked });
$('set-steps').onsubmit = (event) => {
  event.preventDefault();
  mend({ steps: $('steps').value });
};
for (const tool of document.querySelectorAll('[data-point]')) tool.onclick = () => point(tool.dataset.point, state);

function remedies(status) {
  const primary = { class: 'primary' };
  const source = (look) => button('chooseSource', () => chooseSource(state), look);
  const corners = () => button('markBoard', () => point('board', state));
  switch (status) {
    case 'source': return [source(primary)];
    case 'board': return [source(primary), corners()];
    case 'unread': return [button('learn', () => mend({ learn: null }), primary), corners()];
    case 'paused': return [button('resume', () => mend({ pause: false }), primary)];
    default: return [];
  }
}

function correct(row, col) {
  const square = `r${row + 1}c${col + 1}`;
  const names = [...state.view.grid.flat(), ...state.tiles.map((tile) => tile.name)];
  chooseName(word('whatIs', word('square', row + 1, col + 1)), word('allAlike'), names, (name) => mend({ cell: { square, name } }));
}

function drops({ drops: tokens, cycle }) {
  const known = tokens.filter((token) => token !== '??').length;
  const summary = !cycle ? word('noCycle') : known === cycle ? word('cycleKnown') : word('cyclePart', known, cycle);
  return [
    el('h2', {}, word('drops')),
    el('div', { class: 'chips' }, tokens.map((token) => cell(token, { brief: true }))),
    el('p', { class: 'faint' }, summary),
  ];
}

function showFrame({ frame, view, hint }) {
  $('stage').hidden = !frame;
  if (!frame) return;
  // One at a time, so that a slow machine skips frames and never queues them.
  if (frame.number !== frameShown && $('frame').complete) {
    frameShown = frame.number;
    $('frame').src = `api/frame?${frame.number}`;
  }
  for (const layer of [$('marks'), $('handles')]) layer.setAttribute('viewBox', `0 0 ${frame.size.join(' ')}`);
  update($('marks'), [view?.rect, hint?.move], () => view && hint && moveMarks(view, hint.move));
}

function showSettings({ source, mode, overlay, frame, view, game }) {
  const chooser = $('choose-source');
  update(chooser, source, () => (source ? say(source.words) : word('chooseSource')));
  if (document.activeElement !== $('mode')) $('mode').value = mode;
  $('overlay').checked = overlay;
  $('steps').placeholder = game?.steps ?? '';
  for (const tool of document.querySelectorAll('[data-point]')) tool.disabled = !(tool.dataset.point === 'board' ? frame : view);
}

export function showLive(latest) {
  state = latest;
  const { status, message, view, hint, game, notices } = state;
  $('verdict').className = `card verdict ${status}`;
  update($('verdict'), [status, message, hint], () =>
    hint ? verdict(hint) : [el('p', {}, say(message)), el('div', { class: 'buttons' }, remedies(status))]);
  showFrame(state);

  const projected = hint ? `${hint.exact ? '' : '≈ '}${number(hint.projected)}` : status === 'over' ? number(game.score) : '…';
  const totals = game ? { steps: game.steps_assumed ? `${number(game.steps)} ${word('assumed')}` : number(game.steps), score: number(game.score), projected } : {};
  update($('totals'), totals, () =>
    Object.entries(totals).map(([key, value]) => el('div', { class: 'card' }, el('dt', {}, word(key)), el('dd', { id: `total-${key}` }, value))));
  update($('read'), [view?.grid, hint?.move], () =>
    view && [el('h2', {}, word('clickToCorrect')), grid(view.grid, { marked: hint?.move, choose: correct })]);
  // Between two hints the last one's reasons keep their place, unseen, so that the settings do not jump.
  $('advice').style.visibility = hint ? '' : 'hidden';
  if (status !== 'busy') update($('advice'), hint, () => hint && details(hint));
  update($('drops'), game && [game.drops, game.cycle], () => game && drops(game));
  update($('notices'), notices, () => notices.length > 0 && fold('notices', list(notices.map((notice) => [say(notice)]))));
  showSettings(state);
}
