#include "client/common/arguments.h"

#include <getopt.h>
#include <stdio.h>

#define DEFAULT_JOBS 2
#define MAX_JOBS 64
#define DEFAULT_THUMBNAIL_SIZE 256
#define DEFAULT_TOP 10
#define MAX_TOP 1000
#define MAX_LABEL_DEPTH 100
#define USAGE_ERROR 2

static const char usage[] =
	"pgshape keeps meshes, images and point clouds in a PostgreSQL table, and searches them.\n"
	"\n"
	"Usage:\n"
	"  pgshape load PATH... [OPTION]...  send what is new or changed in folders, ZIPs or files\n"
	"  pgshape export DIR [OPTION]...    write files or thumbnails\n"
	"  pgshape search FILE [OPTION]...   list the parts that are most like a file, or a row's id\n"
	"  pgshape duplicates [OPTION]...    list the parts that are there more than once\n"
	"  pgshape diff A B [OPTION]...      tell what changed between two files, or rows' ids\n"
	"  pgshape serve [OPTION]...         browse the parts in a web page on this machine\n"
	"\n"
	"Options:\n"
	"  -k, --kind=KIND          mesh, depth, photo or cloud (default: the table's, or mesh)\n"
	"  -t, --table=NAME         default: meshes, depth_images, photos or point_clouds\n"
	"  -f, --force              load unchanged files too; overwrite when exporting\n"
	"  -q, --quiet              print only what makes the command fail\n"
	"  -V, --version\n"
	"  -?, --help\n"
	"\n"
	"Options for load, of which the table remembers the first six:\n"
	"  -l, --labels             label each file with its folder under PATH\n"
	"      --label-depth=N      the same, with the Nth folder; -1 is the file's own\n"
	"  -v, --vectors            store embed() of each, with the built-in encoder\n"
	"  -e, --encoder=NAME       the same, with this encoder\n"
	"      --unit=UNIT          of files that state none, such as mm or in\n"
	"  -o, --option=NAME=VALUE  an option of the reader, such as fx=525; NAME= takes it back\n"
	"      --include=PATTERN    only the files that match, such as '*.step'\n"
	"      --exclude=PATTERN    not the files or folders that match\n"
	"  -j, --jobs=N             connections at work (default: 2)\n"
	"      --retry              try files that failed before again\n"
	"      --prune              delete the rows of files that are gone, instead of marking them\n"
	"      --folder=NAME        what to record as the folder (default: its full path)\n"
	"\n"
	"Options for export:\n"
	"      --format=FORMAT      default: stl for meshes, png for images, ply for clouds\n"
	"      --thumbnails         write shaded PNG images\n"
	"      --size=PIXELS        of thumbnails (default: 256)\n"
	"      --where=CONDITION    only the rows that meet this SQL condition\n"
	"      --name=COLUMN        where file names come from (default: path)\n"
	"\n"
	"Options for search, duplicates and diff; --unit and -o apply to their files:\n"
	"      --json, --csv        print that instead of a table\n"
	"      --html=FILE          also write a page with pictures\n"
	"      --mode=MODE          search by shape (default), size or part\n"
	"      --top=N              rows that a search gives (default: 10)\n"
	"      --revisions          count edited parts as duplicates too\n"
	"\n"
	"Options for serve:\n"
	"      --listen=PORT        on 127.0.0.1 (default: any that is free)\n"
	"      --up=AXIS            z (default) or y, in pictures; also for --html\n"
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
	int least_paths, most_paths;
} commands[] = {{"load", LOAD, 1, INT32_MAX}, {"export", EXPORT, 1, 1}, {"search", SEARCH, 1, 1},
				{"duplicates", DUPLICATES},   {"diff", DIFF, 2, 2},     {"serve", SERVE}};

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
	PRUNE,
	LABEL_DEPTH,
	JSON,
	CSV,
	HTML,
	MODE,
	TOP,
	REVISIONS,
	LISTEN,
	UP,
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
											 {"prune", false, NULL, PRUNE},
											 {"label-depth", true, NULL, LABEL_DEPTH},
											 {"json", false, NULL, JSON},
											 {"csv", false, NULL, CSV},
											 {"html", true, NULL, HTML},
											 {"mode", true, NULL, MODE},
											 {"top", true, NULL, TOP},
											 {"revisions", false, NULL, REVISIONS},
											 {"listen", true, NULL, LISTEN},
											 {"up", true, NULL, UP},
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
number_argument(const char *option, int least, int most)
{
	char *rest;
	long value = strtol(optarg, &rest, 10);

	if (*rest || !*optarg || value < least || value > most)
		misused(text_of("%s must be between %d and %d", option, least, most));
	return (int) value;
}

