/* Draws meshes with WebGL: flat-shaded, in parallel projection, about the origin. */
import {cornersOf, creasesOf} from './facets.js';

/**
 * @typedef {object} Layer Those after the first lie over it, and show faintly where it hides them.
 * @property {ArrayBuffer} stl a binary STL file
 * @property {number[]} colour red, green and blue, up to 255
 * @property {string} [name]
 * @property {boolean} [hidden]
 *
 * @typedef {{azimuth: number, elevation: number, zoom: number, x: number, y: number}} Camera
 */

const HIDDEN_OPACITY = 0.3;
const EDGE_COLOUR = [0.05, 0.1, 0.2, 0.6];

/* The share of the shorter side that the bounding ball takes. */
const FILL = 0.96;

const VERTEX_SHADER = `
	attribute vec3 position, normal;
	uniform mat3 turn;
	uniform vec3 shift, stretch;
	varying vec3 facing;
	void main() {
		facing = turn * normal;
		gl_Position = vec4((turn * position + shift) * stretch, 1.0);
	}`;

/* Both sides of a face are lit, since files disagree on which is outside. */
const FRAGMENT_SHADER = `
	precision mediump float;
	uniform vec4 colour;
	varying vec3 facing;
	void main() {
		vec3 n = facing.z < 0.0 ? -facing : facing;
		float key = max(dot(n, normalize(vec3(-0.4, 0.7, 0.6))), 0.0);
		gl_FragColor = vec4(colour.rgb * (0.34 + 0.54 * key + 0.22 * n.z), 1.0) * colour.a;
	}`;

/** @param {WebGLRenderingContext} gl */
function linkProgram(gl) {
	const program = /** @type {WebGLProgram} */ (gl.createProgram());

	[VERTEX_SHADER, FRAGMENT_SHADER].forEach((source, i) => {
		const shader = /** @type {WebGLShader} */ (gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));

		gl.shaderSource(shader, source);
		gl.compileShader(shader);
		gl.attachShader(program, shader);
	});
	gl.bindAttribLocation(program, 0, 'position');
	gl.bindAttribLocation(program, 1, 'normal');
	gl.linkProgram(program);
	gl.useProgram(program);
	return program;
}

/**
 * By columns: where the mesh's x, y and z go on the screen.
 * @param {Camera} camera @param {string} up
 */
function rotation({azimuth, elevation}, up) {
	const [sinA, cosA, sinE, cosE] = [Math.sin(azimuth), Math.cos(azimuth), Math.sin(elevation), Math.cos(elevation)];
	const right = [cosA, -sinA * sinE, sinA * cosE], above = [0, cosE, sinE];
	const front = [-sinA, -cosA * sinE, cosA * cosE];

	return up === 'y' ? [...right, ...above, ...front] : [...right, ...front.map(value => -value), ...above];
}

/** @param {WebGLRenderingContext} gl @param {Float32Array} corners */
function upload(gl, corners) {
	const buffer = gl.createBuffer();

	gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
	gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW);
	return {buffer, count: corners.length / 6};
}

export class Scene {
	/** @param {WebGLRenderingContext} gl @param {Layer[]} layers @param {string} up 'y' or 'z' */
	constructor(gl, layers, up) {
		this.gl = gl;
		this.up = up;
		this.program = linkProgram(gl);
		this.meshes = layers.map((layer, index) => {
			const {corners, radius} = cornersOf(layer.stl);
			const edges = index === 0 ? creasesOf(corners) : new Float32Array();

			return {layer, radius, facets: upload(gl, corners), edges: upload(gl, edges)};
		});
		for (const feature of [gl.DEPTH_TEST, gl.BLEND, gl.POLYGON_OFFSET_FILL])
			gl.enable(feature);
		gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
	}

	/** @param {number} primitive @param {ReturnType<typeof upload>} corners @param {number[]} colour */
	drawCorners(primitive, {buffer, count}, colour) {
		const {gl} = this;

		gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
		for (const attribute of [0, 1]) {
			gl.enableVertexAttribArray(attribute);
			gl.vertexAttribPointer(attribute, 3, gl.FLOAT, false, 24, 12 * attribute);
		}
		gl.uniform4fv(gl.getUniformLocation(this.program, 'colour'), colour);
		gl.drawArrays(primitive, 0, count);
	}

	/** @param {number} index @param {number} opacity */
	drawMesh(index, opacity) {
		const {gl} = this, {layer, facets, edges} = this.meshes[index];

		if (layer.hidden)
			return;

		/* Of two things in one place, an edge wins over its facets, and a later layer over an earlier. */
		gl.polygonOffset(1 - index / 4, 4 * (1 - index));
		this.drawCorners(gl.TRIANGLES, facets, [...layer.colour.map(value => value / 255), opacity]);
		this.drawCorners(gl.LINES, edges, EDGE_COLOUR);
	}

	/** @param {Camera} camera */
	draw(camera) {
		const {gl, program} = this, {width, height} = gl.canvas;
		const radius = Math.max(...this.meshes.map(mesh => mesh.radius));
		const scale = FILL * camera.zoom * Math.min(width, height) / radius;

		gl.viewport(0, 0, width, height);
		gl.uniformMatrix3fv(gl.getUniformLocation(program, 'turn'), false, rotation(camera, this.up));
		gl.uniform3f(gl.getUniformLocation(program, 'shift'), camera.x * radius, camera.y * radius, 0);
		gl.uniform3f(gl.getUniformLocation(program, 'stretch'), scale / width, scale / height, -FILL / radius);
		gl.depthMask(true);
		gl.depthFunc(gl.LEQUAL);
		gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
		this.meshes.forEach((_, index) => this.drawMesh(index, 1));
		gl.depthMask(false);
		gl.depthFunc(gl.GREATER);
		this.meshes.forEach((_, index) => index > 0 && this.drawMesh(index, HIDDEN_OPACITY));
	}

	/* A browser allows a page only a few contexts. */
	free() {
		const extension = this.gl.getExtension('WEBGL_lose_context');

		if (extension)
			extension.loseContext();
	}
}
