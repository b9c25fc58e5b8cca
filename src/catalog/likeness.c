#include "catalog/likeness.h"

#include "catalog/extent.h"
#include "encoder/distance.h"
#include "encoder/embed.h"
#include "search/rerank.h"

#define GRAPH_NEIGHBOURS 6

/* No side counts as less than this share of the longest: a sheet's third is only rounding. */
#define THINNEST 1e-4

Likeness
likeness_of(const Encoder *encoder, Input input)
{
	ScratchMark mark = scratch_mark();
	ShapeVec vec = encoder_embed(encoder, input);
	Writer writer = {0};

	if (shapevec_is_blank(&vec))
		fail(BAD_DATA, "the encoder finds no surface to describe");
	vec = shapevec_open(shapevec_encode(&vec));
	write_u32(&writer, 1);
	if (input.kind == INPUT_MESH)
		for (Views views = views_begin(&encoder->recipe, input); views_next(&views);)
		{
			ShapeVec view = encoder_embed_view(encoder, &views.view);

			write_bytes(&writer, shapevec_encode(&view));
		}
	scratch_release(mark);
	return (Likeness){vec, writer_bytes(&writer)};
}

double
rough_distance(const ShapeVec *query, const ShapeVec *row)
{
	ShapeVec as_mesh = *query;

	as_mesh.subject = SUBJECT_MESH;
	return shapevec_cosine(&as_mesh, row);
}

int
candidates_with_views(const Likeness *query, int count)
{
	return query->vec.subject == SUBJECT_VIEW ? count : 0;
}

static double
nearest_view(const ShapeVec *query, Bytes views)
{
	Reader reader = reader_open(views, "shape_data", 1);
	double least = 2;

	while (reader.position < views.size)
	{
		ShapeVec view = shapevec_decode(read_bytes(&reader));

		least = fmin(least, shapevec_cosine(query, &view));
	}
	return least;
}

void
second_stage(const Likeness *query, const Likeness *candidates, int count, bool use_graph,
			 double *distances)
{
	bool is_view = query->vec.subject == SUBJECT_VIEW;

	if (is_view || !use_graph)
	{
		for (int i = 0; i < count; i++)
			distances[i] = is_view ? nearest_view(&query->vec, candidates[i].views)
								   : shapevec_cosine(&query->vec, &candidates[i].vec);
		return;
	}

	ScratchMark mark = scratch_mark();
	ShapeVec *points = scratch_alloc((size_t) count + 1, sizeof(ShapeVec));
	double *all = scratch_alloc((size_t) count + 1, sizeof(double));

	points[0] = query->vec;
	for (int i = 0; i < count; i++)
		points[i + 1] = candidates[i].vec;
	rerank(points, count + 1, GRAPH_NEIGHBOURS, all);
	memcpy(distances, all + 1, (size_t) count * sizeof(double));
	scratch_release(mark);
}

/* A camera sees no depth behind the outline, so only the longest side of a view is compared. */
double
size_distance(const double query[3], const double row[3], Subject subject)
{
	int sides = subject == SUBJECT_VIEW ? 1 : 3;
	double sum = 0;

	for (int i = 0; i < sides; i++)
		sum += ratio_cost(log((query[i] + THINNEST * query[0]) / (row[i] + THINNEST * row[0])));
	return sum / sides;
}
