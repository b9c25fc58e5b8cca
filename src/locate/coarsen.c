#include "locate/coarsen.h"

#include "base/sort_keys.h"
#include "mesh/measure.h"

#define FINEST_GRID 256 /* cells along the longest side */
#define COARSER 0.85

/* Writes each vertex's cluster, and returns the clusters' means. */
static float *
cluster_vertices(const Mesh *mesh, double cells, uint32_t *clusters, uint32_t *count)
{
	uint64_t *keys = scratch_alloc(mesh->vertex_count, sizeof(uint64_t));
	float *means = scratch_alloc(mesh->vertex_count, sizeof(float[3]));
	Vec3 low, high, sum = {0};

	mesh_extents(mesh, &MAT3_IDENTITY, &low, &high);

	double per_length = cells / fmax(fmax(high.x - low.x, high.y - low.y), high.z - low.z);

	for (size_t i = 0; i < mesh->vertex_count; i++)
	{
		Vec3 at = vec3_scale(vec3_sub(vec3_load(mesh->vertices + 3 * i), low), per_length);

		allow_cancel(i);
		keys[i] = (uint64_t) at.x << 52 | (uint64_t) at.y << 42 | (uint64_t) at.z << 32 | i;
	}
	sort_keys(keys, mesh->vertex_count);
	*count = 0;
	for (size_t i = 0, first = 0; i < mesh->vertex_count; i++)
	{
		size_t vertex = (uint32_t) keys[i];

		allow_cancel(i);
		clusters[vertex] = *count;
		sum = vec3_add(sum, vec3_load(mesh->vertices + 3 * vertex));
		if (i + 1 < mesh->vertex_count && keys[i + 1] >> 32 == keys[i] >> 32)
			continue;
		vec3_store(means + 3 * (size_t) (*count)++, vec3_scale(sum, 1 / (double) (i + 1 - first)));
		sum = vec3(0, 0, 0);
		first = i + 1;
	}
	return means;
}

/* Triangles with the same three corners become one. Some vertices may be left unused. */
static Mesh
clustered(const Mesh *mesh, double cells)
{
	Mesh out = *mesh;
	uint32_t *clusters = scratch_alloc(mesh->vertex_count, sizeof(uint32_t));
	uint64_t *keys = scratch_alloc(mesh->triangle_count, sizeof(uint64_t));
	size_t count = 0;

	out.vertices = cluster_vertices(mesh, cells, clusters, &out.vertex_count);
	if (out.vertex_count >= 1 << 21)
		return *mesh;
	for (size_t i = 0; i < mesh->triangle_count; i++)
	{
		const uint32_t *corners = mesh->triangles + 3 * i;
		uint64_t a = clusters[corners[0]], b = clusters[corners[1]], c = clusters[corners[2]];
		uint64_t least = MIN(MIN(a, b), c), most = MAX(MAX(a, b), c);

		allow_cancel(i);
		if (a != b && b != c && c != a)
			keys[count++] = least << 42 | (a + b + c - least - most) << 21 | most;
	}
	sort_keys(keys, count);

	uint32_t *triangles = scratch_alloc(count, sizeof(uint32_t[3]));

	out.triangle_count = 0;
	for (size_t i = 0; i < count; i++)
		if (i == 0 || keys[i] != keys[i - 1])
		{
			for (size_t k = 0; k < 3; k++)
				triangles[3 * (size_t) out.triangle_count + k] =
					keys[i] >> 21 * k & ((1 << 21) - 1);
			out.triangle_count++;
		}
	out.triangles = triangles;
	return out;
}

Mesh
mesh_coarsened(const Mesh *mesh, uint32_t most_triangles)
{
	ScratchMark mark = scratch_mark();
	Mesh coarse = *mesh;
	double cells = FINEST_GRID;

	if (mesh->triangle_count <= most_triangles)
		return *mesh;
	while ((coarse = clustered(mesh, cells)).triangle_count > most_triangles)
	{
		/* The triangles of a surface go with the square of the cells. */
		cells *= CLAMP(sqrt((double) most_triangles / coarse.triangle_count), 0.4, COARSER);
		scratch_release(mark);
	}
	if (coarse.triangle_count == 0)
		fail_no_area();

	uint32_t *all = scratch_alloc(coarse.triangle_count, sizeof(uint32_t));

	for (uint32_t i = 0; i < coarse.triangle_count; i++)
		all[i] = i;
	return mesh_subset(&coarse, all, coarse.triangle_count,
					   scratch_zero(coarse.vertex_count, sizeof(uint32_t)));
}
