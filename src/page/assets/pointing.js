// @ts-nocheck
// Marking the board, the counter or the preview by dragging a box on the frame.

import { outlined } from './board.js';
import { $, button, el, fill, mend, svg } from './dom.js';
import { word } from './words.js';

const PROMPTS = { board: 'pointBoard', counter: 'pointCounter', preview: 'pointPreview' };
const USUAL_SIDE = 6;

/** `what` is `board`, `counter` or `preview`. */
export function point(what, { frame, view }) {
  const layer = $('handles');
  const [width, height] = frame.size;
  const within = (value, limit) => Math.min(Math.max(value, 0), limit);
  const [x, y, w, h] = view?.[what === 'board' ? 'rect' : what] ?? [width / 4, height / 4, width / 2, height / 2];
  // Two opposite corners. A drag holds the first still and moves the second.
  let corners = [[within(x, width), within(y, height)], [within(x + w, width), within(y + h, height)]];
  const side = (value) => el('input', { type: 'number', min: 3, max: 10, value, oninput: () => draw() });
  const [rows, cols] = [side(view?.grid.length ?? USUAL_SIDE), side(view?.grid[0].length ?? USUAL_SIDE)];
  const pixel = () => width / $('frame').clientWidth;

  function rect() {
    const [[x1, y1], [x2, y2]] = corners;
    return [Math.min(x1, x2), Math.min(y1, y2), Math.abs(x2 - x1), Math.abs(y2 - y1)];
  }

  /** Each corner with the one opposite. */
  function grips() {
    const [[x1, y1], [x2, y2]] = corners;
    return [[[x1, y1], [x2, y2]], [[x2, y1], [x1, y2]], [[x1, y2], [x2, y1]], [[x2, y2], [x1, y1]]];
  }

  function draw() {
    const [left, top, across, down] = rect();
    const parts = (input) => (what === 'board' ? within(Math.round(input.value), 10) || 1 : 1);
    const lines = (count, line) => Array.from({ length: count + 1 }, (_, index) => line(index / count)).join('');
    const path = lines(parts(cols), (share) => `M${left + share * across} ${top}v${down}`)
      + lines(parts(rows), (share) => `M${left} ${top + share * down}h${across}`);
    const grip = ([[cx, cy]]) => svg('circle', { class: 'grip', cx, cy, r: 6 * pixel(), 'stroke-width': 2 * pixel() });
    fill(layer, outlined(path, 1.5 * pixel()), grips().map(grip));
  }

  function place(event) {
    const box = layer.getBoundingClientRect();
    return [within((event.clientX - box.left) * pixel(), width), within((event.clientY - box.top) * pixel(), height)];
  }

  layer.onpointerdown = (event) => {
    const at = place(event);
    const held = grips().find(([[cx, cy]]) => Math.hypot(cx - at[0], cy - at[1]) < 14 * pixel());
    const anchor = held?.[1] ?? at;
    layer.setPointerCapture(event.pointerId);
    layer.onpointermove = (moved) => {
      corners = [anchor, place(moved)];
      draw();
    };
  };
  layer.onlostpointercapture = () => (layer.onpointermove = null);

  function close() {
    fill(layer).classList.remove('active');
    $('pointing').hidden = true;
  }
  const send = async (value) => (await mend({ [what]: value })) && close();
  const apply = () => send(what === 'board' ? [rect(), `${rows.value}x${cols.value}`] : rect());
  fill($('pointing'),
    el('p', {}, word(PROMPTS[what])),
    what === 'board' && [el('label', {}, word('rows'), ' ', rows), el('label', {}, word('cols'), ' ', cols)],
    button('apply', apply, { class: 'primary' }),
    button(what === 'board' ? 'automatic' : 'reset', () => send(null)),
    button('cancel', close));
  $('pointing').hidden = false;
  layer.classList.add('active');
  $('stage').scrollIntoView({ block: 'nearest' });
  draw();
}
