// What is dropped or pasted anywhere on the page goes to the planner.

import { $ } from './dom.js';
import { openFile } from './planner-state.js';

/** @param {Blob} file */
function take(file) {
  $('tab-planner').click();
  openFile(file);
}

addEventListener('paste', ({ clipboardData, target }) => {
  const [file, text] = [clipboardData?.files[0], clipboardData?.getData('text')];
  const isTyping = target instanceof Element && target.closest('input, textarea, dialog');
  if (file) take(file);
  else if (text && !isTyping && !$('planner').hidden) take(new Blob([text]));
});
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  const file = event.dataTransfer?.files[0];
  event.preventDefault();
  if (file) take(file);
});
// The browser would offer one of the page's own pictures as a dropped file.
addEventListener('dragstart', (event) => {
  if (event.target instanceof HTMLImageElement) event.preventDefault();
});
