/* Parts as cards, and the results of a search. */
import {address} from './api.js';
import {dimensions, element, state, switcher} from './dom.js';

/** @typedef {import('./api.js').Part} Part */

/** @type {Record<string, string>} */
const MODES = {shape: 'Same shape', size: 'Same shape and size', part: 'Contains it'};

/** @param {string} path */
export function fileName(path) {
	return path.slice(path.lastIndexOf('/') + 1);
}

/** @param {Part} part */
export function thumbnail(part) {
	const picture = element('img', {alt: '', loading: 'lazy'});

	picture.addEventListener('error', () => picture.classList.add('broken'));
	picture.src = address('api/thumbnail', {id: part.id, version: part.version});
	return picture;
}

/** @param {string} base64 */
export function inlinePicture(base64) {
	return element('img', {alt: '', src: `data:image/png;base64,${base64}`});
}

/** @param {Part} part @param {string} [badge] */
export function card(part, badge) {
	const folder = part.path.slice(0, Math.max(0, part.path.lastIndexOf('/')));

	return element('a', {class: 'card', href: `#/part/${part.id}`, title: part.path},
		element('div', {class: 'picture'}, thumbnail(part)),
		element('strong', {}, fileName(part.path)),
		element('span', {}, part.size && dimensions(part.size, 'millimeter')),
		element('span', {}, folder || part.label),
		!!badge && element('span', {class: 'badge'}, badge));
}

/**
 * A card with a link that lays another part over it.
 * @param {number} other @param {Part} part @param {string} badge
 */
export function comparableCard(other, part, badge) {
	return element('div', {class: 'comparable'}, card(part, badge),
		element('a', {class: 'compare', href: `#/compare/${other}/${part.id}`}, 'Compare'));
}

/** @param {string | undefined} given */
export function modeOf(given) {
	return given && Object.keys(MODES).includes(given) ? given : 'shape';
}

/** @param {string} mode @param {(mode: string) => void} choose */
export function modeSwitcher(mode, choose) {
	return switcher('Search mode', MODES, mode, choose);
}

/**
 * @param {(Part & {distance: number, overlap: number | null})[]} found
 * @param {string} mode
 * @param {number} [query] its id, if it is a row
 */
export function results(found, mode, query) {
	if (found.length === 0)
		return state('empty', mode === 'part' ? 'No part contains it' : 'No other part to compare with');
	return element('div', {class: 'cards'}, ...found.map(part => {
		const badge = part.overlap === null ? `distance ${part.distance.toFixed(3)}`
			: `holds ${Math.round(100 * part.overlap)}% of it`;

		return query === undefined ? card(part, badge) : comparableCard(query, part, badge);
	}));
}
