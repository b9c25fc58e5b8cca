/* Stands in for Assimp in the fuzz targets, which are for the parsers that we wrote. */
#include "importer/jobs.h"

Bytes
import_with_assimp(Bytes file, const char *extension)
{
	fail(UNSUPPORTED, "Assimp is left out");
}
