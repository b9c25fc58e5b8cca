#include "locate/overlay.h"

#include "base/simd.h"

/* A face and a cell whose normals agree by less than this cosine are not the same surface. */
#define SAME_SIDE 0.5F

/* A step is sought at so many places to each side of the rim, and up to so many cells away. */
#define PROBES 5
#define MOST_REACH 10

/* In diameters. What is this near to the rim in depth may be the object's own side. */
#define SIDE_DEPTH 0.12F

#define RIM_WEIGHT 0.4F

/* Most guesses end at once, since the camera sees far through this share of their faces. */
#define MOST_THROUGH 0.35F
#define FAR_THROUGH 1.5F /* in widths of the fit */

/* A rim is judged this many cells inside it and outside it. */
#define RIM_MARGIN 3

/* Gaps in tolerances. Up to the first a point fits, and past the second it may well be hidden. */
#define FITS 2
#define HIDDEN 5

typedef uint32_t vu __attribute__((vector_size(4 * LANES)));

/* Points of the look, where the pose puts them. */
typedef struct Sighting
{
	vi live;
	vf point[3], normal[3];
	vf x, y; /* in cells, from the frame's corner */
} Sighting;

/* The cells at some places. Those outside the frame have no data. */
typedef struct Probe
{
	vi inside, index;
	vf z;
} Probe;

SIMD_INLINE vf
dot3(const vf a[3], const vf b[3])
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

SIMD_INLINE vf
one_if(vi mask)
{
	return vf_keep(mask, vf_set(1));
}

/* Of Geman and McClure. */
SIMD_INLINE vf
robust_weight(vf gap, float width)
{
	vf scaled = gap * (1 / width), share = 1 / (1 + scaled * scaled);

	return share * share;
}

SIMD_INLINE Sighting
sight(const Overlay *overlay, bool rim, int first)
{
	const Lens *lens = &overlay->terrain->lens;
	vf rows[6];
	Sighting at;

	for (int k = 0; k < 6; k++)
		rows[k] = vf_load((rim ? overlay->look->rim[k] : overlay->look->faces[k]) + first);
	for (int k = 0; k < 3; k++)
	{
		const float *turn = overlay->turn[k];

		at.point[k] = turn[0] * rows[0] + turn[1] * rows[1] + turn[2] * rows[2] + overlay->shift[k];
		at.normal[k] = turn[0] * rows[3] + turn[1] * rows[4] + turn[2] * rows[5];
	}

	vf per_width = 1 / (lens->base + lens->spread * at.point[2]);

	at.live = (vi_iota() < (rim ? overlay->rim : overlay->faces) - first) & (at.point[2] > 0);
	at.x = lens->cx + 0.5F + at.point[0] * per_width;
	at.y = lens->cy + 0.5F + at.point[1] * per_width * (1 / lens->aspect);
	return at;
}

/* So many cells from the points, along their normals. */
SIMD_INLINE Probe
probe(const Terrain *terrain, const Sighting *at, float cells)
{
	vf x = at->x + cells * at->normal[0], y = at->y + cells * at->normal[1];
	vi inside = at->live & (x >= 0) & (y >= 0) & (x < (float) terrain->width) &
				(y < (float) terrain->height);
	vi index =
		vi_from_float(vf_keep(inside, y)) * terrain->width + vi_from_float(vf_keep(inside, x));

	return (Probe){inside, index, vf_keep(inside, vf_gather(terrain->depths, index))};
}

SIMD_INLINE vi
gather_bits(const int32_t *table, const Probe *cell)
{
	return (vi) vf_gather((const float *) table, cell->index);
}

/* How faces meet the cells that they fall on. */
typedef struct Contact
{
	Probe cell;
	vi has_normal, floor;
	vf height;    /* of the face over the cell's point, along its own normal */
	vf behind;    /* the same along the line of sight, the other way */
	vf agreement; /* the cosine between the normals */
} Contact;

