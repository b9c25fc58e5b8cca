/* The measures of blocks and tetrahedra on a small grid, which touch and overlap in every way. */
#include <stdlib.h>

#include "base/standalone.h"
#include "geometry/tight_box.h"
#include "mesh/bodies.h"
#include "mesh/builder.h"
#include "mesh/strays.h"
#include "mesh/volume.h"
#include "render/thicken.h"

#define PIECE_BYTES 6
#define MAX_PIECES 24

static void
add_face(MeshBuilder *builder, uint32_t first, const uint8_t *corners, int count)
{
	Face face = {0};

	for (int k = 0; k < count; k++)
		builder_corner(builder, &face, first + corners[k]);
}

/* The bytes are four grid points, a power of two, and flags for the kind and a missing face. */
static void
add_piece(MeshBuilder *builder, const uint8_t bytes[PIECE_BYTES])
{
	static const uint8_t quads[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
										{2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
	static const uint8_t triangles[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
	uint32_t first = (uint32_t) builder->vertex_count;
	bool block = bytes[5] & 1;

	for (int corner = 0; corner < (block ? 8 : 4); corner++)
	{
		double *vertex = builder_vertex(builder);

		for (int axis = 0; axis < 3; axis++)
			vertex[axis] = ldexp(bytes[block ? corner >> axis & 1 : corner] >> 2 * axis & 3,
								 bytes[5] & 2 ? (int8_t) bytes[4] * 3 / 4 - 40 : 0);
	}
	for (int face = bytes[5] >= 240; face < (block ? 6 : 4); face++)
		add_face(builder, first, block ? quads[face] : triangles[face], block ? 4 : 3);
}

static void
require(bool holds)
{
	if (!holds)
		abort();
}

static void
measure(void *arg)
{
	const Bytes *input = arg;
	MeshBuilder builder = {0};
	MassProperties solid;
	double sides[3];

	for (size_t i = 0; i < MIN(input->size / PIECE_BYTES, MAX_PIECES); i++)
		add_piece(&builder, input->data + i * PIECE_BYTES);

	Mesh mesh = builder_finish(&builder, "pieces");
	Bodies bodies = mesh_bodies(&mesh);

	require(isfinite(mesh_volume(&mesh)) == mesh_is_closed(&mesh));
	require(!mesh_mass_properties(&mesh, &solid) || solid.volume > 0);
	for (uint32_t b = 0; b < bodies.count; b++)
	{
		Mesh body = body_mesh(&bodies, b);

		require(mesh_decode(mesh_encode(&body)).triangle_count > 0);
	}

	Mesh shape = mesh_without_strays(&mesh);

	require(shape.triangle_count > 0 && mesh_thickened(&shape).triangle_count > 0);
	if (input->size % 8 > 0)
		return;
	tight_box_sides(mesh.vertices, mesh.vertex_count, sides);
	require(isfinite(sides[0]) && sides[0] >= sides[1] && sides[1] >= sides[2] && sides[2] >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	attempt(measure, &(Bytes){data, size}, &(Failure){0});
	standalone_reset();
	return 0;
}
