// The newest change, with the button that takes it back.

import { list } from './advice.js';
import { $, button, el, mend, update } from './dom.js';
import './live-words.js';
import { say, word } from './words.js';

let isUnfolded = false;

/** @param {import('./live-state.js').State} state */
export function showUndo({ undo }) {
  update($('undo'), undo, () => {
    const [newest, ...earlier] = undo;
    const older = el('details', { open: isUnfolded },
      el('summary', {}, word('undoEarlier', earlier.length)),
      list(earlier.map(({ words }) => [say(words)])));
    older.ontoggle = () => {
      isUnfolded = older.open;
    };
    return newest && [
      el('span', { id: 'last-change' }, say(newest.words)),
      button('undoLast', () => mend({ undo: newest.id }), { id: 'undo-last' }),
      earlier.length > 0 && older,
    ];
  });
}
