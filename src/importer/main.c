/* pgshape_importer JOB: the extension starts one for each file that needs a third-party parser. */
#include "importer/jobs.h"
#include "importer/serve.h"

#include <stdio.h>

int
main(int argc, char **argv)
{
	if (argc == 2)
		serve(argv[1], run_job);
	(void) fputs("pgshape_importer is a part of the pgshape extension, which starts it.\n", stderr);
	return 2;
}
