// Starting and stopping the search, and its best so far.

import { sentence } from './advice.js';
import { $, button, el, update } from './dom.js';
import { act, planner, updatePictured } from './planner-state.js';
import { tile } from './tile.js';
import { isPlain } from './weighting.js';
import { number, points, say, word } from './words.js';

/** @typedef {import('./planner-state.js').Work} Work */

/** @type {[seconds: number, key: string][]} */
const TIMES = [[1, 'planSecond'], [10, 'planTenSeconds'], [60, 'planMinute'], [600, 'planTenMinutes'], [3600, 'planHour'], [28800, 'planNight']];

/** Up to this many seconds, a search need not wait for the open questions. */
const BRIEF = 10;

let seconds = TIMES[0][0];

/** @param {number} time In seconds. */
const clock = (time) => new Date(time * 1000).toISOString().slice(time < 3600 ? 14 : 11, 19);

/** Whether Live must be told what it is played for. */
const hasAim = (/** @type {import('./planner-state.js').Draft} */ draft) => draft.goal !== null || !isPlain(draft.weighting);

const playLive = async () => (await act({ live: null })) && $('tab-live').click();

function stepThrough() {
  $('planner-step').scrollIntoView();
  $('plan-next')?.focus({ preventScroll: true });
}

/** @param {Work} work */
function result({ plan, trial, draft }) {
  if (!plan) return el('p', {}, word(planner.session.search ? 'planThinking' : draft.questions.length > 0 ? 'planAnswerFirst' : 'planNotYet'));
  const { score, exact, moves, goal, no_move, projection, shortcoming, kept } = plan;
  const [first] = moves;
  return [
    el('p', { class: 'action' }, word(trial ? 'planYourLine' : planner.session.search ? 'planBestSoFar' : 'planBest'), el('span', { id: 'plan-score' }, points(score, exact))),
    no_move && el('p', {}, say(no_move)),
    goal && el('p', { id: 'plan-goal-outcome' }, sentence(goal)),
    trial
      ? el('p', { id: 'comparison' }, trial.at !== null && word('planTried', trial.at + 1), trial.comparison && sentence(trial.comparison))
      : first && el('p', { id: 'first-move', 'data-move': first.name }, word('planFirstMove'), first.tiles.map((token) => [tile(token), ' ']), say(first.short)),
    el('p', { class: 'faint' }, say(projection), draft.assumed.length > 0 && word('planRestsOnAssumed')),
    shortcoming && el('p', { id: 'shortcoming', class: 'faint' }, say(shortcoming)),
    kept && !kept.is_beaten && el('p', { id: 'kept' }, kept.is_this ? word(hasAim(draft) ? 'planKeptApart' : 'planKept') : word('planKeptOther', number(kept.score))),
  ];
}

/**
 * @param {{isThinking: boolean, hasPlan: boolean, isExact: boolean, isTrial: boolean, canKeep: boolean, hasQuestions: boolean, isAimed: boolean}} standing
 */
function controls({ isThinking, hasPlan, isExact, isTrial, canKeep, hasQuestions, isAimed }) {
  if (hasQuestions) seconds = Math.min(seconds, BRIEF);
  const time = el('select', { id: 'think-time', 'aria-label': word('planTime'), disabled: isThinking },
    TIMES.filter(([value]) => value <= BRIEF || !hasQuestions).map(([value, key]) => el('option', { value, selected: value === seconds }, word(key))));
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
    canKeep && button('planKeep', () => thenFocus({ keep: null }), { id: 'keep' }),
    isAimed && button('planPlayLive', playLive, { id: 'play-live' }),
  ];
}

/** @param {Work} work */
export function showThinking(work) {
  const { search } = planner.session;
  const { plan, trial, draft } = work;
  seconds = search?.seconds ?? seconds;
  updatePictured($('planner-result'), [plan, trial, draft.assumed, draft.questions, Boolean(search)], () => result(work));
  const standing = {
    isThinking: Boolean(search),
    hasPlan: Boolean(plan),
    isExact: Boolean(plan?.exact),
    isTrial: Boolean(trial),
    canKeep: Boolean(plan && !plan.shortcoming && (plan.kept?.is_beaten ?? true)),
    hasQuestions: draft.questions.length > 0,
    isAimed: hasAim(draft),
  };
  update($('planner-controls'), standing, () => controls(standing));
  update($('planner-progress'), search, () => [
    search && el('progress', { max: search.seconds, value: search.elapsed, 'aria-label': word('planThinking') }),
    search && el('p', { class: 'faint' }, `${clock(search.elapsed)} / ${clock(search.seconds)} `, search.seconds > BRIEF && word('planKeepsItself')),
  ]);
}
