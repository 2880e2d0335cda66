// @ts-nocheck
// The page's frame: tabs, language, and asking the advisor how things stand.

import { $, ask, el, fill, mend, update } from './dom.js';
import { loadGames, showGames } from './games.js';
import { showLive } from './live.js';
import { setTiles } from './tile.js';
import { showTiles } from './tiles.js';
import { showUpload, upload } from './upload.js';
import { currentLanguage, setLanguage, word } from './words.js';

const POLL_MS = 150;
const HIDDEN_POLL_MS = 2000;
/** One failed request may be a hiccup; this many in a row mean that the advisor is gone. */
const FAILURES_TO_GIVE_UP = 4;
const TABS = { live: showLive, tiles: showTiles, upload: showUpload, games: showGames };

let state;
let tab = 'live';
let stopped = false;

function show() {
  if (!state || stopped) return;
  update($('pause'), state.status === 'paused', () => word(state.status === 'paused' ? 'resume' : 'pause'));
  setTiles(state);
  TABS[tab](state);
}

/** How far each tab was scrolled when it was left. */
const scrolled = {};

function openTab(name) {
  scrolled[tab] = scrollY;
  tab = name;
  for (const button of document.querySelectorAll('[data-tab]')) {
    button.setAttribute('aria-current', button.dataset.tab === name);
    $(button.dataset.tab).hidden = button.dataset.tab !== name;
  }
  if (name === 'games') loadGames();
  show();
  scrollTo(0, scrolled[name] ?? 0);
}

function stop() {
  stopped = true;
  document.querySelectorAll('nav, header button').forEach((control) => (control.hidden = true));
  $('dialog').close();
  fill(document.querySelector('main'), el('div', { id: 'stopped', class: 'card' }, word('stopped')));
}

async function poll() {
  for (let failures = 0; !stopped; ) {
    const latest = await ask('state').catch(() => null);
    failures = latest ? 0 : failures + 1;
    if (failures === FAILURES_TO_GIVE_UP) return stop();
    if (latest && latest.lang !== state?.lang) setLanguage(latest.lang);
    state = latest ?? state;
    show();
    await new Promise((resolve) => setTimeout(resolve, document.hidden ? HIDDEN_POLL_MS : POLL_MS));
  }
}

function takeFile(file) {
  if (!file || stopped) return;
  upload(file);
  openTab('upload');
}

for (const button of document.querySelectorAll('[data-tab]')) button.onclick = () => openTab(button.dataset.tab);
$('language').onclick = () => mend({ lang: currentLanguage() === 'zh' ? 'en' : 'zh' });
$('pause').onclick = () => mend({ pause: state.status !== 'paused' });
$('quit').onclick = () => ask('quit', '').finally(stop);
$('file').onchange = ({ target }) => {
  takeFile(target.files[0]);
  target.value = '';
};
addEventListener('paste', (event) => takeFile(event.clipboardData.files[0]));
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  event.preventDefault();
  takeFile(event.dataTransfer.files[0]);
});

openTab('live');
poll();
