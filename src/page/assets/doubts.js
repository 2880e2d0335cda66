// What the reader captures and is unsure of.

import { sentence } from './advice.js';
import { $, el, update } from './dom.js';
import './live-words.js';
import { tile } from './tile.js';
import { currentLanguage, word } from './words.js';

/** @typedef {import('./live-state.js').State} State */

/** The gravest come first, and the board as read outlines them all. */
const MOST_LISTED = 4;
const CROP_PIXELS = 88;

/** @param {State} state */
function capture({ source, frame, status }) {
  if (!source || !frame || status === 'paused') return word('liveNotCapturing');
  const [way, why] = [source.words[currentLanguage()], source.why?.[currentLanguage()]];
  return `${why ? word('liveCapturingFound', way, why) : word('liveCapturing', way)} ${word('liveFrameSize', ...frame.size)}`;
}

/**
 * Copies each doubted cell from the frame on show, with whatever lies on it.
 * @param {State} state
 */
export function cropDoubts({ frame, view, status }) {
  const picture = /** @type {HTMLImageElement} */ ($('frame'));
  if (!frame || !view || status === 'busy' || !picture.complete || picture.naturalWidth === 0) return;
  const [x, y, w, h] = view.rect.map((length) => (length * picture.naturalWidth) / frame.size[0]);
  const [across, down] = [w / view.grid[0].length, h / view.grid.length];
  for (const canvas of $('doubts').querySelectorAll('canvas')) {
    const [left, top] = [x + Number(canvas.dataset.col) * across, y + Number(canvas.dataset.row) * down];
    canvas.getContext('2d')?.drawImage(picture, left, top, across, down, 0, 0, CROP_PIXELS, CROP_PIXELS);
  }
}

/** @param {State} state */
function listed({ doubts, view }) {
  if (!view) return null;
  if (doubts.length === 0) return el('p', { class: 'faint' }, word('liveSure'));
  const rows = doubts.slice(0, MOST_LISTED).map(({ square: [row, col], words }) =>
    el('li', {},
      el('canvas', { width: CROP_PIXELS, height: CROP_PIXELS, 'data-row': row, 'data-col': col }),
      tile(view.grid[row][col]),
      el('span', {}, el('b', {}, word('square', row + 1, col + 1)), ' ', sentence(words))));
  return [
    el('ul', { class: 'list' }, rows),
    doubts.length > MOST_LISTED && el('p', { class: 'faint' }, word('liveMoreDoubts', doubts.length - MOST_LISTED)),
  ];
}

/** @param {State} state */
export function showDoubts(state) {
  update($('capture'), capture(state), () => capture(state));
  // Tiles in flight are all in doubt.
  if (state.status !== 'busy') update($('doubts'), [state.doubts, state.view?.grid, state.families], () => listed(state));
  cropDoubts(state);
}
