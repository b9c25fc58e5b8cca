/*
 * The importer's 3MF reader. The input is a model's XML, which also serves as a second part, and
 * after a NUL, if it has one, a slicer's settings.
 */
#include "importer/fuzz_job.h"
#include "importer/mesh/unpack.h"
#include "importer/zip_of.h"

static Bytes
as_package(Bytes input)
{
	const uint8_t *split = memchr(input.data, '\0', input.size);
	Bytes model = {input.data, split ? (size_t) (split - input.data) : input.size};
	Bytes settings = split ? (Bytes){split + 1, input.size - model.size - 1} : (Bytes){0};
	const char *path = split && memchr(settings.data, '{', settings.size)
						   ? "Metadata/PrusaSlicer3_project.json"
						   : "Metadata/model_settings.config";

	return zip_of(split ? 3 : 2, (const char *[]){"3D/3dmodel.model", "b.model", path},
				  (Bytes[]){model, model, settings});
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_job(import_zip, as_package, data, size);
}
