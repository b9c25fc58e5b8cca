#include "importer/cad/pieces.h"

#include "importer/common/scene.h"
#include "mesh/affine.h"
#include "mesh/nesting.h"
#include "mesh/weld.h"

#define BOX_MARGIN 0.02 /* of the diagonal */

static Vec3
corner_of(const MeshBuilder *builder, size_t corner)
{
	const double *xyz = builder->vertices + 3 * (size_t) builder->triangles[corner];

	return vec3(xyz[0], xyz[1], xyz[2]);
}

double
builder_area(const MeshBuilder *builder)
{
	double area = 0;

	for (size_t i = 0; i < 3 * builder->triangle_count; i += 3)
		area +=
			vec3_length(triangle_normal(&(Mat3){
				{corner_of(builder, i), corner_of(builder, i + 1), corner_of(builder, i + 2)}})) /
			2;
	return area;
}

bool
lies_in_box_of(const MeshBuilder *inner, const MeshBuilder *outer)
{
	double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};

	for (size_t i = 0; i < 3 * outer->vertex_count; i++)
	{
		low[i % 3] = fmin(low[i % 3], outer->vertices[i]);
		high[i % 3] = fmax(high[i % 3], outer->vertices[i]);
	}

	double margin =
		BOX_MARGIN * vec3_length(vec3(high[0] - low[0], high[1] - low[1], high[2] - low[2]));

	for (size_t i = 0; i < 3 * inner->vertex_count; i++)
		if (inner->vertices[i] < low[i % 3] - margin || inner->vertices[i] > high[i % 3] + margin)
			return false;
	return outer->vertex_count > 0;
}

/* Triangles at a pole or an apex have two corners at one point, and are left out. */
static MeshBuilder
welded_copy(const MeshBuilder *piece)
{
	ScratchMark mark = scratch_mark();
	uint32_t *numbers = scratch_alloc(piece->vertex_count, sizeof(uint32_t));
	MeshBuilder welded = {0};

	builder_reserve(&welded, piece->vertex_count, piece->triangle_count);

	Welder welder = welder_open(&welded);

	for (size_t i = 0; i < piece->vertex_count; i += WELD_BATCH)
		weld(&welder, piece->vertices + 3 * i, MIN(piece->vertex_count - i, WELD_BATCH),
			 numbers + i);
	for (size_t i = 0; i < 3 * piece->triangle_count; i += 3)
	{
		const uint32_t *corner = piece->triangles + i;
		uint32_t a = numbers[corner[0]], b = numbers[corner[1]], c = numbers[corner[2]];

		if (a != b && b != c && c != a)
			builder_triangle(&welded, a, b, c);
	}
	scratch_release(mark);
	return welded;
}

/* Neither the file nor the kernel can be trusted on which shells are cavities, or inside out. */
static bool
turn_outwards(MeshBuilder *piece)
{
	ScratchMark mark = scratch_mark();
	Mesh mesh = mesh_from_arrays(piece->vertices, piece->vertex_count, piece->triangles,
								 piece->triangle_count);
	Shells shells = find_shells(&mesh);
	const Role *roles = shells.closed ? nest_shells(&shells) : NULL;

	for (size_t i = 0; roles && i < shells.surface.triangle_count; i++)
		if ((roles[shells.shell[i]].sign < 0) != shells.flipped[i])
		{
			uint32_t *corners = piece->triangles + 3 * (size_t) shells.surface.source[i];
			uint32_t second = corners[1];

			corners[1] = corners[2];
			corners[2] = second;
		}
	scratch_release(mark);
	mem_free(mesh.vertices);
	mem_free(mesh.triangles);
	return shells.closed;
}

bool
add_welded(MeshBuilder *part, MeshBuilder *piece, double scale)
{
	MeshBuilder welded = welded_copy(piece);
	Affine scaling = affine_scaling(scale, scale, scale);
	bool closed = welded.triangle_count == 0 || turn_outwards(&welded);

	builder_place(part, &welded, &scaling);
	free_builder(&welded);
	free_builder(piece);
	*piece = (MeshBuilder){0};
	return closed;
}
