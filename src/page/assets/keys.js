// The arrow keys: they move among a board's cells, and elsewhere step through the moves on show.

/** @type {Record<string, [rows: number, cols: number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @param {HTMLElement} grid
 * @param {Element} from
 * @param {[number, number]} step
 */
function neighbour(grid, from, [down, across]) {
  const [cells, cols] = [[...grid.querySelectorAll('button')], Number(grid.style.getPropertyValue('--cols'))];
  const index = cells.findIndex((cell) => cell.contains(from));
  const col = (index % cols) + across;
  return col >= 0 && col < cols ? cells[index + down * cols + across] : undefined;
}

addEventListener('keydown', (event) => {
  const [step, { target }] = [ARROWS[event.key], event];
  if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
  if (!(target instanceof Element) || target.matches('input, select, textarea')) return;
  const grid = target.closest('.grid');
  const stepper = document.querySelector(`section:not([hidden]) [data-step="${step[1]}"]`);
  if (grid instanceof HTMLElement) neighbour(grid, target, step)?.focus();
  else if (stepper instanceof HTMLElement && !target.closest('dialog')) stepper.click();
  else return;
  event.preventDefault();
});