SIMD_INLINE Contact
touch(const Overlay *overlay, const Sighting *at)
{
	const Lens *lens = &overlay->terrain->lens;
	Probe cell = probe(overlay->terrain, at, 0);
	vi facing = gather_bits(overlay->terrain->facings, &cell);
	vi x = (vi) ((vu) facing << 16) >> 24, y = (vi) ((vu) facing << 24) >> 24;
	vf normal[3] = {vf_from_int(x) * (1.0F / 127), vf_from_int(y) * (1.0F / 127)};
	vf width = lens->base + lens->spread * cell.z;
	vf column = vf_from_int(vi_from_float(vf_keep(cell.inside, at->x)));
	vf row = vf_from_int(vi_from_float(vf_keep(cell.inside, at->y)));
	vf gap[3] = {at->point[0] - (column - lens->cx) * width,
				 at->point[1] - (row - lens->cy) * width * lens->aspect, at->point[2] - cell.z};

	normal[2] = -vf_sqrt(vf_max(1 - normal[0] * normal[0] - normal[1] * normal[1], vf_set(0)));
	return (Contact){cell,
					 cell.inside & (x != NO_NORMAL),
					 (vf) (facing & ~0xffff) > (float) TOO_WIDE * overlay->diameter,
					 dot3(gap, at->normal),
					 gap[2],
					 dot3(normal, at->normal)};
}

/* Writes how far outside the rim the frame's steepest step is, and returns where there is one. */
SIMD_INLINE vi
find_steps(const Overlay *overlay, const Sighting *at, float width, vf *offset)
{
	float reach = MIN(2 + 1.5F * width / overlay->cell_width, MOST_REACH);
	float spacing = MAX(reach / PROBES, 1), band = width + SIDE_DEPTH * overlay->diameter;
	int probes = MIN((int) reach, PROBES);
	vf profile[2 * PROBES + 3], place = {0}, before = {0}, after = {0};
	vf steepest = vf_set((1.5F + 3 * overlay->terrain->noise) * overlay->cell_width);
	vi inside = at->live, found = {0};

	for (int i = 0; i <= 2 * probes + 2; i++)
	{
		Probe cell = probe(overlay->terrain, at, spacing * (float) (i - probes - 1));

		inside &= cell.inside;
		profile[i] =
			vf_select(cell.z > 0, vf_min(cell.z - at->point[2], vf_set(band)), vf_set(band));
	}
	for (int i = 1; i <= 2 * probes + 1; i++)
	{
		float away = (float) (i - probes - 1);
		vf rise = (profile[i + 1] - profile[i - 1]) * (1 - 0.5F * fabsf(away) / (float) probes);
		vi better = (rise > steepest) & (profile[i - 1] > -band);

		steepest = vf_select(better, rise, steepest);
		place = vf_select(better, vf_set(away), place);
		before = vf_select(better, profile[i] - profile[i - 1], before);
		after = vf_select(better, profile[i + 1] - profile[i], after);
		found |= better;
	}
	before = vf_max(before, vf_set(0));
	after = vf_max(after, vf_set(0));
	*offset = (place + 0.5F * (after - before) / (after + before)) * spacing * overlay->cell_width;
	return found & inside;
}

/* As equations_add(), without growth. The last row is the right-hand side. */
typedef struct Rows
{
	int count;
	vf plain[(LOOK_FACES + LOOK_RIM) / LANES][UNKNOWNS];
	vf weights[(LOOK_FACES + LOOK_RIM) / LANES];
} Rows;

SIMD_INLINE void
add_rows(Rows *rows, const Ball *ball, const Sighting *at, vi counts, vf height, vf weight)
{
	float unit = (float) (1 / ball->radius), centre[3];
	vf *row = rows->plain[rows->count], arm[3];

	vec3_store(centre, ball->centre);
	for (int k = 0; k < 3; k++)
		arm[k] = vf_keep(counts, (at->point[k] - centre[k]) * unit);
	for (int k = 0; k < 3; k++)
	{
		row[k] =
			arm[(k + 1) % 3] * at->normal[(k + 2) % 3] - arm[(k + 2) % 3] * at->normal[(k + 1) % 3];
		row[3 + k] = at->normal[k];
	}
	row[6] = vf_keep(counts, -height * unit);
	rows->weights[rows->count++] = vf_keep(counts, weight);
}

