/* pgshape_importer JOB: the extension starts one for each mesh file of a complex format. */
#include "importer/common/serve.h"
#include "importer/mesh/readers.h"
#include "importer/mesh/unpack.h"

static const struct
{
	const char *name;
	Job *run;
} jobs[] = {
	{"amf", import_amf}, {"dae", import_collada}, {"drc", import_draco}, {"dxf", import_dxf},
	{"fbx", import_fbx}, {"gltf", import_gltf},   {"gzip", import_gzip}, {"zip", import_zip},
};

/* It holds the libraries, and all the copies that check_copies() allows the smallest file. */
#define BASE_MEMORY ((size_t) 256 << 20)

static Reply
run_job(const Request *request)
{
	for (size_t i = 0; i < COUNT_OF(jobs); i++)
		if (strcmp(jobs[i].name, request->job) == 0)
			return jobs[i].run(request);
	return import_with_assimp(request);
}

int
main(int argc, char **argv)
{
	return serve_if_started(argc, run_job, BASE_MEMORY);
}
