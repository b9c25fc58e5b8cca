/* A frame from a PNG file to labelled objects, beside VLFeat's time for one view. */
#include "formats/image/depth_file.h"
#include "generate/generate.h"
#include "harness.h"
#include "support/kinect.h"
#include "support/pace.h"

#define FRAMES 8
#define TILT 0.7

static Bytes
frame_file(int objects, Rng *rng)
{
	static const char *const families[] = {"mug", "bottle", "box", "car"};
	DepthImage frame = kinect_blank();

	kinect_draw_table(&frame, TILT);
	for (int i = 0; i < objects; i++)
	{
		Mesh mesh = generate_mesh(rng_next(rng), families[i % 4]);
		int row = i / 4;

		kinect_stand(&frame, TILT, &mesh, 0.22 * (i % 4 - 1.5), 0.25 * row - 0.1, 0.09);
	}
	frame = kinect_measure(&frame, rng);
	return depth_write(&frame, "png", 0);
}

static void
race_frames(const char *stage, int objects, Pace *pace)
{
	Rng rng = {1};

	(void) bench_sql("CREATE TABLE frames (file bytea)");
	for (int i = 0; i < FRAMES; i++)
		(void) bench_sql_with("INSERT INTO frames VALUES ($1)", frame_file(objects, &rng));
	bench_race((Race){stage,
					  "SELECT count(predict(crop, 'table top')) "
					  "FROM frames, depth_objects(depth_read(file, fx => 525))",
					  "VLFeat, one view", pace_run, pace, FRAMES, .target = 1});
	(void) bench_sql("DROP TABLE frames");
}

int
main(void)
{
	Pace pace = pace_create(FRAMES);

	(void) bench_sql(
		"INSERT INTO shape_classifiers (name, classifier) "
		"SELECT 'table top', train_classifier(generate_mesh(seed, family), family, "
		"classifier_options(views => 10)) "
		"FROM generate_series(1, 4) seed, unnest('{mug,bottle,box,car}'::text[]) family");
	race_frames("640x480 PNG to 4 labelled objects", 4, &pace);
	race_frames("640x480 PNG to 12 labelled objects", 12, &pace);
	(void) bench_sql("DELETE FROM shape_classifiers WHERE name = 'table top'");
	return 0;
}
