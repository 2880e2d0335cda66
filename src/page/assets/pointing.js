// Marking the board, the counter or the preview with a box on the frame. What it reads is shown before it is applied.

import { cell, grid, gridLines, outlined } from './board.js';
import { $, ask, button, el, explain, fill, mend, svg } from './dom.js';
import { latest } from './live-state.js';
import './live-words.js';
import { currentLanguage, word } from './words.js';

/** @typedef {import('./live-state.js').Rect} Rect */
/** @typedef {import('./board.js').Point} Point */
/** @typedef {'board' | 'counter' | 'preview'} Part */

const PROMPTS = { board: 'pointBoard', counter: 'pointCounter', preview: 'pointPreview' };
const [USUAL_SIDE, MOST_SIDE] = [6, 10];
/** In the page's pixels: a grip's radius, how near a press takes hold of one, and one step of an arrow key. */
const [GRIP, REACH, NUDGE] = [6, 14, 3];
/** @type {Record<string, Point>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
/** A box is read once the keys have been still this long. */
const TYPING_MS = 250;

/** @type {(a: Point, b: Point) => Rect} */
const spanning = ([x1, y1], [x2, y2]) => [Math.min(x1, x2), Math.min(y1, y2), Math.abs(x2 - x1), Math.abs(y2 - y1)];

/** @type {(rect: Rect) => Point[]} Each is two places from the one opposite. */
const cornersOf = ([x, y, w, h]) => [[x, y], [x + w, y], [x + w, y + h], [x, y + h]];

/** @type {(rect: Rect, from: Rect, to: Rect) => Rect} Where `rect` is once `from` has become `to`. */
const carried = ([x, y, w, h], [fromX, fromY, fromW, fromH], [toX, toY, toW, toH]) =>
  [toX + ((x - fromX) * toW) / fromW, toY + ((y - fromY) * toH) / fromH, (w * toW) / fromW, (h * toH) / fromH];

class Marking {
  /** @type {Rect | undefined} Where the board's box has snapped to. */
  snapped;
  /** How many boxes have been sent to be read. Only the last one's answer is shown. */
  trials = 0;
  timer = 0;
  result = el('div', { class: 'trial', 'aria-live': 'polite' });
  opener = document.activeElement;
  language = currentLanguage();

  /**
   * @param {Part} part
   * @param {Rect} frame
   */
  constructor(part, frame) {
    const { view } = latest();
    const suggested = view?.[part === 'board' ? 'rect' : part];
    const isInView = suggested?.[2] && suggested[0] < frame[2] && suggested[1] < frame[3];
    this.part = part;
    this.frame = frame;
    /** What the box keeps up with when the game's window changes. */
    this.anchor = part === 'board' || !view ? frame : view.rect;
    /** @type {Rect} */
    this.box = isInView ? suggested : [frame[2] / 4, frame[3] / 4, frame[2] / 2, frame[3] / 2];
    const side = (value = USUAL_SIDE) => el('input', { type: 'number', min: 3, max: MOST_SIDE, value, oninput: () => this.moveTo(this.box) });
    this.sides = [side(view?.grid.length), side(view?.grid[0].length)];
  }

  /** One of the page's pixels, in the frame's. */
  get pixel() {
    return this.frame[2] / ($('frame').clientWidth || 1);
  }

  get wish() {
    return { [this.part]: this.part === 'board' ? [this.box, this.sides.map((side) => side.value).join('x')] : this.box };
  }

  draw() {
    const isBoard = this.part === 'board';
    const [rows, cols] = this.sides.map((side) => (isBoard && Math.min(Math.max(Math.round(Number(side.value)), 1), MOST_SIDE)) || 1);
    const grips = cornersOf(this.box).map(([cx, cy]) => svg('circle', { class: 'grip', cx, cy, r: GRIP * this.pixel, 'stroke-width': 2 }));
    fill($('handles'), outlined(gridLines(this.snapped ?? this.box, rows, cols), 1.5), isBoard && grips);
  }

