// Showing the player each picture of a report, and then saving it.

import { $, ask, button, closeDialog, dialog, download, el, explain, fill, toast } from './dom.js';
import './live-words.js';
import { word } from './words.js';

/** @typedef {{id: number, is_board: boolean[], has_frame: boolean}} Report `is_board` is for each picture. */

const FILE = 'zhaohe-report.zip';

/** @param {Report} report */
function show({ id, is_board, has_frame }) {
  const pictures = (/** @type {boolean} */ boards) =>
    is_board.map((isBoard, number) => isBoard === boards && el('img', { src: `api/report/${id}/pictures/${number}`, alt: '' }));
  const frame = el('img', { src: `api/report/${id}/frame`, alt: '' });
  const whole = el('div', { id: 'report-whole' });
  const addsFrame = el('input', { id: 'report-add', type: 'checkbox', onchange: () => fill(whole, addsFrame.checked && frame) });
  const save = async () => {
    try {
      if (addsFrame.checked) await frame.decode();
      await download(`report/${id}/${addsFrame.checked ? 'zip-with-frame' : 'zip'}`, FILE);
      closeDialog();
      toast(word('liveReportSaved', FILE));
    } catch (error) {
      toast(explain(error));
    }
  };
  const body = [
    el('p', {}, word(is_board.includes(true) ? 'liveReportHolds' : 'liveReportHoldsNoBoard')),
    el('div', { id: 'report-boards' }, pictures(true)),
    el('div', { id: 'report-tiles' }, pictures(false)),
    has_frame && el('label', {}, addsFrame, ' ', word('liveReportWhole')),
    whole,
  ];
  dialog(word('liveReport'), body, button('liveReportSave', save, { id: 'report-save' }));
}

$('report').onclick = () => ask('report', '{}').then(show, (error) => toast(explain(error)));
