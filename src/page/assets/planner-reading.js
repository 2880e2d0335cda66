// Opening what the player has dropped, pasted or chosen. A video or several screenshots are one game.

import { ask, explain } from './dom.js';
import { mayEndSearch, openFile, planner } from './planner-state.js';
import { UnplayableVideo, framesOf } from './video.js';
import { say, word } from './words.js';

/** @typedef {{id: number, done: number | null}} Reading `done` is a share, and null while the moves are worked out. */

/** Pictures that are named by their times and lie no further apart than this are the frames of a recording. */
const FRAME_GAP_MS = 500;

/** @type {Reading | null} */
let reading = null;

export const currentReading = () => reading;

/** @param {File} file */
const isVideo = ({ type, name }) => type.startsWith('video/') || /\.(mp4|mov|m4v|3gp|mkv|webm|avi|flv)$/i.test(name);

export function cancelReading() {
  if (reading) ask(`planner/reading/${reading.id}/cancel`, '').catch(() => null);
  reading = null;
}

/**
 * The time of each file, if they are the frames of a recording.
 * @param {File[]} files
 */
function frameTimes(files) {
  const times = files.map(({ name }) => Number(/^(\d{7,})\./.exec(name)?.[1]));
  const gaps = times.map((time, index) => time - (times[index - 1] ?? time));
  return gaps.every((gap) => gap >= 0) && 2 * gaps.filter((gap) => gap >= 5 && gap <= FRAME_GAP_MS).length >= files.length ? times : null;
}

/**
 * Sends the files, for as long as `own` is the reading under way.
 * @param {File[]} files
 * @param {Reading} own
 * @param {(file: File, cause: string) => unknown} leaveOut
 */
async function send(files, own, leaveOut) {
  const [to, times] = [`planner/reading/${own.id}`, frameTimes(files)];
  for (const [index, file] of files.entries()) {
    if (reading !== own) return;
    own.done = index / files.length;
    try {
      if (isVideo(file)) {
        // The advisor reads one frame while the browser decodes the next.
        let sent = Promise.resolve();
        for await (const { picture, at, done } of framesOf(file)) {
          await sent;
          if (reading !== own) return;
          own.done = (index + done) / files.length;
          sent = ask(`${to}/frame/${at}`, picture);
          sent.catch(() => null);
        }
        await sent;
      } else {
        const cause = await ask(times ? `${to}/frame/${times[index]}` : `${to}/file`, file);
        if (cause) leaveOut(file, say(cause));
      }
    } catch (error) {
      leaveOut(file, error instanceof UnplayableVideo ? word('planUnplayable') : explain(error));
    }
  }
}

/** @param {File[]} files */
async function readGame(files) {
  if (!(await mayEndSearch())) return;
  /** @type {string[]} */
  const refusals = [];
  /** @type {Reading} */
  const own = { id: -1, done: 0 };
  [reading, planner.refusals] = [own, []];
  try {
    own.id = await ask('planner/reading', '');
    const stem = (/** @type {File} */ { name }) => name.replace(/\.\w+$/, '');
    files.sort((a, b) => stem(a).localeCompare(stem(b), 'en', { numeric: true }));
    await send(files, own, (file, cause) => refusals.push(word('planLeftOut', file.name, cause)));
    own.done = null;
    if (reading === own) await ask(`planner/reading/${own.id}/end`, '');
  } catch (error) {
    if (refusals.length < files.length) refusals.push(explain(error));
  }
  if (reading === own) [reading, planner.refusals] = [null, refusals];
}

/** @param {File[]} files */
export function openFiles(files) {
  cancelReading();
  const [first] = files;
  const isGame = files.length > 1 || isVideo(first) || /\.(zip|gif)$/i.test(first.name);
  return isGame ? readGame(files) : openFile(first);
}
