// The planner tab: a game to correct, to search and to step through, apart from the one being played.

import { $ } from './dom.js';
import { showDraft } from './planner-draft.js';
import { showPlan } from './planner-plan.js';
import { showShare } from './planner-share.js';
import { showStart } from './planner-start.js';
import { planner, refresh } from './planner-state.js';
import { showThinking } from './planner-thinking.js';
import './planner-words.js';

/**
 * @param {{view: unknown}} state The advisor's.
 * @param {boolean} hasOpened
 */
export function showPlanner(state, hasOpened) {
  refresh();
  const { work } = planner.session;
  showStart(Boolean(state.view), hasOpened);
  $('planner-work').hidden = !work;
  if (!work) return;
  showThinking(work);
  showShare(work);
  showDraft(work.draft);
  showPlan(work);
}
