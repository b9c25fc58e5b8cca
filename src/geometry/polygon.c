#include "geometry/polygon.h"

#include "geometry/point_tree.h"
#include "geometry/space.h"

#define NONE UINT32_MAX

/* What passes for an ear. The later kinds serve once a polygon that crosses itself has no more. */
typedef enum Standard
{
	EMPTY_EAR,
	CONVEX_CORNER,
	ANY_CORNER,
} Standard;

typedef struct Corner
{
	uint32_t vertex;
	uint32_t before, after;
	uint32_t round; /* the last in which a neighbour was clipped; NONE once it is clipped itself */
} Corner;

typedef struct Outline
{
	Corner *corners;
	Point2 *points;      /* turning left */
	uint32_t left;       /* corners not clipped yet */
	PointTree *blockers; /* corners that are not convex: only they can lie in an ear */
	Point2 ear[3];
	uint32_t *out;
	uint64_t relisted, allowance; /* steps taken beside the searches, and allowed in all */
} Outline;

static uint32_t
fan_vertex(const uint32_t *fan, uint32_t corner)
{
	return corner < 2 ? fan[corner] : fan[3 * (size_t) (corner - 2) + 2];
}

static inline Vec3
fan_cross(const double *vertices, const uint32_t *triangle)
{
	Vec3 corners[3];

	for (int k = 0; k < 3; k++)
		memcpy(&corners[k], vertices + 3 * (size_t) triangle[k], sizeof(Vec3));
	return vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
}

/* A fan covers its polygon exactly if none of its triangles is turned over. */
static bool
fan_is_folded(const double *vertices, const uint32_t *fan, size_t triangles, Vec3 *normal)
{
	*normal = (Vec3){0};
	for (size_t i = 0; i < triangles; i++)
		*normal = vec3_add(*normal, fan_cross(vertices, fan + 3 * i));
	for (size_t i = 0; i < triangles; i++)
		if (vec3_dot(fan_cross(vertices, fan + 3 * i), *normal) < 0)
			return true;
	return false;
}

static double
turn_at(const Outline *outline, uint32_t i)
{
	const Corner *corner = &outline->corners[i];

	return turn(outline->points[corner->before], outline->points[i],
				outline->points[corner->after]);
}

static void
unblock_if_convex(Outline *outline, uint32_t i)
{
	if (turn_at(outline, i) > 0)
		point_tree_remove(outline->blockers, i);
}

/* False if a coordinate is out of range, which the mesh will be refused for. */
static bool
flatten(Outline *outline, const double *vertices, const uint32_t *fan, const double normal[3])
{
	uint32_t count = outline->left;
	int facing = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;

	facing = fabs(normal[facing]) > fabs(normal[2]) ? facing : 2;
	for (uint32_t i = 0; i < count; i++)
	{
		uint32_t vertex = fan_vertex(fan, i);
		double u = vertices[3 * (size_t) vertex + (facing + 1) % 3];
		double v = vertices[3 * (size_t) vertex + (facing + 2) % 3];

		if (!(fabs(u) + fabs(v) < 1e100))
			return false;
		outline->points[i] = normal[facing] > 0 ? (Point2){u, v} : (Point2){v, u};
		outline->corners[i] = (Corner){vertex, (i + count - 1) % count, (i + 1) % count};
	}
	outline->blockers = point_tree_build(outline->points, count);
	for (uint32_t i = 0; i < count; i++)
		unblock_if_convex(outline, i);
	return true;
}

/* A copy of one of the ear's own corners, as where a hole joins the outline, is not in its way. */
static bool
blocks_ear(uint32_t i, void *arg)
{
	const Outline *outline = arg;

	for (int k = 0; k < 3; k++)
		if (outline->points[i].x == outline->ear[k].x && outline->points[i].y == outline->ear[k].y)
			return false;
	return true;
}

