#include "match/changes.h"

#include "geometry/facet.h"
#include "mesh/measure.h"
#include "mesh/weld.h"

/*
 * What bounds the work. A shard is judged by its centre alone once it is smaller than the mesh's
 * area over this number plus that of both meshes' triangles.
 */
#define FINEST_SHARDS 200000
#define MAX_DEPTH 64

/* Beside a change, so many shards are cut finer, which sharpens the outline of a small one. */
#define OUTLINE_CUTS 10000
#define OUTLINE_FINER 1000

/* A shard whose probes have all changed is halved until it is within this share of the radius. */
#define COARSEST 0.03

/* Probes lie this share of the way from a shard's centre to its corners. */
#define PROBE_PLACE 0.97

#define FENCES 7
#define MAX_CORNERS 12

#define SUMMITS 8
#define CLIMB_DIRECTIONS 16
#define CLIMB_STEPS 40

/* A convex part of a triangle. Each fence that it is cut by adds at most one corner. */
typedef struct Shard
{
	int count;
	Vec3 corners[MAX_CORNERS + FENCES];
} Shard;

/* The half space where normal . (x - the facet's corner) <= offset. */
typedef struct Fence
{
	Vec3 normal;
	double offset;
} Fence;

typedef struct Probe
{
	Vec3 point;
	Nearest nearest;
	double allowed;
} Probe;

typedef struct Summit
{
	Vec3 point;
	double gap;
} Summit;

typedef struct Cutter
{
	const Gauge *gauge;
	float own_slack;     /* of the triangle at hand */
	size_t count_before; /* of the changes, when that was taken up */
	int64_t outline_cuts;
	double finest;   /* an area */
	double coarsest; /* a length */
	Nearest latest;
	Changes changes;
	Summit summits[SUMMITS]; /* the changed probes with the largest gaps, far from each other */
	Summit unchanged;        /* the unchanged probe with the largest */
} Cutter;

static void cut_up(Cutter *cutter, const Shard *shard, int depth);

static bool
has_changed(const Probe *probe)
{
	return probe->nearest.distance > probe->allowed;
}

static void
note_summit(Summit summits[SUMMITS], Summit summit)
{
	Summit *rival = summits;

	for (Summit *other = summits; other < summits + SUMMITS; other++)
	{
		if (vec3_length(vec3_sub(other->point, summit.point)) < 2 * fmin(other->gap, summit.gap))
		{
			rival = other;
			break;
		}
		rival = other->gap < rival->gap ? other : rival;
	}
	if (summit.gap > rival->gap)
		*rival = summit;
}

static Probe
probe_at(Cutter *cutter, Vec3 point)
{
	cutter->latest =
		surface_nearest_after(cutter->gauge->other->tree, point, INFINITY, &cutter->latest);

	Probe probe = {point, cutter->latest};

	probe.allowed = gauge_allowance(cutter->gauge, point, &probe.nearest, cutter->own_slack);
	if (has_changed(&probe))
		note_summit(cutter->summits, (Summit){point, probe.nearest.distance});
	else if (probe.nearest.distance > cutter->unchanged.gap)
		cutter->unchanged = (Summit){point, probe.nearest.distance};
	return probe;
}

static Mat3
fan_triangle(const Shard *shard, int i)
{
	return (Mat3){{shard->corners[0], shard->corners[i - 1], shard->corners[i]}};
}

static double
shard_area(const Shard *shard)
{
	Vec3 sum = {0};

	for (int i = 2; i < shard->count; i++)
	{
		Mat3 corners = fan_triangle(shard, i);

		sum = vec3_add(sum, triangle_normal(&corners));
	}
	return vec3_length(sum) / 2;
}

static void
keep_changed(Changes *changes, const Shard *shard)
{
	mesh_check_counts(0, changes->count + (size_t) shard->count);
	changes->triangles = mem_grow(changes->triangles, &changes->capacity,
								  changes->count + (size_t) shard->count, sizeof(Mat3));
	for (int i = 2; i < shard->count; i++)
		changes->triangles[changes->count++] = fan_triangle(shard, i);
	changes->area += shard_area(shard);
}

