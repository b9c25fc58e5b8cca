/*
 * locate() beside OpenCV's surface matching, on the same frames and meshes: simulated ones, or the
 * first frames of the data set in the BOP layout that BOP_DIR names. Times are processor times.
 *
 * OpenCV is given the frame's points and normals for free, and an object counts as found if any of
 * its best few poses for that mesh is right. It has no way to say that a mesh is absent.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "cloud/sample.h"
#include "geometry/quantile.h"
#include "harness.h"
#include "locate/terrain.h"
#include "peers/surface_matching.h"
#include "support/libraries.h"

#define MESHES 21
#define SIMULATED_FRAMES 2
#define MOST_FRAMES 2
#define MOST_POSES 256
#define MODEL_POINTS 2000
#define PEER_POSES 2 /* for each mesh, as in OpenCV's own example */

typedef struct Poses
{
	int count;
	int items[MOST_POSES];
	Motion poses[MOST_POSES];
} Poses;

static void
add_pose(Poses *poses, int item, const double m[16])
{
	Mat3 turn = {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}};

	if (poses->count == MOST_POSES)
		return;
	poses->items[poses->count] = item;
	poses->poses[poses->count++] = (Motion){turn, {m[3], m[7], m[11]}, 1};
}

static char *
sql_text(const char *sql)
{
	Bytes text = bench_sql(sql);

	return text_printf("%.*s", (int) text.size, text.size > 0 ? (const char *) text.data : "");
}

/* From rows with an item and a pose. */
static Poses
sql_poses(const char *rows)
{
	char *text = sql_text(text_printf("SELECT coalesce(string_agg(item || ' ' || "
									  "array_to_string(pose[1:3], ' '), ' '), '') FROM %s",
									  rows));
	Poses poses = {0};

	while (*text)
	{
		int item = (int) strtol(text, &text, 10);
		double m[16];

		for (int i = 0; i < 12; i++)
			m[i] = strtod(text, &text);
		add_pose(&poses, item, m);
	}
	return poses;
}

static void
add_generated(int first, int count)
{
	Mesh *meshes = mem_alloc((size_t) count, sizeof(Mesh));

	generate_library(77, first, count, meshes);
	for (int i = 0; i < count; i++)
		(void) bench_sql_with("INSERT INTO meshes SELECT count(*), $1::mesh FROM meshes",
							  mesh_encode(&meshes[i]));
}

static void
load_simulated(void)
{
	add_generated(0, MESHES);
	(void) bench_sql(text_printf("CREATE TEMP TABLE scenes AS SELECT frame, (SELECT array_agg(mesh "
								 "ORDER BY item) FROM meshes) "
								 "AS meshes FROM generate_series(0, %d) frame",
								 SIMULATED_FRAMES - 1));
	(void) bench_sql("INSERT INTO frames SELECT frame, simulate_frame(meshes, frame) FROM scenes");
	(void) bench_sql("INSERT INTO truths SELECT frame, item - 1, pose FROM scenes, "
					 "simulate_objects(meshes, frame) WHERE item > 0 AND visible >= 0.7");
}

