// @ts-nocheck
// The games tab: stepping through a saved game, and where it lost against the advice.

import { grid } from './board.js';
import { $, ask, button, el, explain, toast, update } from './dom.js';
import { number, say, word } from './words.js';

const WORST_SHOWN = 3;

let games = [];
let game;
let moves = [];
let at = 0;

async function open(id) {
  [game, moves, at] = [id, [], 0];
  try {
    moves = await ask(`games/${id}`);
  } catch (error) {
    toast(explain(error));
  }
}

export async function loadGames() {
  games = await ask('games');
  if (games.length > 0) await open(games[0]);
}

/** A journal is named for when it began, unless somebody renamed it. */
function title(id) {
  const time = /^(.{10})T(\d\d)(\d\d)(\d\d)Z(_\d+)?$/.exec(id);
  return time ? new Date(`${time[1]}T${time.slice(2, 5).join(':')}Z`).toLocaleString(document.documentElement.lang) : decodeURIComponent(id);
}

function go(index) {
  at = Math.min(Math.max(index, 0), moves.length - 1);
  showGames();
}

addEventListener('keydown', ({ key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && !$('games').hidden && moves.length > 0) go(at + step);
});

function position() {
  const { grid: rows, steps, score, hint, played, followed, lost, note } = moves[at];
  return el('div', { class: 'card' },
    el('div', { class: 'row' },
      button('previous', () => go(at - 1), { id: 'previous' }),
      el('b', {}, word('moveOf', at + 1, moves.length)),
      button('next', () => go(at + 1), { id: 'next' })),
    el('p', { class: 'faint' }, `${word('steps')} ${steps} · ${word('score')} ${number(score)}`),
    grid(rows, { marked: hint, played: followed ? null : played[0] }),
    hint && el('p', {}, word('advised'), say(hint.words)),
    followed && el('p', {}, word('followed')),
    played.slice(followed ? 1 : 0).map((move) => el('p', {}, word('played'), say(move.words))),
    lost > 0 && el('p', { id: 'lost' }, el('b', {}, word('lost', number(lost)))),
    note && el('p', { class: 'faint' }, say(note)));
}

function losses() {
  const worst = moves.map(({ lost }, index) => ({ lost, index })).filter(({ lost }) => lost > 0).sort((a, b) => b.lost - a.lost);
  const bar = ({ lost }, index) => el('button', {
    class: lost > 0 ? 'lossy' : '',
    style: { height: `${12 + (88 * lost) / (worst[0]?.lost ?? 1)}%` },
    title: word('moveOf', index + 1, moves.length),
    tabindex: -1,
    'aria-current': index === at,
    onclick: () => go(index),
  });
  const jump = ({ lost, index }) =>
    el('button', { class: 'worst', onclick: () => go(index) }, word('moveOf', index + 1, moves.length), el('b', {}, ` −${number(lost)}`));
  return el('div', { class: 'card' },
    el('h2', {}, word('losses')),
    el('div', { class: 'bars' }, moves.map(bar)),
    worst.length > 0 ? el('div', { class: 'buttons' }, worst.slice(0, WORST_SHOWN).map(jump)) : el('p', {}, word('noLosses')),
    el('p', { class: 'faint' }, word('finalScore', number(moves.at(-1).score_after))));
}

export function showGames() {
  const focused = document.activeElement.id;
  update($('games'), [games, game, moves.length, at], () => {
    if (games.length === 0) return el('div', { class: 'card faint' }, word('noGames'));
    const options = games.map((id) => el('option', { value: id, ...(id === game && { selected: '' }) }, title(id)));
    return [
      el('label', { class: 'card row' }, el('span', {}, word('game')), el('select', { onchange: (event) => open(event.target.value) }, options)),
      moves.length > 0 ? el('div', { class: 'columns' }, position(), losses()) : el('div', { class: 'card faint' }, word('noMoves')),
    ];
  });
  if (focused) $(focused)?.focus();
}
