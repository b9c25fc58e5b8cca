/* embed() and predict() beside VLFeat, on the same views and with the same codebooks. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <vl/kmeans.h>
#include <vl/vlad.h>

#include "encoder/embed.h"
#include "support/pace.h"

#define VIEWS 24

static const Codebook *
train(const char *encoding)
{
	char sql[400];

	(void) snprintf(sql, sizeof(sql),
					"INSERT INTO shape_encoders SELECT '%s', train_encoder(generate_mesh(seed), "
					"encoder_options('kayim2014', encoding => '%s', samples => 50000)) "
					"FROM generate_series(1, 200) seed RETURNING encoder",
					encoding, encoding);
	return &encoder_decode(bench_sql(sql))->channels[0].codebook;
}

/* Fills the table `views`, and gives VLFeat the same ones. */
static void
make_views(Pace *pace, int count, int size)
{
	char sql[300];

	bench_sql("DROP TABLE IF EXISTS views");
	(void) snprintf(sql, sizeof(sql),
					"CREATE TABLE views AS SELECT id, depth FROM generate_series(1, %d) id, "
					"render_views(generate_mesh(5000 + id), 1, %d, id, layout => 'icosahedron')",
					count, size);
	bench_sql(sql);
	pace->count = count;
	pace->views = mem_alloc(count, sizeof(Image));
	for (int i = 0; i < count; i++)
	{
		(void) snprintf(sql, sizeof(sql), "SELECT depth FROM views WHERE id = %d", i + 1);

		DepthImage depth = depth_decode(bench_sql(sql));

		pace->views[i] = vlfeat_grey(&depth);
	}
}

typedef struct Quantiser
{
	const Codebook *codebook;
	VlKMeans *kmeans;
	Matrix descriptors[VIEWS];
	int views;
	bool vlad;
} Quantiser;

/* Only the encoding: VLFeat gets its descriptors for nothing. */
static void
peer_encode(void *arg)
{
	const Quantiser *peer = arg;
	size_t words = peer->codebook->words, dim = peer->codebook->dim;

	for (int view = 0; view < peer->views; view++)
	{
		const Matrix *rows = &peer->descriptors[view];
		ScratchMark mark = scratch_mark();
		vl_uint32 *nearest = scratch_alloc(rows->rows, sizeof(vl_uint32));
		float *counts = scratch_zero(peer->vlad ? rows->rows * words : words, sizeof(float));

		vl_kmeans_quantize(peer->kmeans, nearest, NULL, rows->data, rows->rows);
		for (size_t r = 0; r < rows->rows; r++)
			counts[(peer->vlad ? r * words : 0) + nearest[r]]++;
		if (peer->vlad)
			vl_vlad_encode(scratch_alloc(words * dim, sizeof(float)), VL_TYPE_FLOAT,
						   peer->codebook->means, dim, words, rows->data, rows->rows, counts,
						   VL_VLAD_FLAG_SQUARE_ROOT | VL_VLAD_FLAG_NORMALIZE_COMPONENTS);
		scratch_release(mark);
	}
}

static void
race_quantiser(const char *stage, const char *encoding, const Pace *pace, int views)
{
	Quantiser peer = {train(encoding), vl_kmeans_new(VL_TYPE_FLOAT, VlDistanceL2), .views = views,
					  .vlad = strcmp(encoding, "vlad") == 0};
	char sql[100];

	vl_kmeans_set_centers(peer.kmeans, peer.codebook->means, peer.codebook->dim,
						  peer.codebook->words);
	for (int view = 0; view < views; view++)
		peer.descriptors[view] = vlfeat_dense_sift(&pace->views[view]);
	(void) snprintf(sql, sizeof(sql), "SELECT count(embed(depth, '%s')) FROM views WHERE id <= %d",
					encoding, views);
	bench_race((Race){stage, sql, "VLFeat", peer_encode, &peer, views, 3, 10});
}

static void
race_pace(const char *stage, const char *sql, Pace *pace, double target)
{
	bench_race((Race){stage, sql, "VLFeat", pace_run, pace, pace->count, 0, target});
}

int
main(void)
{
	const char *embed = "SELECT count(embed(depth, 'fisher')) FROM views";
	const Codebook *words = train("fisher");
	Pace pace = {
		.gaussians = {words->words, words->dim, words->means, words->variances, words->priors}};

	vl_set_num_threads(1);
	make_views(&pace, 200, 64);
	race_pace("embed, kayim2014, 64 px", embed, &pace, 20);
	make_views(&pace, 2, 1024);
	race_pace("embed, kayim2014, 1024 px", embed, &pace, 20);
	make_views(&pace, VIEWS, 256);
	race_pace("embed, kayim2014, 256 px", embed, &pace,
			  getenv("AVX2_ONLY") || cpu_level < CPU_AVX512 ? 28 : 35);

	bench_sql("INSERT INTO shape_classifiers SELECT 'default', train_classifier(generate_mesh(1, "
			  "family), "
			  "family, classifier_options(views => 20)) FROM (SELECT * FROM mesh_families() LIMIT "
			  "21) families");
	race_pace("predict, default recipe, 21 classes, 256 px",
			  "SELECT count(predict(depth)) FROM views", &pace, 30);
	bench_sql("CREATE TABLE meshes AS SELECT generate_mesh(5000 + id) AS mesh FROM views");
	race_pace("embed(mesh), built in, against one view", "SELECT count(embed(mesh)) FROM meshes",
			  &pace, 1);

	race_quantiser("embed, VLAD, 256 words, against encoding alone", "vlad", &pace, VIEWS);
	race_quantiser("embed, BoW, 4096 words, against encoding alone", "bow", &pace, 6);
	return 0;
}
