/* The importer's ZIP reader. */
#include "importer/fuzz_job.h"
#include "importer/mesh/unpack.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_job(import_zip, NULL, data, size);
}
