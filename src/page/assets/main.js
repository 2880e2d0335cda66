// The page's frame: tabs, language, and asking the advisor how things stand.

import { $, Refusal, ask, closeDialog, el, mend, update, warn } from './dom.js';
import { showGames } from './games.js';
import './keys.js';
import { showLive } from './live.js';
import { showPlanner } from './planner.js';
import { mayEndSearch } from './planner-state.js';
import './report.js';
import { setTiles } from './tile.js';
import { showTiles } from './tiles.js';
import './upload.js';
import { currentLanguage, say, setLanguage, word } from './words.js';

const POLL_MS = 150;
const SLOW_POLL_MS = 2000;
/** One failed request may be a hiccup; this many in a row mean that the advisor is gone. */
const FAILURES_TO_GIVE_UP = 4;
const FORBIDDEN = 403;

/** @typedef {Awaited<ReturnType<typeof ask>>} State As `api/state` gives it. */

/** @type {Record<string, (state: State, hasOpened: boolean) => void>} */
const TABS = { live: showLive, tiles: showTiles, planner: showPlanner, games: showGames };

/** @type {State} */
let state;
let tab = 'live';
/** @type {string | undefined} */
let tabShown;
/** @type {'stopped' | 'unreachable' | 'restarted' | null} Why there is nothing to show. */
let away = null;

function show() {
  for (const part of document.querySelectorAll('nav, main, header button')) part.toggleAttribute('hidden', away !== null);
  update($('away'), away, () => away && el('div', { id: away, class: 'card' }, word(away)));
  if (away) closeDialog();
  if (!state || away) return;
  update($('pause'), state.status === 'paused', () => word(state.status === 'paused' ? 'resume' : 'pause'));
  setTiles(state);
  warn($('unsaved'), state.unsaved.map((/** @type {import('./words.js').Text} */ cause) => word('unsaved', say(cause))));
  TABS[tab](state, tab !== tabShown);
  tabShown = tab;
}

/** @type {Record<string, number>} How far each tab was scrolled when it was left. */
const scrolled = {};

/** @param {string} name */
function openTab(name) {
  scrolled[tab] = scrollY;
  tab = name;
  for (const other of Object.keys(TABS)) {
    document.querySelector(`[data-tab=${other}]`)?.setAttribute('aria-current', String(other === name));
    $(other).hidden = other !== name;
  }
  // So that a reload comes back to it. The slash keeps the browser from scrolling to that id.
  history.replaceState(null, '', `#/${name}`);
  show();
  scrollTo(0, scrolled[name] ?? 0);
}

/** Goes on while the advisor is away: a new one on the same port refuses this address, and so shows itself. */
async function poll() {
  for (let failures = 0; away !== 'restarted'; ) {
    try {
      const latest = await ask('state');
      if (latest.lang !== state?.lang) setLanguage(latest.lang);
      [state, failures] = [latest, 0];
      if (away === 'unreachable') away = null;
    } catch (error) {
      failures += 1;
      if (error instanceof Refusal && error.status === FORBIDDEN) away = 'restarted';
      else if (failures >= FAILURES_TO_GIVE_UP) away ??= 'unreachable';
    }
    show();
    await new Promise((resolve) => setTimeout(resolve, document.hidden || away ? SLOW_POLL_MS : POLL_MS));
  }
}

for (const name of Object.keys(TABS)) document.querySelector(`[data-tab=${name}]`)?.addEventListener('click', () => openTab(name));
$('language').onclick = () => mend({ lang: currentLanguage() === 'zh' ? 'en' : 'zh' });
$('pause').onclick = () => mend({ pause: state.status !== 'paused' });
$('quit').onclick = async () => {
  if (!(await mayEndSearch())) return;
  // It may be gone before it answers.
  await ask('quit', '').catch(() => null);
  away = 'stopped';
  show();
};

openTab(Object.keys(TABS).find((name) => location.hash === `#/${name}`) ?? 'live');
poll();
