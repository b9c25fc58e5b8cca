#include "lib/clutter.h"

#include "generate/generate.h"
#include "generate/kit.h"
#include "support/tabletop.h"

#define FRINGE 4
#define OUT_OF_TRUE 0.015 /* the deviation of each side's length */

static Mesh
random_shape(Rng *rng, int number)
{
	static const char *const compact[] = {"mug", "bottle", "bowl", "quadruped", "car"};
	double a = rng_between(rng, 0.2, 1), b = rng_between(rng, 0.2, 1);
	Mesh mesh = number < 2 ? cuboid(1, a, b)
				: number < 4
					? cylinder(a / 2, b, false)
					: generate_mesh(rng_next(rng), number < 8 ? compact[rng_below(rng, 5)] : NULL);

	return resized(&mesh, rng_between(rng, 0.08, 0.22), &(Vec3){0});
}

static Mesh
round_thing(Rng *rng)
{
	Kit kit = {rng_next(rng), .sides = 24};

	add_blob(&kit, vec3(0, 0, 0), vec3(1, rng_between(rng, 0.7, 1), rng_between(rng, 0.7, 1)), 0);

	Mesh mesh =
		mesh_from_arrays(&kit.vertices->x, kit.vertex_count, kit.triangles, kit.triangle_count);

	return resized(&mesh, rng_between(rng, 0.05, 0.12), &(Vec3){0});
}

static Mesh
out_of_true(const Mesh *mesh, Rng *rng)
{
	Mesh changed = *mesh;
	float *vertices = mem_copy(mesh->vertices, mesh->vertex_count, sizeof(float[3]));

	for (size_t axis = 0; axis < 3; axis++)
	{
		float factor = (float) (1 + OUT_OF_TRUE * rng_normal(rng));

		for (size_t i = 0; i < mesh->vertex_count; i++)
			vertices[3 * i + axis] *= factor;
	}
	changed.vertices = vertices;
	return changed;
}

Stock
random_stock(Rng *rng)
{
	Stock stock;

	for (int i = 0; i < KNOWN_SHAPES; i++)
	{
		stock.known[i] = random_shape(rng, i);
		stock.actual[i] = out_of_true(&stock.known[i], rng);
	}
	for (int i = KNOWN_SHAPES; i < KNOWN_SHAPES + STRANGERS; i++)
		stock.actual[i] = round_thing(rng);
	return stock;
}

void
stock_likenesses(const Stock *stock, Likeness likenesses[KNOWN_SHAPES])
{
	for (int i = 0; i < KNOWN_SHAPES; i++)
	{
		Writer writer = {0};

		write_mesh_likeness(&writer, &stock->known[i], i, false);
		likenesses[i] =
			read_likeness(&(Reader){writer_bytes(&writer), 0, "likeness"}, KNOWN_SHAPES);
	}
}

Simulation
stock_scene(const Stock *stock, int kind, uint64_t seed)
{
	static const char *const layouts[SCENE_KINDS / 2] = {
		"layout=table", "layout=table objects=8 clutter=10", "layout=pile", "layout=bin clutter=1"};
	Settings settings = {0};

	settings_suggest(&settings,
					 kind % 2 == 0 ? "camera=structured unit=m" : "camera=stereo unit=m");
	settings_suggest(&settings, layouts[kind / 2]);
	return simulate_scene(stock->actual, KNOWN_SHAPES + STRANGERS, seed, &settings);
}

Simulation
halved_scene(const Simulation *scene)
{
	const DepthImage *frame = &scene->frame;
	int width = frame->distance.width / 2, height = frame->distance.height / 2;
	Simulation half = *scene;

	half.frame =
		(DepthImage){scratch_image(width, height), PROJECTION_PERSPECTIVE, .fx = frame->fx / 2,
					 .fy = frame->fy / 2,          .cx = frame->cx / 2,    .cy = frame->cy / 2};
	half.owners = scratch_alloc(image_area(&half.frame.distance), sizeof(int16_t));
	for (int y = 0, i = 0; y < height; y++)
		for (int x = 0; x < width; x++, i++)
		{
			int from = 2 * (y * frame->distance.width + x);

			half.frame.distance.pixels[i] = frame->distance.pixels[from];
			half.owners[i] = scene->owners[from];
		}
	return half;
}

