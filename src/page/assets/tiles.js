// The Tiles tab: naming families, and renaming, merging or forgetting their pictures.

import { $, button, dialog, el, mend, toast, update } from './dom.js';
import { latest, setLatest } from './live-state.js';
import './live-words.js';
import { chooseName, familiesAmong, familiesInPlay, familyOf } from './naming.js';
import { pictureAddress, tileName } from './tile.js';
import { showUndo } from './undo.js';
import { word } from './words.js';

/** @typedef {import('./live-state.js').Template} Template */

/** @param {Template} tile */
const picture = (tile) => el('img', { src: pictureAddress(tile.id), alt: '' });

/**
 * Asks for a change to `tiles`, unless play has renamed one since it was shown.
 * @param {Template[]} tiles
 * @param {object} change
 */
const mendTiles = (tiles, change) =>
  tiles.every((tile) => latest().tiles.some(({ id }) => id === tile.id)) ? mend(change) : toast(word('tilesChanged'));

/** @param {Template} tile */
function edit(tile) {
  const choose = (/** @type {string} */ to) => {
    const named = (/** @type {string} */ wanted) => latest().tiles.filter(({ name }) => name === wanted);
    const [alike, others] = [named(tile.name), named(to)];
    const moveAlone = () => mendTiles([tile, ...others], { picture: { file: tile.file, name: to } });
    const moveKind = (/** @type {boolean} */ join) => mendTiles([tile, ...others], { tile: { from: tile.name, to, join } });
    // Its own name confirms a guess.
    if (to === tile.name) return moveKind(true);
    // Stones may have many looks, so another one never displaces them.
    if (others.length === 0 || !familyOf(to)) return moveAlone();
    const hasMore = alike.length > 1;
    const body = [
      el('div', { class: 'gallery looks' }, picture(tile), picture(others[0])),
      hasMore && [el('p', { class: 'faint' }, word('tilesAlike', tileName(tile.name))), el('div', { class: 'gallery looks' }, alike.map(picture))],
    ];
    return dialog(word('taken', tileName(to)), body,
      hasMore && button('tilesMoveOne', moveAlone, { id: 'move-one', class: 'primary' }),
      button(hasMore ? 'tilesMergeAll' : 'merge', () => moveKind(true), { id: 'merge' }),
      button(hasMore || others.length > 1 ? 'tilesExchangeAll' : 'exchange', () => moveKind(false), { id: 'exchange' }));
  };
  const question = {
    title: word('tilesWhatIs'),
    picture: pictureAddress(tile.id),
    notes: [word('nameNow', tileName(tile.name)), word('tilesAlone'), tile.file],
    names: latest().tiles.map(({ name }) => name),
  };
  chooseName(question, choose, button('forget', () => mendTiles([tile], { forget: tile.file }), { id: 'forget' }));
}

/** @param {Template[]} tiles */
function gallery(tiles) {
  const kind = (/** @type {string} */ name) => (familyOf(name) ? word(`tier${name.at(-1)}`) : tileName(name));
  const card = (/** @type {Template} */ tile) =>
    el('button', { onclick: () => edit(tile), 'data-tile': tile.name, 'data-key': `tile-${tile.file}` },
      picture(tile),
      el('b', {}, kind(tile.name)),
      el('div', { class: 'faint' }, tile.confirmed ? tile.name : word('guessed')));
  return el('div', { class: 'gallery looks' }, tiles.map(card));
}

/**
 * @param {string} letters
 * @param {string} name
 */
function nameForm(letters, name = '') {
  const label = word('tilesNameOf', letters);
  const input = el('input', { type: 'text', id: `family-${letters}`, value: name, placeholder: word('tilesNameIt'), 'aria-label': label });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    mend({ family: { letters, name: input.value } });
  };
  return el('form', { class: 'buttons', onsubmit },
    el('b', {}, word('tilesFamily', letters)),
    input,
    el('button', { id: `name-${letters}` }, word('set')));
}

/** @type {Set<string | undefined>} */
let inPlay = new Set();

/**
 * @param {import('./live-state.js').State} state
 * @param {boolean} hasOpened
 */
export function showTiles(state, hasOpened) {
  setLatest(state);
  showUndo(state);
  const { tiles, tile_names: names } = state;
  const of = (/** @type {string | undefined} */ family) => tiles.filter(({ name }) => familyOf(name) === family);
  // Tiles in flight, or a dialog over the board, must not reorder the families under the player's hand.
  if (hasOpened || state.status === 'hint') inPlay = familiesInPlay();
  const families = familiesAmong(tiles.map(({ name }) => name)).sort();
  const [playing, others] = [true, false].map((wanted) => families.filter((family) => inPlay.has(family) === wanted));
  const card = (/** @type {string} */ family) => el('div', { class: 'card' }, nameForm(family, names[family]), gallery(of(family)));
  update($('tiles'), [tiles, names, playing], () => [
    el('p', { class: 'card faint' }, word(tiles.length > 0 ? 'tilesHelp' : 'noTiles')),
    el('div', { class: 'family-cards' }, playing.map(card)),
    playing.length > 0 && others.length > 0 && el('h2', {}, word('tilesOthers')),
    el('div', { class: 'family-cards' },
      others.map(card),
      of(undefined).length > 0 && el('div', { class: 'card' }, el('b', {}, word('nameNoTile')), gallery(of(undefined)))),
  ]);
}
