/* Elements and the words in them. Text only ever becomes text nodes, so no name can be markup. */

/** @typedef {Node | string | null | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
	const made = document.createElement(tag);

	for (const [name, value] of Object.entries(attributes))
		made.setAttribute(name, value);
	for (const child of children)
		if (child)
			made.append(child);
	return made;
}

/** @param {string} words @param {HTMLElement} control */
export function field(words, control) {
	return element('label', {class: 'field'}, element('span', {}, words), control);
}

/** @param {HTMLFormElement} form */
export function valuesOf(form) {
	return /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
}

/** @param {string} words @param {() => void} press */
export function button(words, press) {
	const made = element('button', {type: 'button'}, words);

	made.addEventListener('click', press);
	return made;
}

/**
 * Radio buttons in a row.
 * @param {string} title
 * @param {Record<string, string>} choices the words for each value
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function switcher(title, choices, chosen, choose) {
	const made = element('div', {class: 'switcher', role: 'radiogroup', 'aria-label': title});

	for (const [value, words] of Object.entries(choices)) {
		const input = element('input', {type: 'radio', name: title, value});

		input.checked = value === chosen;
		input.addEventListener('change', () => choose(value));
		made.append(element('label', {}, input, element('span', {}, words)));
	}
	return made;
}

/**
 * Leaves out those that have no value.
 * @param {[string, Child][]} pairs
 */
export function facts(pairs) {
	return element('dl', {class: 'facts'}, ...pairs.flatMap(([name, value]) =>
		value ? [element('dt', {}, name), element('dd', {}, value)] : []));
}

/** @param {'loading' | 'empty' | 'error'} kind @param {string} title @param {Child[]} more */
export function state(kind, title, ...more) {
	return element('div', {class: `state ${kind}`, role: kind === 'error' ? 'alert' : 'status'},
		element('strong', {}, title), ...more.map(child => child && element('p', {}, child)));
}

/** @param {unknown} error @param {() => void} retry */
export function errorState(error, retry) {
	return state('error', 'That did not work', error instanceof Error && error.message,
		button('Try again', retry));
}

/** @type {WeakMap<HTMLElement, AbortController>} */
const fillings = new WeakMap();

/**
 * Shows that a place is loading, and then what `make` gives, or its error. Filling the place again
 * or leaving the screen aborts the request, and with it the server's query.
 * @param {HTMLElement} place
 * @param {AbortSignal} leaving
 * @param {string} waiting
 * @param {(signal: AbortSignal) => Promise<Node[]>} make
 */
export async function fill(place, leaving, waiting, make) {
	const earlier = fillings.get(place), filling = new AbortController();

	if (earlier)
		earlier.abort();
	fillings.set(place, filling);
	leaving.addEventListener('abort', () => filling.abort(), {signal: filling.signal});
	place.replaceChildren(state('loading', waiting));

	const made = await make(filling.signal)
		.catch(error => [errorState(error, () => fill(place, leaving, waiting, make))]);

	if (!filling.signal.aborted)
		place.replaceChildren(...made);
}

const SYMBOLS = new Map([['micron', 'µm'], ['millimeter', 'mm'], ['centimeter', 'cm'],
	['meter', 'm'], ['inch', 'in'], ['foot', 'ft']]);

/**
 * To four digits, or to the whole number.
 * @param {number} value @param {string | null} [unit]
 */
export function quantity(value, unit, power = '') {
	const digits = Math.abs(value) < 1000 ? {maximumSignificantDigits: 4} : {maximumFractionDigits: 0};

	return value.toLocaleString('en', digits) + (unit ? `\u00a0${SYMBOLS.get(unit) || `(${unit})`}${power}` : '');
}

/** @param {number[]} sides @param {string | null} unit */
export function dimensions(sides, unit) {
	return sides.map((side, i) => quantity(side < 100 ? Number(side.toPrecision(3)) : Math.round(side),
		i === sides.length - 1 ? unit : null)).join(' × ');
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
	return `${quantity(count)} ${noun}${count === 1 ? '' : 's'}`;
}
