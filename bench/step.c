/*
 * mesh_read of STEP files, beside a direct call of OpenCASCADE in a process that has it loaded, at
 * the same tolerance. Then "pgshape load" with vectors, beside converting each file to STL with
 * occt-draw. Both use one job.
 *
 * The parts are generated. STEP_FOLDER=DIR takes the files under a folder instead, and
 * STEP_EVERY=N only every Nth of them.
 */
#include "harness.h"

#include "peers/occt.h"
#include "support/meshes.h"

#include <stdio.h>
#include <stdlib.h>

#define COPIES 10 /* of each generated part, in the folder that is loaded */

typedef struct Files
{
	Bytes *items;
	size_t count, capacity;
} Files;

static void
add_file(Files *files, Bytes file)
{
	files->items = mem_grow(files->items, &files->capacity, files->count + 1, sizeof(Bytes));
	files->items[files->count++] = file;
}

static void
mesh_directly(void *arg)
{
	const Files *files = arg;

	for (size_t i = 0; i < files->count; i++)
		(void) occt_mesh(files->items[i]);
}

static void
race_reading(const char *what, Files *files)
{
	(void) bench_sql("TRUNCATE step_files");
	for (size_t i = 0; i < files->count; i++)
		(void) bench_sql_with("INSERT INTO step_files VALUES ($1)", files->items[i]);
	bench_race((Race){.stage = formatted("mesh_read STEP, %s", what),
					  .sql = "SELECT count((mesh_try_read(data)).mesh) FROM step_files",
					  .peer = "OpenCASCADE",
					  .run_peer = mesh_directly,
					  .arg = files,
					  .items = files->count,
					  .rounds = files->count > 200 ? 1 : 3,
					  .target = 0.77});
}

static void
race_loading(const Files *files)
{
	char folder[] = "/tmp/pgshape-step-XXXXXX";

	if (!mkdtemp(folder))
		fail(OUTSIDE_FAULT, "could not make a temporary folder");
	for (size_t i = 0; i < files->count; i++)
	{
		const char *script =
			formatted("pload MODELING XSDRAW; stepread %zu.step s *;"
					  "compound {*}[directory s_*] all; incmesh all %g -a %g;"
					  "writestl all %zu.stl",
					  i, occt_tolerance(files->items[i]), OCCT_ANGLE * 180 / M_PI, i);

		save_file(formatted("%s/%zu.step", folder, i), files->items[i]);
		save_file(formatted("%s/%zu.tcl", folder, i), TEXT_BYTES(script));
	}

	double ours = command_ms(formatted("pgshape load -q -j 1 --vectors --table step_parts "
									   "--include '*.step' %s >/dev/null 2>&1",
									   folder));
	double theirs = command_ms(formatted(
		"cd %s && for script in *.tcl; do occt-draw -b -f $script; done >/dev/null 2>&1 </dev/null",
		folder));
	const char *loaded = (const char *) bench_sql("SELECT count(mesh)::text FROM step_parts").data;

	/* Each side may refuse a few files, but must have done the work. */
	if (system(formatted("test $(ls %s/*.stl | wc -l) -gt $((%s / 2))", folder, loaded)) != 0)
		fail(OUTSIDE_FAULT, "occt-draw did not convert the files in %s", folder);
	bench_row(formatted("pgshape load of %s STEP files, with vectors", loaded),
			  ours / (double) files->count, "occt-draw", theirs / (double) files->count, 2);
	(void) command_ms(formatted("rm -r %s", folder));
}

static Files
files_in_folder(long every)
{
	FILE *paths = popen("find \"$STEP_FOLDER\" -type f -iregex '.*\\.ste?p' | sort", "r");
	Files files = {0};
	char path[4096];

	for (long i = 0; paths && fgets(path, sizeof(path), paths); i++)
	{
		path[strcspn(path, "\n")] = '\0';
		if (i % every == 0)
			add_file(&files, file_contents(path));
	}
	if (!paths || pclose(paths) != 0 || files.count == 0)
		fail(BAD_ARGUMENT, "STEP_FOLDER has no STEP files");
	return files;
}

int
main(void)
{
	static const struct
	{
		const char *name;
		CadFile file;
	} parts[] = {{"a disc", {CAD_CYLINDER, "AP214IS"}},
				 {"a plate with 9 holes", {CAD_PLATE, "AP214IS", .holes = 3}},
				 {"a plate with 144 holes", {CAD_PLATE, "AP214IS", .holes = 12}},
				 {"crossed rods of splines", {CAD_CROSS, "AP214IS", .as_splines = true}}};
	const char *every = getenv("STEP_EVERY");
	Files all = {0};

	(void) bench_sql("CREATE TABLE step_files (data bytea)");
	(void) bench_sql("ALTER TABLE step_files ALTER data SET STORAGE external");
	if (getenv("STEP_FOLDER"))
	{
		all = files_in_folder(every ? MAX(strtol(every, NULL, 10), 1) : 1);
		race_reading(formatted("%zu files", all.count), &all);
	}
	else
		for (size_t i = 0; i < COUNT_OF(parts); i++)
		{
			Files files = {0};

			/* Each is turned, so that the client cannot pass over copies. */
			for (CadFile file = parts[i].file; files.count < COPIES; file.turn += 0.1)
			{
				add_file(&files, occt_write(file));
				add_file(&all, files.items[files.count - 1]);
			}
			race_reading(parts[i].name, &files);
		}
	race_loading(&all);
	return 0;
}