  /** @param {Rect} box */
  moveTo(box) {
    [this.box, this.snapped] = [box, undefined];
    this.trials += 1;
    this.draw();
    fill(this.result, el('p', { class: 'faint' }, word('markReading')));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.read(), TYPING_MS);
  }

  /** Shows what the box reads, and resolves to whether that is of use. */
  async read() {
    clearTimeout(this.timer);
    const trial = ++this.trials;
    const answer = await ask('mark', JSON.stringify(this.wish)).catch((error) => ({ refusal: explain(error) }));
    if (trial !== this.trials) return false;
    this.snapped = answer.rect;
    this.draw();
    fill(this.result, answer.refusal ? el('p', { class: 'refused' }, answer.refusal) : [
      el('p', { class: 'reads' }, word('markReads'), ' ', 'steps' in answer && el('b', {}, word('markSteps', answer.steps))),
      answer.grid && grid(answer.grid),
      answer.drops && el('div', { class: 'chips' }, answer.drops.map((/** @type {string} */ token) => cell(token))),
    ]);
    return !answer.refusal;
  }

  /**
   * @param {PointerEvent} event
   * @returns {Point}
   */
  placeOf({ clientX, clientY }) {
    const { left, top } = $('handles').getBoundingClientRect();
    const within = (/** @type {number} */ offset, /** @type {number} */ limit) => Math.min(Math.max(offset * this.pixel, 0), limit);
    return [within(clientX - left, this.frame[2]), within(clientY - top, this.frame[3])];
  }

  /**
   * A drag draws a new box. Only the board's is large enough to be held by a corner.
   * @param {PointerEvent} press
   */
  drag(press) {
    const [start, corners, [, , w, h]] = [this.placeOf(press), cornersOf(this.box), this.box];
    const held = corners.findIndex(([x, y]) => this.part === 'board' && Math.hypot(x - start[0], y - start[1]) < REACH * this.pixel);
    $('handles').setPointerCapture(press.pointerId);
    $('handles').onpointermove = (event) => {
      const at = this.placeOf(event);
      const resized = held < 0 ? undefined : spanning(corners[(held + 2) % 4], at);
      // Whoever drags a corner most of the way to the opposite one is drawing the box anew.
      this.moveTo(resized && (resized[2] > w / 3 || resized[3] > h / 3) ? resized : spanning(start, at));
    };
  }

  /** @param {KeyboardEvent} event */
  nudge(event) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [[x, y, w, h], [across, down]] = [this.box, ARROWS[event.key].map((way) => way * NUDGE * this.pixel)];
    this.moveTo(event.shiftKey ? [x, y, Math.max(w + across, 1), Math.max(h + down, 1)] : [x + across, y + down, w, h]);
  }

  toolbar() {
    const send = async (/** @type {object} */ wish) => (await mend(wish)) && stopMarking();
    const [rows, cols] = this.sides;
    return [
      el('p', {}, word(PROMPTS[this.part]), ' ', el('span', { class: 'faint' }, word('markKeys'))),
      this.part === 'board' && [el('label', {}, word('rows'), ' ', rows), el('label', {}, word('cols'), ' ', cols)],
      button('apply', async () => (await this.read()) && send(this.wish), { class: 'primary' }),
      button(this.part === 'board' ? 'automatic' : 'reset', () => send({ [this.part]: null })),
      button('cancel', stopMarking),
      this.result,
    ];
  }
}

/** @type {Marking | undefined} */
let marking;

/** @param {Part} part */
export function point(part) {
  const { frame } = latest();
  if (!frame) return;
  stopMarking();
  marking = new Marking(part, [0, 0, ...frame.size]);
  fill($('pointing'), marking.toolbar()).hidden = false;
  $('handles').classList.add('active');
  $('handles').setAttribute('tabindex', '0');
  $('handles').setAttribute('aria-label', word('markKeys'));
  $('handles').focus({ preventScroll: true });
  $('stage').scrollIntoView({ block: 'nearest' });
  marking.moveTo(marking.box);
}

function stopMarking() {
  if (!marking) return;
  clearTimeout(marking.timer);
  marking.trials += 1;
  fill($('handles')).classList.remove('active');
  $('handles').removeAttribute('tabindex');
  fill($('pointing')).hidden = true;
  if (marking.opener instanceof HTMLElement) marking.opener.focus({ preventScroll: true });
  marking = undefined;
}

/**
 * Keeps the box on its part of the game when the game's window changes.
 * @param {import('./live-state.js').State} state
 */
export function followFrame({ frame, view }) {
  if (!marking) return;
  if (!frame || marking.language !== currentLanguage()) return stopMarking();
  marking.frame = [0, 0, ...frame.size];
  const [old, anchor] = [marking.anchor, marking.part === 'board' ? marking.frame : (view?.rect ?? marking.anchor)];
  marking.anchor = anchor;
  if (String(anchor) !== String(old)) marking.moveTo(carried(marking.box, old, anchor));
}

$('handles').onpointerdown = (event) => marking?.drag(event);
$('handles').onlostpointercapture = () => {
  $('handles').onpointermove = null;
};
$('handles').addEventListener('keydown', (event) => marking?.nudge(event));
addEventListener('keydown', ({ key }) => key === 'Escape' && !$('live').hidden && !$('dialog').hasAttribute('open') && stopMarking());
new ResizeObserver(() => marking?.draw()).observe($('frame'));
