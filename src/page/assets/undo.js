// The newest change, with the button that takes it back.

import { list } from './advice.js';
import { $, button, echo, el, mend, update } from './dom.js';
import { latest } from './live-state.js';
import './live-words.js';
import { say, word } from './words.js';

let isUnfolded = false;
/** @type {Set<number>} The changes that a click has asked to undo. The list may not show that yet. */
const asked = new Set();
/** @type {number | undefined} The newest change that has been shown. */
let newestShown;

async function undoNext() {
  const change = latest().undo.find(({ id }) => !asked.has(id));
  if (!change) return;
  asked.add(change.id);
  if (!(await mend({ undo: change.id }))) asked.delete(change.id);
}

/** @param {import('./live-state.js').State} state */
export function showUndo({ undo, unsaved }) {
  const [newest, ...earlier] = undo;
  update($('undo'), undo, () => {
    const older = el('details', { open: isUnfolded },
      el('summary', {}, word('undoEarlier', earlier.length)),
      list(earlier.map(({ words }) => [say(words)])));
    older.ontoggle = () => {
      isUnfolded = older.open;
    };
    // The button comes first, so that it stays under the pointer whatever the words are.
    return newest && [
      button('undoLast', undoNext, { id: 'undo-last', 'data-repeats': '' }),
      el('span', { id: 'last-change' }, say(newest.words)),
      earlier.length > 0 && older,
    ];
  });
  for (const id of asked) if (undo.every((change) => change.id !== id)) asked.delete(id);
  const isNew = newest && newestShown !== undefined && newest.id > newestShown;
  if (isNew) echo($('undo'), [say(newest.words), unsaved.length > 0 && word('undoUnsaved', say(unsaved[0]))]);
  newestShown = Math.max(newestShown ?? -1, newest?.id ?? -1);
}
