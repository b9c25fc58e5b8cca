#include "support/libraries.h"

#include "generate/generate.h"
#include "image/filter.h"
#include "mesh/affine.h"
#include "mesh/measure.h"

#define FLAT_SHARE 0.25
#define LOOK_STRIDE 33 /* has no factor of ITEM_LOOKS, so a few points are from all around */

#define MOST_PRISMS 10
#define ROUND_SIDES 32

#define MOST_SPOTS 70
#define HIGH_STEP 15 /* in widths of a pixel */

static const char *const kinds[] = {
	"box",    "composition", "rock",     "chessman", "quadruped", "dinosaur", "bird",
	"fish",   "hand",        "head",     "house",    "tower",     "stairs",   "sofa",
	"toilet", "bathtub",     "gear",     "bolt",     "nut",       "flange",   "bracket",
	"pipe",   "housing",     "mushroom", "hammer",   "gun",       "car",      "truck",
	"mug",    "bottle",      "vase",     "bowl",     "teapot",    "hat"};

static Mesh
stretched(const Mesh *mesh, Vec3 factors, const char *unit)
{
	Affine map = affine_scaling(factors.x, factors.y, factors.z);
	ScratchMark mark = scratch_mark();
	Mesh out = mesh_transform(mesh, &map);

	out.unit = unit;
	out = mesh_decode(mesh_encode(&out));
	scratch_release(mark);
	return out;
}

static Mesh
generate_sized(const char *family, bool flat, Rng *rng)
{
	Mesh mesh = generate_mesh(rng_next(rng), family);
	Vec3 low, high;

	mesh_extents(&mesh, &MAT3_IDENTITY, &low, &high);

	Vec3 size = vec3_sub(high, low);
	double scale = rng_between(rng, 0.11, 0.3) / vec3_length(size);
	Vec3 factors = vec3(scale, scale, scale);

	if (flat)
		factors.x *= fmin(rng_between(rng, 0.12, 0.22) * vec3_length(size) / size.x, 1);
	return stretched(&mesh, factors, "meter");
}

void
generate_library(uint64_t seed, int first, int count, Mesh *out)
{
	uint32_t order[COUNT_OF(kinds)];

	for (uint32_t i = 0; i < COUNT_OF(kinds); i++)
		order[i] = i;
	rng_shuffle(&(Rng){seed}, order, COUNT_OF(kinds));
	for (int i = first; i < first + count; i++)
	{
		Rng rng = {seed * 7919 + (uint64_t) i};

		/* Some libraries are of plates, as many machine parts are. */
		*out++ = generate_sized(kinds[order[i % COUNT_OF(kinds)]],
								rng_uniform(&(Rng){~seed}) < FLAT_SHARE, &rng);
	}
}

Mesh
generate_machine_part(uint64_t seed)
{
	Rng rng = {seed};
	size_t first = 0, end = 0;

	while (edition_family(1, first))
		first++;
	while (edition_family(2, end))
		end++;
	return generate_sized(edition_family(2, first + rng_below(&rng, end - first)), false, &rng);
}

typedef struct Prisms
{
	Vec3 vertices[MOST_PRISMS * 2 * ROUND_SIDES];
	uint32_t triangles[MOST_PRISMS * 4 * ROUND_SIDES][3];
	uint32_t vertex_count, triangle_count;
} Prisms;

/* It stands on z = 0, and is a regular one that is stretched, and then turned about z. */
static void
add_prism(Prisms *prisms, uint32_t sides, Vec3 place, Vec3 size, double angle)
{
	Mat3 turn = mat3_from_quaternion(cos(angle / 2), vec3(0, 0, sin(angle / 2)));
	uint32_t first = prisms->vertex_count;

	for (uint32_t i = 0; i < sides; i++)
	{
		double at = M_PI * (2 * i + 1) / sides, half = 0.5 / cos(M_PI / MAX(sides, 4));
		Vec3 corner = vec3_add(
			place, mat3_apply(&turn, vec3(half * size.x * cos(at), half * size.y * sin(at), 0)));
		uint32_t a = first + 2 * i, b = first + 2 * ((i + 1) % sides);
		uint32_t faces[4][3] = {
			{a, b, a + 1}, {b, b + 1, a + 1}, {first, b, a}, {first + 1, a + 1, b + 1}};
		uint32_t count = i > 0 && i + 1 < sides ? 4 : 2;

		prisms->vertices[prisms->vertex_count++] = corner;
		prisms->vertices[prisms->vertex_count++] = vec3_add(corner, vec3(0, 0, size.z));
		memcpy(prisms->triangles[prisms->triangle_count], faces, count * sizeof(faces[0]));
		prisms->triangle_count += count;
	}
}

