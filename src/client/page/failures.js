/* The screen of files that could not be loaded. */
import {address, rows} from './api.js';
import {counted, element, fill, state} from './dom.js';

/** @param {any} file */
function tableRow(file) {
	return element('tr', {},
		element('td', {title: file.folder},
			file.has_mesh ? element('a', {href: `#/part/${file.id}`}, file.path) : file.path),
		element('td', {}, file.error,
			file.has_mesh && element('p', {class: 'note'}, 'The catalog has a mesh of it.')));
}

/** @param {import('./api.js').Screen} screen */
export function failuresScreen({main, settings, leaving}) {
	const place = element('div'), offset = Number(settings.offset) || 0;

	main.append(element('h1', {}, 'Failed files'), place);
	fill(place, leaving, 'Looking for failures', async signal => {
		const files = await rows('failures', {offset}, signal), end = offset + files.length;

		if (files.length === 0)
			return [state('empty', offset ? 'No more failures' : 'No file has failed')];
		return [
			element('p', {class: 'note'}, `${counted(files[0].total, 'file')}. ` +
				'A load tries each again when it changes, or with --retry.'),
			element('table', {class: 'failures'},
				element('tr', {}, element('th', {}, 'File'), element('th', {}, 'Reason')), ...files.map(tableRow)),
			element('p', {}, end < files[0].total &&
				element('a', {href: address('#/failures', {offset: end})}, 'Next')),
		];
	});
}
