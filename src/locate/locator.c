#include "locate/locator.h"

#include <stdlib.h>

#include "base/digest.h"
#include "geometry/quantile.h"
#include "locate/coarsen.h"
#include "simulate/simulate.h"
#include "mesh/measure.h"
#include "mesh/strays.h"

#define LOCATOR_VERSION 1

/* More would only slow the check of each pose: they are finer than a frame's pixels. */
#define MOST_TRIANGLES 6000

/* In metres: the diagonal of a mesh's box, and how far that may be from the mesh's origin. */
#define LEAST_SIZE 1e-5
#define MOST_SIZE 1e4
#define MOST_OFFSET 1e8

const Option locator_options[] = {
	{"unit", OPTION_TEXT, ""},
	{0},
};

static double
box_diagonal(const Mesh *mesh)
{
	Vec3 low, high;

	mesh_extents(mesh, &MAT3_IDENTITY, &low, &high);
	return vec3_length(vec3_sub(high, low));
}

static bool
has_usable_size(const Mesh *mesh, double metres)
{
	double size = box_diagonal(mesh) * metres;
	Vec3 corner = vec3_add(mesh_origin(mesh), vec3_load(mesh->vertices));

	return size >= LEAST_SIZE && size <= MOST_SIZE && vec3_length(corner) * metres <= MOST_OFFSET;
}

Locator *
locator_decode(Bytes bytes)
{
	Reader reader = model_open(bytes, "shape_locator", LOCATOR_VERSION);
	Locator *locator = mem_zero(1, sizeof(Locator));

	locator->labels = read_labels(&reader, MAX_LOCATOR_MESHES);
	locator->count = read_int(&reader, 1, MAX_LOCATOR_MESHES);
	locator->label_of = mem_alloc((size_t) locator->count, sizeof(int));
	locator->meshes = mem_alloc((size_t) locator->count, sizeof(Mesh));
	for (int i = 0; i < locator->count; i++)
	{
		locator->label_of[i] = read_int(&reader, 0, MAX_LOCATOR_MESHES);
		locator->meshes[i] = mesh_decode(read_bytes(&reader));
		if (locator->label_of[i] >= locator->labels.count)
			reader_reject(&reader, "a mesh has no label");
		if (locator->meshes[i].triangle_count > MOST_TRIANGLES ||
			!has_usable_size(&locator->meshes[i], 1))
			reader_reject(&reader, "the size of a mesh is out of range");
	}
	reader_close(&reader);
	return locator;
}

void
locator_prepare(Locator *locator)
{
	locator->items = mem_alloc((size_t) locator->count, sizeof(Sought));
	locator->smallest = INFINITY;

	float *diameters = mem_alloc((size_t) locator->count, sizeof(float));

	for (int i = 0; i < locator->count; i++)
	{
		report_progress("preparing meshes", (uint64_t) i, (uint64_t) locator->count);
		item_prepare(&locator->items[i], &locator->meshes[i]);
		locator->smallest = fmin(locator->smallest, locator->items[i].diameter);
		locator->largest = fmax(locator->largest, locator->items[i].diameter);
		diameters[i] = (float) locator->items[i].diameter;
	}
	locator->typical = quantile(diameters, (size_t) locator->count, 0.5);
	mem_free(diameters);
	locator->shortlist = shortlist_create(locator->items, locator->count);
}

/* Around its first vertex, so that floats keep its detail. Returns scratch memory. */
static Mesh
in_metres(const Mesh *mesh, double metres)
{
	Mesh out = *mesh;
	float *vertices = scratch_alloc(mesh->vertex_count, sizeof(float[3]));

	for (size_t axis = 0; axis < 3; axis++)
		out.origin[axis] = mesh_coordinate(mesh, 0, (int) axis) * metres;
	for (size_t i = 0; i < 3 * (size_t) mesh->vertex_count; i++)
		vertices[i] = (float) (((double) mesh->vertices[i] - mesh->vertices[i % 3]) * metres);
	out.vertices = vertices;
	out.unit = "meter";
	return out;
}

void
draft_add(LocatorDraft *draft, const Mesh *mesh, const char *label, const Settings *given)
{
	if (draft->count == MAX_LOCATOR_MESHES)
		fail_hint(PAST_LIMIT, "Train a locator for each group of parts that can meet in a frame.",
				  "a locator holds at most %d meshes", MAX_LOCATOR_MESHES);

	ScratchMark mark = scratch_mark();
	double metres = mesh_metres(mesh, given);
	Mesh shape = mesh_without_strays(mesh);

	(void) first_visible_triangle(&shape);
	shape = mesh_coarsened(&shape, MOST_TRIANGLES);
	if (!has_usable_size(&shape, metres * 0.999) || !has_usable_size(&shape, metres * 1.001))
		fail_detail(
			BAD_DATA,
			text_printf("A mesh must be from %g m to %g m across, within %g m of its origin.",
						LEAST_SIZE, MOST_SIZE, MOST_OFFSET),
			"Check its unit.", "mesh \"%.100s\" is %g m across, and cannot be located", label,
			box_diagonal(&shape) * metres);
	shape = in_metres(&shape, metres);
	draft->meshes =
		mem_grow(draft->meshes, &draft->capacity, draft->count + 1, sizeof(*draft->meshes));
	draft->meshes[draft->count++] =
		(struct DraftMesh){mem_copy(label, strlen(label) + 1, 1), mesh_encode(&shape)};
	scratch_release(mark);
}

static int
compare_meshes(const void *left, const void *right)
{
	const struct DraftMesh *a = left, *b = right;
	int order = strcmp(a->label, b->label);

	if (order == 0 && a->mesh.size != b->mesh.size)
		return a->mesh.size < b->mesh.size ? -1 : 1;
	return order != 0 ? order : memcmp(a->mesh.data, b->mesh.data, a->mesh.size);
}

Bytes
draft_finish(LocatorDraft *draft)
{
	Writer writer = model_begin(LOCATOR_VERSION);
	LabelSet set = {.most = MAX_LOCATOR_MESHES};

	qsort(draft->meshes, draft->count, sizeof(*draft->meshes), compare_meshes);
	for (size_t i = 0; i < draft->count; i++)
		label_set_add(&set, draft->meshes[i].label);

	Labels labels = label_set_labels(&set);

	write_labels(&writer, &labels);
	write_u32(&writer, (uint32_t) draft->count);
	for (size_t i = 0; i < draft->count; i++)
	{
		write_u32(&writer, (uint32_t) labels_find(&labels, draft->meshes[i].label));
		write_bytes(&writer, draft->meshes[i].mesh);
	}
	return model_seal(&writer);
}
