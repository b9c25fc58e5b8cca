/*
 * mesh_read of files in a table, beside Assimp on the same bytes in memory. Assimp is timed making
 * what we make, triangles on shared vertices, and again with no processing at all.
 */
#include "harness.h"

#include "support/meshes.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>

typedef struct Files
{
	Bytes file;
	const char *extension;
	size_t count;
	unsigned steps;
} Files;

static void
read_with_assimp(void *arg)
{
	const Files *files = arg;

	for (size_t i = 0; i < files->count; i++)
	{
		const struct aiScene *scene =
			aiImportFileFromMemory((const char *) files->file.data, (unsigned) files->file.size,
								   files->steps, files->extension);

		if (!scene)
			fail(OUTSIDE_FAULT, "%s", aiGetErrorString());
		aiReleaseImport(scene);
	}
}

static void
race_format(const Mesh *mesh, const char *format, size_t count)
{
	Files files = {mesh_write(mesh, format), formatted("%.3s", format), count,
				   aiProcess_Triangulate | aiProcess_JoinIdenticalVertices};
	Race race = {.stage = formatted("mesh_read %s, %u triangles", format, mesh->triangle_count),
				 .sql = "SELECT count(mesh_read(data)) FROM mesh_files",
				 .peer = "Assimp",
				 .run_peer = read_with_assimp,
				 .arg = &files,
				 .items = count,
				 .rounds = 3,
				 .target = 5};

	(void) bench_sql("TRUNCATE mesh_files");
	(void) bench_sql_with(
		formatted("INSERT INTO mesh_files SELECT $1::bytea FROM generate_series(1, %zu)", count),
		files.file);
	bench_race(race);
	files.steps = 0;
	race.peer = "Assimp, unprocessed";
	bench_race(race);
}

int
main(void)
{
	static const char *const formats[] = {"off", "ply", "ply-ascii", "stl", "stl-ascii", "obj"};
	Mesh small = torus_mesh(16), large = torus_mesh(320);

	(void) bench_sql("CREATE TABLE mesh_files (data bytea)");
	(void) bench_sql("ALTER TABLE mesh_files ALTER data SET STORAGE external");
	for (size_t i = 0; i < COUNT_OF(formats); i++)
	{
		race_format(&small, formats[i], 200);
		race_format(&large, formats[i], 1);
	}
	(void) bench_sql("DROP TABLE mesh_files");
	return 0;
}
