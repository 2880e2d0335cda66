// Puts a plain message in place of the page in a browser that cannot run it. It keeps to what any browser knows.

if (!('showPopover' in document.body && 'ariaBusy' in document.body && 'toSpliced' in [] && CSS.supports('selector(:has(a))'))) {
  const message = document.createElement('p');
  message.id = 'old-browser';
  message.textContent =
    '这个浏览器太旧，无法显示 zhaohe 的网页。请复制地址栏里的地址，用 Chrome 或 Edge 114、Safari 17、Firefox 125 或更新的版本打开。\n\n' +
    'This browser is too old for zhaohe’s page. Copy the address into Chrome or Edge 114, Safari 17, Firefox 125, or a later one.';
  document.body.textContent = '';
  document.body.appendChild(message);
}
