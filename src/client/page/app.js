/* Shows the screen that the address names, as in #/part/12?mode=size. */
import {rows} from './api.js';
import {compareScreen} from './compare.js';
import {state} from './dom.js';
import {duplicatesScreen} from './duplicates.js';
import {failuresScreen} from './failures.js';
import {gridScreen} from './grid.js';
import {partScreen} from './part.js';
import {searchBy, searchScreen} from './search.js';

/** @type {Map<string, {title: string, tab: string, show: (screen: import('./api.js').Screen) => void}>} */
const SCREENS = new Map([
	['parts', {title: 'Parts', tab: 'parts', show: gridScreen}],
	['part', {title: 'Part', tab: 'parts', show: partScreen}],
	['search', {title: 'Search', tab: 'search', show: searchScreen}],
	['duplicates', {title: 'Duplicates', tab: 'duplicates', show: duplicatesScreen}],
	['compare', {title: 'Compare', tab: 'duplicates', show: compareScreen}],
	['failures', {title: 'Failed files', tab: 'failures', show: failuresScreen}],
]);

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
let visit = new AbortController();

function route() {
	const [path, query] = (location.hash.slice(2) || 'parts').split('?');
	const [name, ...ids] = path.split('/');
	const screen = SCREENS.get(name);

	visit.abort();
	visit = new AbortController();
	document.title = `${screen ? screen.title : 'Not found'} · pgshape`;
	for (const link of document.querySelectorAll('nav a'))
		link.setAttribute('aria-current',
			screen && link.getAttribute('href') === `#/${screen.tab}` ? 'page' : 'false');
	main.replaceChildren();
	main.focus({preventScroll: true});
	scrollTo(0, 0);
	if (screen)
		screen.show({main, ids, settings: Object.fromEntries(new URLSearchParams(query)), leaving: visit.signal});
	else
		main.append(state('empty', 'There is no such screen'));
}

/* A file may be dropped on any screen. */
addEventListener('dragover', event => event.preventDefault());
addEventListener('drop', event => {
	event.preventDefault();
	if (!event.dataTransfer || event.dataTransfer.files.length === 0)
		return;
	searchBy(event.dataTransfer.files[0]);
	if (location.hash.startsWith('#/search'))
		route();
	else
		location.hash = '#/search';
});

history.scrollRestoration = 'manual';
addEventListener('hashchange', route);
route();

/* If this fails, so does the screen, which then says why. */
rows('catalog', {}).then(([catalog]) => {
	/** @type {HTMLElement} */ (document.getElementById('catalog')).textContent = catalog.name;
}, () => {});
