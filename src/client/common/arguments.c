#include "client/common/arguments.h"

#include <getopt.h>
#include <stdio.h>

#define DEFAULT_JOBS 2
#define MAX_JOBS 64
#define DEFAULT_THUMBNAIL_SIZE 256
#define USAGE_ERROR 2

static const char usage[] =
	"pgshape moves meshes, images and point clouds between files and a PostgreSQL table.\n"
	"\n"
	"Usage:\n"
	"  pgshape load PATH... [OPTION]...  send what is new or changed in folders, ZIPs or files\n"
	"  pgshape export DIR [OPTION]...    write files or thumbnails\n"
	"\n"
	"Options:\n"
	"  -k, --kind=KIND          mesh, depth, photo or cloud (default: the table's, or mesh)\n"
	"  -t, --table=NAME         default: meshes, depth_images, photos or point_clouds\n"
	"  -f, --force              load unchanged files too; overwrite when exporting\n"
	"  -q, --quiet              print only what makes the command fail\n"
	"  -V, --version\n"
	"  -?, --help\n"
	"\n"
	"Options for load, of which the table remembers the first five:\n"
	"  -l, --labels             label each file with its folder under PATH\n"
	"  -v, --vectors            store embed() of each, with the built-in encoder\n"
	"  -e, --encoder=NAME       the same, with this encoder\n"
	"      --unit=UNIT          of files that state none, such as mm or in\n"
	"  -o, --option=NAME=VALUE  an option of the reader, such as fx=525; NAME= takes it back\n"
	"      --include=PATTERN    only the files that match, such as '*.step'\n"
	"      --exclude=PATTERN    not the files or folders that match\n"
	"  -j, --jobs=N             connections at work (default: 2)\n"
	"      --retry              try files that failed before again\n"
	"      --folder=NAME        what to record as the folder (default: its full path)\n"
	"\n"
	"Options for export:\n"
	"      --format=FORMAT      default: stl for meshes, png for images, ply for clouds\n"
	"      --thumbnails         write shaded PNG images\n"
	"      --size=PIXELS        of thumbnails (default: 256)\n"
	"      --where=CONDITION    only the rows that meet this SQL condition\n"
	"      --name=COLUMN        where file names come from (default: path)\n"
	"\n"
	"Connection options, as for psql, whose PG* variables also apply:\n"
	"  -d, --dbname=DBNAME      a name, a connection string or a URI\n"
	"  -h, --host=HOSTNAME\n"
	"  -p, --port=PORT\n"
	"  -U, --username=USERNAME\n"
	"  -w, --no-password\n"
	"  -W, --password\n";

static const struct
{
	const char *name;
	Command command;
	int most_paths;
} commands[] = {{"load", LOAD, INT32_MAX}, {"export", EXPORT, 1}};

/* The options that have no letter. */
enum
{
	RETRY = 256,
	FOLDER,
	UNIT,
	INCLUDE,
	EXCLUDE,
	FORMAT,
	THUMBNAILS,
	SIZE,
	WHERE,
	NAME,
	HELP,
};

static const char short_options[] = "k:t:fqVlve:j:o:d:h:p:U:wW";

static const struct option long_options[] = {{"kind", true, NULL, 'k'},
											 {"table", true, NULL, 't'},
											 {"force", false, NULL, 'f'},
											 {"quiet", false, NULL, 'q'},
											 {"version", false, NULL, 'V'},
											 {"help", false, NULL, HELP},
											 {"labels", false, NULL, 'l'},
											 {"vectors", false, NULL, 'v'},
											 {"encoder", true, NULL, 'e'},
											 {"jobs", true, NULL, 'j'},
											 {"option", true, NULL, 'o'},
											 {"unit", true, NULL, UNIT},
											 {"include", true, NULL, INCLUDE},
											 {"exclude", true, NULL, EXCLUDE},
											 {"retry", false, NULL, RETRY},
											 {"folder", true, NULL, FOLDER},
											 {"format", true, NULL, FORMAT},
											 {"size", true, NULL, SIZE},
											 {"thumbnails", false, NULL, THUMBNAILS},
											 {"where", true, NULL, WHERE},
											 {"name", true, NULL, NAME},
											 {"dbname", true, NULL, 'd'},
											 {"host", true, NULL, 'h'},
											 {"port", true, NULL, 'p'},
											 {"username", true, NULL, 'U'},
											 {"no-password", false, NULL, 'w'},
											 {"password", false, NULL, 'W'},
											 {0}};

void
misused(const char *problem)
{
	if (problem)
		warn("%s", problem);
	(void) fputs("Try \"pgshape --help\".\n", stderr);
	exit(USAGE_ERROR);
}

