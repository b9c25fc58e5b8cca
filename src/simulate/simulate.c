#include "simulate/simulate.h"

#include "generate/generate.h"
#include "mesh/strays.h"
#include "mesh/unit.h"
#include "simulate/camera_faults.h"
#include "simulate/heap.h"

/* Sizes of objects in metres, well within what a depth image holds. */
#define LEAST_RADIUS 1e-5
#define MOST_RADIUS 1e4

/* The floor is seen up to this many times the distance of the objects. */
#define RANGE 3

/* A bin's walls, in typical radii of the objects. */
#define WALL_HEIGHT 1.5
#define WALL_THICKNESS 0.1

const Option simulation_options[] = {
	{"layout", OPTION_TEXT, "table", .choices = "table|pile|bin"},
	{"camera", OPTION_TEXT, "structured", .choices = CAMERA_KINDS},
	{"objects", OPTION_INTEGER, "6", 0, 200},
	{"clutter", OPTION_INTEGER, "3", 0, 200},
	{"width", OPTION_INTEGER, "640", 16, 2048},
	{"height", OPTION_INTEGER, "480", 16, 2048},
	{"fx", OPTION_NUMBER, "600", 100, 10000},
	{"unit", OPTION_TEXT, ""},
	{0},
};

typedef struct Prop
{
	Mesh mesh;
	Body body;
	Motion place; /* from the mesh, in its own unit, to the floor's frame */
} Prop;

double
mesh_metres(const Mesh *mesh, const Settings *given)
{
	const Setting *unit = settings_find(given, "unit");
	double fallback = unit ? unit_metres(unit->text) : 0, own = unit_find(mesh->unit);

	if (own == 0 && fallback == 0)
		fail_detail(BAD_DATA, "A camera measures true sizes, so the mesh's size must be known.",
					"Give the option unit, as in '{\"unit\": \"mm\"}', or use mesh_with_unit().",
					"a mesh has no unit");
	return own > 0 ? own : fallback;
}

static Prop
known_prop(const Mesh *mesh, const Settings *given)
{
	Mesh shape = mesh_without_strays(mesh);
	Prop prop = {shape, body_create(&shape, mesh_metres(mesh, given))};

	if (!(prop.body.radius >= LEAST_RADIUS && prop.body.radius <= MOST_RADIUS))
		fail_hint(BAD_DATA, "Check its unit.", "a mesh that is %g m across cannot be simulated",
				  2 * prop.body.radius);
	return prop;
}

static Prop
clutter_prop(double radius, Rng *rng)
{
	/* Half of it is bulky, which is what hides objects and is mistaken for them. */
	static const char *const bulky[] = {"rock", "composition", "box", "bottle"};
	size_t kind = rng_below(rng, 2 * COUNT_OF(bulky));
	Mesh mesh = generate_mesh(rng_next(rng), kind < COUNT_OF(bulky) ? bulky[kind] : NULL);

	radius *= rng_between(rng, 0.6, 1.3);
	return (Prop){mesh, body_create(&mesh, radius / body_create(&mesh, 1).radius)};
}

/* Four walls, as three square rings of faces: the inside, the top and the outside. */
static Mesh
bin_mesh(double inside, double radius)
{
	double outside = inside + WALL_THICKNESS * radius, top = WALL_HEIGHT * radius;
	const Point2 profile[4] = {{inside, 0}, {inside, top}, {outside, top}, {outside, 0}};
	Vec3 vertices[16];
	uint32_t triangles[12][6];

	for (uint32_t i = 0; i < 16; i++)
	{
		uint32_t next = i / 4 * 4 + (i + 1) % 4;
		Point2 at = profile[i / 4];

		vertices[i] = vec3((i + 1) % 4 < 2 ? at.x : -at.x, i % 4 < 2 ? at.x : -at.x, at.y);
		if (i < 12)
			memcpy(triangles[i], (uint32_t[]){i, next, i + 4, next, next + 4, i + 4},
				   sizeof(triangles[i]));
	}
	return mesh_from_arrays(&vertices[0].x, 16, triangles[0], 24);
}

/* From the floor's frame to a camera that looks down at a point, from `lean` off the vertical. */
static Motion
camera_motion(Vec3 target, double distance, double lean, Rng *rng)
{
	double bearing = rng_between(rng, 0, 2 * M_PI);
	Vec3 right = vec3(-sin(bearing), cos(bearing), 0);
	Vec3 ahead = vec3(-sin(lean) * cos(bearing), -sin(lean) * sin(bearing), -cos(lean));

	return motion_taking((Mat3){{right, vec3_cross(ahead, right), ahead}}, 1, target,
						 vec3(0, 0, distance));
}

static void
draw_floor(Simulation *scene, const Motion *camera, double farthest)
{
	Lens lens = depth_lens(&scene->frame);
	Image *image = &scene->frame.distance;
	Vec3 up = mat3_apply(&camera->turn, vec3(0, 0, 1));

	for (int y = 0; y < image->height; y++)
		for (int x = 0; x < image->width; x++)
		{
			double z = vec3_dot(up, camera->shift) / vec3_dot(up, lens_point(&lens, x, y, 1));

			image_row(image, y)[x] = z > 0 && z < farthest ? (float) z : 0;
			scene->owners[y * image->width + x] = -1;
		}
}

