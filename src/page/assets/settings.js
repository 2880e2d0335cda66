// The Live tab's settings.

import { sentence } from './advice.js';
import { $, button, el, mend, update } from './dom.js';
import { latest } from './live-state.js';
import { point } from './pointing.js';
import { chooseSource } from './sources.js';
import { isPlain, weightingInWords } from './weighting.js';
import { say, word } from './words.js';

const mode = /** @type {HTMLSelectElement} */ ($('mode'));
const [overlay, steps, score] = /** @type {HTMLInputElement[]} */ (['overlay', 'steps', 'score'].map($));
const tools = [...$('live').querySelectorAll('button')].filter((button) => button.dataset.point);

$('choose-source').onclick = () => chooseSource(latest());
mode.onchange = () => mend({ mode: mode.value });
overlay.onchange = () => mend({ overlay: overlay.checked });
for (const input of [steps, score]) {
  $(`set-${input.id}`).onsubmit = async (event) => {
    event.preventDefault();
    if (await mend({ [input.id]: input.value })) input.value = '';
  };
}
for (const tool of tools) tool.onclick = () => point(/** @type {import('./pointing.js').Part} */ (tool.dataset.point));

/**
 * What the Planner has had the hints play for, with the way back.
 * @param {import('./live-state.js').State} state
 */
const playingFor = ({ goal, weighting }) =>
  (goal || !isPlain(weighting)) && el('div', { class: 'row' },
    el('span', {}, word('playingFor')),
    el('span', { class: 'buttons' },
      goal && el('span', {}, sentence(goal)),
      weightingInWords(weighting),
      button('pointsOnly', () => mend({ points: null }), { id: 'points-only' })));

/** @type {string | undefined} */
let modeShown;

/** @param {import('./live-state.js').State} state */
export function showSettings(state) {
  const { source, frame, view, game } = state;
  update($('choose-source'), source, () => (source ? say(source.words) : word('chooseSource')));
  // A list that is being chosen from is left alone.
  const chosen = state.mode_is_open ? 'auto' : state.mode;
  if (document.activeElement !== mode || chosen !== modeShown) mode.value = chosen;
  modeShown = chosen;
  const found = state.mode_is_open && game && state.mode;
  update($('automatic-mode'), found, () => (found ? word('automaticModeIs', word(found)) : word('automaticMode')));
  update($('playing-for'), [state.goal, state.weighting, state.families], () => playingFor(state));
  overlay.checked = state.overlay;
  [steps.placeholder, score.placeholder] = [String(game?.steps ?? ''), String(game?.score ?? '')];
  for (const tool of tools) tool.disabled = !(tool.dataset.point === 'board' ? frame : view) && tool !== document.activeElement;
}
