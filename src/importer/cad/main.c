/* pgshape_cad: the importer for STEP and IGES files, which alone links OpenCASCADE. */
#include "importer/cad/kernel.h"
#include "importer/cad/readers.h"
#include "importer/common/serve.h"

#include <stdio.h>

#define BASE_MEMORY ((size_t) 1 << 30)

static Reply
run_job(const Request *request)
{
	return strcmp(request->job, "iges") == 0 ? import_iges(request) : import_step(request);
}

int
main(int argc, char **argv)
{
	if (argc == 2)
	{
		kernel_start();
		serve(run_job, BASE_MEMORY);
	}
	(void) fputs("pgshape_cad is a part of the pgshape extension, which starts it.\n", stderr);
	return 2;
}
