/* What bench/interface.c times: tables named `input`, and the calls made on each. */
#pragma once

typedef struct Subject
{
	const char *name;
	const char *query; /* makes the table; $n stands for its size, and $1 for the mesh */
	int usual, tenfold;
	const char *const *calls; /* a query, a pgshape command, or X for SELECT count(X) FROM input */
	int tube; /* the mesh is a torus of $n triangles, with so many sides to its tube */
} Subject;

#define CALLS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ROWS_OF(call) "SELECT count(*) FROM input, " call

/* The calls that every kind of input has, on the column x. */
#define RECOGNITION(model)                                                                         \
	"embed(x, '" model "')", "predict(x, '" model "')", "scores(x, '" model "')",                  \
		"SELECT classify(x, '" model "') FROM input"
#define INSPECTION(model)                                                                          \
	ROWS_OF("keypoints(x)"), ROWS_OF("descriptors(x)"),                                            \
		ROWS_OF("encoder_descriptors(x, classifier_encoder('" model "'))")
#define TRAINING(options) "SELECT train_classifier(x, label" options ") IS NULL FROM input"
#define METHOD(name) TRAINING(", classifier_options(method => '" name "')")

static const char *const preparation[] = {
	"CREATE FUNCTION picture(seed int, size int) RETURNS photo "
	"RETURN photo_read(thumbnail(generate_mesh(seed), size))",
	"CREATE FUNCTION point(seed int, dims int) RETURNS real[] VOLATILE "
	"RETURN ARRAY(SELECT sin(seed * d * d) + random() FROM generate_series(1, dims) d)",
	"INSERT INTO shape_classifiers SELECT 'default', train_classifier(generate_mesh(1, family), "
	"family, classifier_options(views => 10)) FROM (SELECT * FROM mesh_families() LIMIT 21) f",
	"INSERT INTO shape_classifiers SELECT 'photo', train_classifier(picture(i, 128), (i % 4)::text)"
	" FROM generate_series(1, 24) i",
	"INSERT INTO shape_classifiers SELECT 'point', train_classifier(point(i % 4, 16)::shapevec, "
	"(i % 4)::text) FROM generate_series(1, 100) i",
	"INSERT INTO shape_encoders SELECT name, classifier_encoder(name) FROM shape_classifiers "
	"WHERE name <> 'point'",
};

