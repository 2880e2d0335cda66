// Choosing a source from thumbnails.

import { ask, button, dialog, el, entry, explain, fill, mend } from './dom.js';
import { word } from './words.js';

/** @param {import('./live-state.js').State} state */
export async function chooseSource({ source: current }) {
  const choose = (/** @type {string | null} */ source) => mend({ source });
  const gallery = el('div', { class: 'gallery' }, word('searching'));
  dialog(word('chooseSource'), [gallery, entry(word('otherSource'), choose)], button('automatic', () => choose(null)));

  const thumbnail = (/** @type {number} */ index) => {
    const picture = el('img', { src: `api/sources/${index}?${Date.now()}`, alt: '' });
    picture.onerror = () => picture.style.setProperty('visibility', 'hidden');
    return picture;
  };
  /** @type {(source: {spec: string, label: string}, index: number) => HTMLElement} */
  const offer = ({ spec, label }, index) =>
    el('button', { onclick: () => choose(spec), 'aria-pressed': spec === current?.spec, 'data-source': spec },
      thumbnail(index),
      el('span', { class: 'faint' }, word(spec.split(':')[0]), ' '),
      label);
  try {
    const sources = await ask('sources');
    fill(gallery, sources.length > 0 ? sources.map(offer) : word('noSources'));
  } catch (error) {
    fill(gallery, explain(error));
  }
}