/* Keeps in *shard what is within the fence, and the rest in *beyond. False if there is no rest. */
static bool
split_shard(Shard *shard, Vec3 origin, Fence fence, Shard *beyond)
{
	double heights[MAX_CORNERS + FENCES];
	bool any = false;

	for (int i = 0; i < shard->count; i++)
	{
		heights[i] = vec3_dot(vec3_sub(shard->corners[i], origin), fence.normal) - fence.offset;
		any |= heights[i] > 0;
	}
	if (!any)
		return false;

	Shard within;
	int crossings = 0;

	within.count = beyond->count = 0;
	for (int i = 0; i < shard->count; i++)
	{
		int next = i + 1 < shard->count ? i + 1 : 0;
		double p = heights[i], q = heights[next];
		Shard *side = p > 0 ? beyond : &within;

		side->corners[side->count++] = shard->corners[i];

		/* Rounding may make a shard that lies along the fence cross it more than twice. */
		if ((p > 0) != (q > 0) && crossings++ < 2)
			within.corners[within.count++] = beyond->corners[beyond->count++] = vec3_step(
				shard->corners[i], vec3_sub(shard->corners[next], shard->corners[i]), p / (p - q));
	}
	shard->count = within.count;
	memcpy(shard->corners, within.corners, (size_t) within.count * sizeof(Vec3));
	return true;
}

/* The fence along an edge from a point of the facet's plane, with the facet on its left. */
static Fence
edge_fence(const Facet *facet, Point2 from, Point2 edge, double margin)
{
	double length = sqrt(edge.x * edge.x + edge.y * edge.y);
	Point2 out = length > 0 ? (Point2){edge.y / length, -edge.x / length} : (Point2){0, 1};

	return (Fence){vec3_mix(facet->axes.row[0], out.x, facet->axes.row[1], out.y),
				   out.x * from.x + out.y * from.y + margin};
}

/* Takes away what is within the probe's allowance of its nearest triangle, and cuts up the rest. */
static void
cut_around(Cutter *cutter, const Shard *shard, const Probe *probe, int depth)
{
	const Mesh *mesh = &cutter->gauge->other->mesh;
	Facet facet = facet_of(mesh_corners(mesh, probe->nearest.triangle));
	Vec3 origin = vec3_add(facet.corner, mesh_origin(mesh));
	const Vec3 *axes = facet.axes.row;
	double margin = probe->allowed;
	Point2 apex = facet.apex;

	/* The last two end the points that a sliver's widened edges would make. */
	Fence fences[FENCES] = {
		{vec3_scale(axes[1], -1), margin},
		edge_fence(&facet, apex, (Point2){apex.x - facet.length, apex.y}, margin),
		edge_fence(&facet, apex, (Point2){-apex.x, -apex.y}, margin),
		{axes[2], margin},
		{vec3_scale(axes[2], -1), margin},
		{axes[0], facet.length + margin},
		{vec3_scale(axes[0], -1), margin}};
	Shard rest, beyond;

	rest.count = shard->count;
	memcpy(rest.corners, shard->corners, (size_t) shard->count * sizeof(Vec3));
	for (int i = 0; i < FENCES; i++)
		if (split_shard(&rest, origin, fences[i], &beyond))
			cut_up(cutter, &beyond, depth + 1);
}

static void
halve(Cutter *cutter, const Shard *shard, Vec3 centre, Vec3 direction, int depth)
{
	Shard halves[2] = {*shard};

	if (split_shard(&halves[0], centre, (Fence){direction, 0}, &halves[1]))
		cut_up(cutter, &halves[1], depth + 1);
	cut_up(cutter, &halves[0], depth + 1);
}

/* The centre has changed. */
static void
cut_changed(Cutter *cutter, const Shard *shard, const Probe *centre, int depth)
{
	Vec3 longest = {0};

	for (int i = 0; i < shard->count; i++)
	{
		Vec3 arm = vec3_sub(shard->corners[i], centre->point);

		longest = vec3_dot(arm, arm) > vec3_dot(longest, longest) ? arm : longest;
	}

	bool wholly = centre->nearest.distance - vec3_length(longest) > cutter->gauge->most;

	for (int i = 0; i < shard->count && !wholly; i++)
	{
		Probe probe = probe_at(
			cutter, vec3_mix(centre->point, 1 - PROBE_PLACE, shard->corners[i], PROBE_PLACE));

		if (!has_changed(&probe))
		{
			cut_around(cutter, shard, &probe, depth);
			return;
		}
	}
	if (wholly || vec3_length(longest) < cutter->coarsest)
		keep_changed(&cutter->changes, shard);
	else
		halve(cutter, shard, centre->point, longest, depth);
}

static bool
is_worth_cutting(Cutter *cutter, const Probe *centre, double area, int depth)
{
	bool near_change = has_changed(centre) || cutter->changes.count > cutter->count_before;

	return depth < MAX_DEPTH &&
		   (area >= cutter->finest || (near_change && area >= cutter->finest / OUTLINE_FINER &&
									   cutter->outline_cuts++ < OUTLINE_CUTS));
}

