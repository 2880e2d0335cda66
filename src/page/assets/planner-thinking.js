// Starting and stopping the search, its best so far, and keeping, copying and downloading that.

import { sentence } from './advice.js';
import { $, button, dialog, el, toast, update } from './dom.js';
import { act, planner, updatePictured } from './planner-state.js';
import { tile } from './tile.js';
import { isPlain } from './weighting.js';
import { number, points, say, word } from './words.js';

/** @typedef {import('./planner-state.js').Work} Work */

/** @type {[seconds: number, key: string][]} */
const TIMES = [[1, 'planSecond'], [10, 'planTenSeconds'], [60, 'planMinute'], [600, 'planTenMinutes'], [3600, 'planHour'], [28800, 'planNight']];

let seconds = TIMES[0][0];

/** @param {number} time In seconds. */
const clock = (time) => new Date(time * 1000).toISOString().slice(time < 3600 ? 14 : 11, 19);

/** The file as it is when a button is clicked, which a search may have bettered since it was drawn. */
const latest = () => /** @type {Work} */ (planner.session.work);

async function copy() {
  const { file } = latest();
  try {
    await navigator.clipboard.writeText(file);
    toast(word('planCopied'));
  } catch {
    const text = el('textarea', { rows: 12, readonly: '', 'aria-label': word('planCopyByHand') }, file);
    dialog(word('planCopyByHand'), text);
    text.select();
  }
}

/** @param {string} href @param {string} download */
const save = (href, download) => el('a', { href, download }).click();

const fileName = () => (latest().is_plan_file ? `zhaohe-plan-${latest().plan?.score}` : 'zhaohe-board');
const download = () => save(`data:application/yaml,${encodeURIComponent(latest().file)}`, `${fileName()}.yaml`);

/** Whether Live must be told what it is played for. */
const hasAim = (/** @type {import('./planner-state.js').Draft} */ draft) => draft.goal !== null || !isPlain(draft.weighting);

const playLive = async () => (await act({ live: null })) && $('tab-live').click();

function stepThrough() {
  $('planner-step').scrollIntoView();
  $('plan-next')?.focus({ preventScroll: true });
}

/** @param {Work} work */
function result({ plan, trial, best, draft }) {
  if (!plan) return el('p', {}, word(planner.session.search ? 'planThinking' : 'planNotYet'));
  const { score, exact, moves, goal, no_move, projection, shortcoming, kept } = plan;
  const [first] = moves;
  return [
    el('p', { class: 'action' }, word(trial ? 'planYourLine' : planner.session.search ? 'planBestSoFar' : 'planBest'), el('span', { id: 'plan-score' }, points(score, exact))),
    no_move && el('p', {}, say(no_move)),
    goal && el('p', { id: 'plan-goal-outcome' }, sentence(goal)),
    trial
      ? el('p', { id: 'comparison' }, word('planTried', trial.at + 1), sentence(trial.comparison), ' ', best && word('planBestInHand', points(best.score, best.exact)))
      : first && el('p', { id: 'first-move', 'data-move': first.name }, word('planFirstMove'), first.tiles.map((token) => [tile(token), ' ']), say(first.short)),
    el('p', { class: 'faint' }, say(projection), draft.assumed.length > 0 && word('planRestsOnAssumed')),
    shortcoming && el('p', { id: 'shortcoming', class: 'faint' }, say(shortcoming)),
    kept && !kept.is_beaten && el('p', { id: 'kept' }, kept.is_this ? word(hasAim(draft) ? 'planKeptApart' : 'planKept') : word('planKeptOther', number(kept.score))),
  ];
}

/**
 * @param {{isThinking: boolean, hasPlan: boolean, isExact: boolean, isTrial: boolean, canKeep: boolean, isPlanFile: boolean, isAimed: boolean}} standing
 */
function controls({ isThinking, hasPlan, isExact, isTrial, canKeep, isPlanFile, isAimed }) {
  const time = el('select', { id: 'think-time', 'aria-label': word('planTime'), disabled: isThinking },
    TIMES.map(([value, key]) => el('option', { value, selected: value === seconds }, word(key))));
  time.onchange = () => {
    seconds = Number(time.value);
  };
  const toggle = () => act(isThinking ? { stop: null } : { think: seconds });
  const thenFocus = (/** @type {object} */ action) => act(action).then(() => $('think').focus());
  return [
    button(isThinking ? 'planStop' : isExact ? 'planGoOn' : 'planThink', toggle, { id: 'think', class: 'primary', 'aria-pressed': isThinking }),
    time,
    hasPlan && button('planStepThrough', stepThrough, { id: 'step-through' }),
    isTrial && button('planBack', () => thenFocus({ back: null }), { id: 'back' }),
    button('planKeep', () => thenFocus({ keep: null }), { id: 'keep', disabled: !canKeep }),
    isAimed && button('planPlayLive', playLive, { id: 'play-live' }),
    button(isPlanFile ? 'planCopy' : 'planCopyBoard', copy, { id: 'copy' }),
    button(isPlanFile ? 'planDownload' : 'planDownloadBoard', download, { id: 'download' }),
    isPlanFile && button('planSheet', () => save('api/planner/sheet', `${fileName()}.png`), { id: 'sheet' }),
  ];
}

/** @param {Work} work */
export function showThinking(work) {
  const { search, failure } = planner.session;
  const { plan, trial, best, draft } = work;
  seconds = search?.seconds ?? seconds;
  updatePictured($('planner-result'), [plan, trial, best, draft.assumed, Boolean(search)], () => result(work));
  const standing = {
    isThinking: Boolean(search),
    hasPlan: Boolean(plan),
    isExact: Boolean(plan?.exact),
    isTrial: Boolean(trial),
    canKeep: Boolean(plan && !plan.shortcoming && (plan.kept?.is_beaten ?? true)),
    isPlanFile: work.is_plan_file,
    isAimed: hasAim(draft),
  };
  update($('planner-controls'), standing, () => controls(standing));
  update($('planner-progress'), [search, failure], () => [
    search && el('progress', { max: search.seconds, value: search.elapsed, 'aria-label': word('planThinking') }),
    search && el('p', { class: 'faint' }, `${clock(search.elapsed)} / ${clock(search.seconds)} `, search.keeps && word('planKeepsItself')),
    failure && el('p', { class: 'warning' }, say(failure)),
  ]);
}
