#include "importer/jobs.h"

#include "importer/images.h"
#include "importer/mesh/readers.h"
#include "importer/mesh/unpack.h"

static const struct
{
	const char *name;
	Job *run;
	Bytes (*convert)(Bytes file); /* or this, for a job that takes no options */
} jobs[] = {
	{"dae", import_collada},
	{"gltf", import_gltf},
	{"gzip", import_gzip},
	{"zip", import_zip},
	{"exr", .convert = import_exr},
	{"tiff", .convert = import_tiff},
	{"tiff-photo", .convert = import_tiff_photo},
	{"webp", .convert = import_webp},
};

Reply
run_job(const Request *request)
{
	for (size_t i = 0; i < COUNT_OF(jobs); i++)
		if (strcmp(jobs[i].name, request->job) == 0)
			return jobs[i].run ? jobs[i].run(request)
							   : (Reply){REPLY_VALUE, jobs[i].convert(request->file)};
	if (!assimp_reads(request->job))
		fail(SERVER_FAULT, "the importer has no job \"%s\"", request->job);
	return import_with_assimp(request);
}
