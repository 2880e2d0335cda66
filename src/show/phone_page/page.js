// Shows one step at a time, and remembers which. It is plain enough for the browser inside a chat.
(() => {
  const steps = Array.from(document.querySelectorAll('li'));
  const [place, previous, next] = /** @type {HTMLInputElement[]} */ (['place', 'previous', 'next'].map((id) => document.getElementById(id)));
  // Every local file may share one store, so the moves tell this plan from another.
  const key = `zhaohe ${steps.map((step) => `${step.dataset.move} ${step.dataset.score}`).join()}`;
  let at = 0;

  /**
   * Some viewers give a file no store, and others no address of its own.
   * @template T
   * @param {() => T} action
   */
  function tried(action) {
    try {
      return action();
    } catch (_) {
      return null;
    }
  }

  /** @param {number} index */
  function go(index) {
    at = Math.max(0, Math.min(Math.floor(index) || 0, steps.length - 1));
    steps.forEach((step, other) => {
      step.hidden = other !== at;
    });
    place.value = String(at);
    previous.disabled = at === 0;
    next.disabled = at === steps.length - 1;
    tried(() => localStorage.setItem(key, String(at)));
    tried(() => history.replaceState(null, '', `#${at + 1}`));
  }

  previous.onclick = () => go(at - 1);
  next.onclick = () => go(at + 1);
  place.oninput = () => go(Number(place.value));
  addEventListener('keydown', (event) => {
    if (event.target !== place && event.key === 'ArrowLeft') go(at - 1);
    if (event.target !== place && event.key === 'ArrowRight') go(at + 1);
  });
  document.body.classList.add('stepping');
  document.getElementsByTagName('nav')[0].hidden = false;
  go(Number(tried(() => localStorage.getItem(key)) || Number(location.hash.slice(1)) - 1));
})();