static Mesh
mesh_of_prisms(const Prisms *prisms, Vec3 factors)
{
	Mesh mesh = mesh_from_arrays(&prisms->vertices[0].x, prisms->vertex_count, prisms->triangles[0],
								 prisms->triangle_count);

	return stretched(&mesh, factors, "meter");
}

Mesh
generate_package(uint64_t seed)
{
	Rng rng = {seed};
	Prisms prisms = {0};
	double length = rng_between(&rng, 0.07, 0.22), width = length * rng_between(&rng, 0.4, 1);
	double depth = width * rng_between(&rng, 0.25, 1);
	size_t kind = rng_below(&rng, 5);
	Vec3 sizes[] = {{length, width, depth},
					{width, depth, length},
					{0.7 * width, 0.7 * width, length},
					{length / 1.5, length / 1.5, width / 1.5},
					{width, fmax(depth, width / 2), length}};

	add_prism(&prisms, kind < 2 ? 4 : ROUND_SIDES, vec3(0, 0, 0), sizes[kind], 0);
	if (kind == 4)
		add_prism(&prisms, ROUND_SIDES, vec3(0, 0, 0), vec3(width / 3, width / 3, 1.2 * length), 0);
	return mesh_of_prisms(&prisms, vec3(1, 1, 1));
}

/* A thin floor, with walls on up to three sides. */
static void
add_pocket(Prisms *prisms, double thickness, Rng *rng)
{
	double side = rng_between(rng, 0.35, 0.65), wall = rng_between(rng, 0.04, 0.14);
	Vec3 middle = {rng_between(rng, -0.3, 0.3), side / 2 + 0.08, 0};

	add_prism(prisms, 4, middle, vec3(side, side, thickness * rng_between(rng, 0.2, 0.5)), 0);
	for (int k = 0; k < 3; k++)
		if (rng_below(rng, 4) > 0)
			add_prism(prisms, 4, vec3_step(middle, vec3(1 - k, k % 2, 0), side / 2),
					  vec3(wall, side + wall, thickness), k * M_PI / 2);
}

Mesh
generate_plate(uint64_t seed, bool mirrored)
{
	static const uint32_t sides[] = {4, 4, 4, 4, 3, 3, ROUND_SIDES};
	Rng rng = {seed};
	Prisms prisms = {0};
	double thickness = rng_between(&rng, 0.07, 0.24), scale = rng_between(&rng, 0.09, 0.14);

	add_prism(&prisms, 4, vec3(0, 0, 0), vec3(1, rng_between(&rng, 0.18, 0.45), thickness), 0);
	if (rng_below(&rng, 3) > 0)
		add_pocket(&prisms, thickness, &rng);
	for (size_t left = 1 + rng_below(&rng, 4); left > 0; left--)
	{
		Vec3 size = {0, 0, thickness}, place = {0};

		size.x = rng_between(&rng, 0.15, 0.5);
		size.y = rng_between(&rng, 0.25, 0.7);
		size.z *= rng_below(&rng, 3) > 0 ? 1 : rng_between(&rng, 0.5, 1.5);
		place.x = rng_between(&rng, -0.45, 0.45);
		place.y = size.y * rng_between(&rng, -0.3, 0.6);

		double angle = rng_below(&rng, 2) ? 0 : rng_between(&rng, -0.8, 0.8);

		add_prism(&prisms, sides[rng_below(&rng, COUNT_OF(sides))], place, size, angle);
	}
	return mesh_of_prisms(&prisms, vec3(mirrored ? -scale : scale, scale, scale));
}

Locator *
locator_of(const Mesh *meshes, int count)
{
	LocatorDraft draft = {0};

	for (int i = 0; i < count; i++)
		draft_add(&draft, &meshes[i], text_printf("%04d", i), &(Settings){0});

	Locator *locator = locator_decode(draft_finish(&draft));

	locator_prepare(locator);
	return locator;
}

