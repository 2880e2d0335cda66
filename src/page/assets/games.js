// The games tab: every saved game, and the review of one.

import { $, ask, explain, toast } from './dom.js';
import { showList } from './games-list.js';
import { showReview } from './games-review.js';
import './games-words.js';

/** @typedef {import('./games-list.js').Game} Game */
/** @typedef {import('./games-review.js').Move} Move */

/** @type {Game[] | undefined} */
let games;
/** @type {{id: string, moves: Move[]} | undefined} */
let reviewed;
/** @type {{id: string, newest?: string} | undefined} The game that the player has chosen. It gives way to one played since. */
let chosen;
/** How the live game stood when the list was last asked for. */
let listedAt = '';
let isLoading = false;

/** Asks for the verdicts that take a search, one at a time, for as long as these moves are on show. */
async function judge() {
  const game = reviewed;
  for (const [index, move] of game?.moves.entries() ?? []) {
    if (reviewed === game) move.judgement ??= await ask(`games/${game?.id}/${index}`);
  }
}

async function load() {
  games = /** @type {Game[]} */ (await ask('journals'));
  const playable = games.filter(({ played }) => played);
  const game = playable.find(({ id }) => id === chosen?.id && chosen.newest === playable[0].id) ?? playable[0];
  if (game?.id === reviewed?.id && game?.played?.moves === reviewed?.moves.length) return;
  /** @type {Move[]} */
  const moves = game ? await ask(`games/${game.id}`) : [];
  // A game that has gone on keeps its verdicts, but for the last move's, whose luck is known only now.
  const judged = game?.id === reviewed?.id ? (reviewed?.moves.slice(0, -1) ?? []) : [];
  for (const [index, move] of moves.entries()) move.judgement ??= judged[index]?.judgement ?? null;
  reviewed = game && { id: game.id, moves };
  judge().catch((error) => toast(explain(error)));
}

/** @param {string} id */
function choose(id) {
  [chosen, listedAt] = [{ id, newest: games?.find(({ played }) => played)?.id }, ''];
  $('review').focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * @param {{game: {steps: number, score: number} | null}} state The advisor's.
 * @param {boolean} hasOpened
 */
export function showGames({ game }, hasOpened) {
  if (hasOpened) listedAt = '';
  const now = JSON.stringify([game?.steps, game?.score]);
  if (now !== listedAt && !isLoading) {
    [listedAt, isLoading] = [now, true];
    load().catch((error) => toast(explain(error))).finally(() => {
      isLoading = false;
    });
  }
  showReview(games?.find(({ id }) => id === reviewed?.id), reviewed?.moves ?? []);
  showList(games, reviewed?.id, choose);
}
