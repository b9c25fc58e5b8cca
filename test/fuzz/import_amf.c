/* The importer's AMF reader. */
#include "importer/fuzz_job.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_job(import_amf, NULL, data, size);
}
