#include "confirm/likeness.h"

#include "base/host.h"
#include "cloud/sample.h"
#include "confirm/glimpse.h"
#include "mesh/strays.h"
#include "mesh/unit.h"
#include "render/render.h"
#include "sensor/sensor.h"

#define VIEWS 32
#define VIEW_SIDE 160
#define SURFELS_PER_VIEW 900

/* In radii. Each grows until the spots are few enough. */
#define LEAST_SPACING 0.02
#define LEAST_TABLE_SPACING 0.07
#define TABLE_SPOTS 380

enum
{
	HAS_TWIN = 1,
	IS_SCAN = 2,
};

/*
 * Thins the surfels to at most so many, at the least spacing that allows, which it writes. They are
 * lifted along their normals meanwhile, so that both sides of a thin wall stay.
 */
static size_t
thin_to(const Surfel *surfels, size_t count, size_t most, double *spacing, Surfel *out)
{
	for (;;)
	{
		double lift = *spacing / 2;

		for (size_t i = 0; i < count; i++)
			out[i] =
				(Surfel){vec3_step(surfels[i].point, surfels[i].normal, lift), surfels[i].normal};

		size_t kept = thin_surfels(out, count, *spacing, out, count);

		for (size_t i = 0; i < kept; i++)
			out[i].point = vec3_step(out[i].point, out[i].normal, -lift);
		if (kept <= most)
			return kept;
		*spacing *= 1.04 * sqrt((double) kept / (double) most);
	}
}

/* The surfels are in the unit ball. It shuffles them, so that thinning favours no view. */
static void
write_likeness(Writer *writer, Likeness likeness, Surfel *surfels, size_t count)
{
	Surfel *kept = scratch_alloc(count, sizeof(Surfel));
	double spacing = LEAST_SPACING;

	shuffle_surfels(surfels, count);
	count = count > 0 ? thin_to(surfels, count, LIKENESS_SPOTS, &spacing, kept) : 0;
	write_u32(writer, (uint32_t) likeness.label);
	write_u32(writer, (likeness.twin ? HAS_TWIN : 0) | (likeness.scan ? IS_SCAN : 0));
	write_f32(writer, likeness.radius);
	write_f32(writer, likeness.metres);
	write_f32(writer, likeness.view_size);
	write_u32(writer, (uint32_t) count);
	for (size_t i = 0; i < count; i++)
	{
		float numbers[6];
		int16_t spot[6];

		vec3_store(numbers, kept[i].point);
		vec3_store(numbers + 3, kept[i].normal);
		for (int k = 0; k < 6; k++)
			spot[k] = (int16_t) lrintf(CLAMP(numbers[k], -1, 1) * INT16_MAX);
		write_raw(writer, spot, sizeof(spot));
	}
}

/* Adds the surfels of a view, as they lie in the pose's ball. Returns the new count. */
static size_t
add_view(const DepthImage *view, const Viewpoint *from, Surfel *surfels, size_t count)
{
	Lens lens = depth_lens(view);
	double radius = view->pixel_size * VIEW_SIDE / 2;
	Mat3 camera = {{vec3_load(from->right), vec3_scale(vec3_load(from->up), -1),
					vec3_scale(vec3_load(from->back), -1)}};
	size_t end =
		count + sample_surfels(&view->distance, &lens, 0, SURFELS_PER_VIEW, surfels + count);

	for (Surfel *surfel = surfels + count; surfel < surfels + end; surfel++)
		*surfel = (Surfel){
			mat3_apply_transposed(&camera, vec3_step(vec3(0, 0, -2), surfel->point, 1 / radius)),
			mat3_apply_transposed(&camera, surfel->normal)};
	return end;
}

void
write_mesh_likeness(Writer *writer, const Mesh *mesh, int label, bool twin)
{
	ScratchMark mark = scratch_mark();
	Mesh shape = mesh_without_strays(mesh);
	Pose pose = pose_without_reflection(pose_from_surface(&shape));
	const Renderer *renderer = renderer_create(&shape, &pose);
	ViewPlan plan = view_plan(VIEWS, "even", "upright", "y", 0);
	Viewpoint viewpoints[VIEWS];
	Surfel *surfels = scratch_alloc((size_t) VIEWS * SURFELS_PER_VIEW, sizeof(Surfel));
	Likeness likeness = {label, twin, pose.radius, (float) unit_find(mesh->unit)};
	size_t count = 0;

	plan_viewpoints(&plan, viewpoints);
	for (int i = 0; i < VIEWS; i++)
	{
		ScratchMark before = scratch_mark();
		DepthImage view = render_view(renderer, &viewpoints[i], VIEW_SIDE);

		count = add_view(&view, &viewpoints[i], surfels, count);
		likeness.view_size += depth_object_size(&view) / (view.pixel_size * VIEW_SIDE / 2) / VIEWS;
		scratch_release(before);
	}
	write_likeness(writer, likeness, surfels, count);
	scratch_release(mark);
}

void
write_scan_likeness(Writer *writer, const DepthImage *scan, int label)
{
	ScratchMark mark = scratch_mark();
	DepthImage view = depth_rectify(scan);
	Lens lens = depth_lens(&view);
	Surfel *surfels = scratch_alloc(LIKENESS_SPOTS, sizeof(Surfel));
	size_t count = sample_surfels(&view.distance, &lens, 1, LIKENESS_SPOTS, surfels);
	Vec3 centre = surfels_ball(surfels, count).centre;
	double radius = view.pixel_size;

	for (size_t i = 0; i < count; i++)
		radius = fmax(radius, vec3_length(vec3_sub(surfels[i].point, centre)));
	for (size_t i = 0; i < count; i++)
		surfels[i].point = vec3_scale(vec3_sub(surfels[i].point, centre), 1 / radius);
	write_likeness(writer,
				   (Likeness){label, false, (float) radius, 1,
							  (float) (depth_object_size(&view) / radius), true},
				   surfels, count);
	scratch_release(mark);
}

