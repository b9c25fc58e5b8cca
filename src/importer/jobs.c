#include "importer/jobs.h"

static const struct
{
	const char *name;
	Bytes (*run)(Bytes input);
} jobs[] = {
	{"gltf", import_gltf}, {"zip", import_zip}, {"dae", import_collada},
	{"tiff", import_tiff}, {"exr", import_exr},
};

Bytes
run_job(const char *name, Bytes input)
{
	for (size_t i = 0; i < COUNT_OF(jobs); i++)
		if (strcmp(jobs[i].name, name) == 0)
			return jobs[i].run(input);
	if (!assimp_reads(name))
		fail(OUTSIDE_FAULT, "the importer has no job \"%s\"", name);
	return import_with_assimp(input, name);
}
