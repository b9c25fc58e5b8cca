#include "mesh/builder.h"

#include "geometry/polygon.h"
#include "mesh/measure.h"

MeshBuilder
builder_open(size_t vertices, size_t triangles)
{
	MeshBuilder builder = {.vertex_capacity = MIN(vertices, (size_t) MAX_VERTICES),
						   .triangle_capacity = MIN(triangles, MAX_TRIANGLES),
						   .vertices_in_scratch = true,
						   .triangles_in_scratch = true};

	builder.triangles = scratch_alloc(builder.triangle_capacity, 3 * sizeof(uint32_t));
	builder.before_vertices = scratch_mark();
	builder.vertices = scratch_alloc(builder.vertex_capacity, 3 * sizeof(double));
	return builder;
}

/* Doubling keeps the cost of growth in proportion to the size. */
static void *
with_room(void *items, bool *in_scratch, size_t count, size_t *capacity, size_t more, size_t limit,
		  size_t size)
{
	if (MIN(count + more, limit) <= *capacity)
		return items;
	*capacity = MIN(count + MAX(more, count), limit);

	void *larger = mem_alloc(*capacity, size);

	if (count > 0)
		memcpy(larger, items, count * size);
	if (!*in_scratch)
		mem_free(items);
	*in_scratch = false;
	return larger;
}

void
builder_reserve(MeshBuilder *builder, size_t vertices, size_t triangles)
{
	builder->vertices =
		with_room(builder->vertices, &builder->vertices_in_scratch, builder->vertex_count,
				  &builder->vertex_capacity, vertices, (size_t) MAX_VERTICES, 3 * sizeof(double));
	builder->triangles =
		with_room(builder->triangles, &builder->triangles_in_scratch, builder->triangle_count,
				  &builder->triangle_capacity, triangles, MAX_TRIANGLES, 3 * sizeof(uint32_t));
}

void
builder_grow(MeshBuilder *builder, size_t vertices, size_t triangles)
{
	mesh_check_counts(builder->vertex_count + vertices, builder->triangle_count + triangles);
	builder_reserve(builder, vertices, triangles);
}

void
builder_keep_fan(MeshBuilder *builder, uint32_t corners)
{
	builder->fans =
		mem_grow(builder->fans, &builder->fan_capacity, builder->fan_count + 1, sizeof(Fan));
	builder->fans[builder->fan_count++] =
		(Fan){(uint32_t) builder->triangle_count - (corners - 2), corners};
}

void
builder_strip(MeshBuilder *builder, Face *strip, uint32_t vertex)
{
	uint32_t a = strip->first, b = strip->last;

	if (strip->corners >= 2 && a != b && b != vertex && a != vertex)
		builder_triangle(builder, strip->corners % 2 ? b : a, strip->corners % 2 ? a : b, vertex);
	*strip = (Face){strip->corners + 1, b, vertex};
}

void
builder_triangulate(MeshBuilder *builder, const char *format)
{
	if (builder->triangle_count > 0 &&
		largest_index(builder->triangles, builder->triangle_count) >= builder->vertex_count)
		fail(BAD_DATA,
			 "invalid %s file: a face has a vertex index that is out of range, with %zu vertices",
			 format, builder->vertex_count);
	for (size_t i = 0; i < builder->fan_count; i++)
	{
		if (i % 1024 == 0)
			check_interrupts();
		triangulate_fan(builder->vertices,
						builder->triangles + 3 * (size_t) builder->fans[i].first_triangle,
						builder->fans[i].corners);
	}
	builder->fan_count = 0;
}

Mesh
builder_finish(MeshBuilder *builder, const char *format)
{
	if (builder->triangle_count == 0)
		fail_hint(BAD_DATA, builder->vertex_count > 0 ? NO_FACES_HINT : "", "%s file has no faces",
				  format);
	builder_triangulate(builder, format);

	Mesh mesh = mesh_adopting(builder->vertices, builder->vertex_count, builder->triangles,
							  builder->triangle_count);

	if (builder->vertices_in_scratch)
		scratch_release(builder->before_vertices);
	else
		mem_free(builder->vertices);
	mem_free(builder->fans);

	/* What cannot be viewed is refused now, so that it cannot stop a bulk embed later. */
	(void) first_visible_triangle(&mesh);
	return mesh;
}
