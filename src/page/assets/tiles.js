// @ts-nocheck
// The tiles tab: the templates, to rename, merge or forget.

import { $, button, dialog, el, mend, update } from './dom.js';
import { chooseName } from './naming.js';
import { word } from './words.js';

const SPECIAL = { XX: 'stone', '..': 'hole' };

const picture = (tile) => el('img', { src: `api/tiles/${tile.id}`, alt: '' });

function edit(tile, tiles) {
  const rename = (to, join) => mend({ tile: { from: tile.name, to, join } });
  const choose = (to) => {
    const other = tiles.find(({ name }) => name === to && name !== tile.name);
    // Stones may have many looks, so another one never displaces them.
    if (!other || to in SPECIAL) return rename(to, true);
    const both = el('div', { class: 'gallery looks' }, picture(tile), picture(other));
    return dialog(word('taken', to), both, button('merge', () => rename(to, true)), button('exchange', () => rename(to, false)));
  };
  const forget = button('forget', () => mend({ forget: tile.file }));
  chooseName(word('rename', tile.name), null, tiles.map(({ name }) => name), choose, forget);
}

export function showTiles({ tiles }) {
  const card = (tile) =>
    el('button', { onclick: () => edit(tile, tiles), title: tile.file, 'data-tile': tile.name },
      picture(tile),
      el('b', {}, tile.name),
      ' ',
      word(SPECIAL[tile.name] ?? `tier${tile.name.at(-1)}`),
      !tile.confirmed && el('div', { class: 'faint' }, word('guessed')));
  update($('tiles'), tiles, () =>
    el('div', { class: 'card' },
      el('p', { class: 'faint' }, word(tiles.length > 0 ? 'tilesHelp' : 'noTiles')),
      el('div', { class: 'gallery looks' }, tiles.map(card))));
}
