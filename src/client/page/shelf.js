/* A grid of any number of cards, of which only those near the window exist. */
import {card} from './cards.js';
import {element} from './dom.js';

/** @typedef {import('./api.js').Part} Part */

/* As the query "parts" gives them. */
const PAGE_ROWS = 60;

/* Rows of cards beyond each edge of the window, so that the Tab key finds a next one. */
const SPARE_ROWS = 1;

/* While the scroll bar is dragged, pages that only fly past are not asked for. */
const SCROLL_PAUSE_MS = 50;

export class Shelf {
	/** @param {AbortSignal} leaving @param {(error: unknown) => void} failed */
	constructor(leaving, failed) {
		this.cards = element('div', {class: 'cards'});
		this.element = element('div', {class: 'shelf'}, this.cards);
		this.failed = failed;
		this.signal = leaving;
		this.count = 0;
		this.columns = 1;
		this.timer = 0;
		/** @type {(offset: number) => Promise<Part[]>} */
		this.fetchPage = async () => [];
		/** @type {Map<number, Part[] | null>} null while it is on its way */
		this.pages = new Map();
		/** @type {Map<string, HTMLElement>} by the row's id and version */
		this.shown = new Map();
		for (const event of ['scroll', 'resize'])
			addEventListener(event, () => this.draw(SCROLL_PAUSE_MS), {signal: leaving});
		this.element.addEventListener('keydown', event => this.moveFocus(event));
	}

	/**
	 * The cards that are there stay until the new ones have come.
	 * @param {number} count @param {(offset: number) => Promise<Part[]>} fetchPage @param {AbortSignal} signal
	 */
	show(count, fetchPage, signal) {
		Object.assign(this, {count, fetchPage, signal, pages: new Map()});
		this.draw(0);
	}

	/** @param {number} page */
	load(page) {
		const {pages, signal} = this;

		pages.set(page, null);
		this.fetchPage(page * PAGE_ROWS).then(parts => {
			pages.set(page, parts);
			this.draw(0);
		}, error => signal.aborted || this.failed(error));
	}

	/**
	 * The style sheet decides the columns and the height of a row.
	 * @param {number} pause before a request
	 */
	draw(pause) {
		const style = getComputedStyle(this.cards);
		const pitch = parseFloat(style.gridAutoRows) + parseFloat(style.rowGap);
		const columns = this.columns = style.gridTemplateColumns.split(' ').length;

		this.element.style.height = `${Math.ceil(this.count / columns) * pitch}px`;

		const above = -this.element.getBoundingClientRect().top;
		const firstRow = Math.max(0, Math.floor(above / pitch) - SPARE_ROWS), first = firstRow * columns;
		const end = Math.min(this.count, (Math.ceil((above + innerHeight) / pitch) + SPARE_ROWS) * columns);
		const firstPage = Math.floor(first / PAGE_ROWS);
		const needed = Array.from({length: Math.ceil(end / PAGE_ROWS) - firstPage}, (_, i) => firstPage + i);

		clearTimeout(this.timer);
		this.timer = setTimeout(() => needed.forEach(page => this.pages.has(page) || this.load(page)), pause);
		if (needed.some(page => !this.pages.get(page)))
			return;
		this.cards.style.top = `${firstRow * pitch}px`;
		this.place(needed.flatMap(page => this.pages.get(page) || [])
			.slice(first - firstPage * PAGE_ROWS, end - firstPage * PAGE_ROWS));
	}

	/**
	 * A card that stays is not moved, and so keeps its picture and the focus.
	 * @param {Part[]} parts
	 */
	place(parts) {
		const before = this.shown;

		this.shown = new Map(parts.map(part => {
			const key = `${part.id} ${part.version}`;

			return [key, before.get(key) || card(part)];
		}));
		for (const [key, gone] of before)
			if (!this.shown.has(key)) {
				gone.querySelectorAll('img').forEach(picture => picture.removeAttribute('src'));
				gone.remove();
			}
		[...this.shown.values()].forEach((next, i) => {
			if (this.cards.children[i] !== next)
				this.cards.insertBefore(next, this.cards.children[i]);
		});
	}

	/** @param {KeyboardEvent} event */
	moveFocus(event) {
		/** @type {Record<string, number>} */
		const steps = {ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.columns, ArrowDown: this.columns};
		const cards = [...this.shown.values()];
		const next = cards[cards.findIndex(shown => shown === event.target) + steps[event.key]];

		if (next && !event.altKey) {
			event.preventDefault();
			next.focus();
		}
	}
}
