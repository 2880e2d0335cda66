// The advisor's state, as the Live and Tiles tabs take it.

/** @typedef {import('./words.js').Text} Text */
/** @typedef {[x: number, y: number, w: number, h: number]} Rect In the frame's pixels. */
/** @typedef {{name: string, squares: number[][], tiles: string[], short: Text, words: Text}} Move */
/** @typedef {{rect: Rect, grid: string[][], counter: Rect, preview: Rect}} View */
/** @typedef {{id: string, file: string, name: string, confirmed: boolean}} Template */
/** @typedef {{rect: Rect, rows: number, cols: number, fit: 'fits' | 'unconfirmed' | 'gave-way'}} Mark */

/**
 * @typedef {object} Hint
 * @property {Move} move
 * @property {Text} gain
 * @property {[number, number][]} unread The cells that it plans around.
 * @property {Text[]} reasons
 * @property {number} projected
 * @property {boolean} exact
 * @property {boolean} kept Whether it follows a kept plan.
 * @property {Text} projection
 * @property {Text | null} army
 * @property {Text | null} goal
 * @property {Text | null} goal_outcome
 * @property {{move: Move, score: number}[]} alternatives
 * @property {{move: Move, points: number}[]} plan
 */

/**
 * @typedef {object} Game
 * @property {number} steps
 * @property {boolean} steps_assumed
 * @property {number | null} overruled_counter
 * @property {number} score
 * @property {boolean} score_estimated
 * @property {string[]} drops
 * @property {number | null} cycle
 * @property {import('./questions.js').Question[]} questions
 */

/**
 * @typedef {object} State
 * @property {string} status
 * @property {Text} message
 * @property {{spec: string, words: Text, why: Text | null} | null} source
 * @property {string} mode
 * @property {boolean} mode_is_open Whether the game itself shows its mode.
 * @property {Text[]} unsaved Why something could not be saved.
 * @property {Text | null} goal What the settings have the hints play for.
 * @property {import('./weighting.js').Weighting} weighting
 * @property {boolean} overlay
 * @property {{number: number, size: [number, number]} | null} frame
 * @property {View | null} view
 * @property {Mark | null} mark
 * @property {{square: [number, number], words: Text}[]} doubts
 * @property {Game | null} game
 * @property {Hint | null} hint
 * @property {Text[]} notices
 * @property {{id: number, words: Text}[]} undo The newest first.
 * @property {Record<string, string>} families The names behind the game's letters.
 * @property {Template[]} tiles
 * @property {Record<string, string>} tile_names The names behind the letters of `tiles`.
 */

/** @type {State} */
let state;

/** For whatever acts later than it was drawn, such as a click. */
export const latest = () => state;

/** @param {State} newest */
export function setLatest(newest) {
  state = newest;
}
