/* The screen of one part. */
import {remember, request, rows} from './api.js';
import {fileName, inlinePicture, modeOf, modeSwitcher, results, thumbnail} from './cards.js';
import {dimensions, element, facts, fill, quantity, state} from './dom.js';
import {BLUE, viewer} from './viewer.js';

/** @param {any} part */
function description(part) {
	return facts([
		['Size', part.size && dimensions(part.size, 'millimeter')],
		['Unit', part.unit || 'not stated in the file'],
		['Volume', part.volume === null ? 'none: the surface is open'
			: quantity(part.volume, part.unit, '³')],
		['Area', quantity(part.area, part.unit, '²')],
		['Triangles', quantity(part.triangles)],
		['Label', part.label],
		['Path', part.path],
		['Folder', part.folder],
		['Row', String(part.id)],
		['File', part.missing && 'deleted'],
		['Last load', part.error],
	]);
}

/** @param {any[]} bodies the first few @param {string | null} unit */
function bodyList(bodies, unit) {
	const total = bodies.length ? bodies[0].total : 0;

	return total < 2 ? [facts([['Bodies', String(total)]])] : [
		facts([['Bodies', quantity(total) + (total > bodies.length ? `; the first ${bodies.length}:` : '')]]),
		element('ul', {class: 'bodies'}, ...bodies.map(body =>
			element('li', {}, inlinePicture(body.picture), dimensions(body.size, unit)))),
	];
}

/** @param {number} id @param {string} first the mode @param {AbortSignal} leaving */
function nearestParts(id, first, leaving) {
	const place = element('div');
	/** @param {string} mode */
	const search = mode => fill(place, leaving, 'Searching', async signal =>
		[results(await rows('nearest', {id, mode}, signal), mode, id)]);

	search(first);
	return element('section', {},
		element('div', {class: 'heading'}, element('h2', {}, 'Nearest parts'), modeSwitcher(first, mode => {
			remember({mode});
			search(mode);
		})), place);
}

/** @param {import('./api.js').Screen} screen */
export function partScreen({main, ids: [id], settings, leaving}) {
	fill(main, leaving, 'Loading the part', async signal => {
		const [part] = await rows('part', {id}, signal);

		if (!part)
			return [state('empty', 'There is no such part', element('a', {href: '#/parts'}, 'See all parts'))];

		const stage = element('div', {class: 'stage'}), bodies = element('div');

		document.title = `${fileName(part.path)} · pgshape`;
		fill(stage, leaving, 'Loading the mesh', async signal => {
			const stl = await (await request('mesh', {id}, signal)).arrayBuffer();

			return viewer([{stl, colour: BLUE}], part.up, thumbnail(part), leaving);
		});
		fill(bodies, leaving, 'Counting bodies', async signal =>
			bodyList(await rows('bodies', {id}, signal), part.unit));
		return [
			element('h1', {}, fileName(part.path)),
			element('div', {class: 'split'}, stage, element('aside', {}, description(part), bodies)),
			nearestParts(part.id, modeOf(settings.mode), leaving),
		];
	});
}
