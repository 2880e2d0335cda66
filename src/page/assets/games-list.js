// The list of saved games.

import { $, button, el, update } from './dom.js';
import { miniature } from './miniature.js';
import { withPictures } from './tile.js';
import { points, say, word } from './words.js';

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {string} [started]
 * @property {import('./tile.js').Cast} [cast]
 * @property {{grid: string[][], mode: string, moves: number, score: number, estimated: boolean, steps: number} | null} [played]
 * @property {import('./words.js').Text} [error] Why its journal cannot be read.
 */

/** Each has a board of pictures, so they are drawn this many at a time. */
const AT_A_TIME = 24;

let shown = AT_A_TIME;

/** @param {Game} game */
export function dateOf({ id, started }) {
  const date = new Date(started ?? '');
  return Number.isNaN(date.getTime()) ? decodeURIComponent(id) : date.toLocaleString(document.documentElement.lang, { dateStyle: 'medium', timeStyle: 'short' });
}

/**
 * @param {Game[] | undefined} games
 * @param {string | undefined} current
 * @param {(id: string) => void} choose
 */
export function showList(games, current, choose) {
  const card = (/** @type {Game} */ game) => {
    const { id, played, error } = game;
    if (!played) return el('div', {}, el('span', {}, dateOf(game), el('span', { class: 'faint' }, error ? say(error) : word('reviewNoMoves'))));
    return el('button', { 'data-key': `game-${id}`, 'aria-current': id === current, onclick: () => choose(id) },
      withPictures(game.cast, () => miniature(played.grid)),
      el('span', {},
        el('b', {}, word('reviewPoints', points(played.score, !played.estimated))),
        word(played.mode),
        el('span', { class: 'faint' }, dateOf(game)),
        played.steps > 0 && el('span', { class: 'faint' }, word('reviewUnfinished', played.steps))));
  };
  const more = () => {
    shown += AT_A_TIME;
  };
  update($('games-list'), [games, current, shown], () => games && [
    el('h2', {}, word('reviewAllGames', games.length)),
    games.length > 0 ? el('div', { class: 'boards' }, games.slice(0, shown).map(card)) : el('p', { class: 'faint' }, word('reviewNoGames')),
    games.length > shown && button('reviewMore', more, { id: 'more-games' }),
  ]);
}
