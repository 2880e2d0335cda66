// Open questions: which family a kind is of, each answered by clicking a picture.

import { el } from './dom.js';
import { familyName, tile, tileName } from './tile.js';
import { addWords, word } from './words.js';

/** @typedef {{kind: string, families: string[]}} Question A kind whose family is a guess, and those that it may be of. */

addWords({
  askBecomes: ['Which {0} becomes this {1}?', '哪个{0}色棋子会合成这个{1}色棋子？'],
  askFamily: ['Which family is this {0} of?', '这个{0}色棋子属于哪个家族？'],
  askMore: ['More after these: {0}. ', '之后还有 {0} 个。'],
  askLive: [
    'Meanwhile the advice goes on by the likeliest guess of each family. Merges answer these too.',
    '不回答也可以：提示会先按最可能的家族继续，合成时也会自动得出答案。',
  ],
  askPlanner: [
    'While a family is a guess, the plan is not exact and cannot be kept.',
    '只要还有家族是推测的，方案就不精确，也不能保存。',
  ],
});

const MOST_SHOWN = 3;

/** @param {string} kind */
const tierOf = (kind) => Number(kind.at(-1));

/**
 * The questions, lowest tier first, each with the tier that stands for its families: the nearest below it that all
 * of them have on the board and not in question, or else white. An answer by a guessed tile would be a guess too.
 * @param {Question[]} questions
 * @param {string[][]} grid
 */
export function posed(questions, grid) {
  const sure = grid.flat().map((token) => token.split('+')[0]).filter((name) => questions.every(({ kind }) => kind !== name));
  const pose = (/** @type {Question} */ { kind, families }) => {
    const below = [4, 3, 2].find((tier) => tier < tierOf(kind) && families.every((family) => sure.includes(family + tier)));
    return { kind, families, by: below ?? (tierOf(kind) > 1 ? 1 : 2) };
  };
  return questions.map(pose).sort((a, b) => tierOf(a.kind) - tierOf(b.kind) || a.kind.localeCompare(b.kind));
}

/**
 * What `card` is to hold.
 * @param {HTMLElement} card
 * @param {ReturnType<typeof posed>} questions
 * @param {string} note The word for what holds until they are answered.
 * @param {(link: {kind: string, family: string}) => Promise<boolean>} answer
 */
export function questionRows(card, questions, note, answer) {
  const rows = questions.slice(0, MOST_SHOWN).map(({ kind, families, by }) => {
    const own = word(`tier${tierOf(kind)}`);
    const words = by < tierOf(kind) ? word('askBecomes', word(`tier${by}`), own) : word('askFamily', own);
    const option = (/** @type {string} */ family) => {
      // The button goes with its question. From the card, Tab reaches the next one, and Enter answers nothing unseen.
      const onclick = async () => (await answer({ kind, family })) && card.focus({ preventScroll: true });
      const name = tileName(family + by);
      return el('button', { 'data-key': `ask-${kind}-${family}`, 'aria-label': name, title: name, onclick },
        tile(family + by), el('small', {}, familyName(family)));
    };
    return el('div', { class: 'question', role: 'group', 'aria-label': `${words} ${tileName(kind)}`, 'data-kind': kind },
      tile(kind), el('span', { class: 'words' }, words), el('span', { class: 'buttons' }, families.map(option)));
  });
  const more = questions.length - rows.length;
  return rows.length > 0 && [rows, el('p', { class: 'faint' }, more > 0 && word('askMore', more), word(note))];
}
