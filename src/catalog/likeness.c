#include "catalog/likeness.h"

#include "catalog/extent.h"
#include "encoder/builtin.h"
#include "encoder/distance.h"
#include "encoder/embed.h"
#include "encoder/view_set.h"
#include "search/second_stage.h"

/* One view is only roughly like its whole mesh, so it needs a longer list. */
#define MESH_CANDIDATES 200
#define VIEW_CANDIDATES 1000

/* No side counts as less than this share of the longest: a sheet's third is only rounding. */
#define THINNEST 1e-4

Likeness
likeness_of(const Encoder *encoder, Input input)
{
	ScratchMark mark = scratch_mark();
	ShapeVec views, vec = encoder_embed_with_views(encoder, input, &views);

	if (shapevec_is_blank(&vec))
		fail(BAD_DATA, "the encoder finds no surface to describe");

	Likeness kept = {shapevec_open(shapevec_encode(&vec)), shapevec_open(shapevec_encode(&views))};

	scratch_release(mark);
	return kept;
}

bool
serves_catalogs(const Encoder *encoder)
{
	return encoder->base ? strcmp(encoder->base, CATALOG_ENCODER) == 0
						 : builtin_with_id(encoder->id) == builtin_named(CATALOG_ENCODER);
}

ShapeVec
adapted_vector(const Encoder *encoder, const ShapeVec *stored)
{
	if (builtin_with_id(stored->encoder) != builtin_named(CATALOG_ENCODER) ||
		stored->dim != encoder->dim)
		fail(BAD_DATA, "invalid shape_vec: it is not from the encoder " CATALOG_ENCODER);
	if (!encoder->base)
		return *stored;

	ScratchMark mark = scratch_mark();
	float *own = scratch_alloc((size_t) stored->dim, sizeof(float));
	float *adapted = scratch_alloc((size_t) stored->dim, sizeof(float));
	ShapeVec vec = {encoder->id, stored->subject, encoder->dim, BYTE_NUMBERS};

	shapevec_floats(stored, own);
	adapter_apply(&encoder->adapter, own, adapted);
	shapevec_set_floats(&vec, adapted);
	vec = shapevec_open(shapevec_encode(&vec));
	scratch_release(mark);
	return vec;
}

double
rough_distance(const ShapeVec *query, const ShapeVec *row)
{
	ShapeVec as_mesh = *query;

	as_mesh.subject = SUBJECT_MESH;
	return shapevec_cosine(&as_mesh, row);
}

int
usual_candidates(const Likeness *query)
{
	return query->vec.subject == SUBJECT_VIEW ? VIEW_CANDIDATES : MESH_CANDIDATES;
}

int
candidates_with_views(const Likeness *query, int count, bool use_graph)
{
	return query->vec.subject == SUBJECT_VIEW || use_graph ? count : 0;
}

void
second_stage(const Likeness *query, const Likeness *candidates, int count, bool use_graph,
			 double *distances)
{
	if (query->vec.subject == SUBJECT_MESH && !use_graph)
	{
		for (int i = 0; i < count; i++)
			distances[i] = shapevec_cosine(&query->vec, &candidates[i].vec);
		return;
	}

	ScratchMark mark = scratch_mark();
	ShapeVec *points = scratch_alloc((size_t) count + 1, sizeof(ShapeVec));
	ShapeVec *views = scratch_alloc((size_t) count + 1, sizeof(ShapeVec));
	double *all = scratch_alloc((size_t) count + 1, sizeof(double));

	for (int i = 0; i <= count; i++)
	{
		const Likeness *each = i == 0 ? query : &candidates[i - 1];

		points[i] = each->vec;
		views[i] = each->views;
	}
	second_stage_distances(points, views, count + 1, all);
	memcpy(distances, all + 1, (size_t) count * sizeof(double));
	scratch_release(mark);
}

/* A camera sees no depth behind the outline, so only the longest side of a view is compared. */
static int
sides_of(Subject subject)
{
	return subject == SUBJECT_VIEW ? 1 : 3;
}

double
size_distance(const double query[3], const double row[3], Subject subject)
{
	int sides = sides_of(subject);
	double sum = 0;

	for (int i = 0; i < sides; i++)
		sum += ratio_cost(log((query[i] + THINNEST * query[0]) / (row[i] + THINNEST * row[0])));
	return sum / sides;
}

int
size_window(const double query[3], Subject subject, double distance, double low[3], double high[3])
{
	int sides = sides_of(subject);
	double ratio = exp(ratio_at_cost(sides * distance));

	for (int i = 0; i < sides; i++)
	{
		high[i] = (query[i] + THINNEST * query[0]) * ratio;
		low[i] = query[i] / ratio - THINNEST * high[0];
	}
	return sides;
}
