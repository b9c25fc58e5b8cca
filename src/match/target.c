#include "match/target.h"

#include "cloud/sample.h"
#include "mesh/measure.h"

#define BALL_SAMPLES 512

/* The area over the squared spacing, at the coarsest level. Every third level has four times it. */
#define FEWEST_CELLS 48
#define LEVELS_PER_HALVING 3

/* Samples for each such cell, so that thinning finds the small faces too. */
#define SAMPLES_PER_CELL 12
#define FEWEST_SAMPLES 4096

Target *
target_create(const Mesh *mesh)
{
	Target *target = mem_alloc(1, sizeof(Target));
	ScratchMark mark = scratch_mark();
	Cloud sample = mesh_sample(mesh, BALL_SAMPLES, 0, NULL);

	*target = (Target){*mesh, surface_tree_create(mesh), sample_ball(&sample), mesh_area(mesh)};
	scratch_release(mark);
	if (!(target->ball.radius > 0))
		fail_no_area();
	return target;
}

void
target_free(Target *target)
{
	for (int level = 0; level < TABLE_LEVELS; level++)
		if (target->tables[level])
			pair_table_free(target->tables[level]);
	surface_tree_free(target->tree);
	mem_free(target->faceting.slack);
	mem_free(target);
}

const Faceting *
target_faceting(Target *target)
{
	if (!target->faceting.slack)
		target->faceting = mesh_faceting(&target->mesh);
	return &target->faceting;
}

static PairTable *
make_table(const Mesh *mesh, double spacing, double cells)
{
	ScratchMark mark = scratch_mark();
	Cloud sample =
		mesh_sample(mesh, (uint32_t) fmax(SAMPLES_PER_CELL * cells, FEWEST_SAMPLES), 1, NULL);
	Surfel *surfels = scratch_alloc(sample.count, sizeof(Surfel));

	for (size_t i = 0; i < sample.count; i++)
		surfels[i] = cloud_surfel(&sample, i);

	size_t count = thin_surfels(surfels, sample.count, spacing, surfels, MAX_MODEL_SURFELS);
	PairTable *table = pair_table_create(surfels, count, spacing);

	scratch_release(mark);
	return table;
}

const PairTable *
target_table(Target *target, double spacing)
{
	double coarsest = sqrt(target->area / FEWEST_CELLS);
	int level =
		(int) fmin(fmax(round(LEVELS_PER_HALVING * log2(coarsest / spacing)), 0), TABLE_LEVELS - 1);

	spacing = coarsest * exp2(-(double) level / LEVELS_PER_HALVING);
	if (!target->tables[level])
		target->tables[level] =
			make_table(&target->mesh, spacing, target->area / (spacing * spacing));
	return target->tables[level];
}