static const Kind *
kind_argument(void)
{
	const Kind *kind = kind_named(optarg);

	if (!kind)
		misused("--kind must be mesh, depth, photo or cloud");
	return kind;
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
		arguments->jobs = number_argument("--jobs", 1, MAX_JOBS);
	else if (option == RETRY)
		arguments->retry = true;
	else if (option == FOLDER)
		arguments->folder = optarg;
	else if (option == INCLUDE)
		APPEND(arguments->include.items, arguments->include.count, optarg);
	else if (option == EXCLUDE)
		APPEND(arguments->exclude.items, arguments->exclude.count, optarg);
	else if (option == PRUNE)
		arguments->prune = true;
	else if (option != LABEL_DEPTH)
		return false;
	else
	{
		arguments->labels = true;
		arguments->label_depth =
			number_argument("--label-depth", -MAX_LABEL_DEPTH, MAX_LABEL_DEPTH);
		if (arguments->label_depth == 0)
			misused("--label-depth counts from 1 down, or from -1 up");
	}
	return true;
}

static bool
take_reader_option(Arguments *arguments, int option)
{
	if (option == UNIT)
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
		arguments->thumbnail_size = number_argument("--size", 1, 1 << 16);
	else if (option == WHERE)
		arguments->where = optarg;
	else if (option == NAME)
		arguments->name_column = optarg;
	else
		return false;
	return true;
}

/* Returns the commands that take the option, or 0 if it is not one of these. */
static unsigned
take_question_option(Arguments *arguments, int option)
{
	const unsigned reporting = SEARCH | DUPLICATES | DIFF;

	switch (option)
	{
		case JSON:
			arguments->json = true;
			return reporting;
		case CSV:
			arguments->csv = true;
			return reporting;
		case HTML:
			arguments->html = optarg;
			return reporting;
		case UP:
			if (strcmp(optarg, "y") != 0 && strcmp(optarg, "z") != 0)
				misused("--up must be y or z");
			arguments->up = optarg;
			return reporting | SERVE;
		case MODE:
			arguments->mode = optarg;
			return SEARCH;
		case TOP:
			arguments->top = number_argument("--top", 1, MAX_TOP);
			return SEARCH;
		case REVISIONS:
			arguments->revisions = true;
			return DUPLICATES;
		case LISTEN:
			arguments->listen_port = number_argument("--listen", 0, UINT16_MAX);
			return SERVE;
		default:
			return 0;
	}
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

/* Returns the commands that take it. */
static unsigned
take_option(Arguments *arguments, int option)
{
	unsigned suited = take_question_option(arguments, option);

	if (suited)
		return suited;
	if (take_load_option(arguments, option))
		return LOAD;
	if (take_reader_option(arguments, option))
		return LOAD | SEARCH | DIFF;
	if (take_export_option(arguments, option))
		return EXPORT;
	take_common_option(arguments, option);
	return option == 'k' ? LOAD | EXPORT | SEARCH : ~0U;
}

/* Takes the words that are left after the options: a command and its paths. */
static void
take_command(Arguments *arguments, char **words, int count)
{
	for (size_t i = 0; i < COUNT_OF(commands) && count > 0; i++)
		if (strcmp(words[0], commands[i].name) == 0 && count > commands[i].least_paths &&
			count - 1 <= commands[i].most_paths)
			arguments->command = commands[i].command;
	if (!arguments->command)
		misused("expected \"load PATH...\", \"export DIR\", \"search FILE\", \"duplicates\", "
				"\"diff A B\" or \"serve\"");
	arguments->paths = (Strings){(const char **) words + 1, (size_t) count - 1};
}

Arguments
parse_arguments(int argc, char **argv)
{
	Arguments arguments = {.jobs = DEFAULT_JOBS,
						   .name_column = "path",
						   .mode = "shape",
						   .up = "z",
						   .top = DEFAULT_TOP};
	unsigned suited = ~0U; /* the commands that take all the options so far */

	if (argc > 1 && strcmp(argv[argc - 1], "-?") == 0)
		take_common_option(&arguments, HELP);
	for (int option; (option = getopt_long(argc, argv, short_options, long_options, NULL)) != -1;)
		suited &= take_option(&arguments, option);
	take_command(&arguments, argv + optind, argc - optind);
	if (!(suited & arguments.command))
		misused(text_of("an option of another command was given to %s", argv[optind]));
	if (arguments.json && arguments.csv)
		misused("give --json or --csv, not both");
	arguments.vectors |= arguments.encoder != NULL;
	return arguments;
}
