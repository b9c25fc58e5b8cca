#include "learn/kept_rows.h"

#include <stdlib.h>

#include "mesh/measure.h"
#include "mesh/pose.h"
#include "mesh/strays.h"
#include "mesh/unit.h"
#include "sensor/sensor.h"

/*
 * By default, rows are confirmed if they are few, and if each label has so few meshes that it is a
 * particular object and not a kind.
 */
#define USUAL_MOST_ROWS 200
#define MOST_MESHES_PER_LABEL 3

/* Mirror images agree in each measure to this share, even if they are meshed anew. */
#define ALIKE 0.004

/* Of the meshes with the next greater areas, so many are compared with each. */
#define MOST_COMPARED 64

/* Measures that no motion, reflection or scale changes. */
typedef struct Signature
{
	float area;     /* in square radii */
	float sides[3]; /* along the principal axes, in radii */
	uint32_t row;
} Signature;

static Signature
signature_of(const Corpus *corpus, size_t row)
{
	ScratchMark mark = scratch_mark();
	Mesh given = mesh_decode(corpus_input(corpus, row).bytes), mesh = mesh_without_strays(&given);
	Pose pose = pose_from_surface(&mesh);
	Mat3 axes = pose_axes(&pose);
	Signature signature = {(float) (mesh_area(&mesh) / pose.radius / pose.radius),
						   .row = (uint32_t) row};
	Vec3 low, high;

	mesh_extents(&mesh, &axes, &low, &high);
	vec3_store(signature.sides, vec3_scale(vec3_sub(high, low), 1.0 / pose.radius));
	scratch_release(mark);
	return signature;
}

static int
by_area(const void *left, const void *right)
{
	const Signature *a = left, *b = right;

	if (a->area != b->area)
		return a->area < b->area ? -1 : 1;
	return (a->row > b->row) - (a->row < b->row);
}

static bool
are_alike(const Signature *a, const Signature *b)
{
	bool alike = fabsf(a->area - b->area) <= ALIKE * a->area;

	for (int axis = 0; axis < 3; axis++)
		alike &= fabsf(a->sides[axis] - b->sides[axis]) <= ALIKE;
	return alike;
}

/* Marks the twins, and returns how many there are. */
static size_t
find_twins(const Corpus *corpus, bool *twin)
{
	Signature *all = mem_alloc(corpus->count, sizeof(Signature));
	size_t count = 0;

	for (size_t row = 0; row < corpus->count; row++)
	{
		report_progress("seeking mirror images", row, corpus->count);
		all[row] = signature_of(corpus, row);
	}
	qsort(all, corpus->count, sizeof(Signature), by_area);
	for (size_t i = 0; i < corpus->count; i++, check_interrupts())
		for (size_t k = i + 1; k < MIN(corpus->count, i + MOST_COMPARED); k++)
			if (corpus->rows[all[i].row].label != corpus->rows[all[k].row].label &&
				are_alike(&all[i], &all[k]))
				twin[all[i].row] = twin[all[k].row] = true;
	for (size_t row = 0; row < corpus->count; row++)
		count += twin[row];
	mem_free(all);
	return count;
}

static bool
all_have_intrinsics(const Corpus *corpus)
{
	bool all = corpus->kind == INPUT_DEPTH && corpus->scans == corpus->count;

	for (size_t row = 0; row < corpus->count && all; row++, check_interrupts())
	{
		ScratchMark mark = scratch_mark();

		all = depth_decode_header(corpus_input(corpus, row).bytes).projection ==
			  PROJECTION_PERSPECTIVE;
		scratch_release(mark);
	}
	return all;
}

/* Returns the option's value. It is stored only where it is true, or the user gave it. */
static bool
settle_confirm(const LabelledRows *rows, Settings *settings)
{
	const Corpus *corpus = rows->corpus;
	bool meshes = corpus->kind == INPUT_MESH;

	if (settings_find(settings, "confirm"))
	{
		if (!meshes && !all_have_intrinsics(corpus))
			reject_idle_option("confirm",
							   "It is for training on meshes, or on images with intrinsics.");
	}
	else if (rows->count <= USUAL_MOST_ROWS &&
			 (meshes ? rows->count <= (size_t) MOST_MESHES_PER_LABEL * rows->labels.count
					 : all_have_intrinsics(corpus)))
		settings_put(settings, "confirm", "true");
	else
		return false;
	if (!setting_is(settings, "confirm", "true"))
		return false;
	if (rows->count > MAX_LIKENESSES)
		fail(PAST_LIMIT, "option \"confirm\" takes at most %d rows, not %zu", MAX_LIKENESSES,
			 rows->count);
	return true;
}

