/* pgshape_images JOB: the extension starts one for each image that needs a third-party decoder. */
#include "importer/common/serve.h"
#include "importer/images.h"

static const struct
{
	const char *name;
	Bytes (*convert)(Bytes file);
} jobs[] = {
	{"exr", import_exr},
	{"tiff", import_tiff},
	{"tiff-photo", import_tiff_photo},
	{"webp", import_webp},
};

/* A blank image of the largest size is a tiny file, and its decoder checks that size first. */
#define BASE_MEMORY ((size_t) 2 << 30)

static Reply
run_job(const Request *request)
{
	for (size_t i = 0; i < COUNT_OF(jobs); i++)
		if (strcmp(jobs[i].name, request->job) == 0)
			return (Reply){REPLY_VALUE, jobs[i].convert(request->file)};
	fail(SERVER_FAULT, "the importer has no job \"%s\"", request->job);
}

int
main(int argc, char **argv)
{
	return serve_if_started(argc, run_job, BASE_MEMORY);
}
