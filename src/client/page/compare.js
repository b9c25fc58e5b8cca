/* The screen that lays one part over another. */
import {rows} from './api.js';
import {card, fileName, thumbnail} from './cards.js';
import {element, facts, fill, quantity, state} from './dom.js';
import {BLUE, GREEN, GREY, RED, viewer} from './viewer.js';

/** @type {Record<string, string>} */
const VERDICTS = {
	same: 'The same part',
	mirrored: 'Mirror images',
	rescaled: 'The same shape in another size',
	edited: 'One is an edit of the other',
	different: 'Different parts',
};

/** @param {string} base64 */
function decoded(base64) {
	const text = atob(base64), bytes = new Uint8Array(text.length);

	for (let i = 0; i < text.length; i++)
		bytes[i] = text.charCodeAt(i);
	return bytes.buffer;
}

/**
 * With no change to colour, the first part itself is shown.
 * @param {Record<string, string>} meshes
 */
function layersOf(meshes) {
	return [
		{name: 'Second part', mesh: meshes.second, colour: GREY},
		{name: 'First part', mesh: meshes.first, colour: BLUE, hidden: Boolean(meshes.added || meshes.removed)},
		{name: 'Added', mesh: meshes.added, colour: GREEN},
		{name: 'Removed', mesh: meshes.removed, colour: RED},
	].filter(layer => layer.mesh).map(layer => ({...layer, stl: decoded(layer.mesh)}));
}

/** @param {import('./api.js').Screen} screen */
export function compareScreen({main, ids: [a, b], leaving}) {
	fill(main, leaving, 'Laying the parts over each other', async signal => {
		const [diff] = await rows('diff', {a: a || '', b: b || ''}, signal);

		if (!diff)
			return [state('empty', 'One of these parts is not there')];
		document.title = `${fileName(diff.first.path)} and ${fileName(diff.second.path)} · pgshape`;
		return [
			element('h1', {}, VERDICTS[diff.relation]),
			element('div', {class: 'split'},
				element('div', {class: 'stage'},
					...viewer(layersOf(diff.meshes), diff.up, thumbnail(diff.second), leaving)),
				element('aside', {},
					element('div', {class: 'pair'}, card(diff.first, 'first'), card(diff.second, 'second')),
					facts([
						['Relation', diff.relation],
						['Scale', diff.scale !== null && `× ${quantity(diff.scale)}`],
						['Largest gap', diff.largest !== null && quantity(diff.largest, diff.unit)],
						['Unchanged', diff.unchanged !== null && `${quantity(100 * diff.unchanged)}% of the surface`],
					]),
					element('a', {href: `#/compare/${diff.second.id}/${diff.first.id}`}, 'Swap them'))),
		];
	});
}
