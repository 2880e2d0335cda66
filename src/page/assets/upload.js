// @ts-nocheck
// The screenshot tab: a hint for a picture that is dropped, pasted or chosen.

import { details, verdict } from './advice.js';
import { grid, moveMarks } from './board.js';
import { $, ask, el, explain, svg, update } from './dom.js';
import { say, word } from './words.js';

/** The latest picture: its `name` and `url`, and in time its `answer` or `error`. */
let shot;

export async function upload(file) {
  for (const url of [shot?.url, shot?.boardUrl]) if (url) URL.revokeObjectURL(url);
  const current = { name: file.name, url: URL.createObjectURL(file) };
  shot = current;
  try {
    current.answer = await ask('screenshot', file);
    current.boardUrl = URL.createObjectURL(new Blob([current.answer.board_file], { type: 'application/yaml' }));
  } catch (error) {
    current.error = error;
  }
}

function result({ name, url, boardUrl, answer, error }) {
  const card = (kind, ...body) => el('div', { class: `card verdict ${kind}` }, el('p', { class: 'faint' }, name), body);
  if (!answer) return error ? card('stuck', explain(error)) : card('busy', word('reading'));
  // A turned picture was read upright, so the move is shown on the grid alone.
  const { size, turned, view, hint, message } = answer;
  const download = el('a', { class: 'button', href: boardUrl, download: `${name.replace(/\.\w+$/, '')}.yaml` }, word('download'));
  return [
    el('div', {},
      card(hint ? 'hint' : 'stuck', hint && verdict(hint), message && el('p', { class: 'faint' }, say(message)), el('div', { class: 'buttons' }, download)),
      el('div', { class: 'stage' },
        el('img', { src: url, alt: '' }),
        svg('svg', { viewBox: `0 0 ${size.join(' ')}` }, hint && !turned && moveMarks(view, hint.move)))),
    el('div', {},
      el('div', { class: 'card' }, el('h2', {}, word('asRead')), grid(view.grid, { marked: hint?.move })),
      hint && details(hint)),
  ];
}

export const showUpload = () => update($('uploaded'), shot, () => shot && result(shot));
