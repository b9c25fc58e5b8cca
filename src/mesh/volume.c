#include "mesh/volume.h"

#include "geometry/point_tree.h"
#include "geometry/space.h"
#include "mesh/edges.h"

/* A shell is probed at its six extremes, and a part of one at one of them. */
#define SHELL_PROBES 6

typedef struct Patch
{
	double volume;
	float reach[SHELL_PROBES];      /* the most of -x, -y, -z, x, y, z */
	uint32_t extreme[SHELL_PROBES]; /* a triangle that reaches so far */
} Patch;

/* A ray from a point of a triangle: it crosses an odd number of others if it starts inside. */
typedef struct Probe
{
	uint32_t triangle;
	bool odd;
	double height;
} Probe;

typedef struct Solid
{
	const Mesh *mesh;
	Surface surface;
	Patches patches;
	Patch *items;
	double tolerance; /* heights closer than this are the same */
	Probe *probes;
	Point2 *spots; /* of the probes, seen along the rays */
} Solid;

/* A triangle seen along the rays, which are slanted so as not to graze the faces of boxes. */
typedef struct Shadow
{
	const Solid *solid;
	uint32_t triangle;
	Point2 corners[3];
	double heights[3];
	double area;
} Shadow;

/* Repeated triangles are dropped if that closes the mesh; else they may be walls between bodies. */
static Solid
solid_of(const Mesh *mesh)
{
	Solid solid = {.mesh = mesh, .surface = surface_of(mesh)};

	solid.patches = find_patches(&solid.surface);
	if (solid.patches.crowded || solid.surface.triangle_count == 2)
	{
		Surface single = surface_without_repeats(&solid.surface);
		Patches patches = find_patches(&single);

		if (patches.closed || 2 * single.triangle_count <= solid.surface.triangle_count)
			return (Solid){mesh, single, patches};
	}
	return solid;
}

bool
mesh_is_closed(const Mesh *mesh)
{
	ScratchMark mark = scratch_mark();
	bool closed = solid_of(mesh).patches.closed;

	scratch_release(mark);
	return closed;
}

/* A corner of a triangle, in the winding of its patch. */
static const float *
corner_of(const Solid *solid, size_t triangle, int k)
{
	const uint32_t *vertices =
		solid->mesh->triangles + 3 * (size_t) solid->surface.source[triangle];

	return solid->mesh->vertices +
		   3 * (size_t) vertices[solid->patches.flipped[triangle] ? 2 - k : k];
}

static void
measure_patches(Solid *solid)
{
	solid->items = scratch_zero(solid->patches.count, sizeof(Patch));
	for (uint32_t t = 0, seen = 0; t < solid->surface.triangle_count; t++)
	{
		Patch *patch = &solid->items[solid->patches.patch[t]];
		const float *c[3] = {corner_of(solid, t, 0), corner_of(solid, t, 1),
							 corner_of(solid, t, 2)};
		bool first = solid->patches.patch[t] == seen;

		if (t % 65536 == 0)
			check_interrupts();
		seen += first;
		patch->volume +=
			vec3_dot(vec3_load(c[0]), vec3_cross(vec3_load(c[1]), vec3_load(c[2]))) / 6;
		for (int side = 0; side < SHELL_PROBES; side++)
		{
			int axis = side % 3;
			float reach = side < 3 ? -MIN(MIN(c[0][axis], c[1][axis]), c[2][axis])
								   : MAX(MAX(c[0][axis], c[1][axis]), c[2][axis]);

			if (first || reach > patch->reach[side])
			{
				patch->reach[side] = reach;
				patch->extreme[side] = t;
				solid->tolerance = MAX(solid->tolerance, 1e-6 * reach);
			}
		}
	}
}

static Shadow
shadow_of(const Solid *solid, uint32_t triangle)
{
	Shadow shadow = {solid, triangle};

	for (int k = 0; k < 3; k++)
	{
		const float *c = corner_of(solid, triangle, k);

		shadow.corners[k] = (Point2){c[0] + M_1_PI * c[2], c[1] + M_LOG10E * c[2]};
		shadow.heights[k] = c[2];
	}
	shadow.area = turn(shadow.corners[0], shadow.corners[1], shadow.corners[2]);
	return shadow;
}

