/* The choice of a mesh format, by content and by name. No importer is found, so none starts. */
#include "support/meshes.h"

#include <stdlib.h>

static Mesh
read_any(Bytes file)
{
	static const char *const names[] = {NULL, NULL, "stl", "a.OBJ", "b.amf", "c.unknown", "step"};

	(void) setenv("PGSHAPE_IMPORTER", "", false);
	return mesh_read(file, names[file.size % COUNT_OF(names)]);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_mesh_reader(read_any, data, size);
}