static int
number_argument(const char *option, int most)
{
	char *rest;
	long value = strtol(optarg, &rest, 10);

	if (*rest || value < 1 || value > most)
		misused(text_of("%s must be between 1 and %d", option, most));
	return (int) value;
}

static const Kind *
kind_argument(void)
{
	for (const Kind *kind = kinds; kind->name; kind++)
		if (strcmp(optarg, kind->name) == 0)
			return kind;
	misused("--kind must be mesh, depth, photo or cloud");
}

static bool
take_load_option(Arguments *arguments, int option)
{
	if (option == 'l')
		arguments->labels = true;
	else if (option == 'v')
		arguments->vectors = true;
	else if (option == 'e')
		arguments->encoder = optarg;
	else if (option == 'j')
		arguments->jobs = number_argument("--jobs", MAX_JOBS);
	else if (option == RETRY)
		arguments->retry = true;
	else if (option == FOLDER)
		arguments->folder = optarg;
	else if (option == INCLUDE)
		APPEND(arguments->include.items, arguments->include.count, optarg);
	else if (option == EXCLUDE)
		APPEND(arguments->exclude.items, arguments->exclude.count, optarg);
	else if (option == UNIT)
		APPEND(arguments->options.items, arguments->options.count, text_of("unit=%s", optarg));
	else if (option != 'o')
		return false;
	else if (!strchr(optarg, '=') || *optarg == '=')
		misused("--option takes NAME=VALUE, once for each argument");
	else
		APPEND(arguments->options.items, arguments->options.count, optarg);
	return true;
}

static bool
take_export_option(Arguments *arguments, int option)
{
	if (option == FORMAT && strpbrk(optarg, "/\\."))
		misused("--format takes a name such as \"stl\" or \"png\"");
	else if (option == FORMAT)
		arguments->format = optarg;
	else if (option == THUMBNAILS)
		arguments->thumbnail_size =
			arguments->thumbnail_size ? arguments->thumbnail_size : DEFAULT_THUMBNAIL_SIZE;
	else if (option == SIZE)
		arguments->thumbnail_size = number_argument("--size", 1 << 16);
	else if (option == WHERE)
		arguments->where = optarg;
	else if (option == NAME)
		arguments->name_column = optarg;
	else
		return false;
	return true;
}

static void
take_common_option(Arguments *arguments, int option)
{
	if (option == 'k')
		arguments->kind = kind_argument();
	else if (option == 't')
		arguments->table = optarg;
	else if (option == 'f')
		arguments->force = true;
	else if (option == 'q')
		arguments->quiet = true;
	else if (option == 'd')
		arguments->database = optarg;
	else if (option == 'h')
		arguments->host = optarg;
	else if (option == 'p')
		arguments->port = optarg;
	else if (option == 'U')
		arguments->user = optarg;
	else if (option == 'w' || option == 'W')
	{
		arguments->never_prompt = option == 'w';
		arguments->always_prompt = option == 'W';
	}
	else if (option == 'V' || option == HELP)
		exit(fputs(option == HELP ? usage : "pgshape " PGSHAPE_VERSION "\n", stdout) < 0);
	else
		misused(NULL);
}

/* Takes the words that are left after the options: a command and its paths. */
static void
take_command(Arguments *arguments, char **words, int count)
{
	for (size_t i = 0; i < COUNT_OF(commands) && count > 1; i++)
		if (strcmp(words[0], commands[i].name) == 0 && count - 1 <= commands[i].most_paths)
			arguments->command = commands[i].command;
	if (!arguments->command)
		misused("expected \"load PATH...\" or \"export DIR\"");
	arguments->paths = (Strings){(const char **) words + 1, (size_t) count - 1};
}

Arguments
parse_arguments(int argc, char **argv)
{
	Arguments arguments = {.jobs = DEFAULT_JOBS, .name_column = "path"};
	unsigned suited = ~0U; /* the commands that take all the options so far */

	if (argc > 1 && strcmp(argv[argc - 1], "-?") == 0)
		take_common_option(&arguments, HELP);
	for (int option; (option = getopt_long(argc, argv, short_options, long_options, NULL)) != -1;)
		if (take_load_option(&arguments, option))
			suited &= LOAD;
		else if (take_export_option(&arguments, option))
			suited &= EXPORT;
		else
			take_common_option(&arguments, option);
	take_command(&arguments, argv + optind, argc - optind);
	if (!(suited & arguments.command))
		misused(text_of("an option of another command was given to %s", argv[optind]));
	arguments.vectors |= arguments.encoder != NULL;
	return arguments;
}
