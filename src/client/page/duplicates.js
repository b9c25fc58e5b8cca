/* The screen of duplicates: each original with its copies. */
import {remember, rows} from './api.js';
import {card, comparableCard} from './cards.js';
import {button, counted, element, fill, quantity, state, switcher} from './dom.js';

/** @typedef {import('./api.js').Part} Part */
/** @typedef {{original: Part, copy: Part, relation: string, scale: number}} Pair */

const GROUPS_AT_ONCE = 50;

/** @param {Pair[]} pairs of one original */
function group(pairs) {
	return element('div', {class: 'group'}, card(pairs[0].original, 'original'), ...pairs.map(pair =>
		comparableCard(pair.original.id, pair.copy,
			pair.relation === 'rescaled' ? `rescaled × ${quantity(pair.scale)}` : pair.relation)));
}

/** @param {Pair[]} pairs */
function groupList(pairs) {
	/** @type {Map<number, Pair[]>} */
	const byOriginal = new Map();

	for (const pair of pairs) {
		const ofOriginal = byOriginal.get(pair.original.id) || [];

		ofOriginal.push(pair);
		byOriginal.set(pair.original.id, ofOriginal);
	}

	const waiting = [...byOriginal.values()], list = element('div', {class: 'groups'});
	const more = button('Show more', showMore);

	function showMore() {
		list.append(...waiting.splice(0, GROUPS_AT_ONCE).map(group));
		more.hidden = waiting.length === 0;
	}

	showMore();
	return [element('p', {class: 'note'},
		`${counted(pairs.length, 'duplicate')} of ${counted(byOriginal.size, 'part')}`), list, more];
}

/** @param {import('./api.js').Screen} screen */
export function duplicatesScreen({main, settings, leaving}) {
	const place = element('div'), first = settings.revisions === 'true' ? 'true' : '';

	/** @param {string} revisions */
	function find(revisions) {
		remember({revisions});
		fill(place, leaving, 'Comparing parts', async signal => {
			const pairs = await rows('duplicates', {revisions}, signal);

			return pairs.length ? groupList(pairs) : [state('empty', 'No duplicates', 'Each part is there once.')];
		});
	}

	main.append(element('div', {class: 'heading'}, element('h1', {}, 'Duplicates'),
		switcher('What counts', {'': 'Copies', true: 'Copies and revisions'}, first, find)), place);
	find(first);
}