typedef struct Grid
{
	float (*places)[3]; /* of the spots, in cells */
	uint16_t *nearest;
	float *squares; /* of each cell's distance to that spot */
} Grid;

static inline void
offer_spot(const Grid *grid, int cell, const float centre[3], uint16_t spot)
{
	const float *place = grid->places[spot];
	float x = place[0] - centre[0], y = place[1] - centre[1], z = place[2] - centre[2];

	if (x * x + y * y + z * z < grid->squares[cell])
	{
		grid->squares[cell] = x * x + y * y + z * z;
		grid->nearest[cell] = spot;
	}
}

/* Each cell is offered the spots of the three before it, in the sweep's direction of 1 or -1. */
static void
sweep_grid(const Grid *grid, int direction)
{
	const int side = NEAREST_CELLS, first = direction > 0 ? 0 : side - 1;

	for (int z = first; z >= 0 && z < side; z += direction)
		for (int y = first; y >= 0 && y < side; y += direction)
			for (int x = first; x >= 0 && x < side; x += direction)
			{
				int cell = (z * side + y) * side + x;
				float centre[3] = {(float) x + 0.5F, (float) y + 0.5F, (float) z + 0.5F};

				offer_spot(grid, cell, centre, grid->nearest[cell - (x != first) * direction]);
				offer_spot(grid, cell, centre,
						   grid->nearest[cell - (y != first) * direction * side]);
				offer_spot(grid, cell, centre,
						   grid->nearest[cell - (z != first) * direction * side * side]);
			}
}

/* Nearly the nearest spots, by vector propagation (Danielsson 1980). */
static const uint16_t *
nearest_spots(const Surfel *spots, int count)
{
	const size_t cells = (size_t) NEAREST_CELLS * NEAREST_CELLS * NEAREST_CELLS;
	const Vec3 middle = vec3_scale(vec3(1, 1, 1), NEAREST_CELLS / 2.0);
	Grid grid = {scratch_alloc((size_t) count, sizeof(float[3])), mem_zero(cells, sizeof(uint16_t)),
				 scratch_alloc(cells, sizeof(float))};

	for (size_t i = 0; i < cells; i++)
		grid.squares[i] = INFINITY;
	for (int i = 0; i < count; i++)
	{
		float *place = grid.places[i], centre[3];

		vec3_store(place, vec3_step(middle, spots[i].point, NEAREST_CELLS / (2 * NEAREST_REACH)));
		for (int k = 0; k < 3; k++)
			centre[k] = floorf(place[k]) + 0.5F;
		offer_spot(&grid,
				   ((int) place[2] * NEAREST_CELLS + (int) place[1]) * NEAREST_CELLS +
					   (int) place[0],
				   centre, (uint16_t) i);
	}
	for (int sweep = 0; sweep < 3; sweep++)
		sweep_grid(&grid, sweep == 1 ? -1 : 1);
	return grid.nearest;
}

static void
make_index(void *arg)
{
	const Likeness *likeness = arg;
	ScratchMark mark = scratch_mark();
	size_t count = (size_t) likeness->count;
	Surfel *spots = scratch_alloc(count, sizeof(Surfel));
	Surfel *few = scratch_alloc(count, sizeof(Surfel));
	double spacing = LEAST_TABLE_SPACING;

	for (int i = 0; i < likeness->count; i++)
		spots[i] = likeness_spot(likeness, i);
	likeness->index->nearest = nearest_spots(spots, likeness->count);
	count = thin_to(spots, count, TABLE_SPOTS, &spacing, few);
	likeness->index->table = pair_table_create(few, count, spacing);
	scratch_release(mark);
}

void
likeness_prepare(const Likeness *likeness)
{
	/* The table is made last, so after a cancel it starts again. */
	if (!likeness->index->table)
		host_allocate_beside(likeness->index, make_index, (void *) likeness);
}

Likeness
read_likeness(Reader *reader, int labels)
{
	Likeness likeness = {read_int(reader, 0, labels - 1)};
	int flags = read_int(reader, 0, HAS_TWIN | IS_SCAN);

	likeness.twin = flags & HAS_TWIN;
	likeness.scan = flags & IS_SCAN;
	likeness.radius = read_f32(reader);
	likeness.metres = read_f32(reader);
	likeness.view_size = read_f32(reader);
	likeness.count = read_int(reader, 0, LIKENESS_SPOTS);
	likeness.spots = read_array(reader, 6 * (size_t) likeness.count, sizeof(int16_t));
	if (!(likeness.radius > 0 && likeness.metres >= 0 && likeness.view_size > 1e-6F &&
		  likeness.view_size < 4))
		reader_reject(reader, "a shape's size is impossible");
	for (int i = 0; i < likeness.count; i++)
		if (fabs(vec3_length(likeness_spot(&likeness, i).normal) - 1) > 0.01)
			reader_reject(reader, "a normal does not have unit length");
	likeness.index = mem_zero(1, sizeof(LikenessIndex));
	return likeness;
}
