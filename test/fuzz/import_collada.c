/* The importer's COLLADA reader. */
#include "importer/jobs.h"
#include "support/meshes.h"

static Mesh
read_file(Bytes file)
{
	return mesh_decode(import_collada(file));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_mesh_reader(read_file, data, size);
}
