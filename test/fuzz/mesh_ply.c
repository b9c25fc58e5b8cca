/* The PLY reader. */
#include "formats/mesh/readers.h"
#include "support/meshes.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_mesh_reader(read_ply, data, size);
}