static bool
is_near_owner(const Simulation *scene, int owner, int x, int y, int reach)
{
	const Image *frame = &scene->frame.distance;

	if (scene->owners[y * frame->width + x] == owner)
		return true;
	for (int v = MAX(y - reach, 0); v <= MIN(y + reach, frame->height - 1); v++)
		for (int u = MAX(x - reach, 0); u <= MIN(x + reach, frame->width - 1); u++)
			if (scene->owners[v * frame->width + u] == owner)
				return true;
	return false;
}

bool
is_worth_cutting(const Simulation *scene, int object)
{
	int shown = 0;

	for (size_t i = 0, area = image_area(&scene->frame.distance); i < area; i++)
		shown += (scene->owners[i] == object) & (scene->frame.distance.pixels[i] > 0);
	return shown >= 500 && (!scene->objects || scene->objects[object].visible > 0.4);
}

static int
margin(Cut cut, int side, Rng *rng)
{
	return cut == PLAIN_BOX ? 2 + (int) (side * rng_between(rng, -0.05, 0.1)) : FRINGE;
}

DepthImage
cut_from_scene(const Simulation *scene, int object, Cut cut, Rng *rng, PixelBox *box)
{
	crop_owned(&scene->frame, scene->owners, object, box);

	int width = box->right - box->left, height = box->bottom - box->top;

	box->left -= margin(cut, width, rng);
	box->top -= margin(cut, height, rng);
	box->right += margin(cut, width, rng);
	box->bottom += margin(cut, height, rng);
	*box = (PixelBox){MAX(box->left, 0), MAX(box->top, 0),
					  MIN(box->right, scene->frame.distance.width),
					  MIN(box->bottom, scene->frame.distance.height)};

	DepthImage crop = depth_crop(&scene->frame, *box);

	for (int y = box->top; y < box->bottom && cut != PLAIN_BOX; y++)
		for (int x = box->left; x < box->right; x++)
			if (!is_near_owner(scene, object, x, y, cut == WIDE_MASK ? FRINGE : 0))
				image_row(&crop.distance, y - box->top)[x - box->left] = 0;
	return crop;
}

typedef struct Thing
{
	Mesh mesh;
	Vec3 sides;
	bool has_lid;
} Thing;

static Thing
generated(Rng *rng, const char *family, double length)
{
	Mesh mesh = generate_mesh(rng_next(rng), family);
	Thing thing = {0};

	thing.mesh = resized(&mesh, length, &thing.sides);
	return thing;
}

static Thing
grocery(Rng *rng)
{
	static const char *const families[] = {"mug", "bottle", "bowl"};
	double kind = rng_uniform(rng), width = rng_between(rng, 0.05, 0.22);
	double height = rng_between(rng, 0.03, 0.18), length = rng_between(rng, 0.04, 0.16);

	if (kind < 0.55)
		return (Thing){cuboid(width, height, length), {width, height, length}, true};
	width = 0.04 + width / 3;
	if (kind < 0.8)
		return (Thing){
			cylinder(width / 2, height + 0.03, kind > 0.72), {width, height + 0.03, width}, true};
	return generated(rng, families[rng_below(rng, COUNT_OF(families))], 0.1 + length / 2);
}

/* Three generated shapes of any family, apart. */
static void
stage_apart(Staged *stage, Rng *rng)
{
	for (int i = -1; i <= 1; i++)
	{
		Thing thing = generated(rng, NULL, rng_between(rng, 0.12, 0.2));

		stage_add(stage, &thing.mesh, vec3(0.3 * i, 0, 0), rng_between(rng, 0, 2 * M_PI));
	}
}

