/* The pgshape program. */
#include "client/ask/commands.h"
#include "client/export.h"
#include "client/load.h"
#include "client/serve/serve.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

static int
run_command(const Arguments *arguments)
{
	switch (arguments->command)
	{
		case LOAD:
			return load_command(arguments);
		case EXPORT:
			return export_command(arguments);
		case SEARCH:
			return search_command(arguments);
		case DUPLICATES:
			return duplicates_command(arguments);
		case DIFF:
			return diff_command(arguments);
		case SERVE:
			break;
	}
	return serve_command(arguments);
}

int
main(int argc, char **argv)
{
	/* File names are taken as UTF-8, whatever the user's locale. */
	(void) setlocale(LC_CTYPE, "C.UTF-8");

	Arguments arguments = parse_arguments(argc, argv);
	int status = run_command(&arguments);

	if (fflush(stdout) != 0 || ferror(stdout))
		die("could not write the output: %s", strerror(errno));
	return status;
}