static double
height_at(const Shadow *shadow, Point2 spot)
{
	double sum = 0;

	for (int k = 0; k < 3; k++)
		sum += shadow->heights[k] *
			   turn(shadow->corners[(k + 1) % 3], shadow->corners[(k + 2) % 3], spot);
	return sum / shadow->area;
}

/* A whole shell matters only to what it could contain. */
static bool
can_enclose(const Solid *solid, uint32_t outer, uint32_t inner)
{
	if (solid->patches.bordered[outer])
		return true;
	for (int side = 0; side < SHELL_PROBES; side++)
		if (solid->items[outer].reach[side] <= solid->items[inner].reach[side])
			return false;
	return true;
}

/* Of two patches in the same place, the later counts as the higher, so that they cancel. */
static bool
cross_probe(uint32_t number, void *arg)
{
	const Shadow *shadow = arg;
	const Solid *solid = shadow->solid;
	Probe *probe = &solid->probes[number];
	uint32_t patch = solid->patches.patch[shadow->triangle];
	uint32_t probed = solid->patches.patch[probe->triangle];

	if (probe->triangle != shadow->triangle && can_enclose(solid, patch, probed))
	{
		double above = height_at(shadow, solid->spots[number]) - probe->height;

		probe->odd ^= fabs(above) > solid->tolerance ? above > 0 : patch > probed;
	}
	return false;
}

static int
probe_count(const Solid *solid, uint32_t patch)
{
	return solid->patches.bordered[patch] ? 1 : SHELL_PROBES;
}

static uint32_t
place_probes(Solid *solid)
{
	static const double weights[3] = {0.2360679775, 0.3166247904,
									  0.4473072321}; /* on no diagonal */
	uint32_t count = 0;

	solid->probes = scratch_zero(solid->patches.count, SHELL_PROBES * sizeof(Probe));
	solid->spots = scratch_zero(solid->patches.count, SHELL_PROBES * sizeof(Point2));
	for (uint32_t patch = 0; patch < solid->patches.count; patch++)
		for (int side = 0; side < probe_count(solid, patch); side++, count++)
		{
			Shadow shadow = shadow_of(solid, solid->items[patch].extreme[side]);

			check_interrupts();
			solid->probes[count].triangle = shadow.triangle;
			for (int k = 0; k < 3; k++)
			{
				solid->spots[count].x += weights[k] * shadow.corners[k].x;
				solid->spots[count].y += weights[k] * shadow.corners[k].y;
				solid->probes[count].height += weights[k] * shadow.heights[k];
			}
		}
	return count;
}

static void
cast_rays(Solid *solid)
{
	uint32_t count = place_probes(solid);
	PointTree *tree = point_tree_build(solid->spots, count);

	for (uint32_t t = 0; t < solid->surface.triangle_count; t++)
	{
		Shadow shadow = shadow_of(solid, t);
		const Point2 *c = shadow.corners;

		if (shadow.area != 0)
			(void) point_tree_search(tree, shadow.area > 0 ? c : (Point2[]){c[2], c[1], c[0]},
									 cross_probe, &shadow);
	}
}

static double
sum_patches(const Solid *solid)
{
	const Probe *probe = solid->probes;
	double sum = 0;

	for (uint32_t patch = 0; patch < solid->patches.count; patch++)
	{
		double volume = solid->items[patch].volume;
		bool inside = true;

		/* Take a shell as facing outwards, and a part of one as facing along its ray. */
		if (solid->patches.bordered[patch])
			volume *= shadow_of(solid, probe->triangle).area > 0 ? 1 : -1;
		else
			volume = fabs(volume);
		for (int side = 0; side < probe_count(solid, patch); side++)
			inside &= probe++->odd;
		sum += inside ? -volume : volume;
	}
	return sum;
}

double
mesh_volume(const Mesh *mesh)
{
	ScratchMark mark = scratch_mark();
	Solid solid = solid_of(mesh);
	double volume = NAN;

	if (solid.patches.closed)
	{
		measure_patches(&solid);
		if (solid.patches.count > 1)
			cast_rays(&solid);
		volume = fabs(solid.patches.count > 1 ? sum_patches(&solid) : solid.items[0].volume);
	}
	scratch_release(mark);
	return volume;
}