static void
load_folder(const char *folder)
{
	(void) bench_sql_with("CREATE TEMP TABLE folder AS SELECT $1::text || '/models/' AS models, "
						  "$1::text || '/test/' || "
						  "min(scene) || '/' AS scene FROM pg_ls_dir($1::text || '/test') scene",
						  (Bytes){(const uint8_t *) folder, strlen(folder)});
	(void) bench_sql("CREATE TEMP TABLE files AS SELECT row_number() OVER (ORDER BY file) - 1 AS "
					 "item, models || "
					 "file AS path, substring(file FROM '\\d+')::int AS obj_id FROM folder, "
					 "pg_ls_dir(models) file "
					 "WHERE file LIKE 'obj%.ply'");
	(void) bench_sql("INSERT INTO meshes SELECT item, mesh_to_unit(mesh_with_unit(mesh_read("
					 "pg_read_binary_file(path)), 'mm'), 'm') FROM files");
	(void) bench_sql(text_printf(
		"CREATE TEMP TABLE cameras AS SELECT row_number() OVER (ORDER BY key::int) - 1 AS frame, * "
		"FROM folder, jsonb_each(pg_read_file(scene || 'scene_camera.json')::jsonb) "
		"ORDER BY key::int LIMIT %d",
		MOST_FRAMES));
	(void) bench_sql(
		"INSERT INTO frames SELECT frame, depth_read(pg_read_binary_file(scene || 'depth/' || "
		"lpad(key, 6, '0') || '.png'), scale => 1000 / (value -> 'depth_scale')::float8, "
		"fx => k[0]::float8, cx => k[2]::float8, fy => k[4]::float8, cy => k[5]::float8) "
		"FROM cameras, jsonb_extract_path(value, 'cam_K') k");
	(void) bench_sql(
		"INSERT INTO truths SELECT frame, item, ARRAY(SELECT ARRAY[r[3 * i]::float8, "
		"r[3 * i + 1]::float8, r[3 * i + 2]::float8, o['cam_t_m2c'][i]::float8 / 1000] FROM "
		"generate_series(0, 2) i) FROM cameras, jsonb_array_elements(pg_read_file(scene || "
		"'scene_gt.json')::jsonb -> key) WITH ORDINALITY AS t (o, n), jsonb_extract_path(o, "
		"'cam_R_m2c') r, files WHERE obj_id = o['obj_id']::int AND (pg_read_file(scene || "
		"'scene_gt_info.json')::jsonb -> key -> n::int - 1 -> 'visib_fract')::float8 >= 0.7");
}

static int
count_found(const Locator *locator, const Poses *truths, const Poses *poses)
{
	int found = 0;

	for (int t = 0; t < truths->count; t++)
		for (int i = 0; i < poses->count; i++)
			if (poses->items[i] == truths->items[t] &&
				pose_error(&locator->items[poses->items[i]], &poses->poses[i], &truths->poses[t]) <
					0.1)
			{
				found++;
				break;
			}
	return found;
}

static double
own_ms(void)
{
	return 1000.0 * (double) clock() / CLOCKS_PER_SEC;
}

/* Writes the times to train and to prepare, and returns that of a frame. */
static double
run_ours(int frames, Poses *poses, double *setup)
{
	double start = backend_ms();

	(void) bench_sql("INSERT INTO shape_locators SELECT 'bench', train_locator(mesh, item::text) "
					 "FROM meshes");
	(void) bench_sql("SELECT count(*) FROM locate(depth_from_array('{{1}}', fx => 500), 'bench')");
	*setup = backend_ms() - start;
	start = backend_ms();
	for (int i = 0; i < frames; i++)
		poses[i] = sql_poses(text_printf(
			"(SELECT label AS item, pose FROM frames, locate(depth, 'bench') WHERE frame = %d) f",
			i));

	double each = (backend_ms() - start) / frames;

	(void) bench_sql("DELETE FROM shape_locators WHERE name = 'bench'");
	return each;
}

/*
 * Rows of a point and its normal, from every other pixel each way. The far background is cut off,
 * since OpenCV thins a scene by a share of its extent.
 */
static Matrix
frame_rows(int frame)
{
	ScratchMark mark = scratch_mark();
	DepthImage depth =
		depth_decode(bench_sql(text_printf("SELECT depth FROM frames WHERE frame = %d", frame)));
	Terrain terrain = terrain_create(&depth, 2, INFINITY, INFINITY);
	float farthest = 1.4F * quantile(depth.distance.pixels, image_area(&depth.distance), 0.5);
	Matrix rows = {0, 6, mem_alloc(image_area(&depth.distance), sizeof(float[6]))};

	for (int y = 0; y < terrain.height; y++)
		for (int x = 0; x < terrain.width; x++)
		{
			const Cell *cell = terrain_cell(&terrain, x, y);

			vec3_store(matrix_row(&rows, rows.rows), lens_point(&terrain.lens, x, y, cell->z));
			memcpy(matrix_row(&rows, rows.rows) + 3, cell->normal, sizeof(cell->normal));
			rows.rows += cell_has_normal(cell) && cell->z < farthest;
		}
	scratch_release(mark);
	return rows;
}

