/* The importer's DXF reader. */
#include "importer/fuzz_job.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_job(import_dxf, NULL, data, size);
}
