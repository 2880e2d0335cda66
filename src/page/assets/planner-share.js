// Taking the plan away: to a phone, to a chat or to a file.

import { $, button, dialog, download, el, explain, toast, update } from './dom.js';
import { planner } from './planner-state.js';
import { word } from './words.js';

/** @typedef {import('./planner-state.js').Work} Work */

/** The work as it is when a button is clicked, which a search may have bettered since it was drawn. */
const latest = () => /** @type {Work} */ (planner.session.work);

/** @param {string} words */
async function copy(words) {
  try {
    await navigator.clipboard.writeText(words);
    toast(word('planCopied'));
  } catch {
    const text = el('textarea', { rows: 12, readonly: '', 'aria-label': word('planCopyByHand') }, words);
    dialog(word('planCopyByHand'), text);
    text.select();
  }
}

const fileName = () => (latest().is_plan_file ? `zhaohe-plan-${latest().plan?.score}` : 'zhaohe-board');
const saveFile = () => el('a', { href: `data:application/yaml,${encodeURIComponent(latest().file)}`, download: `${fileName()}.yaml` }).click();

/**
 * @param {string} form
 * @param {string} ending
 */
function save(form, ending) {
  const name = fileName() + ending;
  download(`planner/out/${form}`, name).then(() => toast(word('planSaved', name)), (error) => toast(explain(error)));
}

/** @param {Work} work */
export function showShare({ is_plan_file: isPlan }) {
  update($('planner-share'), isPlan, () => [
    isPlan && el('h2', {}, word('planTakeAway')),
    el('div', { class: 'buttons' },
      isPlan && [
        button('planPage', () => save('page', '.html'), { id: 'phone-page', class: 'primary' }),
        button('planColumn', () => save('column', '-column.png'), { id: 'column' }),
        button('planSheet', () => save('sheet', '.png'), { id: 'sheet' }),
        button('planCopyMoves', () => copy(latest().plan?.written ?? ''), { id: 'copy-moves' }),
      ],
      button(isPlan ? 'planCopy' : 'planCopyBoard', () => copy(latest().file), { id: 'copy' }),
      button(isPlan ? 'planDownload' : 'planDownloadBoard', saveFile, { id: 'download' })),
    isPlan && el('p', { class: 'faint' }, word('planPageHelp')),
  ]);
}