/* One mesh at a time, to save memory. */
static double
run_peer(const Mesh *meshes, int count, int frames, Poses *poses, double *setup)
{
	Matrix scenes[MOST_FRAMES];
	double matching = 0;

	for (int i = 0; i < frames; i++)
		scenes[i] = frame_rows(i);
	for (int item = 0; item < count; item++)
	{
		Cloud sample = mesh_sample(&meshes[item], MODEL_POINTS, 0, NULL);
		float rows[MODEL_POINTS][6];
		double start = own_ms(), found[PEER_POSES][16];

		for (size_t i = 0; i < MODEL_POINTS; i++)
		{
			vec3_store(rows[i], cloud_point(&sample, i));
			vec3_store(rows[i] + 3, cloud_surfel(&sample, i).normal);
		}

		SurfaceModel *model = surface_model_train(rows[0], MODEL_POINTS);

		*setup += own_ms() - start;
		start = own_ms();
		for (int i = 0; i < frames; i++)
			for (int k =
					 surface_model_match(model, scenes[i].data, scenes[i].rows, PEER_POSES, found);
				 k-- > 0;)
				add_pose(&poses[i], item, found[k]);
		matching += own_ms() - start;
		surface_model_free(model);
	}
	return matching / frames;
}

int
main(void)
{
	static Poses ours[MOST_FRAMES], theirs[MOST_FRAMES], among_many[MOST_FRAMES];
	double our_setup, their_setup = 0, many_setup;
	int objects = 0, found[3] = {0};

	(void) bench_sql("CREATE TEMP TABLE meshes (item int, mesh mesh)");
	(void) bench_sql("CREATE TEMP TABLE frames (frame int, depth depth_image)");
	(void) bench_sql("CREATE TEMP TABLE truths (frame int, item int, pose float8[])");
	if (getenv("BOP_DIR"))
		load_folder(getenv("BOP_DIR"));
	else
		load_simulated();

	int count = (int) bench_number("SELECT count(*) FROM meshes");
	int frames = (int) bench_number("SELECT count(*) FROM frames");
	Mesh *meshes = mem_alloc((size_t) count, sizeof(Mesh));

	for (int i = 0; i < count; i++)
		meshes[i] =
			mesh_decode(bench_sql(text_printf("SELECT mesh FROM meshes WHERE item = %d", i)));

	double our_ms = run_ours(frames, ours, &our_setup);

	add_generated(MESHES, 9 * count);

	double many_ms = run_ours(frames, among_many, &many_setup);
	double their_ms = run_peer(meshes, count, frames, theirs, &their_setup);
	const Locator *locator = locator_of(meshes, count);

	for (int i = 0; i < frames; i++)
	{
		Poses truths = sql_poses(text_printf("truths WHERE frame = %d", i));

		objects += truths.count;
		found[0] += count_found(locator, &truths, &ours[i]);
		found[1] += count_found(locator, &truths, &theirs[i]);
		found[2] += count_found(locator, &truths, &among_many[i]);
	}
	bench_row(text_printf("train and prepare %d meshes", count), our_setup, "OpenCV", their_setup,
			  2);
	bench_row(text_printf("locate them: %d of %d found", found[0], objects), our_ms,
			  text_printf("OpenCV: %d found", found[1]), their_ms, 20);
	bench_row(text_printf("among %d meshes: %d found", 10 * count, found[2]), many_ms,
			  text_printf("ours, %d meshes", count), our_ms, 0.25);
	return 0;
}
