#include "generate/generate.h"

#include "generate/families.h"

static const Family *const themes[] = {
	abstract_families, animal_families, building_families, craft_families,   furniture_families,
	machine_families,  plant_families,  tool_families,     vehicle_families, vessel_families};

static const Family *
family_at(size_t index)
{
	for (size_t theme = 0; theme < COUNT_OF(themes); theme++)
		for (const Family *family = themes[theme]; family->name; family++)
			if (index-- == 0)
				return family;
	return NULL;
}

const char *
mesh_family(size_t index)
{
	const Family *family = family_at(index);

	return family ? family->name : NULL;
}

static const Family *
family_named(const char *name)
{
	const Family *family;

	for (size_t i = 0; (family = family_at(i)); i++)
		if (strcmp(family->name, name) == 0)
			return family;
	fail_hint(BAD_ARGUMENT, "mesh_families() lists them.",
			  "there is no family of shapes named \"%s\"", name);
}

/* Each family in turn takes the place of the choice so far, by its share of the weight so far. */
static const Family *
random_family(Rng *rng)
{
	const Family *family, *chosen = family_at(0);
	double total = 0;

	for (size_t i = 0; (family = family_at(i)); i++)
	{
		total += 1 + family->extra_weight;
		if (rng_uniform(rng) * total < 1 + family->extra_weight)
			chosen = family;
	}
	return chosen;
}

Mesh
generate_mesh(uint64_t seed, const char *family)
{
	Rng rng = {seed};
	Kit kit = {.seed = rng_next(&rng)};

	kit.sides = 16 + 8 * (int) rng_below(&rng, 3);

	const Family *chosen = family ? family_named(family) : random_family(&rng);

	for (const char *letter = chosen->name; *letter; letter++)
		kit.seed = rng_next(&(Rng){kit.seed + (uint8_t) *letter});
	chosen->build(&kit);

	Mesh mesh = mesh_adopting((const double *) kit.vertices, kit.vertex_count, kit.triangles,
							  kit.triangle_count);

	mem_free(kit.vertices);
	return mesh;
}
