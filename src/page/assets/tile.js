// A tile as the player knows it: its picture and its name.

import { el, fill } from './dom.js';
import { currentLanguage, word } from './words.js';

/** @type {Record<string, string>} */
const KINDS = { XX: 'stone', '..': 'hole', '??': 'unknown' };

/** @type {Record<string, string>} A picture's id, by the tile's letters. */
let pictures = {};
/** @type {Record<string, string>} What the player calls each family. */
let families = {};
let drawnFrom = '';
/** @type {Map<string, HTMLImageElement>} A picture that is held is not fetched again, so boards do not flicker. */
let held = new Map();

/**
 * @typedef {object} Cast Pictures that a board takes before the advisor's: a screenshot's own, or an old game's.
 * @property {Record<string, string>} pictures Addresses, by the tile's letters. An empty one shows the letters.
 * @property {Record<string, string> | null} families What they are called. With these, nothing is the advisor's.
 */

/** @type {Cast} */
const NO_CAST = { pictures: {}, families: null };
let cast = NO_CAST;

/** @param {string} name */
const kindOf = (name) => KINDS[name] ?? `tier${name.at(-1)}`;

/** @param {string} id */
export const pictureAddress = (id) => `api/tiles/${id}`;

/**
 * Takes the pictures and names from the advisor's state. Tiles already on the page are brought up to date.
 * @param {{pictures?: Record<string, string>, families?: Record<string, string>}} state
 */
export function setTiles(state) {
  const key = JSON.stringify([currentLanguage(), state.pictures, state.families]);
  if (key === drawnFrom) return;
  [drawnFrom, pictures, families] = [key, state.pictures ?? {}, state.families ?? {}];
  const load = (/** @type {string} */ id) => held.get(id) ?? Object.assign(new Image(), { src: pictureAddress(id) });
  held = new Map(Object.values(pictures).map((id) => [id, load(id)]));
  for (const element of document.querySelectorAll('.tile:not([data-picture])')) draw(element);
}

/** Whatever shows a tile's name is redrawn when these change. */
export const namesInUse = () => families;

/**
 * The player's name for a family. One that is drawn by pictures of its own is not the player's of those letters.
 * @param {string} letters
 */
const givenName = (letters) => (cast.families ?? (`${letters}1` in cast.pictures ? {} : families))[letters];

/**
 * What a family is called: the player's name for it, or its letters.
 * @param {string} letters
 */
export const familyName = (letters) => givenName(letters) ?? letters;

/**
 * A tile in words, such as `green 猫咪`, `green B2 +3` or `stone`.
 * @param {string} token As in a board file: `B2`, `B2+3`, `XX`, `..` or `??`.
 * @returns {string}
 */
export function tileName(token) {
  const [name, bonus] = token.split('+');
  const kind = word(kindOf(name));
  const called = givenName(name.slice(0, -1));
  const tile = currentLanguage() === 'zh' ? `${kind}色${called ?? ` ${name}`}` : `${kind} ${called ?? name}`;
  return `${name in KINDS ? kind : tile}${bonus ? ` +${bonus}` : ''}`;
}

/**
 * For a tile that has not been seen yet: the picture of its family's nearest tier.
 * @param {string} name
 * @param {Record<string, string>} among
 */
function kinPicture(name, among) {
  const distance = (/** @type {string} */ other) => Math.abs(Number(other.at(-1)) - Number(name.at(-1)));
  const kin = Object.keys(among).filter((other) => among[other] && !(other in KINDS) && other.slice(0, -1) === name.slice(0, -1));
  return name in KINDS ? undefined : among[kin.sort((a, b) => distance(a) - distance(b))[0]];
}

/** @param {Element} element */
function draw(element) {
  const token = element.getAttribute('data-token') ?? '??';
  const [name, bonus] = token.split('+');
  const [own, id] = [element.getAttribute('data-picture'), pictures[name] ?? kinPicture(name, pictures)];
  const isKin = own === null ? !pictures[name] : !cast.pictures[name];
  const picture = own ?? (id && pictureAddress(id));
  for (const attribute of ['aria-label', 'title']) element.setAttribute(attribute, tileName(token));
  fill(element,
    picture ? el('img', { src: picture, class: isKin ? 'kin' : null, alt: '', draggable: 'false' }) : name,
    bonus && el('small', {}, `+${bonus}`));
}

/**
 * A square that shows a tile's picture, or on a card of its colour its family's picture or its letters. `--tile` sets its side.
 * @param {string} token As in a board file.
 * @returns {HTMLElement}
 */
export function tile(token) {
  const [name] = token.split('+');
  const own = cast.pictures[name] ?? (cast.families && (kinPicture(name, cast.pictures) ?? ''));
  const element = el('span', { class: `tile ${kindOf(name)}`, role: 'img', 'data-token': token, 'data-picture': own });
  draw(element);
  return element;
}

/**
 * Runs `build`, whose tiles are drawn by `own`.
 * @template T
 * @param {Cast | undefined} own
 * @param {() => T} build
 */
export function withPictures(own, build) {
  cast = own ?? NO_CAST;
  try {
    return build();
  } finally {
    cast = NO_CAST;
  }
}
