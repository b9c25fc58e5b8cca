/* Our own reading of STEP: its syntax, assemblies and facets, and what is handed to the kernel. */
#include "importer/cad/meshing.h"
#include "importer/cad/readers.h"
#include "importer/fuzz_job.h"

/* The target is for the parsers that we wrote. */
BodyList
kernel_read_step(Entity *const *entities, size_t count)
{
	fail(UNSUPPORTED, "OpenCASCADE is left out");
}

bool
add_bodies(const Meshing *meshing, BodyList bodies, MeshBuilder *part, MeshBuilder *open)
{
	__builtin_trap();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_job(import_step, NULL, data, size);
}
