/* The pgshape program. */
#include "client/export.h"
#include "client/load.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

int
main(int argc, char **argv)
{
	/* File names are taken as UTF-8, whatever the user's locale. */
	(void) setlocale(LC_CTYPE, "C.UTF-8");

	Arguments arguments = parse_arguments(argc, argv);
	int status = arguments.command == LOAD ? load_command(&arguments) : export_command(&arguments);

	if (fflush(stdout) != 0)
		die("could not write the summary: %s", strerror(errno));
	return status;
}