float
Kernel(pull_overlay)(const Overlay *overlay, float width, Equations *equations)
{
	Rows rows;
	WideSum hold = {0}, through = {0};

	rows.count = 0;
	for (int i = 0; i < ROUND_UP(overlay->faces, WIDEST_LANES); i += LANES)
	{
		Sighting at = sight(overlay, false, i);
		Contact contact = touch(overlay, &at);
		vf gap = vf_max(vf_abs(contact.height), 0.4F * vf_abs(contact.behind));

		add_rows(&rows, &equations->ball, &at,
				 contact.has_normal & ~contact.floor & (contact.agreement > SAME_SIDE),
				 contact.height, robust_weight(gap, width));
		wide_add(&hold, i, rows.weights[rows.count - 1]);
		wide_add(&through, i,
				 one_if((contact.cell.z > 0) & (contact.behind < -FAR_THROUGH * width)));
	}
	if (wide_total(through) > MOST_THROUGH * (float) overlay->faces)
		return 0;
	for (int i = 0; i < overlay->rim; i += LANES)
	{
		Sighting at = sight(overlay, true, i);
		vf offset;
		vi found = find_steps(overlay, &at, width, &offset);

		add_rows(&rows, &equations->ball, &at, found, -offset,
				 RIM_WEIGHT * robust_weight(offset, width + overlay->cell_width));
	}
	UNROLLED_FOR(int r = 0; r < 6; r++)
	{
		WideSum sums[UNKNOWNS] = {0};

		for (int i = 0; i < rows.count; i++)
			UNROLLED_FOR(int c = r; c < UNKNOWNS; c++)
				wide_add(&sums[c], (size_t) i * LANES,
						 rows.weights[i] * rows.plain[i][r] * rows.plain[i][c]);
		for (int c = r; c < UNKNOWNS; c++)
			equations->m[r][c < 6 ? c : UNKNOWNS] = wide_total(sums[c]);
	}
	return wide_total(hold) / (float) MAX(overlay->faces, 1);
}

SIMD_INLINE void
survey_faces(const Overlay *overlay, int first, int patch, vf signs[SIGN_COUNT])
{
	Sighting at = sight(overlay, false, first);
	Contact contact = touch(overlay, &at);
	vi marks = gather_bits(overlay->terrain->marks, &contact.cell), seen = contact.cell.z > 0;
	vf gap = vf_max(vf_abs(contact.height), 0.3F * vf_abs(contact.behind)) / overlay->tolerance;
	vi fits = seen & (gap <= FITS), behind = seen & ~fits & (contact.behind > 0);
	vi through = seen & ~fits & ~behind, own = marks >> MARK_BITS == patch;
	vi border = (marks & MARK_BORDER) != 0, claimed = (marks & MARK_CLAIMED) != 0;
	vf agreement = contact.agreement * vf_abs(contact.agreement);

	signs[FACE_FITS] = one_if(fits);
	signs[FACE_CLOSE] = vf_keep(fits, robust_weight(gap, 1));
	signs[FACE_AGREES] = vf_keep(fits, vf_select(contact.has_normal, agreement, vf_set(0.7F)));
	signs[FACE_BORDER] = one_if(fits & border);
	signs[FACE_FLOOR] = one_if(fits & contact.floor);
	signs[FACE_CLAIMED] = one_if(fits & claimed);
	signs[FACE_OWN] = one_if(fits & own);
	signs[FACE_THROUGH] = one_if(through & ~border);
	signs[FACE_FRAYED] = one_if(through & border);
	signs[FACE_BURIED] = one_if(behind & (gap < HIDDEN));
	signs[FACE_HIDDEN] = one_if(behind & (gap >= HIDDEN));
	signs[FACE_COVERED] = one_if(behind & claimed);
	signs[FACE_UNDER] = one_if(behind & (own | contact.floor));
	signs[FACE_MISSING] = one_if(contact.cell.inside & ~seen);
	for (int k = 0; k < 3; k++)
		signs[FACE_X + k] = vf_keep(fits, at.normal[k]);
}

