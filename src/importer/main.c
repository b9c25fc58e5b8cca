/* pgshape_importer JOB: the extension starts one for each file that needs a third-party parser. */
#include "importer/jobs.h"
#include "importer/common/serve.h"

#include <stdio.h>

#define BASE_MEMORY ((size_t) 256 << 20)

int
main(int argc, char **argv)
{
	if (argc == 2)
		serve(run_job, BASE_MEMORY);
	(void) fputs("pgshape_importer is a part of the pgshape extension, which starts it.\n", stderr);
	return 2;
}
