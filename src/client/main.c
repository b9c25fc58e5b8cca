/* The command line of the pgshape program. */
#include "client/client.h"

#include "formats/mesh/files.h"

#include <getopt.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_JOBS 64
#define USAGE_ERROR 2

static const char usage[] =
	"pgshape moves meshes, depth images and photos between a folder and a PostgreSQL table.\n"
	"\n"
	"Usage:\n"
	"  pgshape load DIR [OPTION]...     send new and changed files; a failure becomes a row\n"
	"  pgshape export DIR [OPTION]...   write files or thumbnails\n"
	"\n"
	"Options:\n"
	"  -k, --kind=KIND          mesh (default), depth or photo\n"
	"  -t, --table=NAME         default: meshes, depth_images or photos\n"
	"  -f, --force              load unchanged files too; overwrite when exporting\n"
	"  -q, --quiet              print only fatal errors\n"
	"  -V, --version\n"
	"  -?, --help\n"
	"\n"
	"Options for load:\n"
	"  -l, --labels             label each file with its folder under DIR\n"
	"  -v, --vectors            store embed() of each, with the built-in encoder\n"
	"  -e, --encoder=NAME       the same, with this encoder\n"
	"  -j, --jobs=N             connections at work (default: 2)\n"
	"  -o, --option=NAME=VALUE  an argument of depth_read or photo_read, such as scale=1000\n"
	"      --retry              try files that failed before again\n"
	"      --folder=NAME        what to record as the folder (default: DIR's full path)\n"
	"\n"
	"Options for export:\n"
	"      --format=FORMAT      default: stl for meshes, png for images\n"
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

static const Kind kinds[] = {
	{"mesh", "mesh", "meshes", "mesh_read", "mesh_write", "stl"},
	{"depth", "depth_image", "depth_images", "depth_read", "depth_write", "png",
	 " png pgm pfm npy tif tiff exr pcd raw z16 "},
	{"photo", "photo", "photos", "photo_read", "photo_write", "png",
	 " png jpg jpeg jpe jfif ppm pgm pnm heic heif webp avif gif bmp tif tiff "},
};

enum
{
	RETRY = 256,
	FOLDER,
	FORMAT,
	THUMBNAILS,
	SIZE,
	WHERE,
	NAME,
	HELP,
};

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

bool
is_file_of_kind(const Kind *kind, const char *name)
{
	return kind->extensions ? strchr(name, '.') && has_extension_among(name, kind->extensions)
							: is_mesh_file_name(name);
}

static __attribute__((noreturn)) void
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
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (strcmp(optarg, kinds[i].name) == 0)
			return &kinds[i];
	misused("--kind must be mesh, depth or photo");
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
	else if (option != 'o')
		return false;
	else if (!strchr(optarg, '=') || arguments->option_count == MAX_READER_OPTIONS)
		misused("--option takes NAME=VALUE, once for each argument");
	else
		arguments->options[arguments->option_count++] = optarg;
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
		arguments->thumbnail_size = arguments->thumbnail_size ? arguments->thumbnail_size : 256;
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

int
main(int argc, char **argv)
{
	Arguments arguments = {.kind = kinds, .jobs = 2, .name_column = "path"};
	bool for_load = false, for_export = false;

	/* File names are taken as UTF-8, whatever the user's locale. */
	(void) setlocale(LC_CTYPE, "C.UTF-8");
	if (argc > 1 && strcmp(argv[argc - 1], "-?") == 0)
		take_common_option(&arguments, HELP);
	for (int option;
		 (option = getopt_long(argc, argv, "k:t:fqVlve:j:o:d:h:p:U:wW", long_options, NULL)) != -1;)
		if (take_load_option(&arguments, option))
			for_load = true;
		else if (take_export_option(&arguments, option))
			for_export = true;
		else
			take_common_option(&arguments, option);

	bool loading = optind < argc && strcmp(argv[optind], "load") == 0;

	if (argc - optind != 2 || !(loading || strcmp(argv[optind], "export") == 0))
		misused("expected \"load DIR\" or \"export DIR\"");
	if (loading ? for_export : for_load)
		misused(loading ? "an option for export was given to load"
						: "an option for load was given to export");
	if (arguments.thumbnail_size &&
		(arguments.format || strcmp(arguments.kind->name, "photo") == 0))
		misused("thumbnails are PNG images of meshes or depth images, and take no --format");
	arguments.directory = argv[optind + 1];
	arguments.table = arguments.table ? arguments.table : arguments.kind->table;
	arguments.vectors |= arguments.encoder != NULL;
	return loading ? load_command(&arguments) : export_command(&arguments);
}