SIMD_INLINE void
survey_rim(const Overlay *overlay, int first, vf signs[SIGN_COUNT])
{
	const Terrain *terrain = overlay->terrain;
	Sighting at = sight(overlay, true, first);
	Probe in = probe(terrain, &at, -RIM_MARGIN), edge = probe(terrain, &at, -1);
	Probe on = probe(terrain, &at, 0), out = probe(terrain, &at, RIM_MARGIN);
	float tolerance = overlay->tolerance;

	/* A thin part may lie between the two inner cells. */
	vf inner = vf_select((in.z > 0) & (edge.z > 0), vf_min(in.z, edge.z), in.z + edge.z);
	vf z = at.point[2], offset;
	vi on_border = (gather_bits(terrain->marks, &on) & MARK_BORDER) != 0;
	vi by_border = on_border | ((gather_bits(terrain->marks, &out) & MARK_BORDER) != 0);
	vi left = in.inside & out.inside & (inner > 0);
	vi hidden = left & (out.z > 0) & (vf_max(vf_max(out.z, on.z), inner) < z - 3 * tolerance);
	vi loose = left & (inner > z + 3 * tolerance);

	left &= ~hidden & ~loose;

	vi step = left & by_border & (out.z > inner + 2 * tolerance) & (out.z > z - tolerance);
	vi other = left & ~step & (out.z > 0);

	/* Where a camera loses the data along an edge, the edge may be anywhere in the gap. */
	vi near = find_steps(overlay, &at, 2 * overlay->cell_width, &offset) & (on.z > 0) & ~hidden;
	float width = (2 + terrain->blur / 2) * overlay->cell_width + 0.01F * overlay->diameter;

	signs[RIM_STEP] = one_if(step);
	signs[RIM_VOID] = one_if(left & (out.z == 0));
	signs[RIM_CREASE] = one_if(other & on_border);
	signs[RIM_BARE] = one_if(other & ~on_border);
	signs[RIM_LOOSE] = one_if(loose);
	signs[RIM_HIDDEN] = one_if(hidden);
	signs[RIM_NEAR] = one_if(near);
	signs[RIM_CLOSE] = vf_keep(near, robust_weight(offset, width));
	signs[RIM_OFFSET] = vf_keep(near, offset / overlay->cell_width);
	signs[RIM_OFFSET_SQUARED] = signs[RIM_OFFSET] * signs[RIM_OFFSET];
	signs[RIM_NOTCH] = vf_keep(left, vf_load(overlay->look->notches + first));
	signs[RIM_NOTCH_CLOSE] = signs[RIM_NOTCH] * signs[RIM_CLOSE];
}

void
Kernel(survey_overlay)(const Overlay *overlay, int patch, float shares[SIGN_COUNT])
{
	WideSum sums[SIGN_COUNT] = {0};
	vf signs[SIGN_COUNT];

	for (int i = 0; i < overlay->faces; i += LANES)
	{
		survey_faces(overlay, i, patch, signs);
		for (int k = 0; k < RIM_STEP; k++)
			wide_add(&sums[k], i, signs[k]);
	}
	for (int i = 0; i < overlay->rim; i += LANES)
	{
		survey_rim(overlay, i, signs);
		for (int k = RIM_STEP; k < SIGN_COUNT; k++)
			wide_add(&sums[k], i, signs[k]);
	}
	for (int k = 0; k < SIGN_COUNT; k++)
		shares[k] =
			wide_total(sums[k]) / (float) MAX(k < RIM_STEP ? overlay->faces : overlay->rim, 1);
}
