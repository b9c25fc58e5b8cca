/* The slides' 43 numbers, beside the same steps in OpenCV. */
#include <stdio.h>

#include "harness.h"
#include "peers/photo_features.h"
#include "support/pictures.h"

#define MOST_PHOTOS 100

typedef struct Album
{
	int count;
	Photo photos[MOST_PHOTOS];
} Album;

static void
run_peer(void *arg)
{
	const Album *album = arg;
	float feature[43];

	for (const Photo *photo = album->photos; photo < album->photos + album->count; photo++)
		opencv_slides_feature(photo->rgb, photo->width, photo->height, feature);
}

static void
race(int side, int count)
{
	Album album = {count};
	char stage[80];

	bench_sql("TRUNCATE photos");
	for (int i = 0; i < count; i++)
	{
		album.photos[i] = colour_collage(side, (float) i);
		bench_sql_with("INSERT INTO photos VALUES ($1)", photo_encode(&album.photos[i]));
	}
	bench_sql("INSERT INTO shape_encoders (name, encoder) "
			  "SELECT 'slides', train_encoder(photo, encoder_options('muralidharan2012')) "
			  "FROM photos ON CONFLICT DO NOTHING");
	(void) snprintf(stage, sizeof(stage), "embed(photo), 'muralidharan2012', %d px", side);
	bench_race((Race){stage, "SELECT count(embed(photo, 'slides')) FROM photos", "OpenCV", run_peer,
					  &album, .items = count, .rounds = 10, .target = 2});
}

int
main(void)
{
	bench_sql("CREATE TABLE photos (photo photo)");
	race(128, MOST_PHOTOS);
	race(512, 10);
	return 0;
}
