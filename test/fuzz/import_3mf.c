/* The importer's 3MF reader. The input is a model's XML, which also serves as a second part. */
#include "importer/jobs.h"
#include "importer/zip_of.h"
#include "support/meshes.h"

static Mesh
read_model(Bytes xml)
{
	return mesh_decode(import_zip(
		zip_of(2, (const char *[]){"3D/3dmodel.model", "b.model"}, (Bytes[]){xml, xml})));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_mesh_reader(read_model, data, size);
}
