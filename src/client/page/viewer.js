/* A picture of meshes that can be turned, moved and zoomed, by mouse, touch or keys. */
import {button, element} from './dom.js';
import {Scene} from './scene.js';

export const GREY = [200, 204, 210], BLUE = [135, 170, 218], GREEN = [30, 175, 90], RED = [230, 60, 50];

const RADIANS_PER_PIXEL = 0.008;
const KEY_PIXELS = 24;
const ZOOM_STEP = 1.2, MIN_ZOOM = 0.2, MAX_ZOOM = 200;
const WHEEL_PIXELS_PER_STEP = 100;

/**
 * As the thumbnails are seen.
 * @returns {import('./scene.js').Camera}
 */
function startingCamera() {
	return {azimuth: Math.PI / 5, elevation: Math.PI / 6, zoom: 1, x: 0, y: 0};
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
	return Math.min(Math.max(value, least), most);
}

/** @param {import('./scene.js').Layer} layer @param {() => void} redraw */
function legendEntry(layer, redraw) {
	const box = element('input', {type: 'checkbox'});

	box.checked = !layer.hidden;
	box.style.accentColor = `rgb(${layer.colour})`;
	box.addEventListener('change', () => {
		layer.hidden = !box.checked;
		redraw();
	});
	return element('label', {}, box, layer.name || '');
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(x: number, y: number, moves: boolean) => void} drag
 * @param {(steps: number) => void} zoom
 */
function listen(canvas, drag, zoom) {
	/** @type {Record<string, [number, number]>} */
	const arrows = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
	/** @type {Record<string, number>} */
	const zooms = {'+': 1, '=': 1, '-': -1};
	let last = {clientX: 0, clientY: 0};

	canvas.addEventListener('pointerdown', event => {
		canvas.setPointerCapture(event.pointerId);
		last = event.isPrimary ? event : last;
	});
	canvas.addEventListener('pointermove', event => {
		if (!event.isPrimary || !canvas.hasPointerCapture(event.pointerId))
			return;
		drag(event.clientX - last.clientX, event.clientY - last.clientY, event.shiftKey || event.buttons > 1);
		last = event;
	});
	canvas.addEventListener('contextmenu', event => event.preventDefault());
	canvas.addEventListener('wheel', event => {
		event.preventDefault();
		zoom(-event.deltaY / WHEEL_PIXELS_PER_STEP);
	}, {passive: false});
	canvas.addEventListener('keydown', event => {
		const arrow = arrows[event.key];

		if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || zooms[event.key]))
			return;
		event.preventDefault();
		if (arrow)
			drag(arrow[0] * KEY_PIXELS, arrow[1] * KEY_PIXELS, event.shiftKey);
		else
			zoom(zooms[event.key]);
	});
}

/**
 * @param {import('./scene.js').Layer[]} layers
 * @param {string} up the axis
 * @param {HTMLElement} still what to show in a browser with no WebGL
 * @param {AbortSignal} leaving
 * @returns {HTMLElement[]}
 */
export function viewer(layers, up, still, leaving) {
	const hint = 'Drag or use the arrow keys to turn it; with Shift, to move it';
	const canvas = element('canvas', {tabindex: '0', role: 'img', 'aria-label': `The part. ${hint}`});
	const gl = canvas.getContext('webgl');

	if (!gl)
		return [still, element('p', {class: 'hint'}, 'This browser has no WebGL, so the part cannot be turned')];

	const scene = new Scene(gl, layers, up), resizing = new ResizeObserver(redraw);
	let camera = startingCamera(), frame = 0;

	function redraw() {
		cancelAnimationFrame(frame);
		frame = requestAnimationFrame(() => {
			canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
			canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
			scene.draw(camera);
		});
	}

	/** @param {number} x @param {number} y @param {boolean} moves rather than turns */
	function drag(x, y, moves) {
		const pixel = 2 / Math.min(canvas.clientWidth, canvas.clientHeight) / camera.zoom;

		if (moves) {
			camera.x += x * pixel;
			camera.y -= y * pixel;
		} else {
			camera.azimuth -= x * RADIANS_PER_PIXEL;
			camera.elevation = clamp(camera.elevation + y * RADIANS_PER_PIXEL, -Math.PI / 2, Math.PI / 2);
		}
		redraw();
	}

	/** @param {number} steps */
	function zoom(steps) {
		camera.zoom = clamp(camera.zoom * ZOOM_STEP ** steps, MIN_ZOOM, MAX_ZOOM);
		redraw();
	}

	listen(canvas, drag, zoom);
	resizing.observe(canvas);
	leaving.addEventListener('abort', () => {
		resizing.disconnect();
		scene.free();
	});
	return [
		canvas,
		element('div', {class: 'legend'},
			...layers.filter(layer => layer.name).map(layer => legendEntry(layer, redraw))),
		element('div', {class: 'tools'}, button('Zoom in', () => zoom(1)), button('Zoom out', () => zoom(-1)),
			button('Reset', () => {
				camera = startingCamera();
				redraw();
			})),
		element('p', {class: 'hint'}, hint),
	];
}
