/* SIFT and BRISK, detector and descriptor, beside OpenCV and VLFeat with the same parameters. */
#include <stdio.h>

#include "harness.h"
#include "image/photo.h"
#include "peers/local_features.h"
#include "support/collage.h"
#include "support/vlfeat.h"

#define CONTRAST 0.01F
#define FAST_THRESHOLD 51 /* 0.2 of 255 */
#define MAX_IMAGES 100

/* What the table "inputs" holds, as the peers take it. */
typedef struct Inputs
{
	int count;
	Image grey[MAX_IMAGES];
	uint8_t *bytes[MAX_IMAGES];
} Inputs;

static void
run_opencv_sift(void *arg)
{
	const Inputs *in = arg;

	for (int i = 0; i < in->count; i++)
		opencv_sift(in->bytes[i], in->grey[i].width, in->grey[i].height, CONTRAST, true);
}

static void
run_vlfeat_sift(void *arg)
{
	const Inputs *in = arg;

	for (const Image *grey = in->grey; grey < in->grey + in->count; grey++)
		vlfeat_sift(grey->pixels, grey->width, grey->height, 0, 4, CONTRAST, true);
}

static void
run_opencv_brisk(void *arg)
{
	const Inputs *in = arg;

	for (int i = 0; i < in->count; i++)
		opencv_brisk(in->bytes[i], in->grey[i].width, in->grey[i].height, FAST_THRESHOLD, true);
}

/*
 * OpenCV's SIFT, the faster of the two, can only start from a doubled image. Its BRISK drops the
 * keypoints near the edge: in the 64x64 photo it describes 1, where we describe 16.
 */
static const struct
{
	const char *name, *method, *extra, *peer;
	void (*run_peer)(void *arg);
} methods[] = {
	{"SIFT from octave -1", "sift", "\"contrast\": 0.01, \"first_octave\": -1, \"octaves\": 12",
	 "OpenCV", run_opencv_sift},
	{"SIFT from octave 0", "sift", "\"contrast\": 0.01", "VLFeat", run_vlfeat_sift},
	{"BRISK", "brisk", "\"contrast\": 0.2, \"quality\": 0", "OpenCV", run_opencv_brisk},
};

static void
race_methods(const char *input, const char *framing, Inputs *inputs)
{
	for (int i = 0; i < inputs->count; i++)
		inputs->bytes[i] = grey_bytes(&inputs->grey[i]);
	for (size_t m = 0; m < COUNT_OF(methods); m++)
	{
		char stage[100];
		char sql[400];

		(void) snprintf(stage, sizeof(stage), "%s, %s", methods[m].name, input);
		(void) snprintf(sql, sizeof(sql),
						"SELECT count(descriptor) FROM inputs, descriptors(input, '{\"keypoints\": "
						"\"%s\", \"descriptor\": \"%s\", %s, %s}'::jsonb)",
						methods[m].method, methods[m].method, framing, methods[m].extra);
		bench_race((Race){stage, sql, methods[m].peer, methods[m].run_peer, inputs, inputs->count,
						  .rounds = inputs->count > 1 ? 7 : 3, .target = 2});
	}
	(void) bench_sql("DROP TABLE inputs");
}

static void
race_on_views(int count)
{
	Inputs inputs = {count};

	(void) bench_sql("CREATE TABLE inputs (input depth_image)");
	for (int i = 0; i < count; i++)
	{
		char sql[200];

		(void) snprintf(sql, sizeof(sql),
						"INSERT INTO inputs SELECT depth FROM render_views(generate_mesh(%d), "
						"views => 1, size => 256, seed => %d) RETURNING input",
						i, i);

		DepthImage depth = depth_decode(bench_sql(sql));

		inputs.grey[i] = vlfeat_grey(&depth);
	}
	race_methods("256x256 depth view", "\"preset\": \"kayim2014\"", &inputs);
}

static void
race_on_photos(int size, int count)
{
	Image grey = collage((Similarity){size, 0, 1});
	const uint8_t *bytes = grey_bytes(&grey);
	uint8_t *rgb = mem_alloc(image_area(&grey), 3);
	Inputs inputs = {count};
	char name[40];

	for (size_t i = 0; i < 3 * image_area(&grey); i++)
		rgb[i] = bytes[i / 3];
	(void) bench_sql("CREATE TABLE inputs (input photo)");
	for (int i = 0; i < count; i++)
	{
		(void) bench_sql_with("INSERT INTO inputs VALUES ($1)",
							  photo_encode(&(Photo){size, size, rgb}));
		inputs.grey[i] = grey;
	}
	(void) snprintf(name, sizeof(name), "%dx%d photo", size, size);
	race_methods(name, "\"size\": 0", &inputs);
}

int
main(void)
{
	race_on_views(20);
	race_on_photos(64, MAX_IMAGES);
	race_on_photos(256, 8);
	race_on_photos(1024, 1);
	return 0;
}