Simulation
simulate_imperfect(const Mesh *meshes, int count, uint64_t seed, const Settings *given)
{
	Mesh *real = scratch_alloc((size_t) count, sizeof(Mesh));
	Rng rng = {~seed};

	for (int i = 0; i < count; i++)
	{
		float factors[3];

		for (int k = 0; k < 3; k++)
			factors[k] = (float) rng_between(&rng, 0.98, 1.02);
		real[i] = stretched(&meshes[i], vec3_load(factors), meshes[i].unit);
	}
	return simulate_scene(real, count, seed, given);
}

/* Each pixel with data takes the least or the greatest distance of itself and its neighbours. */
static void
spread_pixels(Image *image, bool nearest)
{
	Image old = image_pad(image, 1);

	for (int y = 0; y < image->height; y++)
		for (int x = 0; x < image->width; x++)
			for (int k = 1; k < 9; k += 2)
			{
				float *z = &image_row(image, y)[x], other = image_row(&old, y + k / 3)[x + k % 3];

				*z = *z > 0 && other > 0 && (other < *z) == nearest ? other : *z;
			}
}

/* Moves each pixel some way to the mean around it, unless a high step is near. */
static void
flatten_relief(DepthImage *frame, float sigma, float share)
{
	Image *image = &frame->distance, filled = scratch_image(image->width, image->height);

	for (size_t i = 0; i < image_area(image); i++)
		filled.pixels[i] = image->pixels[i] > 0;

	Image sums = image_blur(image, sigma), counts = image_blur(&filled, sigma);

	for (size_t i = 0; i < image_area(image); i++)
	{
		if (image->pixels[i] == 0)
			continue;

		float change = sums.pixels[i] / counts.pixels[i] - image->pixels[i];
		float height = change * frame->fx / image->pixels[i] / HIGH_STEP;

		image->pixels[i] += share * change / (1 + powf(height, 4));
	}
}

/* Bare metal and dark print return no data. The objects are about the middle of the frame. */
static void
lose_spots(Image *image, Rng *rng)
{
	for (size_t spots = rng_below(rng, MOST_SPOTS); spots > 0; spots--)
	{
		double column = image->width * rng_between(rng, 0.2, 0.8);
		double row = image->height * rng_between(rng, 0.15, 0.85);
		double across = rng_between(rng, 2, 20), down = rng_between(rng, 2, 20);

		for (int y = (int) fmax(row - down, 0); y < fmin(row + down, image->height); y++)
			for (int x = (int) fmax(column - across, 0); x < fmin(column + across, image->width);
				 x++)
				if (hypot((x - column) / across, (y - row) / down) < 1)
					image_row(image, y)[x] = 0;
	}
}

void
wear_frame(DepthImage *frame, bool stereo, Rng *rng)
{
	bool swell = rng_below(rng, 3) > 0;

	for (size_t pixels = rng_below(rng, 4); pixels > 0; pixels--)
		spread_pixels(&frame->distance, swell);
	if (rng_below(rng, 3) == 0)
		lose_spots(&frame->distance, rng);
	if (!stereo)
		return;

	float sigma = (float) rng_between(rng, 3, 9);

	flatten_relief(frame, sigma, (float) rng_between(rng, 0.2, 0.9));
}

double
pose_error_on(SurfaceTree *tree, const Sought *item, const Motion *pose, const Motion *truth,
			  int points)
{
	Motion back = motion_inverse(truth), between = motion_product(&back, pose);
	double apart =
		vec3_length(vec3_sub(motion_apply(&between, item->ball.centre), item->ball.centre));
	double sum = 0, count = 0;

	if (apart > item->diameter / 2)
		return INFINITY;
	for (int i = 0; i < points; i++)
	{
		const Look *look = &item->looks[i * LOOK_STRIDE % ITEM_LOOKS];

		if (i / 2 >= look->face_count)
			continue;
		sum +=
			surface_nearest(tree, motion_apply(&between, look_surfel(look, i / 2).point), INFINITY)
				.distance;
		count++;
	}
	return sum / count / item->diameter;
}

double
pose_error(const Sought *item, const Motion *pose, const Motion *truth)
{
	SurfaceTree *tree = surface_tree_create(&item->mesh);
	double error = pose_error_on(tree, item, pose, truth, ERROR_POINTS);

	surface_tree_free(tree);
	return error;
}
