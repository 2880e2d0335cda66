// What is dropped or pasted anywhere on the page goes to the planner.

import { $ } from './dom.js';
import { openFiles } from './planner-reading.js';

/** @param {File[]} files */
function take(files) {
  $('tab-planner').click();
  // The progress is shown at the top.
  scrollTo(0, 0);
  openFiles(files);
}

addEventListener('paste', ({ clipboardData, target }) => {
  const [files, text] = [[...(clipboardData?.files ?? [])], clipboardData?.getData('text')];
  const isTyping = target instanceof Element && target.closest('input, textarea, dialog');
  if (files.length > 0) take(files);
  else if (text && !isTyping && !$('planner').hidden) take([new File([text], '')]);
});
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  event.preventDefault();
  if (files.length > 0) take(files);
});
// The browser would offer one of the page's own pictures as a dropped file.
addEventListener('dragstart', (event) => {
  if (event.target instanceof HTMLImageElement) event.preventDefault();
});