/* Returns the number of pixels that it would cover alone, in a frame twice as wide and high. */
static int
draw_mesh(Simulation *scene, const Mesh *mesh, const Motion *pose, int owner)
{
	ScratchMark mark = scratch_mark();
	Lens lens = depth_lens(&scene->frame);
	int width = scene->frame.distance.width, height = scene->frame.distance.height, covered = 0;
	Sprite sprite = sprite_draw(mesh, pose, &lens,
								(PixelBox){-width / 2, -height / 2, width * 3 / 2, height * 3 / 2});

	for (int y = sprite.box.top; y < sprite.box.bottom; y++)
		for (int x = sprite.box.left; x < sprite.box.right; x++)
		{
			float z = sprite_at(&sprite, x, y);

			covered += z > 0;
			if (z == 0 || !box_holds((PixelBox){0, 0, width, height}, x, y))
				continue;

			float *pixel = &image_row(&scene->frame.distance, y)[x];

			if (*pixel == 0 || z < *pixel)
			{
				*pixel = z;
				scene->owners[y * width + x] = (int16_t) owner;
			}
		}
	scratch_release(mark);
	return covered;
}

static void
draw_props(Simulation *scene, const Prop *props, const Motion *camera)
{
	int *covered = scratch_alloc((size_t) scene->count, sizeof(int));

	for (int i = 0; i < scene->count; i++)
	{
		Motion pose = motion_product(camera, &props[i].place);

		covered[i] = draw_mesh(scene, &props[i].mesh, &pose, i);
		scene->objects[i].pose = (Motion){pose.turn, pose.shift, 1};
	}
	for (size_t i = 0; i < image_area(&scene->frame.distance); i++)
		if (scene->owners[i] >= 0)
			scene->objects[scene->owners[i]].visible++;
	for (int i = 0; i < scene->count; i++)
		scene->objects[i].visible /= MAX(covered[i], 1);
}

static Simulation
empty_scene(const Settings *settings)
{
	int width = setting_int(settings, "width"), height = setting_int(settings, "height");
	int count = setting_int(settings, "objects") + setting_int(settings, "clutter");
	float fx = (float) setting_number(settings, "fx");
	DepthImage frame = {
		scratch_image(width, height),  PROJECTION_PERSPECTIVE,        .fx = fx, .fy = fx,
		.cx = (float) (width - 1) / 2, .cy = (float) (height - 1) / 2};

	return (Simulation){frame, count, scratch_zero((size_t) count, sizeof(Placed)),
						scratch_alloc((size_t) width * (size_t) height, sizeof(int16_t))};
}

Simulation
simulate_scene(const Mesh *meshes, int count, uint64_t seed, const Settings *given)
{
	Settings settings = {0};
	Rng rng = {seed};

	if (count == 0)
		fail(BAD_ARGUMENT, "there must be at least one mesh");
	settings_resolve(&settings, given, simulation_options);

	Simulation scene = empty_scene(&settings);
	Prop *props = scratch_alloc((size_t) scene.count, sizeof(Prop));
	uint32_t *order = scratch_alloc((size_t) scene.count, sizeof(uint32_t));
	Prop *prepared = scratch_zero((size_t) count, sizeof(Prop)); /* each mesh, once it is chosen */
	int known = setting_int(&settings, "objects");
	double radius = known > 0 ? 0 : known_prop(meshes, given).body.radius, largest = radius;

	for (int i = 0; i < scene.count; i++)
	{
		int mesh = i < known ? (int) rng_below(&rng, (size_t) count) : -1;

		if (i < known && !prepared[mesh].body.points)
			prepared[mesh] = known_prop(&meshes[mesh], given);
		props[i] = i < known ? prepared[mesh] : clutter_prop(radius, &rng);
		radius += i < known ? props[i].body.radius / known : 0;
		largest = fmax(largest, props[i].body.radius);
		scene.objects[i].mesh = mesh;
		order[i] = (uint32_t) i;
	}

	/* On a table there is just room for all. In a bin or a pile, some must lie on others. */
	bool table = setting_is(&settings, "layout", "table");
	bool bin = setting_is(&settings, "layout", "bin");
	double spread = radius * sqrt(scene.count) * (table ? 0.6 : bin ? 0.7 : 0.4);
	Drop drop = {bin ? fmax(spread, largest) : spread, bin, !table};
	Heap heap = heap_create(drop.spread + 2 * largest);

	rng_shuffle(&rng, order, (size_t) scene.count);
	for (int i = 0; i < scene.count; i++)
		props[order[i]].place = heap_drop(&heap, &props[order[i]].body, drop, &rng);

	const Image *image = &scene.frame.distance;
	double span = (drop.spread + (bin ? 0.3 : 1) * radius) * rng_between(&rng, 1.7, 3.2);
	double nearest = fmax(4 * largest, 1.4 * drop.spread + largest); /* all is then in front */
	double distance = fmax(span * scene.frame.fx / MIN(image->width, image->height), nearest);
	double lean = table ? rng_between(&rng, 0.6, 1.2) : rng_between(&rng, 0, bin ? 0.3 : 0.8);
	Motion camera = camera_motion(vec3(0, 0, radius / 2), distance, lean, &rng);

	draw_floor(&scene, &camera, RANGE * distance);
	if (bin)
	{
		Mesh walls = bin_mesh(drop.spread, radius);

		draw_mesh(&scene, &walls, &camera, -1);
	}
	draw_props(&scene, props, &camera);
	add_camera_faults(&scene.frame, setting_text(&settings, "camera"), (float) distance,
					  (float) (2 * radius), &rng);
	return scene;
}
