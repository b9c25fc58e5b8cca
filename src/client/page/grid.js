/* The screen of all parts: a filter, and a grid that follows a load as it goes. */
import {remember, rows} from './api.js';
import {counted, element, errorState, field, quantity, state, valuesOf} from './dom.js';
import {Shelf} from './shelf.js';

/* Counting more than this waits until the user scrolls, so a large catalog opens as fast as a small. */
const FIRST_COUNT = 1000;
const TYPING_PAUSE_MS = 200;
const POLL_MS = 2000;

/** @param {Record<string, string>} settings @param {AbortSignal} leaving */
function filterForm(settings, leaving) {
	/** @param {string} name @param {Record<string, string>} attributes */
	const input = (name, attributes) =>
		element('input', {name, value: settings[name] || '', autocomplete: 'off', ...attributes});
	const length = {type: 'number', min: '0', step: 'any', placeholder: 'any'};
	const label = input('label', {list: 'labels', placeholder: 'any'});
	const labels = element('datalist', {id: 'labels'});

	label.addEventListener('focus', () => rows('labels', {}, leaving).then(found =>
		labels.append(...found.map(row => element('option', {value: row.label}))), () => {}), {once: true});
	return element('form', {class: 'filter', role: 'search'},
		field('Name', input('name', {type: 'search', placeholder: 'Words in the path'})),
		field('Label', label), labels,
		field('Longest side from, mm', input('least', length)), field('to, mm', input('most', length)));
}

/** @param {import('./api.js').Screen} screen */
export function gridScreen({main, settings, leaving}) {
	const form = filterForm(settings, leaving);
	const total = element('span', {class: 'total', role: 'status'}), message = element('div');
	const shelf = new Shelf(leaving, failed);
	let filter = valuesOf(form), asking = new AbortController(), countsAll = Boolean(history.state), typing = 0;

	/** @param {unknown} error */
	function failed(error) {
		message.replaceChildren(errorState(error, refresh));
	}

	async function refresh() {
		asking.abort();

		const {signal} = asking = new AbortController();

		try {
			const [{count}] = await rows('count', {...filter, limit: countsAll ? '' : FIRST_COUNT + 1}, signal);

			total.textContent = !countsAll && count > FIRST_COUNT ? `${quantity(FIRST_COUNT)}+ parts`
				: counted(count, 'part');
			message.replaceChildren(count > 0 ? ''
				: Object.values(filter).some(Boolean) ? state('empty', 'No part passes this filter')
					: state('empty', 'No parts yet', 'They appear here as "pgshape load" brings them in.'));
			shelf.show(count, offset => rows('parts', {...filter, offset}, signal), signal);
		} catch (error) {
			if (!signal.aborted)
				failed(error);
		}
	}

	function applyFilter() {
		filter = valuesOf(form);
		remember(filter);
		return refresh();
	}

	/** @param {string} [before] the catalog's state at the last look */
	async function watch(before) {
		const now = document.hidden ? before
			: await rows('catalog', {}, leaving).then(([catalog]) => catalog.state, () => before);
		const changed = before !== undefined && now !== before;

		if (leaving.aborted)
			return;
		total.classList.toggle('growing', changed);
		if (changed)
			await refresh();
		setTimeout(watch, POLL_MS, now);
	}

	form.addEventListener('submit', event => event.preventDefault());
	form.addEventListener('input', () => {
		clearTimeout(typing);
		typing = setTimeout(applyFilter, TYPING_PAUSE_MS);
	});
	addEventListener('scroll', () => {
		if (!countsAll) {
			countsAll = true;
			refresh();
		}
	}, {signal: leaving});
	leaving.addEventListener('abort', () => {
		clearTimeout(typing);
		asking.abort();
	});

	/* The way back from a part leads to the same place. */
	shelf.element.addEventListener('click', () => history.replaceState({top: scrollY}, ''));
	form.append(total);
	message.append(state('loading', 'Loading parts'));
	main.append(element('h1', {class: 'unseen'}, 'Parts'), form, message, shelf.element);
	applyFilter().then(() => history.state && scrollTo(0, history.state.top));
	watch();
}