static void
cut_up(Cutter *cutter, const Shard *shard, int depth)
{
	double area = shard_area(shard);
	Vec3 sum = {0};

	if (!(area > 0))
		return;
	check_interrupts();
	if (shard->count > MAX_CORNERS)
	{
		int half = shard->count / 2;
		Shard parts[2] = {*shard, {shard->count - half + 1, {shard->corners[0]}}};

		parts[0].count = half + 1;
		memcpy(parts[1].corners + 1, shard->corners + half,
			   (size_t) (shard->count - half) * sizeof(Vec3));
		cut_up(cutter, &parts[0], depth);
		cut_up(cutter, &parts[1], depth);
		return;
	}
	for (int i = 1; i < shard->count; i++)
		sum = vec3_add(sum, vec3_sub(shard->corners[i], shard->corners[0]));

	Probe centre = probe_at(cutter, vec3_step(shard->corners[0], sum, 1.0 / shard->count));

	if (depth > 0 && !is_worth_cutting(cutter, &centre, area, depth))
	{
		if (has_changed(&centre))
			keep_changed(&cutter->changes, shard);
	}
	else if (has_changed(&centre))
		cut_changed(cutter, shard, &centre, depth);
	else
		cut_around(cutter, shard, &centre, depth);
}

/* A pattern search along the mesh's own surface, for the top of the hill that the probe is on. */
static Summit
climb(const Gauge *gauge, Summit summit)
{
	if (summit.gap == 0)
		return summit;

	double stride = summit.gap = surface_distance(gauge->other->tree, summit.point);

	for (int step = 0; step < CLIMB_STEPS && stride > 1e-3 * summit.gap && isfinite(stride); step++)
	{
		Summit from = summit;

		for (int i = 0; i < CLIMB_DIRECTIONS; i++)
		{
			Vec3 near =
				vec3_step(from.point, spiral_direction(i, CLIMB_DIRECTIONS + step % 3), stride);
			Nearest own =
				surface_nearest(gauge->own->tree, motion_apply(&gauge->back, near), INFINITY);
			Vec3 point = motion_apply(&gauge->there, own.point);
			double gap = surface_distance(gauge->other->tree, point);

			check_interrupts();
			if (gap > summit.gap && isfinite(own.distance))
				summit = (Summit){point, gap};
		}
		stride *= summit.gap > 1.001 * from.gap ? 1.3 : 0.5;
	}
	return summit;
}

Changes
find_changes(const Gauge *gauge)
{
	const Mesh *mesh = &gauge->own->mesh;
	double scale = gauge->there.scale;
	double shards =
		(double) FINEST_SHARDS + mesh->triangle_count + gauge->other->mesh.triangle_count;
	Cutter cutter = {gauge, .finest = gauge->own->area * scale * scale / shards,
					 .coarsest = COARSEST * gauge->own->ball.radius * scale};
	Vec3 origin = mesh_origin(mesh);
	Shard shard = {3};

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);

		allow_cancel(t);
		if (!triangle_has_area(&corners))
			continue;
		for (int c = 0; c < 3; c++)
			shard.corners[c] = motion_apply(&gauge->there, vec3_add(corners.row[c], origin));
		cutter.own_slack = gauge->own_slack[t];
		cutter.count_before = cutter.changes.count;
		cut_up(&cutter, &shard, 0);
	}

	Summit highest = climb(gauge, cutter.unchanged);

	highest.gap = cutter.changes.count > 0 ? 0 : highest.gap;
	for (int i = 0; i < SUMMITS && cutter.changes.count > 0; i++)
	{
		Summit summit = climb(gauge, cutter.summits[i]);

		highest = summit.gap > highest.gap ? summit : highest;
	}
	cutter.changes.largest = highest.gap;
	cutter.changes.farthest = highest.point;
	return cutter.changes;
}

Mesh
changes_mesh(const Changes *changes, const char *unit)
{
	ScratchMark mark = scratch_mark();
	size_t corners = 3 * changes->count;
	uint32_t *triangles = mem_alloc(corners, sizeof(uint32_t));
	MeshBuilder builder = builder_open(corners, 0);
	Welder welder = welder_open(&builder);

	for (size_t first = 0; first < corners; first += WELD_BATCH)
	{
		check_interrupts();
		weld(&welder, (double *) changes->triangles + 3 * first, MIN(corners - first, WELD_BATCH),
			 triangles + first);
	}

	Mesh mesh = mesh_adopting(builder.vertices, builder.vertex_count, triangles, changes->count);

	scratch_release(mark);
	mesh.unit = unit;
	return mesh;
}
