/* Requests to "pgshape serve", and the page's own addresses. page.sql has the query behind each. */

/**
 * @typedef {Record<string, string | number>} Values
 *
 * @typedef {object} Part
 * @property {number} id
 * @property {string} path
 * @property {string | null} label
 * @property {number[] | null} size in millimetres
 * @property {string} version changes with what its card shows, so that its picture can be cached
 *
 * @typedef {object} Screen what the router gives to a screen
 * @property {HTMLElement} main
 * @property {string[]} ids the parts of the address after the screen's name
 * @property {Record<string, string>} settings what follows its question mark
 * @property {AbortSignal} leaving
 */

/** @param {string} path @param {Values} values */
export function address(path, values = {}) {
	const given = Object.entries(values).filter(([, value]) => value !== '');

	return path + (given.length ? '?' : '') +
		new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
}

/**
 * Puts a screen's settings into its address, with no new entry in the history.
 * @param {Values} values
 */
export function remember(values) {
	history.replaceState(history.state, '', address(location.hash.split('?')[0] || '#/parts', values));
}

/** @param {string} name @param {Values} values @param {AbortSignal} [signal] @param {Blob} [body] */
export async function request(name, values, signal, body) {
	const response = await fetch(address(`api/${name}`, values), {method: body ? 'POST' : 'GET', body, signal})
		.catch(() => {
			throw new Error('There is no answer. Is "pgshape serve" still running?');
		});

	if (!response.ok)
		throw new Error(await response.text());
	return response;
}

/**
 * @param {string} name @param {Values} values @param {AbortSignal} [signal]
 * @returns {Promise<any[]>}
 */
export async function rows(name, values, signal) {
	return (await request(name, values, signal)).json();
}
