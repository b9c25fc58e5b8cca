/* The screen that searches by a file. */
import {remember, request} from './api.js';
import {inlinePicture, modeOf, modeSwitcher, results} from './cards.js';
import {element, field, fill, valuesOf} from './dom.js';

/* As in serve.c. A browser that is refused in the middle of an upload does not tell why. */
const MAX_UPLOAD_MB = 256;

/** @type {Record<string, string>} */
const KINDS = {mesh: 'Mesh', cloud: 'Point cloud', depth: 'Depth image'};

/** @type {File | null} It stays while the user looks at a result. */
let file = null;

/** @param {File} chosen */
export function searchBy(chosen) {
	file = chosen;
}

/** @param {Record<string, string>} settings */
function readingForm(settings) {
	const unit = element('select', {name: 'unit'}, ...['', 'mm', 'cm', 'm', 'in'].map(value =>
		element('option', {value}, value || 'not stated')));
	/** @param {string} name @param {string} placeholder */
	const number = (name, placeholder) =>
		element('input', {name, placeholder, type: 'number', min: '0', step: 'any', value: settings[name] || ''});

	unit.value = settings.unit || '';
	return element('form', {class: 'reading'}, field('Unit, if the file has none', unit),
		field('Depth: focal length, pixels', number('fx', 'not stated')),
		field('Depth: values per metre', number('scale', 'as usual')));
}

/** @param {import('./api.js').Screen} screen */
export function searchScreen({main, settings, leaving}) {
	const chooser = element('input', {type: 'file', class: 'unseen'});
	const query = element('div', {}, element('strong', {}, 'Drop a file here, or choose one'),
		element('span', {}, 'A mesh, a STEP file, a point cloud or a depth image'));
	const form = readingForm(settings), place = element('div');
	let mode = modeOf(settings.mode);

	/** @param {File} sent @param {HTMLElement} [picture] @param {string} [kind] */
	function showQuery(sent, picture, kind) {
		query.replaceChildren(picture || '', element('strong', {}, sent.name),
			element('span', {}, `${kind ? `${KINDS[kind]}. ` : ''}Drop or choose another file`));
	}

	function search() {
		const values = {...valuesOf(form), mode};
		const sent = file;

		remember(values);
		if (!sent)
			return;
		fill(place, leaving, 'Searching', async signal => {
			showQuery(sent);
			if (sent.size > MAX_UPLOAD_MB * 2 ** 20)
				throw new Error(`The file is larger than ${MAX_UPLOAD_MB} MB. "pgshape search" takes larger ones.`);

			const answer = await (await request('search', {...values, name: sent.name}, signal, sent)).json();

			showQuery(sent, inlinePicture(answer.picture), answer.kind);
			return [results(answer.rows, mode)];
		});
	}

	chooser.addEventListener('change', () => {
		file = chooser.files && chooser.files[0] || file;
		chooser.value = '';
		search();
	});
	form.addEventListener('submit', event => event.preventDefault());
	form.addEventListener('change', search);
	main.append(element('h1', {}, 'Search by a file'),
		element('div', {class: 'split'}, element('label', {class: 'drop'}, chooser, query), element('aside', {}, form)),
		element('div', {class: 'heading'}, element('h2', {}, 'Nearest parts'), modeSwitcher(mode, chosen => {
			mode = chosen;
			search();
		})), place);
	place.append(element('p', {class: 'note'}, 'They appear here once there is a file. It is not stored.'));
	search();
}
