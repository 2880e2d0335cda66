// The planner's state, which the advisor holds, and asking for changes to it.

import { ask, confirmed, explain, queue, toast, update } from './dom.js';
import './planner-words.js';
import { namesInUse, withPictures } from './tile.js';
import { word } from './words.js';

/** @typedef {import('./words.js').Text} Text */
/** @typedef {[row: number, col: number]} Square */
/** @typedef {{aim: 'make' | 'collect', wanted: [tile: string, count: number][]}} Goal */
/**
 * @typedef {object} Draft
 * @property {string} origin
 * @property {{id: string, guessed: boolean, pictures: Record<string, string | null>} | null} screenshot
 * @property {import('./tile.js').Cast} cast
 * @property {import('./questions.js').Question[]} questions
 * @property {Text[]} missing What its video or screenshots did not show.
 * @property {string[][]} grid
 * @property {string} mode
 * @property {number} steps
 * @property {number} cycle
 * @property {string[]} drops
 * @property {import('./weighting.js').Weighting} weighting
 * @property {Goal | null} goal
 * @property {string[]} assumed
 * @property {{words: Text, squares: Square[]} | null} problem
 */
/**
 * @typedef {object} Plan
 * @property {number} score
 * @property {boolean} exact
 * @property {Text} projection
 * @property {Text | null} goal
 * @property {Text | null} no_move
 * @property {string} written Its moves as players write them.
 * @property {Text | null} shortcoming Why it cannot be kept.
 * @property {{score: number, is_beaten: boolean, is_this: boolean} | null} kept The plan that is kept for its game.
 * @property {[tile: string, count: number][]} army
 * @property {{name: string, short: Text, tiles: string[], points: number}[]} moves
 */
/**
 * @typedef {object} Work
 * @property {Draft} draft
 * @property {Plan | null} plan The line being tried, or else the best.
 * @property {{at: number | null, comparison: Text | null} | null} trial
 * @property {string} file
 * @property {boolean} is_plan_file
 */
/** @typedef {{seconds: number, elapsed: number}} Search */
/** @typedef {{revision: number, game: number, search: Search | null, undo: Text | null, failure: Text | null, work: Work | null}} Session */

export const planner = {
  /** @type {Session} */
  session: { revision: -1, game: -1, search: null, undo: null, failure: null, work: null },
  /** @type {string | null} The word for what is being waited for. */
  busy: null,
  /** @type {string[]} Why the last files, or some of them, could not be opened. */
  refusals: [],
};

/** A click follows the edit that it ended, and no answer overtakes another. */
const inTurn = queue();

/** A search with less than this left is over before a question about it could be read. */
const NEARLY_OVER_S = 2;

/** Resolves to whether no search is under way, or the player lets it end. */
export async function mayEndSearch() {
  const { search } = /** @type {Session} */ (await ask('planner/progress').catch(() => planner.session));
  return !search || search.seconds - search.elapsed < NEARLY_OVER_S || confirmed(word('planEndSearch'), 'planEndIt');
}

/**
 * Resolves to whether the player has let it happen.
 * @param {string} path
 * @param {() => BodyInit} body
 * @param {{busy: string | null, endsSearch: boolean}} options
 */
const post = (path, body, { busy, endsSearch }) =>
  inTurn(async () => {
    if (endsSearch && !(await mayEndSearch())) return false;
    planner.busy = busy;
    try {
      planner.session = await ask(path, body());
      planner.refusals = [];
      return true;
    } finally {
      planner.busy = null;
    }
  });

/** The actions that may put another game in place of the one being searched. */
const CHANGES = ['start', 'edit', 'undo'];

/**
 * Resolves to whether it was done.
 * @param {object | (() => object)} action A function is called once all that was asked for before has been done.
 * @param {string | null} busy The word to show meanwhile.
 */
export async function act(action, busy = null) {
  const now = () => (typeof action === 'function' ? action() : action);
  try {
    return await post('planner', () => JSON.stringify(now()), { busy, endsSearch: CHANGES.some((key) => key in now()) });
  } catch (error) {
    toast(explain(error));
    return false;
  }
}

/**
 * Resolves to whether it was opened.
 * @param {Blob} file A screenshot, a board, a plan or some moves.
 */
export const openFile = (file) =>
  post('planner/file', () => file, { busy: 'planReading', endsSearch: true }).catch((error) => {
    planner.refusals = [explain(error)];
    return false;
  });

let isRefreshing = false;

/** Takes in what a search has found, or another tab has done. */
export async function refresh() {
  if (isRefreshing) return;
  isRefreshing = true;
  const request = async () => {
    const progress = await ask('planner/progress');
    planner.session = progress.revision === planner.session.revision ? { ...planner.session, ...progress } : await ask('planner');
  };
  // The frame says so if the advisor has gone.
  await inTurn(request).catch(() => null);
  isRefreshing = false;
}

/**
 * @param {{id: string}} screenshot
 * @param {string} [square] One cell of it, such as `r2c5`.
 */
export const screenshotAddress = ({ id }, square) => `api/planner/screenshot/${id}${square ? `/${square}` : ''}`;

/**
 * Runs `build` with tiles drawn by the draft's own pictures, or as the screenshot shows them where no template does.
 * @template T
 * @param {() => T} build
 */
export function pictured(build) {
  const { screenshot, cast } = planner.session.work?.draft ?? {};
  const pictures = { ...cast?.pictures };
  if (screenshot) {
    for (const [name, square] of Object.entries(screenshot.pictures)) pictures[name] ||= square ? `${screenshotAddress(screenshot, square)}/tile` : '';
  }
  return withPictures({ pictures, families: cast?.families ?? null }, build);
}

/** @type {typeof update} */
export const updatePictured = (element, data, draw) => {
  const { screenshot, cast } = planner.session.work?.draft ?? {};
  update(element, [data, screenshot, cast, namesInUse()], () => pictured(draw));
};
