#include "generate/generate.h"

#include "generate/families.h"

static const Family *const themes[] = {
	abstract_families, animal_families,   building_families, craft_families,   furniture_families,
	machine_families,  plant_families,    tool_families,     vehicle_families, vessel_families,
	drive_families,    fastener_families, figure_families,   printed_families, stock_families};

/* How many of them each edition has. */
static const size_t edition_themes[LATEST_EDITION + 1] = {0, 10, COUNT_OF(themes)};

static const Family *
family_at(int edition, size_t index)
{
	for (size_t theme = 0; theme < edition_themes[edition]; theme++)
		for (const Family *family = themes[theme]; family->name; family++)
			if (index-- == 0)
				return family;
	return NULL;
}

const char *
edition_family(int edition, size_t index)
{
	if (edition < 1 || edition > LATEST_EDITION)
		fail(BAD_ARGUMENT, "edition must be between 1 and %d, not %d", LATEST_EDITION, edition);

	const Family *family = family_at(edition, index);

	return family ? family->name : NULL;
}

static const Family *
family_named(const char *name)
{
	const Family *family;

	for (size_t i = 0; (family = family_at(LATEST_EDITION, i)); i++)
		if (strcmp(family->name, name) == 0)
			return family;
	fail_hint(BAD_ARGUMENT, text_printf("mesh_families(%d) lists them.", LATEST_EDITION),
			  "there is no family of shapes named \"%s\"", name);
}

/* Each family in turn takes the place of the choice so far, by its share of the weight so far. */
static const Family *
random_family(Rng *rng)
{
	const Family *family, *chosen = family_at(1, 0);
	double total = 0;

	for (size_t i = 0; (family = family_at(1, i)); i++)
	{
		total += 1 + family->extra_weight;
		if (rng_uniform(rng) * total < 1 + family->extra_weight)
			chosen = family;
	}
	return chosen;
}

/* Stretches each axis by up to a sixth, and tapers along y and z by up to a tenth a unit. */
static void
warp(Kit *kit, Rng *rng)
{
	double stretch[3], taper[2];

	for (int i = 0; i < 3; i++)
		stretch[i] = rng_between(rng, 5.0 / 6, 7.0 / 6);
	for (int i = 0; i < 2; i++)
		taper[i] = rng_between(rng, -0.1, 0.1);
	for (Vec3 *v = kit->vertices; v < kit->vertices + kit->vertex_count; v++)
	{
		double by_y = 1 + taper[0] * CLAMP(v->y, -2, 2), by_z = 1 + taper[1] * CLAMP(v->z, -2, 2);

		*v = vec3(v->x * stretch[0] * by_y * by_z, v->y * stretch[1] * by_z,
				  v->z * stretch[2] * by_y);
	}
}

Mesh
generate_mesh(uint64_t seed, const char *family)
{
	return generate_relative(seed, family, 0);
}

Mesh
generate_relative(uint64_t seed, const char *family, uint64_t relative)
{
	Rng rng = {seed};
	Kit kit = {.seed = rng_next(&rng)};

	kit.sides = 16 + 8 * (int) rng_below(&rng, 3);

	const Family *chosen = family ? family_named(family) : random_family(&rng);

	for (const char *letter = chosen->name; *letter; letter++)
		kit.seed = rng_next(&(Rng){kit.seed + (uint8_t) *letter});

	Rng own = {kit.seed ^ rng_next(&(Rng){relative})};

	if (relative)
	{
		kit.relative = rng_next(&own) | 1;
		kit.sides = 8 + 8 * (int) rng_below(&own, 4);
	}
	chosen->build(&kit);
	if (relative)
		warp(&kit, &own);

	Mesh mesh = mesh_adopting((const double *) kit.vertices, kit.vertex_count, kit.triangles,
							  kit.triangle_count);

	mem_free(kit.vertices);
	return mesh;
}