/* As the encoder measures it. A view of a mesh has about half the mesh's radius. */
static double
row_size(const Corpus *corpus, size_t row, const Settings *recipe)
{
	Bytes value = corpus_input(corpus, row).bytes;

	if (corpus->kind == INPUT_DEPTH)
	{
		DepthImage depth = depth_decode(value), object = depth_isolate(&depth).object;
		DepthImage view = depth_rectify(&object);

		return depth_object_size(&view);
	}

	Mesh given = mesh_decode(value), mesh = mesh_without_strays(&given);
	double metres = setting_flag(recipe, "convert_units") ? unit_find(given.unit) : 0;

	return 0.5 * pose_from_surface(&mesh).radius * (metres > 0 ? metres : 1);
}

static SizeRange
measure_rows(const Corpus *corpus, const Settings *recipe)
{
	SizeRange sizes = NO_SIZES;

	for (size_t row = 0; row < corpus->count; row++)
	{
		ScratchMark mark = scratch_mark();

		report_progress("measuring sizes", row, corpus->count);
		sizes_add(&sizes, row_size(corpus, row, recipe));
		scratch_release(mark);
	}
	return sizes;
}

KeptRows
choose_kept_rows(const LabelledRows *rows, Classifier *classifier)
{
	const Corpus *corpus = rows->corpus;
	bool all = settle_confirm(rows, &classifier->settings);
	KeptRows kept = {0};

	if (!all && corpus->kind != INPUT_VECTOR && classifier_has_metric_size(classifier))
		kept.sizes = measure_rows(corpus, &classifier->encoder->recipe.settings);
	if (!all && corpus->kind != INPUT_MESH)
		return kept;

	bool *twin = mem_zero(corpus->count, sizeof(bool));
	size_t twins = corpus->kind == INPUT_MESH ? find_twins(corpus, twin) : 0;

	if (!all && twins > 0 &&
		(twins > USUAL_MOST_ROWS || settings_find(&classifier->settings, "confirm")))
		notice("%zu meshes are mirror images or copies of one with another label, and cannot be "
			   "told from it without option \"confirm\"",
			   twins);
	else
	{
		kept.rows = mem_alloc(all ? corpus->count : twins, sizeof(*kept.rows));
		for (uint32_t row = 0; row < corpus->count; row++)
			if (all || twin[row])
				kept.rows[kept.count++] = (struct KeptRow){row, twin[row]};
	}
	mem_free(twin);
	return kept;
}

static void
write_gallery(Writer *writer, const Corpus *corpus, const KeptRows *kept)
{
	write_u32(writer, (uint32_t) kept->count);
	for (int i = 0; i < kept->count; i++)
	{
		ScratchMark mark = scratch_mark();
		Bytes value = corpus_input(corpus, kept->rows[i].row).bytes;
		int label = (int) corpus->rows[kept->rows[i].row].label;

		report_progress("sampling surfaces", (uint64_t) i, (uint64_t) kept->count);
		if (corpus->kind == INPUT_MESH)
		{
			Mesh mesh = mesh_decode(value);

			write_mesh_likeness(writer, &mesh, label, kept->rows[i].twin);
		}
		else
		{
			DepthImage depth = depth_decode(value), scan = depth_isolate(&depth).object;

			write_scan_likeness(writer, &scan, label);
		}
		scratch_release(mark);
	}
}

uint32_t
kept_parts(const KeptRows *kept)
{
	return (kept->count > 0 ? HAS_GALLERY : 0) | (kept->sizes.most > 0 ? HAS_SIZES : 0);
}

void
write_kept_parts(Writer *writer, const Corpus *corpus, const KeptRows *kept)
{
	if (kept_parts(kept) & HAS_GALLERY)
		write_gallery(writer, corpus, kept);
	if (kept_parts(kept) & HAS_SIZES)
		write_array(writer, (const float[]){kept->sizes.least, kept->sizes.most}, 2, sizeof(float));
}
