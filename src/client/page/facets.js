/* What WebGL needs of a mesh. A corner is six numbers: its position, and its facet's normal. */

const STL_HEADER_BYTES = 84, STL_FACET_BYTES = 50;

/* Facets that meet at more than 35 degrees make an edge; those of a round hole meet at less. */
const CREASE_COSINE = Math.cos(35 * Math.PI / 180);

/* Finding the edges of more would keep the user waiting, and such meshes are mostly scans. */
const MAX_FACETS_WITH_EDGES = 200000;

/** @param {ArrayBuffer} stl a binary STL file */
export function cornersOf(stl) {
	const file = new DataView(stl), facets = file.getUint32(STL_HEADER_BYTES - 4, true);
	const corners = new Float32Array(18 * facets);
	let radius = 0;

	for (let corner = 0; corner < 3 * facets; corner++) {
		const facet = STL_HEADER_BYTES + STL_FACET_BYTES * Math.floor(corner / 3), at = 6 * corner;

		for (let axis = 0; axis < 3; axis++) {
			corners[at + axis] = file.getFloat32(facet + 12 * (1 + corner % 3) + 4 * axis, true);
			corners[at + 3 + axis] = file.getFloat32(facet + 4 * axis, true);
		}
		radius = Math.max(radius, Math.hypot(corners[at], corners[at + 1], corners[at + 2]));
	}
	return {corners, radius};
}

/**
 * The two corners of each sharp edge.
 * @param {Float32Array} corners
 */
export function creasesOf(corners) {
	const count = corners.length > 18 * MAX_FACETS_WITH_EDGES ? 0 : corners.length / 6;
	const bits = new Int32Array(corners.buffer);
	/** @type {Map<string, number>} the first corner at each position */
	const vertices = new Map();
	/** @type {Map<number, number>} a corner of the first facet on each edge */
	const edges = new Map();
	/** @type {number[]} */
	const creases = [];
	/** @param {number} a @param {number} b */
	const cosine = (a, b) => [3, 4, 5].reduce((sum, i) => sum + corners[6 * a + i] * corners[6 * b + i], 0);
	const vertexOf = Int32Array.from({length: count}, (_, corner) => {
		const position = `${bits[6 * corner]} ${bits[6 * corner + 1]} ${bits[6 * corner + 2]}`;

		if (!vertices.has(position))
			vertices.set(position, corner);
		return Number(vertices.get(position));
	});

	for (let corner = 0; corner < count; corner++) {
		const a = vertexOf[corner], b = vertexOf[corner % 3 === 2 ? corner - 2 : corner + 1];
		const edge = Math.min(a, b) * count + Math.max(a, b), other = edges.get(edge);

		if (other === undefined)
			edges.set(edge, corner);
		else if (cosine(corner, other) < CREASE_COSINE)
			creases.push(...corners.subarray(6 * a, 6 * a + 6), ...corners.subarray(6 * b, 6 * b + 6));
	}
	return Float32Array.from(creases);
}
