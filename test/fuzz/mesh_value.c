/* A mesh's binary input. */
#include "support/meshes.h"

static Mesh
decode_aligned(Bytes bytes)
{
	return mesh_decode((Bytes){mem_copy(bytes.data, bytes.size, 1), bytes.size});
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_mesh_reader(decode_aligned, data, size);
}