static bool
is_ear(Outline *outline, uint32_t i, Standard standard)
{
	double area = turn_at(outline, i);

	if (area == 0 || standard == ANY_CORNER || outline->left == 3)
		return true;
	if (area < 0 || standard == CONVEX_CORNER)
		return area > 0;
	outline->ear[0] = outline->points[outline->corners[i].before];
	outline->ear[1] = outline->points[i];
	outline->ear[2] = outline->points[outline->corners[i].after];
	return !point_tree_search(outline->blockers, outline->ear, blocks_ear, outline);
}

static void
clip(Outline *outline, uint32_t i)
{
	Corner *corners = outline->corners, *ear = &corners[i];

	*outline->out++ = corners[ear->before].vertex;
	*outline->out++ = ear->vertex;
	*outline->out++ = corners[ear->after].vertex;
	corners[ear->before].after = ear->after;
	corners[ear->after].before = ear->before;
	ear->round = NONE;
	outline->left--;
	point_tree_remove(outline->blockers, i);
	unblock_if_convex(outline, ear->before);
	unblock_if_convex(outline, ear->after);
}

/*
 * Clips the ears among the candidates, and lists their neighbours: only those can have become ears.
 * Neighbours wait for the next round, which keeps triangles small and searches short.
 */
static uint32_t
clip_round(Outline *outline, const uint32_t *candidates, uint32_t count, uint32_t round,
		   Standard standard, uint32_t *next)
{
	uint32_t listed = 0;

	for (uint32_t k = 0; k < count && outline->left > 2; k++)
	{
		Corner *corner = &outline->corners[candidates[k]];

		if (point_tree_work(outline->blockers) + outline->relisted > outline->allowance)
			fail_hint(PAST_LIMIT, "Triangulate the mesh in the program that made it.",
					  "a face is too tangled to cut into triangles");
		if (corner->round >= round || !is_ear(outline, candidates[k], standard))
			continue;
		clip(outline, candidates[k]);
		for (int side = 0; side < 2; side++)
		{
			uint32_t neighbour = side ? corner->after : corner->before;

			if (outline->corners[neighbour].round != round)
				next[listed++] = neighbour;
			outline->corners[neighbour].round = round;
		}
	}
	return listed;
}

static void
clip_all(Outline *outline)
{
	uint32_t total = outline->left, count = 0, left_at_refill = NONE;
	uint32_t *lists[2] = {scratch_alloc(total, sizeof(uint32_t)),
						  scratch_alloc(total, sizeof(uint32_t))};
	Standard standard = EMPTY_EAR;

	for (uint32_t round = 1; outline->left > 2; round++)
	{
		if (count == 0)
		{
			if (outline->left == left_at_refill)
				standard++;
			left_at_refill = outline->left;
			for (uint32_t i = 0; i < total; i++)
				if (outline->corners[i].round != NONE)
					lists[round % 2][count++] = i;
			outline->relisted += total;
		}
		check_interrupts();
		count = clip_round(outline, lists[round % 2], count, round, standard, lists[1 - round % 2]);
	}
}

void
triangulate_fan(const double *vertices, uint32_t *fan, uint32_t corners)
{
	Vec3 normal;

	if (!fan_is_folded(vertices, fan, corners - 2, &normal))
		return;
	if (corners > MAX_CONCAVE_CORNERS)
		fail(PAST_LIMIT, "a concave face has %u corners, which is past the limit of %d", corners,
			 MAX_CONCAVE_CORNERS);

	ScratchMark mark = scratch_mark();
	Outline outline = {.corners = scratch_alloc(corners, sizeof(Corner)),
					   .points = scratch_alloc(corners, sizeof(Point2)),
					   .left = corners,
					   .out = fan,
					   .allowance = corners * (uint64_t) (500 + sqrt(corners))};

	if (flatten(&outline, vertices, fan, (double[]){normal.x, normal.y, normal.z}))
		clip_all(&outline);
	scratch_release(mark);
}