static const Subject subjects[] = {
	/* Commands come first, since a child inherits the peak memory of this program. */
	{"files of meshes", "SELECT generate_mesh(i) mesh, i::text path FROM generate_series(1, $n) i",
	 20, 200,
	 CALLS("pgshape export -q -f -t input files", "pgshape export -q -f -t input --thumbnails png",
		   "pgshape load -q -f -j 1 files", "pgshape load -q -j 1 files",
		   "pgshape load -q -f -j 1 -t embedded --vectors files")},

	{"triangles", "SELECT $1::mesh x", 200000, 2000000,
	 CALLS("mesh_write(x, 'stl')", "mesh_write(x, 'ply')", "mesh_write(x, 'obj')",
		   "mesh_vertices(x)", "mesh_faces(x)", "mesh_triangles(x)", "mesh_unit(x)", "mesh_area(x)",
		   "mesh_volume(x)", "mesh_bounds(x)", "mesh_transform(x, '{{0,1,0},{2,0,0},{0,0,1}}')",
		   "mesh_compare(x, mesh_transform(x, '{{0,1,0},{1,0,0},{0,0,1}}'))", "thumbnail(x)",
		   ROWS_OF("render_views(x)"), "embed(x)", RECOGNITION("default"),
		   ROWS_OF("training_vectors(x, 'default', 10)"), INSPECTION("default"), "x::text::mesh"),
	 400},
	{"triangles to measure", "SELECT mesh_with_unit($1::mesh, 'mm') x", 200000, 2000000,
	 CALLS("mesh_size(x)", "mesh_centroid(x)", "mesh_inertia(x)", ROWS_OF("mesh_bodies(x)"),
		   "mesh_with_unit(x, 'inch')", "mesh_to_unit(x, 'inch')",
		   "thumbnail(x, 256, 'z', '{1,1,1}')", "mesh_sample(x, 1000)", "mesh_to_cloud(x)",
		   "embed(x, 'v2')", "embed_views(x)", "mesh_align(x, x)", "mesh_diff(x, x)",
		   "diff_thumbnail(x, x)", "SELECT count(DISTINCT x) FROM input, generate_series(1, 2)"),
	 400},
	{"stacked plates",
	 "SELECT mesh_transform(mesh_from_arrays((SELECT array_agg(ARRAY[i % 2 * $n, i / 2 % 2 * $n, "
	 "i / 8 + i / 4 % 2]::float8[]) FROM generate_series(0, 8 * $n - 1) i), "
	 "(SELECT array_agg(ARRAY[i + a, i + b, i + c, i + d]) FROM generate_series(0, 8 * $n - 1, 8) "
	 "i, "
	 "(VALUES (1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)) "
	 "f (a, b, c, d))), '{{0.36,0.48,-0.8},{-0.8,0.6,0},{0.48,0.64,0.6}}') x",
	 3000, 30000, CALLS("mesh_volume(x)", ROWS_OF("mesh_bodies(x)"), "mesh_size(x)")},
	{"points",
	 "SELECT m, x, cloud_write(x, 'ply') ply, cloud_points(x) points "
	 "FROM generate_mesh(1, 'mug') m, mesh_sample(m, $n) x",
	 50000, 500000,
	 CALLS("cloud_read(ply)", "cloud_write(x, 'ply')", "cloud_from_arrays(points)",
		   "cloud_points(x)", "cloud_normals(x)", "cloud_count(x)", "cloud_bounds(x)",
		   "cloud_grid(x)", "cloud_unit(x)", "cloud_is_view(x)", "cloud_with_unit(x, 'mm')",
		   "cloud_with_normals(x)", "cloud_transform(x, '{{0,1,0},{1,0,0},{0,0,1}}')",
		   "cloud_sample(x, 1000)", "thumbnail(x)", "mesh_align(x, m)", "cloud_distances(x, m)",
		   "embed(x)", RECOGNITION("default"))},
	{"triangles in files",
	 "SELECT mesh_write(x, 'stl') stl, mesh_write(x, 'ply') ply, mesh_write(x, 'obj') obj, "
	 "mesh_write(mesh_with_unit(x, 'mm'), '3mf') plate, "
	 "mesh_vertices(x) vertices, mesh_faces(x) faces FROM (SELECT $1::mesh x) m",
	 100000, 1000000,
	 CALLS("mesh_read(stl)", "mesh_read(obj)", "mesh_try_read(ply)",
		   "mesh_from_arrays(vertices, faces)", "mesh_read(stl, options => '{\"unit\": \"mm\"}')",
		   ROWS_OF("mesh_parts(stl)"), "mesh_read(plate)", ROWS_OF("mesh_parts(plate)")),
	 400},
	{"long thin triangles", "SELECT $1::mesh x", 10000, 100000,
	 CALLS("mesh_volume(x)", "mesh_compare(x, mesh_transform(x, '{{0,1,0},{1,0,0},{0,0,1}}'))",
		   "thumbnail(x)", ROWS_OF("render_views(x)"), "embed(x)"),
	 3},
	{"boxes of 12 triangles",
	 "SELECT i, mesh_transform(mesh_read('OFF 8 6 0\n"
	 "0 0 0\n0 0 1\n0 2 0\n0 2 1\n3 0 0\n3 0 1\n3 2 0\n3 2 1\n"
	 "4 0 1 3 2\n4 4 6 7 5\n4 0 4 5 1\n4 2 3 7 6\n4 0 2 6 4\n4 1 5 7 3'), "
	 "ARRAY[[i, 0, 0], [0, 9, 0], [0, 0, 9]]) x "
	 "FROM generate_series(1, $n) i",
	 10, 100,
	 CALLS("mesh_read(mesh_write(x, 'off'))", "mesh_volume(x)", "mesh_size(x)",
		   "mesh_compare(x, x)", "thumbnail(x)", "embed(x)", "generate_mesh(i)",
		   ROWS_OF("mesh_families()"), ROWS_OF("mesh_families(2)"), "encoder_options(words => i)",
		   "classifier_options(k => i)", "model_info('default')", "builtin_encoder()",
		   ROWS_OF("model_options()"), ROWS_OF("classifier_weights('point')"),
		   "SELECT classifier_encoder(classifier) IS NULL FROM shape_classifiers",
		   "SELECT count(*) FROM shape_progress()")},
	{"labelled meshes",
	 "SELECT generate_mesh(i) x, (i % 2)::text label FROM generate_series(1, $n) i", 2, 20,
	 CALLS("SELECT train_encoder(x) IS NULL FROM input", TRAINING(""))},

	{"pixels across a view",
	 "SELECT depth x, depth_write(depth, 'png') png, depth_write(depth, 'npy') npy, "
	 "depth_to_array(depth)::float8[] distances FROM render_views(generate_mesh(1), 1, $n)",
	 648, 2048,
	 CALLS("depth_read(png)", "depth_read(npy)", "depth_write(x, 'png')", "depth_write(x, 'npy')",
		   "depth_from_array(distances)", "depth_to_array(x)", "depth_width(x)", "depth_height(x)",
		   "depth_pixels(x)", "depth_rectify(x)", "depth_camera(x)", "thumbnail(x)", "embed(x)",
		   RECOGNITION("default"), INSPECTION("default"),
		   ROWS_OF("render_views(generate_mesh(1), 4, depth_width(x))"))},
	{"pixels across a scene",
	 "SELECT depth_from_array(array_agg(ARRAY(SELECT 1 + v / (3.0::float8 * $n) - 0.1::float8 * "
	 "(u * 7 / $n % 2) * (v * 5 / $n % 2) FROM generate_series(0, $n - 1) u)), fx => $n, fy => $n, "
	 "cx => $n / 2, cy => $n / 2) x FROM generate_series(0, $n - 1) v",
	 405, 1280,
	 CALLS(ROWS_OF("depth_objects(x)"), ROWS_OF("depth_object_boxes(x)"), "depth_clip(x, 0.95)",
		   "depth_crop(x, ARRAY[0, 0, depth_width(x) / 2, depth_height(x)])",
		   "depth_mask(x, depth_write(x, 'png'))", "depth_to_cloud(x)",
		   "cloud_to_depth(depth_to_cloud(x))")},
	{"pixels across a cluttered frame",
	 "SELECT m, options, x, depth_to_cloud(x) cloud, "
	 "(SELECT train_locator(own, 'teapot') FROM unnest(ARRAY[m]) own) model "
	 "FROM mesh_with_unit(generate_mesh(3, 'teapot'), '0.07 m') m, "
	 "jsonb_build_object('width', $n, 'height', $n, 'fx', $n) options, "
	 "simulate_frame(ARRAY[m], 1, options) x",
	 400, 1264,
	 CALLS("simulate_frame(ARRAY[m], 1, options)",
		   ROWS_OF("simulate_objects(ARRAY[m], 1, options)"),
		   "SELECT train_locator(m, 'teapot') IS NULL FROM input", "model_info(model)",
		   ROWS_OF("locate(x, model)"), ROWS_OF("locate(cloud, model)"), "locate_picture(x, model)",
		   "locate_picture(cloud, model)", "mesh_align(x, m)")},
	{"views of 64 pixels",
	 "SELECT depth x, i::text label FROM generate_series(1, 2) i, "
	 "render_views(generate_mesh(i), $n / 2, 64)",
	 20, 200,
	 CALLS("predict(x)", "view_distance(embed_views(x), embed_views(x))",
		   ROWS_OF("rerank_by_depth(x, ARRAY[1, 2], ARRAY[generate_mesh(1), generate_mesh(2)])"),
		   ROWS_OF("training_vectors(x, 'default', 2)"),
		   "SELECT train_encoder(x) IS NULL FROM input", TRAINING(""))},

	{"pixels across a photo", "SELECT x, photo_write(x) png FROM picture(1, $n) x", 648, 2048,
	 CALLS("photo_read(png)", "photo_read(png, 128)", "photo_write(x)", "photo_width(x)",
		   "photo_height(x)", "photo_pixels(x)", RECOGNITION("photo"), INSPECTION("photo"))},
	{"photos of 64 pixels",
	 "SELECT picture(i, 64) x, (i % 2)::text label FROM generate_series(1, $n) i", 10, 100,
	 CALLS("embed(x, 'photo')", ROWS_OF("training_vectors(x, 'photo', 2)"),
		   "SELECT train_encoder(x) IS NULL FROM input", TRAINING(""))},

	{"rows",
	 "SELECT i, (i % 20)::text label, (i % 30)::text guess, (ARRAY(SELECT point(j, 16)::shapevec "
	 "FROM generate_series(1, 9) j))[1 + i % 9] x FROM generate_series(1, $n) i",
	 100000, 1000000,
	 CALLS("x <=> x", "x <-> x", "shapevec_dims(x)", "shapevec_norm(x)", "shapevec_subject(x)",
		   "shapevec_encoder(x)", "predict(x, 'point')", "SELECT pool(x) FROM input",
		   "SELECT classify(x, 'point') FROM input", "SELECT accuracy(label, guess) FROM input",
		   "SELECT count(*) FROM unnest((SELECT confusion(label, guess) FROM input))",
		   "SELECT retrieval(i / 1000, (i / 1000 % 20)::text, i % 1000, label, i % 997) FROM input",
		   "SELECT retrieval((i / 1000)::text, (i / 1000 % 20)::text, (i % 1000)::text, label, "
		   "i % 997) FROM input")},
	{"dimensions in 100 vectors",
	 "SELECT a::shapevec x, a reals, a::float8[] doubles, a::int[] integers, "
	 "a::int[]::numeric[] numerics FROM point(1, $n) a, generate_series(1, 100)",
	 1000, 10000,
	 CALLS("x <=> x", "x::real[]", "x::float8[]", "reals::shapevec", "doubles::shapevec",
		   "integers::shapevec", "numerics::shapevec", "x::text::shapevec")},
	{"examples of 10 classes",
	 "SELECT i, point(i % 10, 64)::shapevec x, (i % 10)::text label FROM generate_series(1, $n) i",
	 500, 5000,
	 CALLS(METHOD("svm"), METHOD("knn"), METHOD("kernel-svm"), METHOD("svm-knn"), METHOD("mlp"),
		   "SELECT count(*) FROM rerank(point(1, 64)::shapevec, (SELECT array_agg(i) FROM input "
		   "WHERE i % 5 = 0), (SELECT array_agg(x) FROM input WHERE i % 5 = 0))")},
	{"classes of 5 examples",
	 "SELECT point(i / 5, 64)::shapevec x, (i / 5)::text label "
	 "FROM generate_series(0, 5 * $n - 1) i",
	 100, 1000, CALLS(METHOD("svm"), METHOD("knn"))},
	{"classes in 100 rows",
	 "WITH m AS MATERIALIZED (SELECT train_classifier(point(i / 2, 64)::shapevec, (i / 2)::text) "
	 "model FROM generate_series(0, 2 * $n - 1) i) SELECT x, scores(x, model) s, "
	 "CASE i WHEN 1 THEN model END model FROM m, generate_series(1, 100) i, "
	 "shapevec(point(i, 64)) x",
	 100, 1000,
	 CALLS("scores(x, (SELECT i.model FROM input i WHERE i.model IS NOT NULL))", "best_label(s)",
		   "familiarity(s)", ROWS_OF("ranking(s)"), "SELECT pool(s) IS NULL FROM input",
		   "model_info(model)", ROWS_OF("classifier_weights(model)"))},
	{"words",
	 "SELECT means, encoder_from_arrays(means) model "
	 "FROM (SELECT array_agg(point(i, 128)) means FROM generate_series(1, $n) i) m",
	 400, 4000,
	 CALLS("encoder_from_arrays(means)", "model_info(model)", ROWS_OF("encoder_codebook(model)"),
		   ROWS_OF("encoder_pca(model)"))},
};