static void
stage_groceries_apart(Staged *stage, Rng *rng)
{
	for (int i = -1; i <= 1; i++)
	{
		Thing thing = grocery(rng);

		stage_add(stage, &thing.mesh, vec3(0.3 * i, 0, 0), rng_between(rng, 0, 2 * M_PI));
	}
}

/* A row whose bounds touch, some with a second thing on top. */
static void
stage_touching(Staged *stage, Rng *rng)
{
	double turn = rng_between(rng, -1.2, 1.2), along = -0.25;

	while (along < 0.15)
	{
		Thing thing = grocery(rng), upper = grocery(rng);
		double x = along + thing.sides.x / 2, z = rng_between(rng, -0.04, 0.04);
		Vec3 place = vec3(x * cos(turn) + z * sin(turn), 0, z * cos(turn) - x * sin(turn));

		stage_add(stage, &thing.mesh, place, turn);
		along += thing.sides.x;
		if (thing.has_lid && upper.sides.x < thing.sides.x && upper.sides.z < 1.5 * thing.sides.z)
			stage_add(stage, &upper.mesh, vec3_add(place, vec3(0, thing.sides.y, 0)),
					  turn + rng_between(rng, -0.5, 0.5));
	}
}

static void
stage_lone(Staged *stage, Rng *rng)
{
	/* Half are of the families that have legs or handles. */
	static const char *const limbed[] = {"mug", "chair", "table", "quadruped", "person"};
	size_t kind = rng_below(rng, 2 * COUNT_OF(limbed));
	Thing thing =
		generated(rng, kind < COUNT_OF(limbed) ? limbed[kind] : NULL, rng_between(rng, 0.1, 0.35));

	stage_add(stage, &thing.mesh, vec3(rng_between(rng, -0.15, 0.15), 0, 0),
			  rng_between(rng, 0, 2 * M_PI));
}

/* The bin is the first thing. Each of its quarters holds one more, which may touch its walls. */
static void
stage_in_bin(Staged *stage, Rng *rng)
{
	double x = rng_between(rng, 0.17, 0.25), z = rng_between(rng, 0.13, 0.18);
	double wall = rng_between(rng, 0.004, 0.025), height = rng_between(rng, 0.05, 0.14);
	Mesh long_wall = cuboid(2 * (x + wall), height, wall), short_wall = cuboid(wall, height, 2 * z);

	for (int i = 0; i < 4; i++)
	{
		double side = i % 2 == 0 ? 1 : -1;

		stage->count = 0;
		stage_add(stage, i < 2 ? &long_wall : &short_wall,
				  i < 2 ? vec3(0, 0, side * (z + wall / 2)) : vec3(side * (x + wall / 2), 0, 0), 0);
	}
	for (int i = 0; i < 4; i++)
	{
		Thing thing = grocery(rng);
		Mesh mesh = resized(&thing.mesh, rng_between(rng, 0.06, 0.13), &thing.sides);
		double right = x - thing.sides.x / 2 - fmax(rng_between(rng, -0.05, 0.05), 0);
		double back = z - thing.sides.z / 2 - fmax(rng_between(rng, -0.03, 0.06), 0);

		stage_add(stage, &mesh, vec3(i % 2 == 0 ? right : -right, 0, i < 2 ? back : -back), 0);
	}
}

Simulation
staged_scene(Staging staging, uint64_t seed)
{
	static void (*const arrange[STAGINGS])(Staged *, Rng *) = {
		stage_touching, stage_groceries_apart, stage_apart, stage_lone, stage_in_bin};
	Rng rng = {seed};
	Staged stage = stage_table(staging == GROCERIES_IN_BIN ? rng_between(&rng, 1, 1.55)
														   : rng_between(&rng, 0.5, 1.2));

	arrange[staging](&stage, &rng);

	Simulation scene = {stage_measure(&stage, (int) (seed % 3), &rng), stage.count, NULL,
						scratch_alloc(image_area(&stage.ideal.distance), sizeof(int16_t))};

	for (size_t i = 0; i < image_area(&stage.ideal.distance); i++)
		scene.owners[i] = (int16_t) (stage.labels[i] - 1);
	return scene;
}
